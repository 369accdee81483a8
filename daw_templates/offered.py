"""The operations whose takes the templates can put in place."""

from motifbridge.operations import OPERATIONS as _ALL

OPERATIONS = {name: operation for name, operation in _ALL.items() if not operation.whole_band}

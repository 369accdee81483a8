from .meter import meter_of, signature_lasting  # noqa: F401

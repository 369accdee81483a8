"""Writes api.pyi from the operations table: python -m motifbridge.api_stub > bridge/motifbridge/api.pyi"""

from textwrap import fill

from .operations import OPERATIONS, Operation
from .parameters import Parameter

_HEAD = """# Generated from the operations table: python -m motifbridge.api_stub > bridge/motifbridge/api.pyi

from collections.abc import Sequence
from typing import Literal

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.take import Take
"""
_TYPES = {
    "int": "int",
    "float": "float",
    "flag": "bool | Literal[0, 1]",
    "text": "str | Sequence[str]",
    "pitch": "int | str",
    "indices": "Sequence[int] | str",
}
# Text for which Python has a value of its own.
_TEXT_TYPES = {"key": "Key | str", "meter": "Meter | str", "gap": "int | str", "parts": "int | Sequence[int] | str"}
_WIDTH = 120


def _argument(parameter: Parameter) -> str:
    """As ruff would lay it out. None counts as not given, so every parameter takes it."""
    if parameter.kind == "choice":
        words = ", ".join(f'"{choice}"' for choice in parameter.choices)
        kind = f"Literal[{words}]"
    else:
        kind = _TEXT_TYPES.get(parameter.name, _TYPES[parameter.kind])
    default = f'"{parameter.default}"' if isinstance(parameter.default, str) else parameter.default
    line = f"    {parameter.name}: {kind} | None = {default},"
    return line if len(line) <= _WIDTH else line.replace(" | None", "\n    | None")


def _function(operation: Operation) -> str:
    clip = "Clip" if operation.clip == "needed" else f"Clip{' | str' * operation.takes_bare_prompt} | None = None"
    lines = [f"def {operation.name}(", f"    clip: {clip},", "    *,", *map(_argument, operation.parameters)]
    lines += [") -> list[Take]:", f'    """{operation.help}.', ""]
    for parameter in operation.parameters:
        lines.append(
            fill(f"{parameter.name}: {parameter.help}", _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8)
        )
    return "\n".join([*lines, '    """', ""])


def stub() -> str:
    return "\n".join([_HEAD, *map(_function, OPERATIONS.values())])


if __name__ == "__main__":
    print(stub(), end="")

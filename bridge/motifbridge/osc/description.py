"""The answer to /describe: the operations table, as messages."""

from ..operations import COMMON, OPERATIONS, Operation
from ..parameters import Parameter
from ..perform.controls import CONTROLS
from . import face
from .packets import Value
from .wire import named


def _fields(owner: str, parameter: Parameter) -> dict[str, Value]:
    default = "" if parameter.default is None else parameter.default
    return {
        "kind": parameter.kind,
        "default": int(default) if isinstance(default, bool) else default,
        "low": parameter.low,
        "high": 127 if parameter.kind == "pitch" else parameter.high,
        "choices": " ".join(parameter.choices),
        "help": parameter.help,
        "label": face.label(owner, parameter.name),
        "menu": ";".join(face.menu(parameter.name)),
    }


def _operation_fields(row: Operation) -> dict[str, Value]:
    return {"clip": row.clip, "help": row.help, "title": face.title(row.name), "main": " ".join(face.main(row))}


def description_packets(id: str) -> list[bytes]:
    owners = {name: operation.own for name, operation in OPERATIONS.items()} | {"common": COMMON}
    owners |= {name: CONTROLS[name].parameters for name in ("evolve", "steer", "respond")}
    return [
        *(named("/operation", [id, name], _operation_fields(row)) for name, row in OPERATIONS.items()),
        *(
            named("/parameter", [id, owner, p.name], _fields(owner, p))
            for owner, listed in owners.items()
            for p in listed
        ),
    ]

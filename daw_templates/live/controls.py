"""The device's controls, derived from the tables of operations and control messages."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from motifbridge.operations import COMMON, DRUMS, TAKES, Operation
from motifbridge.parameters import Parameter
from motifbridge.perform.controls import CAPTURE, CONTROLS
from motifbridge.perform.evolve import Steering
from motifbridge_models.music.note import pitch_name

from ..offered import OPERATIONS

Widget = Literal["button", "toggle", "tabs", "menu", "steps", "number", "text"]

_SUPPLIED = ("length", "meter", "tempo", "play", "parts", "request", "take")  # by Live, or by a button
# The device has no room for these. Compose's prompt can ask for them.
LEFT_OUT = ("genre", "energy", "fill", "playing", "colour", "octave", "instrument", "add")
_MOST_STEPS = 128
_FLOAT_STEPS = 16
_ADAPTED = {
    TAKES: replace(TAKES, default=4),
    DRUMS: Parameter("drums", "choice", "The clip is drums; auto looks for a Drum Rack", choices=("on", "off")),
}


@dataclass(frozen=True)
class Control:
    group: str
    name: str
    widget: Widget
    help: str
    default: Any = None
    items: tuple[tuple[str, Any], ...] = ()  # what is shown, and what is sent; None is "not given"
    low: float = 0
    high: float = 0
    whole: bool = False
    caption: str = ""

    @property
    def id(self) -> str:
        return f"{self.group}_{self.name}"

    @property
    def label(self) -> str:
        return self.caption or self.name.replace("_", " ").capitalize()

    @property
    def values(self) -> list[Any]:
        return [value for _, value in self.items]

    def for_script(self) -> dict[str, Any]:
        return {"widget": self.widget, "initial": self.default, "values": self.values, "whole": self.whole}


def control(group: str, parameter: Parameter) -> Control:
    p = _ADAPTED.get(parameter, parameter)
    plain = Control(group, p.name, "text", p.help, p.default, low=p.low, high=p.high, whole=p.kind == "int")
    if p.kind == "indices":
        return replace(plain, widget="toggle", default=0, help="The notes selected in the clip stay as they are")
    if p.kind == "flag":
        return replace(plain, widget="toggle", default=int(bool(p.default)))
    if p.kind in ("int", "float") and p.default is not None:
        return replace(plain, widget="number")
    if not (items := _items(p)):
        return plain
    unset = ("off" if p.name in ("keep", "capture", "type") else "auto", None)
    widget: Widget = "menu" if p.kind == "choice" else "steps"
    return replace(plain, widget=widget, items=(unset, *items) if p.default is None else tuple(items))


def _items(p: Parameter) -> list[tuple[str, Any]]:
    """A number box cannot be empty, so an optional number is a list of steps, or else is typed."""
    if p.kind == "pitch":
        return [(_live_name(pitch), pitch) for pitch in range(128)]
    if p.kind == "int" and p.high - p.low < _MOST_STEPS:
        return [(str(number), number) for number in range(int(p.low), int(p.high) + 1)]
    if p.kind == "float":
        steps = (round(p.low + (p.high - p.low) * step / (_FLOAT_STEPS - 1), 3) for step in range(_FLOAT_STEPS))
        return [(f"{step:g}", step) for step in steps]
    return [(choice, choice) for choice in p.choices]


def _live_name(pitch: int) -> str:
    """Live calls middle C C3."""
    return pitch_name(pitch - 12)


def _controls(group: str, parameters: Iterable[Parameter]) -> list[Control]:
    return [control(group, parameter) for parameter in parameters if parameter.name not in _SUPPLIED]


def _flag(group: str, name: str, help: str, default: int) -> Control:
    return Control(group, name, "toggle", help, default)


def operation_tabs() -> Control:
    items = tuple((name.capitalize(), name) for name in OPERATIONS)
    help = " ".join(f"{name.capitalize()}: {row.help}." for name, row in OPERATIONS.items())
    return Control("device", "operation", "tabs", help, items[0][1], items)


def own(operation: Operation) -> list[Control]:
    found = _controls(operation.name, (p for p in operation.own if p.name not in LEFT_OUT))
    found = [each for each in found if each.name != "prompt" or operation.name == "compose"]
    if operation.clip == "optional":
        found.append(_flag(operation.name, "from_nothing", "Leave the selected clip out, and write a new one", 0))
    if operation.clip != "needed":
        found.append(_flag(operation.name, "live_meter", "With no clip to read, use the Set's meter and tempo", 1))
    return found


def common() -> list[Control]:
    help = "Other MIDI tracks to fit in with: their clips in the same scene, or at the same time"
    return [
        _flag("common", "live_scale", "Keep to Live 12's scale when Scale Mode is on and Key is empty", 1),
        *_controls("common", (*COMMON, CAPTURE)),
        control("common", Parameter("context", "choice", help, "none", choices=("none", "selected", "all"))),
    ]


def _unshared(message: str) -> list[Parameter]:
    shared = {parameter.name for parameter in (*COMMON, CAPTURE)}
    return [parameter for parameter in CONTROLS[message].parameters if parameter.name not in shared]


def evolve() -> list[Control]:
    defaults = asdict(Steering())
    return _controls("evolve", (replace(p, default=defaults.get(p.name, p.default)) for p in _unshared("evolve")))


def respond() -> list[Control]:
    routing = {"channel", "port"}  # shared with evolve
    found = _controls("respond", (p for p in _unshared("respond") if p.name not in routing))
    captions = {"on": "Respond", "bars": "Call bars", "slot": "Reply slot"}
    return [replace(c, caption=captions.get(c.name, ""), default=0 if c.name == "on" else c.default) for c in found]


def settings() -> list[Control]:
    latency = (replace(p, default=0) for p in CONTROLS["settings"].parameters if p.name == "latency")
    return [replace(found, whole=True) for found in _controls("settings", latency)]


def messages() -> dict[str, Any]:
    """For each message: its parameters' kinds, and the control that holds each one's value."""
    rows = [(name, row.clip, (*row.parameters, CAPTURE), common() + own(row)) for name, row in OPERATIONS.items()]
    played = [c for c in common() if c.name != "context"] + evolve()
    extra = {"respond": respond(), "settings": settings()}
    table = {}
    for name, clip, parameters, held in [
        *rows,
        *((name, "needed", row.parameters, played + extra.get(name, [])) for name, row in CONTROLS.items()),
    ]:
        kinds = {parameter.name: parameter.kind for parameter in parameters}
        table[name] = {"clip": clip, "kinds": kinds, "controls": {c.name: c.id for c in held if c.name in kinds}}
    return table

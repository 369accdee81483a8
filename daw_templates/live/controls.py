"""The device's controls, derived from the tables of operations and control messages."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal

from motifbridge.operations import COMMON, DRUMS, OPERATIONS, TAKES, Operation
from motifbridge.osc import face
from motifbridge.osc.packets import Value
from motifbridge.parameters import Parameter
from motifbridge.perform.controls import CAPTURE, CONTROLS
from motifbridge.perform.evolve import Steering
from motifbridge_models.music.note import pitch_name

Widget = Literal["button", "toggle", "tabs", "menu", "steps", "number", "text", "words"]  # "words": a menu of text
Item = tuple[str, Value | None]  # what is shown, and what is sent; None is "not given"

_SUPPLIED = ("length", "meter", "tempo", "play", "parts", "request", "take", "edits")  # by Live, or by a button
_MOST_STEPS = 128
_FLOAT_STEP, _WIDE_FLOAT_STEP = 0.1, 0.25  # for a range of 1, and for more
VIEWS = ("Simple", "More", "Live")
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
    default: Value | None = None
    items: tuple[Item, ...] = ()
    low: float = 0
    high: float = 0
    whole: bool = False
    caption: str = ""

    @property
    def id(self) -> str:
        return f"{self.group}_{self.name}"

    @property
    def label(self) -> str:
        return self.caption or face.label(self.group, self.name)

    @property
    def is_text(self) -> bool:
        return self.widget in ("text", "words")

    @property
    def values(self) -> list[Value | None]:
        return [value for _, value in self.items]

    def for_script(self) -> dict[str, object]:
        words = face.menu(self.name) if self.widget == "words" and self.name != "style" else ()  # the server has those
        return {"widget": self.widget, "initial": self.default, "values": self.values or words, "whole": self.whole}


def control(group: str, parameter: Parameter) -> Control:
    p = _ADAPTED.get(parameter, parameter)
    plain = Control(group, p.name, "text", p.help, p.default, low=p.low, high=p.high, whole=p.kind == "int")
    if p.name in face.MENUS:
        return replace(plain, widget="words")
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


def _items(p: Parameter) -> list[Item]:
    """A number box cannot be empty, so an optional number is a list of steps, or else is typed.

    A Set saves a list's index, so a list may only ever grow at its end.
    """
    if p.kind == "pitch":
        return [(_live_name(pitch), pitch) for pitch in range(128)]
    if p.kind == "int" and p.high - p.low < _MOST_STEPS:
        return [(str(number), number) for number in range(int(p.low), int(p.high) + 1)]
    if p.kind == "float":
        size = _FLOAT_STEP if p.high - p.low <= 1 else _WIDE_FLOAT_STEP
        steps = (round(p.low + size * step, 3) for step in range(round((p.high - p.low) / size) + 1))
        return [(f"{step:g}", step) for step in steps]
    return [(choice, choice) for choice in p.choices]


def _live_name(pitch: int) -> str:
    """Live calls middle C C3."""
    return pitch_name(pitch - 12)


def _controls(group: str, parameters: Iterable[Parameter]) -> list[Control]:
    return [control(group, parameter) for parameter in parameters if parameter.name not in _SUPPLIED]


def _flag(group: str, name: str, help: str, default: int) -> Control:
    return Control(group, name, "toggle", help, default)


def view_tabs() -> Control:
    help = "Unfold the other controls, or those for playing live"
    return Control("device", "view", "tabs", help, VIEWS[0], tuple((view, view) for view in VIEWS))


def operation_menu() -> Control:
    items = tuple((face.title(name), name) for name in OPERATIONS)
    help = " ".join(f"{face.title(name)}: {row.help}." for name, row in OPERATIONS.items())
    return Control("device", "operation", "menu", help, items[0][1], items)


def own(operation: Operation) -> list[Control]:
    found = _controls(operation.name, operation.own)
    if operation.clip == "optional":
        found.append(_flag(operation.name, "from_nothing", "Leave the selected clip out, and write a new one", 0))
    if operation.clip != "needed":
        found.append(_flag(operation.name, "live_meter", "With no clip to read, use the Set's meter and tempo", 1))
    return found


def common() -> list[Control]:
    help = "Tracks to fit in with, and leave as they are: their clips in the same scene, or at the same time"
    return [
        _flag("common", "live_scale", "Keep to Live 12's scale when Scale Mode is on and Key is auto", 1),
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
    return [replace(c, default=0) if c.name == "on" else c for c in found]


def settings() -> list[Control]:
    latency = (replace(p, default=0) for p in CONTROLS["settings"].parameters if p.name == "latency")
    return [replace(found, whole=True) for found in _controls("settings", latency)]


def messages() -> dict[str, dict[str, object]]:
    """For each message: its parameters' kinds, and the control that holds each one's value."""
    rows = [(name, row.clip, (*row.parameters, CAPTURE), common() + own(row)) for name, row in OPERATIONS.items()]
    played = [c for c in common() if c.name != "context"] + evolve()
    extra = {"respond": respond(), "settings": settings()}
    table: dict[str, dict[str, object]] = {}
    for name, clip, parameters, held in [
        *rows,
        *((name, "needed", row.parameters, played + extra.get(name, [])) for name, row in CONTROLS.items()),
    ]:
        kinds = {parameter.name: parameter.kind for parameter in parameters}
        table[name] = {"clip": clip, "kinds": kinds, "title": face.title(name)}
        table[name]["controls"] = {c.name: c.id for c in held if c.name in kinds}
        table[name]["defaults"] = {
            p.name: p.default for p in parameters if name in OPERATIONS and p.default is not None
        }
    return table

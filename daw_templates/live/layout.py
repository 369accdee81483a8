"""Where everything sits on the device: what to ask for, the takes, and to their right whatever is unfolded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from motifbridge.operations import KEY, OPERATIONS
from motifbridge.osc import face

from . import controls
from .controls import VIEWS, Control

Rect = tuple[int, int, int, int]  # left, top, width, height

HEIGHT = 169  # fixed by Live
_MARGIN, _GUTTER = 6, 4
_CELL, _ROW = 84, 33
_LABEL, _FIELD = 15, 17
_ASKING_WIDTH, _KEY_WIDTH, _TAKES_WIDTH = 348, 100, 226
_TAKES_LEFT = _ASKING_WIDTH + 3 * _MARGIN
_FOLD = _TAKES_LEFT + _TAKES_WIDTH + _MARGIN  # the folded device's width
_WELCOME = "Select a MIDI clip, choose an operation, and press Generate. Select more tracks to work on them all."


@dataclass(frozen=True)
class Box:
    """A control; or a line of text, which the script may change; or, with neither, the piano roll."""

    name: str
    rect: Rect
    control: Control | None = None
    text: str | None = None
    centred: bool = False
    pages: tuple[str, ...] = ()  # the operations that show it, unless all do
    view: str | None = None  # the fold that it is in

    def is_in(self, page: str, view: str) -> bool:
        return page in (self.pages or (page,)) and self.view in (None, view)


@dataclass(frozen=True)
class Layout:
    boxes: list[Box]

    def width(self, view: str) -> int:
        return max(box.rect[0] + box.rect[2] for box in self.boxes if box.view in (None, view)) + _MARGIN


def lay_out() -> Layout:
    folded = [
        replace(box, view=view) for view, boxes in zip(VIEWS[1:], (_more(), _live()), strict=True) for box in boxes
    ]
    return Layout([*_asking(), *_takes(), *folded])


def _asking() -> list[Box]:
    menu, room = controls.operation_menu(), _ASKING_WIDTH - _KEY_WIDTH
    generate = _button("takes", "generate", "Make takes, and put the first in place. What it replaces is saved first")
    key = next(control for control in controls.common() if control.name == KEY.name)
    keyed = tuple(name for name, operation in OPERATIONS.items() if KEY.name in face.main(operation))
    boxes = [
        Box(menu.id, (_MARGIN, 5, 120, 19), menu),
        Box(generate.id, (_MARGIN + 124, 5, _ASKING_WIDTH - 124, 19), generate),
        *(replace(box, pages=keyed) for box in _grid([key], _MARGIN + room, 60, 1, _KEY_WIDTH + _GUTTER)),
        Box("message", (_MARGIN, 96, _ASKING_WIDTH, 71), text=_WELCOME),
    ]
    for name, operation in OPERATIONS.items():
        own = {control.name: control for control in controls.own(operation)}
        main = [own[each] for each in face.main(operation) if each in own and each != "prompt"]
        about = Box(f"{name}_about", (_MARGIN, 38, _ASKING_WIDTH, _FIELD), text=f"{operation.help}.")
        shown = _grid([own["prompt"]], _MARGIN, 26, 1, _ASKING_WIDTH + _GUTTER) if "prompt" in own else [about]
        shown += _grid(main, _MARGIN, 60, len(main), room // max(len(main), 1))
        boxes += [replace(box, pages=(name,)) for box in shown]
    return boxes


def _takes() -> list[Box]:
    left, arrow, tabs = _TAKES_LEFT, 40, controls.view_tabs()
    back = _button("takes", "previous", "Put the take before this one in place", "<")
    on = _button("takes", "next", "Put the next take in place", ">")
    buttons = [
        _button("takes", "original", "Put the clips back as they were"),
        _button("takes", "keep", "Settle on this take, so that the next Generate builds on it"),
        _button("takes", "cancel", "Stop waiting for takes, and end an audition"),
    ]
    return [
        Box(back.id, (left, 5, arrow, 19), back),
        Box("counter", (left + arrow, 6, _TAKES_WIDTH - 2 * arrow, _FIELD), text="No takes yet", centred=True),
        Box(on.id, (left + _TAKES_WIDTH - arrow, 5, arrow, 19), on),
        Box("roll", (left, 27, _TAKES_WIDTH, 74)),
        *_row(buttons, (left, 104, _TAKES_WIDTH, _FIELD)),
        Box(tabs.id, (left, 124, _TAKES_WIDTH, _FIELD), tabs),
        Box("server", (left, 142, _TAKES_WIDTH, 26), text="Looking for the server..."),
    ]


def _more() -> list[Box]:
    """Two rows for the operation's own controls, and two for the common ones. It gets wider as the tables grow."""
    pages = {name: [c for c in controls.own(row) if c.name not in face.main(row)] for name, row in OPERATIONS.items()}
    common = [
        *(control for control in controls.common() if control.name != KEY.name),
        _button("takes", "copy", "Copy the clips with this take to empty Session slots"),
        _button("takes", "audition", "Play the whole clip with this take on the server's MIDI port"),
    ]
    left, columns = _FOLD + _MARGIN, max(ceil(len(held) / 2) for held in (common, *pages.values()))
    own = [replace(box, pages=(name,)) for name, held in pages.items() for box in _grid(held, left, 5, columns, _CELL)]
    return own + _grid(common, left, 90, columns, _CELL)


def _live() -> list[Box]:
    held = [*controls.evolve(), *controls.respond(), *controls.settings()]
    left, columns = _FOLD + _MARGIN, ceil(len(held) / 3)
    buttons = [
        _button("loop", "evolve", "Loop the selected clips on the server's MIDI port, and keep rewriting them"),
        _button("loop", "original", "Go back to the original loop at the next pass", "Reset loop"),
        _button("loop", "keep", "Save the version that is playing as new Session clips", "Keep loop"),
        _button("loop", "stop", "Stop this device's slot"),
        _button("loop", "panic", "Stop everything that the server plays, and end every note"),
    ]
    return [*_row(buttons, (left, 5, columns * _CELL - _GUTTER, 19)), *_grid(held, left, 26, columns, _CELL)]


def _button(group: str, name: str, help: str, caption: str = "") -> Control:
    return Control(group, name, "button", help, caption=caption or name.capitalize())


def _row(buttons: Sequence[Control], rect: Rect) -> list[Box]:
    left, top, width, height = rect
    step = (width + _GUTTER) // len(buttons)
    return [Box(b.id, (left + n * step, top, step - _GUTTER, height), b) for n, b in enumerate(buttons)]


def _grid(held: Sequence[Control], left: int, top: int, columns: int, cell: int) -> list[Box]:
    boxes = []
    for number, control in enumerate(held):
        x, y, width = left + number % columns * cell, top + number // columns * _ROW, cell - _GUTTER
        if control.widget not in ("toggle", "button"):
            boxes.append(Box(f"{control.id}_label", (x, y, width, _LABEL), text=control.label))
        boxes.append(Box(control.id, (x, y + _LABEL, width, _FIELD), control))
    return boxes

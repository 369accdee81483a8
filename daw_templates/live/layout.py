"""Where everything sits on the device: what to ask for, the takes, and playing live, from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from motifbridge.operations import GAP

from ..offered import OPERATIONS
from . import controls
from .controls import Control

Rect = tuple[int, int, int, int]  # left, top, width, height

HEIGHT = 169  # fixed by Live
_MARGIN, _GUTTER = 6, 4
_CELL, _ROW = 68, 33
_LABEL, _FIELD = 15, 17
_TAKES_WIDTH = 212
_LIVE_CELL = 60
_GAP_HINT = "Rewrite the bars of the selected notes, or those typed in Gap"
_PARAGRAPH = 10_000  # text with a limit this high gets a row to itself


@dataclass(frozen=True)
class Box:
    """A control; or a line of text, which the script may change; or, with neither, a rule."""

    name: str
    rect: Rect
    control: Control | None = None
    text: str | None = None
    centred: bool = False
    page: str | None = None  # the operation that shows it


@dataclass(frozen=True)
class Layout:
    boxes: list[Box]
    width: int

    @property
    def pages(self) -> dict[str, list[str]]:
        return {name: [box.name for box in self.boxes if box.page == name] for name in OPERATIONS}


def lay_out() -> Layout:
    boxes, left = [], _MARGIN
    for number, section in enumerate((_asking, _takes, _live)):
        if number:
            boxes.append(Box(f"rule_{number}", (left - _MARGIN - 2, 5, 5, HEIGHT - 10)))
        boxes += section(left)
        left = max(box.rect[0] + box.rect[2] for box in boxes) + 2 * _MARGIN + 1
    return Layout(boxes, left - _MARGIN - 1)


def _asking(left: int) -> list[Box]:
    pages = {name: controls.own(operation) for name, operation in OPERATIONS.items()}
    columns = _columns([*pages.values(), controls.common()], rows=2, least=6)
    width = columns * _CELL - _GUTTER
    tabs = controls.operation_tabs()
    boxes = [Box(tabs.id, (left, 5, width, 19), tabs), Box("rule_common", (left, 94, width, 5))]
    for name, held in pages.items():
        shown = _grid(held, left, 26, columns, _CELL)
        used = sum(span for row, _, span in _cells(held, columns) if row == 1) * _CELL
        if used <= _CELL:
            about = _GAP_HINT if GAP in OPERATIONS[name].own else OPERATIONS[name].help
            shown.append(Box(f"{name}_about", (left + used, 26 + _ROW + _LABEL, width - used, _FIELD), text=about))
        boxes += [replace(box, page=name) for box in shown]
    return boxes + _grid(controls.common(), left, 99, columns, _CELL)


def _takes(left: int) -> list[Box]:
    def row(top: int, height: int, **helps: str) -> list[Box]:
        return _buttons("takes", helps, (left, top, _TAKES_WIDTH, height))

    arrow = 40
    back = Control("takes", "previous", "button", "Put the take before this one in the clip", caption="<")
    on = Control("takes", "next", "button", "Put the next take in the clip", caption=">")
    return [
        *row(5, 19, generate="Make takes, and put the first in the clip. Notes that it replaces are saved first"),
        Box(back.id, (left, 28, arrow, _FIELD), back),
        Box("counter", (left + arrow, 28, _TAKES_WIDTH - 2 * arrow, _FIELD), text="No takes yet", centred=True),
        Box(on.id, (left + _TAKES_WIDTH - arrow, 28, arrow, _FIELD), on),
        *row(
            49,
            _FIELD,
            original="Put the clip back as it was",
            keep="Settle on this take, so that the next Generate builds on it",
            copy="Copy the clip with this take to an empty Session slot",
        ),
        *row(
            70,
            _FIELD,
            audition="Play the whole clip with this take on the server's MIDI port",
            cancel="Stop waiting for takes, and end an audition",
        ),
        Box(
            "message", (left, 90, _TAKES_WIDTH, 76), text="Select a MIDI clip, choose an operation, and press Generate."
        ),
    ]


def _live(left: int) -> list[Box]:
    held = [*controls.evolve(), *controls.respond(), *controls.settings()]
    columns = _columns([held], rows=3, least=5)
    width = columns * _LIVE_CELL - _GUTTER
    helps = {
        "evolve": "Loop the selected clip on the server's MIDI port, and keep rewriting it",
        "original": "Go back to the original loop at the next pass",
        "keep": "Save the version that is playing as a new Session clip",
        "stop": "Stop this device's slot",
        "panic": "Stop everything that the server plays, and end every note",
    }
    return [
        *_buttons("loop", helps, (left, 5, width, 19)),
        *_grid(held, left, 26, columns, _LIVE_CELL),
        Box("server", (left, 132, width, 34), text="Looking for the server..."),
    ]


def _buttons(group: str, helps: dict[str, str], rect: Rect) -> list[Box]:
    left, top, width, height = rect
    step = (width + _GUTTER) // len(helps)
    buttons = [Control(group, name, "button", help) for name, help in helps.items()]
    return [Box(b.id, (left + n * step, top, step - _GUTTER, height), b) for n, b in enumerate(buttons)]


def _columns(groups: Sequence[Sequence[Control]], rows: int, least: int) -> int:
    """The device gets wider as the tables grow."""
    return next(n for n in count(least) if all(row < rows for held in groups for row, _, _ in _cells(held, n)))


def _cells(held: Sequence[Control], columns: int) -> list[tuple[int, int, int]]:
    """Each control's row, column and width in columns."""
    cells, row, column = [], 0, 0
    for control in held:
        span = _span(control, columns)
        if column + span > columns:
            row, column = row + 1, 0
        cells.append((row, column, span))
        column += span
    return cells


def _span(control: Control, columns: int) -> int:
    if control.widget == "menu":
        return 2 if max(len(shown) for shown, _ in control.items) > 9 else 1
    if control.widget != "text" or control.whole or control.name == GAP.name or control.high < 1000:
        return 1
    return columns if control.high >= _PARAGRAPH else 3


def _grid(held: Sequence[Control], left: int, top: int, columns: int, cell: int) -> list[Box]:
    boxes = []
    for control, (row, column, span) in zip(held, _cells(held, columns), strict=True):
        x, y, width = left + column * cell, top + row * _ROW, span * cell - _GUTTER
        if control.widget != "toggle":
            boxes.append(Box(f"{control.id}_label", (x, y, width, _LABEL), text=control.label))
        boxes.append(Box(control.id, (x, y + _LABEL, width, _FIELD), control))
    return boxes

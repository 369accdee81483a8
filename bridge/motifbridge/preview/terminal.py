"""Piano rolls in the terminal: one for each role, with two pitches or one drum to a row."""

import numpy as np
from rich.console import Console
from rich.text import Text

from motifbridge_models.music.note import pitch_name
from motifbridge_models.music.take import Take

from .kit import drum
from .lanes import Lane, captions, lanes_of

_MARGIN = 11
_BLOCKS = " ▄▀█"  # by the halves that are filled: 1 is the lower, and 2 the upper
_OWN = "grey58"


def draw(console: Console, take: Take) -> None:
    """Part 0 and the take's parts. Without colour or block characters, new notes are # and the others are -."""
    clip, lanes = take.clip, lanes_of(take, sorted({0, *take.parts}))
    if not lanes:
        return
    room, bars = max(console.width - _MARGIN, 1), max(clip.bars, 1)
    columns = min(room // bars, 16) * bars or room
    scale = columns / max(clip.length, 1)
    bar_lines = {round(clip.meter.start(bar) * scale): bar for bar in range(bars, 0, -1)}
    rows = [[(round(tick * scale), words) for tick, words in row] for row in captions(take)]
    for row in (*rows, sorted((column, str(bar)) for column, bar in bar_lines.items())):
        console.print(Text(_ruler(row, columns), "dim" if row not in rows else ""), no_wrap=True)

    blocks = console.color_system and console.encoding.startswith("utf")
    backdrop = ["." if column in bar_lines and 2 * bars <= columns else " " for column in range(columns)]
    for lane in lanes:
        console.print(Text(lane.role, f"bold {lane.colour}"))
        for name, halves, is_new in zip(*_cells(lane, columns, scale), strict=True):
            line = Text(f"{name[: _MARGIN - 1]:>{_MARGIN - 1}} ", no_wrap=True)
            for filled, new, empty in zip(halves, is_new, backdrop, strict=True):
                if filled:
                    line.append(_BLOCKS[filled] if blocks else "-#"[new], lane.colour if new else _OWN)
                else:
                    line.append(empty, "dim")
            console.print(line)


def _ruler(words_at: list[tuple[int, str]], columns: int) -> str:
    """Words that would run into the ones before are left out."""
    line = ""
    for column, words in words_at:
        if len(line) <= column < columns:
            line = f"{line:<{column}}{' '.join(words.split())} "
    return " " * _MARGIN + line[:columns].rstrip()


def _cells(lane: Lane, columns: int, scale: float) -> tuple[list[str], list[list[int]], list[list[int]]]:
    """From the top: each row's name, and for each of its cells the halves that are filled and whether it is new."""
    pitch, start, duration, _ = lane.notes.T
    first = np.round(start * scale).astype(int).clip(0, columns - 1)
    if lane.role == "drums":
        keys, row = np.unique(pitch, return_inverse=True)
        names, half, last = [drum(key).name for key in keys.tolist()], np.ones_like(pitch), first + 1
    else:
        row, half = pitch // 2 - pitch.min() // 2, 1 + pitch % 2
        names = [pitch_name(low) * (low % 12 == 0) for low in range(pitch.min() // 2 * 2, pitch.max() + 1, 2)]
        last = np.maximum(np.round((start + duration) * scale).astype(int), first + 1)
    halves, is_new = np.zeros((2, len(names), columns), int)
    for index, cells in enumerate(zip(row, map(slice, first, last), strict=True)):
        halves[cells] |= half[index]
        is_new[cells] |= lane.is_new[index]
    return names[::-1], halves[::-1].tolist(), is_new[::-1].tolist()

"""The grid that the models read: 24 steps a quarter note, which holds triplets and 32nds."""

from collections.abc import Sequence

import numpy as np

from .meter import QUARTER, Meter
from .note import Note

STEPS = 24
STEP = QUARTER // STEPS

# Ticks between grid lines, and how much closer a played beat must be to that grid to be read on it.
_SPACINGS = np.array([240, 320, 160, 120])
_RELUCTANCE = np.array([0, 42, 62, 72])
_EXACT_TICKS = 5  # what a file of low resolution rounds by
_QUANTISED_SHARE = 0.9  # a clip with more of its notes exactly on a grid was quantised
_EARLY_TICKS = 60  # a note this early is read with the beat after it


def note_array(notes: Sequence[Note]) -> np.ndarray:
    """[notes, (pitch, start, duration, velocity)]"""
    return np.array([value for note in notes for value in note], dtype=np.int64).reshape(-1, 4)


def bar_steps(meter: Meter, bars: int, first_bar: int = 1) -> np.ndarray:
    """[bars + 1]: the grid step of each bar line, the closing one included."""
    return np.array([meter.start(bar) // STEP for bar in range(first_bar, first_bar + bars + 1)])


def bar_index(bar_lines: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The bar, from 0, in which each time lies; -1 before the first line. Both count ticks, or both steps."""
    return np.searchsorted(bar_lines, times, side="right") - 1


def bar_line_before(ticks: np.ndarray, meter: Meter) -> np.ndarray:
    """The tick at which each one's bar starts."""
    if len(meter.signatures) == 1 or not len(ticks):
        return ticks - ticks % meter.signatures[0].ticks
    bars = range(meter.bar_at(int(ticks.min())), meter.bar_at(int(ticks.max())) + 1)
    lines = np.array([meter.start(bar) for bar in bars])
    return lines[bar_index(lines, ticks)]


def snap(starts: np.ndarray, meter: Meter) -> np.ndarray:
    """The written position, in ticks, that each played start stands for.

    Each beat is read as sixteenths, triplets, sextuplets or 32nds, whichever fits it best, so loose
    playing does not turn into tiny note values. A quantised clip keeps every position that it has.
    """
    if not len(starts):
        return starts
    bar_line = bar_line_before(starts, meter)
    in_bar = starts - bar_line
    nearest = (in_bar[:, None] + _SPACINGS // 2) // _SPACINGS * _SPACINGS  # [notes, grids]
    error = np.abs(nearest - in_bar[:, None])

    _, beat = np.unique(bar_line + (in_bar + _EARLY_TICKS) // QUARTER * QUARTER, return_inverse=True)
    worst = np.zeros((beat.max() + 1, len(_SPACINGS)), dtype=np.int64)
    np.maximum.at(worst, beat, error)
    grid = (worst + _RELUCTANCE).argmin(axis=1)[beat]
    exact = error.min(axis=1) <= _EXACT_TICKS
    if exact.mean() > _QUANTISED_SHARE:
        grid = np.where(exact, error.argmin(axis=1), grid)
    return bar_line + nearest[np.arange(len(starts)), grid]


def quantised(notes: Sequence[Note], meter: Meter) -> tuple[Note, ...]:
    """The notes at their written positions."""
    starts = snap(note_array(notes)[:, 1], meter).tolist()
    return tuple(n if n.start == start else n._replace(start=start) for n, start in zip(notes, starts, strict=True))

"""What the chords mean for a melody, in each eighth note: their tones, and the tones that rub against them."""

from collections.abc import Sequence

import numpy as np

from ..music.chord import ChordSpan
from ..music.friction import friction
from ..music.grid import STEP
from .tokens import CELL

_CELL_TICKS = CELL * STEP


def tones_by_cell(spans: Sequence[ChordSpan], cells: int) -> np.ndarray:
    """[cells, 12], true for the tones of the chord in force in each eighth note from tick 0."""
    tones = np.zeros((cells, 12), bool)
    for span in spans:
        tones[_cells(span), list(span.chord.pitch_classes)] = True
    return tones


def friction_by_cell(spans: Sequence[ChordSpan], cells: int, key: frozenset[int]) -> np.ndarray:
    """[cells, 12]: FREE, RUBS or DISPLACED."""
    by_chord = {chord: [friction(tone, chord, key) for tone in range(12)] for chord in {s.chord for s in spans}}
    table = np.zeros((cells, 12), np.int8)
    for span in spans:
        table[_cells(span)] = by_chord[span.chord]
    return table


def _cells(span: ChordSpan) -> slice:
    return slice(max(round(span.start / _CELL_TICKS), 0), max(round(span.end / _CELL_TICKS), 0))

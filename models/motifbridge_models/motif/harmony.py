"""What the chords mean for a melody, in each eighth note: their tones, and the tones that rub against them."""

from collections.abc import Sequence

import numpy as np

from ..music.chord import Chord, ChordSpan
from ..music.meter import QUARTER

_CELL = QUARTER // 2
# How a tone sits on a chord. A rub may pass, lightly and briefly; a displaced tone is a wrong note.
FREE, RUBS, DISPLACED = range(3)


def from_chords(spans: Sequence[ChordSpan], cells: int) -> np.ndarray:
    """[cells, 12], true for the tones of the chord in force in each eighth note from tick 0."""
    tones = np.zeros((cells, 12), bool)
    for span in spans:
        tones[_cells(span), list(span.chord.pitch_classes)] = True
    return tones


def frictions(spans: Sequence[ChordSpan], cells: int, key: frozenset[int]) -> np.ndarray:
    """[cells, 12]: FREE, RUBS or DISPLACED."""
    by_chord = {chord: [_friction(tone, chord, key) for tone in range(12)] for chord in {s.chord for s in spans}}
    table = np.zeros((cells, 12), np.int8)
    for span in spans:
        table[_cells(span)] = by_chord[span.chord]
    return table


def _cells(span: ChordSpan) -> slice:
    return slice(max(round(span.start / _CELL), 0), max(round(span.end / _CELL), 0))


def _friction(tone: int, chord: Chord, key: frozenset[int]) -> int:
    """Over E7 in A minor, G sharp displaces G, and A rubs. Over C major, F rubs, and B is free."""
    tones, above_root = chord.pitch_classes, (tone - chord.root) % 12
    under, over = (tone - 1) % 12, (tone + 1) % 12
    if tone in tones or not tones & {under, over}:
        return FREE
    # The other third, fifth or seventh than the chord's own.
    if (above_root == 3 and over in tones) or (above_root in (4, 7, 11) and under in tones):
        return DISPLACED
    # A chord tone from outside the key has taken the place of its neighbour there: B flat of B, or F sharp of F.
    if {under, over} & (tones - key) and above_root in (1, 6, 8, 10) and len(key) >= 7:
        return DISPLACED
    return RUBS if under in tones or over not in key or tone not in key else FREE

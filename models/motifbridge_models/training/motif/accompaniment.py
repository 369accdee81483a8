"""The chord tones under a song that has a piano part, but no chord labels."""

from collections.abc import Sequence

import numpy as np

from ...music.meter import QUARTER
from ...music.note import Note

_SHAPES = ((0, 4, 7), (0, 3, 7), (0, 3, 6), (0, 4, 7, 10), (0, 3, 7, 10), (0, 4, 7, 11), (0, 5, 7))
_TEMPLATES = np.array([np.roll(np.isin(np.arange(12), shape), root) for shape in _SHAPES for root in range(12)])
_BASS_TOP, _BASS_WEIGHT = 52, 1.3  # low notes say more about the chord
_NEIGHBOUR_WEIGHT = 0.6
_TONE_COST = 0.09  # each tone of a chord must explain this share of what sounds, so plain chords win
_TIE = 1e-3  # the earlier template wins


def from_notes(notes: Sequence[Note], cells: int, cell: int = QUARTER // 2) -> np.ndarray:
    """[cells, 12]: the plainest chord that explains each beat and, less strictly, the beats beside it."""
    sounding = np.zeros((cells + 1, 12))
    for note in notes:
        first = round(note.start / cell)
        sounding[max(first, 0) : max(round(note.end / cell), first + 1, 0), note.pitch % 12] += (
            _BASS_WEIGHT if note.pitch < _BASS_TOP else 1
        )
    beat = np.arange(cells + 1) // 2
    own, pair = (np.add.reduceat(sounding, np.arange(0, cells + 1, size)) for size in (2, 4))
    weights = own[beat] + _NEIGHBOUR_WEIGHT * pair[beat // 2]
    total = weights.sum(axis=1, keepdims=True)
    fit = weights @ _TEMPLATES.T - _TONE_COST * total * _TEMPLATES.sum(axis=1) - _TIE * np.arange(len(_TEMPLATES))
    return (_TEMPLATES[fit.argmax(axis=1)] & (total > 0))[:cells]

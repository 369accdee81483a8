"""What the model is told beside the notes. None leaves a thing to the model."""

from __future__ import annotations

from dataclasses import dataclass
from math import log2
from typing import Literal, get_args

import numpy as np

from ..music.encoded import ONSET
from ..music.genre import LEARNED_GENRES
from ..music.track import Role
from .ways_of_playing import WAY_CLASSES, Way

# Chords that were only heard in the other parts are a hint. Chords that were given or planned are a rule.
ChordSource = Literal["none", "heard", "given"]

_KINDS = ("melody", "bass", "chords", "piano", "drums", "counter")  # the roles, and chords that are mostly broken
_BLOCK_CHORD_NOTES = 2.6
_TEMPO_CLASSES, _DENSITY_CLASSES = 12, 20
MARK_CLASSES = (_TEMPO_CLASSES, len(_KINDS) + 1, _DENSITY_CLASSES, 2, len(LEARNED_GENRES) + 1, 3, *WAY_CLASSES)


def tempo_class(tempo: float | None) -> int:
    return min(max(round(4 * log2(tempo / 40)), 1), _TEMPO_CLASSES - 1) if tempo else 0


def genre_class(genre: str | None) -> int:
    return LEARNED_GENRES.index(genre) + 1 if genre else 0


@dataclass(frozen=True)
class Marks:
    role: Role = "melody"
    tempo: float | None = None
    notes_per_beat: float | None = None
    ends_phrase: bool = False
    genre: str | None = None  # one of LEARNED_GENRES
    chord_source: ChordSource = "none"
    way: Way = Way()  # noqa: RUF009 (it is immutable)

    def classes(self, own: np.ndarray) -> np.ndarray:
        """`own` is what can be seen of the part."""
        is_broken = self.role == "chords" and len(own) < _BLOCK_CHORD_NOTES * len(np.unique(own[:, ONSET]))
        density = 0
        if self.notes_per_beat:
            density = min(max(round(3 * log2(self.notes_per_beat * 4)), 1), _DENSITY_CLASSES - 1)
        return np.array(
            [
                tempo_class(self.tempo),
                _KINDS.index("piano" if is_broken else self.role) + 1,
                density,
                self.ends_phrase,
                genre_class(self.genre),
                get_args(ChordSource).index(self.chord_source),
                *self.way,
            ]
        )

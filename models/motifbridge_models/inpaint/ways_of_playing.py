"""A way of playing: the plain traits of a part, as classes that the model reads.

The first bar from nothing is the hard one. With the traits of a real part to aim at, the model holds a figure.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH
from ..music.grid import STEPS, bar_index
from ..music.kit import HAT, KICK, KIT_PIECES, PERCUSSION, PIECE_OF_PITCH, SNARE

_SHARES = (0.03, 0.15, 0.3, 0.45, 0.6, 0.8)
_HITS_A_BEAT = (0.05, 0.35, 0.6, 0.9, 1.1, 1.6, 2.3, 3.3)
# The values at which each trait passes from one class to the next.
EDGES: dict[str, tuple[float, ...]] = {
    "instrument": tuple(range(1, 128)),
    "register": tuple(range(27, 97, 3)),
    "span": (1, 4, 7, 10, 13, 18, 25),
    "onsets": (0.19, 0.3, 0.44, 0.6, 0.8, 0.95, 1.1, 1.35, 1.65, 1.9, 2.1, 2.5, 3.0, 3.6, 4.2),
    "thickness": (1.05, 1.3, 1.7, 2.3, 2.8, 3.3, 4.2, 5.2),
    "length": (3.5, 5, 7, 10, 14, 20, 28, 40, 55, 80, 110),
    "legato": (0.3, 0.5, 0.7, 0.9),
    "off_beat": _SHARES,
    "off_eighth": _SHARES,
    "off_sixteenth": _SHARES,
    "steadiness": (0.5, 0.65, 0.78, 0.88, 0.95, 0.995),
    "repeats": _SHARES,
    "steps": _SHARES,
    "rests": (0.01, 0.2, 0.4),
    "kicks": _HITS_A_BEAT,
    "snares": _HITS_A_BEAT,
    "hats": _HITS_A_BEAT,
    "percussion": _HITS_A_BEAT,
}


def class_of(trait: str, value: float) -> int:
    return bisect_right(EDGES[trait], value) + 1


class Way(NamedTuple):
    """Each trait's class, from 1. At 0 it is left to the model."""

    instrument: int = 0  # the General MIDI program
    register: int = 0  # the middle pitch
    span: int = 0  # semitones between the low notes and the high
    onsets: int = 0  # in a beat
    thickness: int = 0  # notes to an onset
    length: int = 0  # of the usual note, in steps
    legato: int = 0  # the share of the time to the next onset that a note fills
    off_beat: int = 0  # shares of the onsets
    off_eighth: int = 0
    off_sixteenth: int = 0
    steadiness: int = 0  # how like an earlier bar each bar's rhythm is
    repeats: int = 0  # shares of the top line's moves
    steps: int = 0
    rests: int = 0  # the share of bars with no onset
    kicks: int = 0  # hits in a beat
    snares: int = 0
    hats: int = 0
    percussion: int = 0

    def having(self, **traits: float | None) -> Way:
        """With those traits set from their values, or with None left open."""
        return self._replace(**{n: 0 if v is None else class_of(n, v) for n, v in traits.items()})

    def value(self, trait: str) -> float:
        """A value in the middle of the trait's class."""
        edges, above = EDGES[trait], getattr(self, trait) - 1
        return (edges[max(above - 1, 0)] + edges[min(above, len(edges) - 1)]) / 2


WAY_CLASSES = tuple(len(EDGES[trait]) + 2 for trait in Way._fields)


def way_of(notes: np.ndarray, bar_lines: np.ndarray, drums: bool, instrument: int | None = None) -> Way:
    """Of encoded notes, of which there is at least one, and all between the first and last of `bar_lines`."""
    is_top = np.append(np.diff(notes[:, ONSET]) > 0, True)
    onsets, beats = notes[is_top, ONSET], (bar_lines[-1] - bar_lines[0]) / STEPS
    bar = bar_index(bar_lines, onsets)
    place = onsets - bar_lines[bar]
    way = Way().having(
        instrument=instrument,
        onsets=len(onsets) / beats,
        thickness=len(notes) / len(onsets),
        off_beat=np.count_nonzero(place % STEPS) / len(onsets),
        off_eighth=np.count_nonzero(place % (STEPS // 2)) / len(onsets),
        off_sixteenth=np.count_nonzero(place % (STEPS // 4)) / len(onsets),
        steadiness=steadiness(bar, place),
        rests=1 - (np.count_nonzero(np.diff(bar)) + 1) / (len(bar_lines) - 1),
    )
    if drums:
        hits = np.bincount(PIECE_OF_PITCH[notes[:, PITCH]], minlength=KIT_PIECES) / beats
        return way.having(kicks=hits[KICK], snares=hits[SNARE], hats=hits[HAT], percussion=hits[PERCUSSION])
    pitches, lengths = np.sort(notes[:, PITCH]), DURATIONS[notes[is_top, DURATION]]
    moves = np.abs(np.diff(notes[is_top, PITCH]))
    return way.having(
        register=pitches[len(pitches) // 2],
        span=pitches[-1 - len(pitches) // 10] - pitches[len(pitches) // 10],
        length=np.sort(lengths)[len(lengths) // 2],
        legato=np.minimum(lengths / np.diff(onsets, append=bar_lines[-1]), 1).mean(),
        repeats=np.count_nonzero(moves == 0) / max(len(moves), 1),
        steps=np.count_nonzero((moves > 0) & (moves <= 2)) / max(len(moves), 1),
    )


def steadiness(bar: np.ndarray, place: np.ndarray) -> float | None:
    """The mean of each sounding bar's best onset F1 with an earlier one, from each onset's bar and place in it."""
    struck = np.zeros((bar.max() + 1, place.max() + 1), np.float32)
    struck[bar, place] = 1
    struck = struck[struck.any(axis=1)]
    sizes = struck.sum(axis=1)
    likeness = np.tril(2 * struck @ struck.T / (sizes + sizes[:, None]), -1)
    return float(likeness[1:].max(axis=1).mean()) if len(struck) > 1 else None

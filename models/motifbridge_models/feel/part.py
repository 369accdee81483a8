"""A part as a player reads it from the page: where each note is written, whatever has been done to it since."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.grid import snap
from ..music.meter import QUARTER, Meter

SIXTEENTH = QUARTER // 4
EXACT_TICKS = 5  # what a file of low resolution rounds by
_GESTURE_TICKS = QUARTER // 20  # notes that follow each other this closely are one chord, strum or flam
_OVERHANG = 0.25  # a note held this share of a unit too long is still written as the shorter value


@dataclass(frozen=True, eq=False)
class Part:
    notes: np.ndarray  # [notes, (pitch, start, duration, velocity)], in order and not empty
    meter: Meter

    @cached_property
    def firsts(self) -> np.ndarray:
        """[gestures]: the first note of each."""
        return np.flatnonzero(np.diff(self.notes[:, 1], prepend=-np.inf) > _GESTURE_TICKS)

    @cached_property
    def gesture(self) -> np.ndarray:
        """[notes]: which gesture each belongs to."""
        return np.searchsorted(self.firsts, np.arange(len(self.notes)), side="right") - 1

    @cached_property
    def struck(self) -> np.ndarray:
        """[gestures]: the tick at which each begins."""
        return self.notes[self.firsts, 1]

    @cached_property
    def ended(self) -> np.ndarray:
        """[gestures]: the tick of each one's last note."""
        return np.maximum.reduceat(self.notes[:, 1], self.firsts)

    @cached_property
    def onsets(self) -> np.ndarray:
        """[gestures]: the place on the grid that each stands for."""
        return snap(self.struck, self.meter)

    @cached_property
    def written(self) -> np.ndarray:
        """[notes, (pitch, start, duration)]"""
        return written_notes(self.notes, self.onsets[self.gesture])

    def by_gesture(self, values: np.ndarray) -> np.ndarray:
        """[gestures]: the mean of values [notes]."""
        return np.add.reduceat(values, self.firsts) / np.bincount(self.gesture)


def written_notes(played: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """At these starts, with lengths rounded up to whole sixteenths, or to whole sextuplets among triplets."""
    onsets, onset = np.unique(starts, return_inverse=True)
    in_threes = (onsets % (SIXTEENTH // 2) > 0) | (np.roll(onsets, -1) % (SIXTEENTH // 2) > 0)
    unit = np.where(in_threes, QUARTER // 6, SIXTEENTH)[onset]
    durations = np.maximum(np.ceil(played[:, 2] / unit - _OVERHANG), 1).astype(np.int64) * unit
    return np.stack([played[:, 0], starts, durations], axis=1)

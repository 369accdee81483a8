"""The window cut into quarter notes, afresh at each bar line, and what notes do in each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..music.encoded import DURATION, DURATIONS, ONSET
from ..music.grid import STEPS, bar_index
from ..music.progression import beat_lines


@dataclass(frozen=True)
class Beats:
    lines: np.ndarray  # [beats + 1]
    bar: np.ndarray  # [beats]
    hidden: np.ndarray
    gap: slice

    @classmethod
    def of(cls, bar_lines: np.ndarray, hidden: np.ndarray, first: int, last: int) -> Beats:
        lines = beat_lines(bar_lines, STEPS)
        bar = bar_index(bar_lines, lines[:-1])
        return cls(lines, bar, hidden[bar], slice(*np.searchsorted(bar, (first, last)).tolist()))

    @property
    def starts(self) -> np.ndarray:
        return self.lines[:-1]

    @property
    def count(self) -> int:
        return len(self.bar)

    @property
    def in_gap(self) -> np.ndarray:
        beat = np.arange(self.count)
        return (beat >= self.gap.start) & (beat < self.gap.stop)

    def at(self, steps: np.ndarray) -> np.ndarray:
        return np.maximum(np.searchsorted(self.starts, steps, side="right") - 1, 0)

    def place(self, notes: np.ndarray) -> Placed:
        beat = self.at(notes[:, ONSET])
        return Placed(self, notes, beat, notes[:, ONSET] - self.lines[beat])


@dataclass(frozen=True)
class Placed:
    """Encoded notes, with the beat that each starts in and its step within that."""

    beats: Beats
    notes: np.ndarray
    beat: np.ndarray
    within: np.ndarray

    def tally(self, classes: np.ndarray, size: int) -> np.ndarray:
        """[beats, size]: how many notes of each class start in each beat."""
        counts = np.bincount(self.beat * size + classes, minlength=self.beats.count * size)
        return counts.reshape(-1, size).astype(np.float32)

    def pattern(self, values: np.ndarray | int) -> np.ndarray:
        """[beats, any]: which pairs of a step and a value, below 256, each beat has. For comparing beats."""
        pairs = self.within * 256 + values
        used = np.flatnonzero(np.bincount(pairs, minlength=1))
        table = np.zeros((self.beats.count, len(used)), np.float32)
        table[self.beat, np.searchsorted(used, pairs)] = 1
        return table

    def sounding(self, classes: np.ndarray, size: int) -> np.ndarray:
        """[beats, size]: for how many beats the notes of each class sound."""
        lines, onsets = self.beats.lines, self.notes[:, ONSET]
        ends = np.minimum(onsets + DURATIONS[self.notes[:, DURATION]], lines[-1])
        last = self.beats.at(ends - 1)
        # Each note fills every beat from its first to its last, less what lies before its onset and after its end.
        cells, total = np.concatenate([self.beat, last]) * size + np.tile(classes, 2), len(lines) * size
        changes = np.bincount(cells[: len(last)], minlength=total) - np.bincount(cells[len(last) :] + size, None, total)
        unfilled = np.bincount(cells, np.concatenate([self.within, lines[last + 1] - ends]), total)
        steps = changes.reshape(-1, size).cumsum(axis=0)[:-1] * np.diff(lines)[:, None]
        return ((steps - unfilled.reshape(-1, size)[:-1]) / STEPS).astype(np.float32)

"""A window as a piano roll of scale steps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...music.encoded import ONSET, PITCH, PITCHES
from ...music.grid import STEPS
from ...music.key import MAJOR
from ..echo_sources import Beats
from ..problem import Problem

SLOTS, DEGREES, OCTAVES = 4, 7, 6  # places in a beat, and notes of the scale
ROWS = DEGREES * OCTAVES
ANCHORS = 2  # the lowest note of the half bar, and of the bar
_WHITE_KEYS = np.array(MAJOR)
_TONICS = np.array([0, -5, 5, 2, -2, -3, 3, 4, -4, -1, 1, 6])  # nearest keys first
_LOWEST_C = 24
_PLAIN_PLACES = 1.5 * np.bincount([0, 6, 12, 18], minlength=STEPS)  # one stray note does not displace a sixteenth


@dataclass(frozen=True)
class Roll:
    """Its cells are the major scale and the four places in a beat that hold most of the window."""

    beats: Beats
    pitches: np.ndarray  # [ROWS]
    places: np.ndarray  # [SLOTS], steps into a beat

    @classmethod
    def of(cls, problem: Problem, transposition: int) -> Roll:
        beats = problem.beats
        heard = np.concatenate([problem.own, problem.others])
        chroma = np.bincount((heard[:, PITCH] + transposition) % 12, minlength=12)
        tonic = _TONICS[chroma[(_TONICS[:, None] + _WHITE_KEYS) % 12].sum(axis=1).argmax()]
        tonics = _LOWEST_C + tonic + 12 * (tonic < -2) + 12 * np.arange(OCTAVES) - transposition
        struck = np.bincount(beats.within(problem.own), minlength=STEPS) + _PLAIN_PLACES
        places = np.sort(np.argsort(-struck, kind="stable")[:SLOTS])
        return cls(beats, (tonics[:, None] + _WHITE_KEYS).ravel(), places)

    def cells(self, notes: np.ndarray) -> np.ndarray:
        """[beats, SLOTS, ROWS]: 1 where a note starts."""
        row = np.searchsorted(self.pitches, notes[:, PITCH]).clip(max=ROWS - 1)
        within = self.beats.within(notes)
        slot = np.searchsorted(self.places, within).clip(max=SLOTS - 1)
        fits = (self.pitches[row] == notes[:, PITCH]) & (self.places[slot] == within)
        cells = np.zeros((self.beats.count, SLOTS, ROWS), np.float32)
        cells[self.beats.at(notes[fits, ONSET]), slot[fits], row[fits]] = 1
        return cells

    def spread(self, cells: np.ndarray) -> np.ndarray:
        """The gap's cells as [step, pitch], with NaN where the roll has no cell."""
        starts, ends = self.beats.starts[self.beats.in_gap], self.beats.ends[self.beats.in_gap]
        steps = starts[:, None] + self.places
        inside, playable = steps < ends[:, None], (self.pitches >= 0) & (self.pitches < PITCHES)
        table = np.full((ends[-1] - starts[0], PITCHES), np.nan, np.float32)
        table[np.ix_(steps[inside] - starts[0], self.pitches[playable])] = cells[inside][:, playable]
        return table

    def anchors(self, problem: Problem, cells: np.ndarray) -> np.ndarray:
        """[beats, ANCHORS]: the lowest row struck in each beat's half bar and bar, or ROWS if none is."""
        struck = cells.max(axis=1)
        lowest = np.where(struck.any(axis=1), struck.argmax(axis=1), ROWS)
        columns = []
        for parts in (2, 1):
            span = np.floor(problem.clock(self.beats.starts) * parts + 0.01)
            opens = np.append(True, span[1:] != span[:-1])
            columns.append(np.minimum.reduceat(lowest, np.flatnonzero(opens))[opens.cumsum() - 1])
        return np.stack(columns, axis=1)

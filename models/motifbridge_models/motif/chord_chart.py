"""What a melody is written on: its bars, grid, scale and chords. Times are steps from its start."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.cadence import closing_tones
from ..music.encoded import PITCHES
from ..music.friction import DISPLACED, FREE
from ..music.grid import STEPS
from ..runtime.batching import FORBIDDEN
from .tokens import CELL

_CLASSES = np.arange(PITCHES) % 12
# Nats for a chord tone on a strong beat, set so that their share matches real songs'.
_CHORD_PULL = 0.1
_NEVER = 2**30


@dataclass(frozen=True)
class ChordChart:
    """What all takes of a request share. Pitches are the model's."""

    bar_lines: np.ndarray  # [bars + 1]
    strong: np.ndarray  # the steps that are strong beats
    grid: np.ndarray  # the steps at which a free note may start
    harmony: np.ndarray  # [cells, 12]: the chord's tones in each eighth note
    friction: np.ndarray  # [cells, 12]: see `friction_by_cell`
    scale: np.ndarray  # [PITCHES]
    compass: np.ndarray  # [PITCHES]: where a chord tone may be used
    tonic: int
    minor: bool

    def in_scale(self, onsets: np.ndarray) -> np.ndarray:
        return np.tile(self.scale, (len(onsets), 1))

    def chord_tones(self, onsets: np.ndarray) -> np.ndarray:
        return self.harmony[onsets // CELL][:, _CLASSES]

    def allowed(self, onsets: np.ndarray, ends: np.ndarray | None = None) -> np.ndarray:
        """[notes, PITCHES]. The scale and the range always hold; the chords give way where they leave nothing."""
        allowed = self.scale | self.compass & self.chord_tones(onsets)
        stops = self.stops(onsets)[:, _CLASSES]
        for until in (onsets + 1, *([] if ends is None else [ends])):
            suited = allowed & (stops >= until[:, None])
            allowed = np.where(suited.any(axis=1, keepdims=True), suited, allowed)
        return allowed

    def stops(self, onsets: np.ndarray) -> np.ndarray:
        """[notes, 12]: the step by which each tone must end. A rub may last a beat, unless struck on a strong one."""
        cells = onsets // CELL
        rub, wrong = (np.maximum(CELL * cell[cells], onsets[:, None]) for cell in self._next_frictions)
        is_accented = np.isin(onsets, self.strong)[:, None]
        # A note that is held into a chord on which it rubs ends there.
        return np.minimum(wrong, rub + STEPS * ((rub == onsets[:, None]) & ~is_accented))

    @cached_property
    def _next_frictions(self) -> list[np.ndarray]:
        """[cells, 12] each: the next cell, from this one on, in which a tone rubs; and in which it is displaced."""
        cells = np.arange(len(self.friction))[:, None]
        tables = (np.where(found, cells, _NEVER) for found in (self.friction != FREE, self.friction == DISPLACED))
        return [np.minimum.accumulate(table[::-1])[::-1] for table in tables]

    def pull(self, onsets: np.ndarray) -> np.ndarray:
        """[notes, PITCHES]: nats."""
        return _CHORD_PULL * self.chord_tones(onsets) * np.isin(onsets, self.strong)[:, None]

    def closing_pitches(self, onset: int) -> list[np.ndarray]:
        """Masks [PITCHES] for a last note that starts there, from the best ending to any that is allowed."""
        end = self.bar_lines[-1:]
        allowed = self.allowed(np.array([onset]), end)[0]
        chord = set(np.flatnonzero(self.harmony[(end[0] - 1) // CELL]).tolist())
        triad = {(self.tonic + step) % 12 for step in (0, 3 if self.minor else 4, 7)}
        choices = closing_tones(self.tonic, triad, chord)
        return [*(allowed & np.isin(_CLASSES, list(tones)) for tones in choices), allowed]

    @cached_property
    def free_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct pitch biases of free notes [rows, PITCHES], and which row holds at each step [steps]."""
        steps = np.arange(self.bar_lines[-1])
        chords = (self.friction + 3 * self.harmony) @ 4 ** np.arange(12)  # [cells]: one number for each chord
        kinds = 2 * chords[steps // CELL] + np.isin(steps, self.strong)
        _, examples, rows = np.unique(kinds, return_index=True, return_inverse=True)
        return np.where(self.allowed(examples), self.pull(examples), FORBIDDEN), rows

"""The rules of one melody, as the tables that the phrase model's step reads. Times are steps from its start."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.encoded import DURATION, ONSET, PITCH, PITCHES
from ..music.grid import STEPS
from ..runtime.batching import FORBIDDEN, Arrays
from .labeller import PROGRESSION, REPETITION
from .shapes import Shape, contour, feasible, may_differ
from .tokens import CELL, FARTHEST

_ALL = np.arange(PITCHES)
_ANY_MOVE = np.ones(3, bool)
# Nats for a chord tone on a strong beat, set so that their share matches real songs'.
CHORD_PULL = 0.45


@dataclass(frozen=True)
class Ground:
    """What all takes of a request share. Pitches are the model's."""

    bar_lines: np.ndarray
    strong: np.ndarray  # the steps that are strong beats
    grid: np.ndarray  # the steps at which a free note may start
    harmony: np.ndarray  # [cells, 12]
    scale: np.ndarray  # [PITCHES]
    compass: np.ndarray  # [PITCHES]: where a chord tone outside the scale may be used
    tonic: int
    minor: bool

    def chord_tones(self, onsets: np.ndarray) -> np.ndarray:
        return self.harmony[onsets // CELL][:, _ALL % 12]

    def allowed(self, onsets: np.ndarray) -> np.ndarray:
        return self.scale | self.compass & self.chord_tones(onsets)

    def pull(self, onsets: np.ndarray) -> np.ndarray:
        return CHORD_PULL * self.chord_tones(onsets) * np.isin(onsets, self.strong)[:, None]

    def closing_pitches(self, onset: int) -> list[np.ndarray]:
        """From the best ending to the least: the tonic, unless the chord there lacks it; its triad; any chord tone."""
        allowed, chord = self.allowed(np.array([onset]))[0], self.chord_tones(np.array([onset]))[0]
        chord = chord if chord.any() else allowed
        degree = (_ALL - self.tonic) % 12
        triad = np.isin(degree, (0, 3 if self.minor else 4, 7))
        return [allowed & chord & (degree == 0), allowed & chord & triad, allowed & chord, allowed]

    @cached_property
    def free_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct pitch rules of free notes, and which of them holds at each step."""
        steps = np.arange(self.bar_lines[-1])
        kinds = 2 * (self.harmony[steps // CELL] @ 2 ** np.arange(12)) + np.isin(steps, self.strong)
        _, examples, rows = np.unique(kinds, return_index=True, return_inverse=True)
        return np.where(self.allowed(examples), self.pull(examples), FORBIDDEN), rows


def fixed_shape(line: np.ndarray) -> Shape:
    return Shape(line[:, ONSET], line[:, PITCH, None] == _ALL, np.ones((len(line), 3), bool), line[:, PITCH])


def region_shape(ground: Ground, kind: str, motif: np.ndarray, variant: np.ndarray, start: int, closes: bool) -> Shape:
    """The variant's rhythm and contour are kept, which keeps its kind; its pitches may follow the harmony."""
    onsets = variant[:, ONSET] + start
    allowed, moves = ground.allowed(onsets), contour(variant)
    own = variant[:, PITCH, None] == _ALL
    choices = [allowed]
    if kind == PROGRESSION:
        choices = [allowed & (motif[:, PITCH, None] != _ALL)]
    elif kind == REPETITION:  # only notes that fight the chord, or that must close the melody, give way
        tones = ground.chord_tones(onsets)
        reasons = 4 * ~allowed[own] + (tones.any(axis=1) & ~tones[own]) * np.isin(onsets, ground.strong)
        reasons[-1] += 2 * closes
        freed = np.isin(np.arange(len(own)), np.argsort(-reasons, kind="stable")[: may_differ(len(own))]) & (
            reasons > 0
        )
        choices = [allowed & (own | freed[:, None])]
    if closes:
        endings = ground.closing_pitches(int(onsets[-1]))
        choices = [np.vstack([choices[0][:-1], choices[0][-1] & ending]) for ending in endings]
    shapes = (feasible(variant[:, ONSET], choice, moves, variant[:, PITCH]) for choice in choices)
    return next(filter(None, shapes), fixed_shape(variant))


def tables(
    ground: Ground, regions: Sequence[tuple[int, int, Shape, np.ndarray]], last_onset: int | None, density: float
) -> Arrays:
    """A region is (first step, last step, shape, its encoded line). `last_onset` is the cadence's, if it is free."""
    free_bias, free_row = ground.free_rows
    size = ground.bar_lines[-1] + FARTHEST + 1
    row, duration, is_open = np.zeros(size, np.int64), np.full(size, -1), np.zeros(size, bool)
    row[: len(free_row)], is_open[ground.grid] = free_row, True
    biases, moves, onsets = [free_bias], [np.tile(_ANY_MOVE, (len(free_bias), 1))], []

    def settle(at: np.ndarray, pitches: np.ndarray, trends: np.ndarray) -> None:
        row[at] = sum(map(len, biases)) + np.arange(len(at))
        biases.append(np.where(pitches, ground.pull(at), FORBIDDEN))
        moves.append(trends)
        onsets.extend(at.tolist())

    for start, end, shape, line in regions:
        is_open[start:end], duration[start + shape.onsets] = False, line[:, DURATION]
        settle(start + shape.onsets, shape.pitches, shape.moves)
    if last_onset is not None:
        ending = next(pitches for pitches in ground.closing_pitches(last_onset) if pitches.any())
        settle(np.array([last_onset]), ending[None], _ANY_MOVE[None])
    set_onsets = np.array(sorted(onsets))
    deadline = set_onsets[np.minimum(np.searchsorted(set_onsets, np.arange(size), side="right"), len(set_onsets) - 1)]
    return {
        "rules": np.column_stack([row, duration, deadline, is_open]),
        "pitch_bias": np.concatenate(biases).astype(np.float32),
        "moves": np.concatenate(moves).astype(np.float32),
        "distance_bias": (-density * np.log2(np.arange(1, FARTHEST + 1).clip(STEPS // 4))).astype(np.float32),
        "first_onset": set_onsets[0],
    }

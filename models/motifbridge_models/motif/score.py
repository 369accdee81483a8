"""The rules of one melody, as the tables that the phrase model's step reads. Times are steps from its start."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..music.encoded import DURATION, ONSET, PITCH, PITCHES
from ..music.grid import STEPS
from ..runtime.batching import FORBIDDEN, Arrays
from .fitting import ends_of, fitted
from .ground import Ground
from .labeller import PROGRESSION, REPETITION
from .shapes import Shape, contour, feasible, may_differ
from .tokens import FARTHEST

_ALL = np.arange(PITCHES)
_ANY_MOVE = np.ones(3, bool)


def fixed_shape(line: np.ndarray) -> Shape:
    return Shape(line[:, ONSET], line[:, PITCH, None] == _ALL, np.ones((len(line), 3), bool), line[:, PITCH])


def region_shape(ground: Ground, kind: str, motif: np.ndarray, variant: np.ndarray, start: int, closes: bool) -> Shape:
    """The variant's rhythm and contour are kept, which keeps its kind; its pitches may follow the harmony."""
    placed = variant + np.array([start, 0, 0])
    onsets, own = placed[:, ONSET], variant[:, PITCH, None] == _ALL
    endings = ground.closing_pitches(int(onsets[-1])) if closes else [np.ones(PITCHES, bool)]
    choices = []
    # Where no pitch suits a note for its whole length, one that suits its start will do, and the note is cut short.
    for allowed in (ground.allowed(onsets, ends_of(placed)), ground.allowed(onsets)):
        if kind == PROGRESSION:
            allowed = allowed & (motif[:, PITCH, None] != _ALL)
        elif kind == REPETITION:  # only notes that fight the chord, or that must close the melody, give way
            tones = ground.chord_tones(onsets)
            reasons = 4 * ~allowed[own] + (tones.any(axis=1) & ~tones[own]) * np.isin(onsets, ground.strong)
            reasons[-1] += 2 * closes
            first = np.argsort(-reasons, kind="stable")[: may_differ(len(own))]
            allowed = allowed & (own | (np.isin(np.arange(len(own)), first) & (reasons > 0))[:, None])
        choices.append(allowed)
    options = (np.vstack([choice[:-1], choice[-1] & ending]) for ending in endings for choice in choices)
    shapes = (feasible(variant[:, ONSET], option, contour(variant), variant[:, PITCH]) for option in options)
    # Where the chords leave no line of that kind, they win.
    return next(filter(None, shapes), None) or fixed_shape(fitted(placed, ground) - np.array([start, 0, 0]))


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

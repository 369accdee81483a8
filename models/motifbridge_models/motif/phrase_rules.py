"""The rules of one melody, as the tables that the phrase model's step reads. Times are steps from its start."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np

from ..decoding.state import Array
from ..music.encoded import ONSET, PITCH, PITCHES, shifted
from ..runtime.batching import FORBIDDEN, Arrays
from .chord_chart import ChordChart
from .fitting import ends_of, fitted
from .labeller import PROGRESSION, REPETITION
from .tokens import FARTHEST, SIXTEENTH
from .variant_rules import NoteRules, contour, feasible, may_differ

_ALL = np.arange(PITCHES)
_ANY_MOVE = np.ones(3, bool)
# Which notes of a repetition give way first. 1 is a strong beat off the chord; each reason outweighs all lesser ones.
_NOT_ALLOWED, _CLOSING = 4, 2


class Region(NamedTuple):
    """The bars of a melody that the motif or one variant fills."""

    start: int
    end: int
    rules: NoteRules  # timed from `start`
    durations: np.ndarray  # [notes]: classes


class Timetable(NamedTuple, Generic[Array]):
    """The rules at each step of the grid. They travel as the columns of one table, so that one look-up reads all."""

    row: Array  # of `pitch_bias` and `moves`, for a note that starts here
    set_duration: Array  # the class that such a note must have, or -1
    deadline: Array  # the next onset that is set; at the last, that one itself
    is_open: Array  # whether a free note may start here


def rules_over_chords(
    chart: ChordChart, kind: str, motif: np.ndarray, variant: np.ndarray, start: int, closes: bool
) -> NoteRules:
    """The variant's rhythm and contour are kept, which keeps its kind; its pitches may follow the harmony."""
    placed = shifted(variant, start)
    onsets, own = placed[:, ONSET], variant[:, PITCH, None] == _ALL
    endings = chart.closing_pitches(int(onsets[-1])) if closes else [np.ones(PITCHES, bool)]
    choices = []
    # Where no pitch suits a note for its whole length, one that suits its start will do, and the note is cut short.
    for allowed in (chart.allowed(onsets, ends_of(placed)), chart.allowed(onsets)):
        if kind == PROGRESSION:
            allowed = allowed & (motif[:, PITCH, None] != _ALL)
        elif kind == REPETITION:  # only notes that fight the chord, or that must close the melody, give way
            tones = chart.chord_tones(onsets)
            reasons = _NOT_ALLOWED * ~allowed[own] + (tones.any(axis=1) & ~tones[own]) * np.isin(onsets, chart.strong)
            reasons[-1] += _CLOSING * closes
            first = np.argsort(-reasons, kind="stable")[: may_differ(len(own))]
            allowed = allowed & (own | (np.isin(np.arange(len(own)), first) & (reasons > 0))[:, None])
        choices.append(allowed)
    options = (np.vstack([choice[:-1], choice[-1] & ending]) for ending in endings for choice in choices)
    found = (feasible(variant[:, ONSET], option, contour(variant), variant[:, PITCH]) for option in options)
    # Where the chords leave no line of that kind, they win.
    return next(filter(None, found), None) or NoteRules.fixed(shifted(fitted(placed, chart), -start))


def rule_tables(chart: ChordChart, regions: Sequence[Region], last_onset: int | None, density: float) -> Arrays:
    """`last_onset` is the cadence's, if it is free. `density` is nats against each doubling of a distance."""
    free_bias, free_row = chart.free_rows
    size = chart.bar_lines[-1] + FARTHEST + 1
    row, duration, is_open = np.zeros(size, np.int64), np.full(size, -1), np.zeros(size, bool)
    row[: len(free_row)], is_open[chart.grid] = free_row, True
    biases, moves, onsets = [free_bias], [np.tile(_ANY_MOVE, (len(free_bias), 1))], []

    def settle(at: np.ndarray, pitches: np.ndarray, trends: np.ndarray) -> None:
        row[at] = sum(map(len, biases)) + np.arange(len(at))
        biases.append(np.where(pitches, chart.pull(at), FORBIDDEN))
        moves.append(trends)
        onsets.extend(at.tolist())

    for start, end, rules, durations in regions:
        is_open[start:end], duration[start + rules.onsets] = False, durations
        settle(start + rules.onsets, rules.pitches, rules.moves)
    if last_onset is not None:
        ending = next(pitches for pitches in chart.closing_pitches(last_onset) if pitches.any())
        settle(np.array([last_onset]), ending[None], _ANY_MOVE[None])
    set_onsets = np.array(sorted(onsets))
    deadline = set_onsets[np.minimum(np.searchsorted(set_onsets, np.arange(size), side="right"), len(set_onsets) - 1)]
    return {
        "timetable": np.column_stack(Timetable(row, duration, deadline, is_open)),  # [steps, 4]
        "pitch_bias": np.concatenate(biases).astype(np.float32),  # [rows, PITCHES]
        "moves": np.concatenate(moves).astype(np.float32),  # [rows, (down, same, up)]
        "distance_bias": (-density * np.log2(np.arange(1, FARTHEST + 1).clip(SIXTEENTH))).astype(np.float32),
        "first_onset": set_onsets[0],
    }

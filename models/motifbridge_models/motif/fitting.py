"""Moves the notes of a line as little as it takes for them to suit the chords."""

import numpy as np

from ..decoding.cheapest_path import cheapest_path
from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH
from ..music.grid import STEPS
from .chord_chart import ChordChart

# Costs, against 1 for a note that is moved by a tone.
_TURN = 1.5  # a step that goes another way than it did
_BEND = 1 / 8  # each semitone by which a step grows or shrinks
_NEAREST_FIRST = np.array([0, -1, 1, -2, 2])


def ends_of(line: np.ndarray) -> np.ndarray:
    """The step at which each note stops."""
    return np.minimum(line[:, ONSET] + DURATIONS[line[:, DURATION]], np.append(line[1:, ONSET], 2**30))


def fitted(line: np.ndarray, chart: ChordChart, chord_pull: float = 0, shift: float = 0) -> np.ndarray:
    """The nearest allowed line, `shift` semitones away. `chord_pull` draws strong and long notes to chord tones."""
    onsets, ends, guide = line[:, ONSET], ends_of(line), line[:, PITCH] + shift
    allowed = chart.allowed(onsets, ends)
    pitches = np.flatnonzero(allowed.any(axis=0))
    leans = (np.isin(onsets, chart.strong) | (ends - onsets >= STEPS))[:, None]
    costs = np.abs(pitches - guide[:, None]) / 2 - chord_pull * leans * chart.chord_tones(onsets)[:, pitches]
    costs = np.where(allowed[:, pitches], costs, np.inf)  # [notes, pitches]
    moves = pitches[None] - pitches[:, None]  # [from, to]
    bends = (_BEND * np.abs(moves - step) + _TURN * (np.sign(moves) != np.sign(step)) for step in np.diff(guide))
    return np.column_stack([onsets, pitches[cheapest_path(costs, bends)], line[:, DURATION]])


def resolved(line: np.ndarray, chart: ChordChart, movable: np.ndarray) -> np.ndarray:
    """A note's length is chosen after its pitch. One that turns out to hold a rub moves by a step, if that mends it."""
    onsets, pitches, notes = line[:, ONSET], line[:, PITCH], np.arange(len(line))
    allowed = chart.allowed(onsets, ends_of(line))
    options = (pitches[:, None] + _NEAREST_FIRST).clip(0, allowed.shape[1] - 1)
    chosen = options[notes, allowed[notes[:, None], options].argmax(axis=1)]
    return np.column_stack([onsets, np.where(movable, chosen, pitches), line[:, DURATION]])

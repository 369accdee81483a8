"""Moves the notes of a line as little as it takes for them to suit the chords."""

import numpy as np

from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH
from ..music.grid import STEPS
from .ground import Ground

_TURN = 1.5  # the cost of a step that goes another way than it did, against 1 for a note moved by a tone


def ends_of(line: np.ndarray) -> np.ndarray:
    """The step at which each note stops."""
    return np.minimum(line[:, ONSET] + DURATIONS[line[:, DURATION]], np.append(line[1:, ONSET], 2**30))


def fitted(line: np.ndarray, ground: Ground, chord_pull: float = 0, shift: float = 0) -> np.ndarray:
    """The nearest allowed line, `shift` semitones away. `chord_pull` draws strong and long notes to chord tones."""
    onsets, ends, guide = line[:, ONSET], ends_of(line), line[:, PITCH] + shift
    allowed = ground.allowed(onsets, ends)
    pitches = np.flatnonzero(allowed.any(axis=0))
    leans = (np.isin(onsets, ground.strong) | (ends - onsets >= STEPS))[:, None]
    costs = np.abs(pitches - guide[:, None]) / 2 - chord_pull * leans * ground.chord_tones(onsets)[:, pitches]
    costs = np.where(allowed[:, pitches], costs, np.inf)  # [notes, pitches]
    moves = pitches[None] - pitches[:, None]  # [from, to]
    total, sources = costs[0], []
    for cost, step in zip(costs[1:], np.diff(guide), strict=True):
        through = total[:, None] + np.abs(moves - step) / 8 + _TURN * (np.sign(moves) != np.sign(step))
        sources.append(through.argmin(axis=0))
        total = through.min(axis=0) + cost
    path = [int(total.argmin())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return np.column_stack([onsets, pitches[path[::-1]], line[:, DURATION]])


def resolved(line: np.ndarray, ground: Ground, movable: np.ndarray) -> np.ndarray:
    """A note's length is chosen after its pitch. One that turns out to hold a rub moves by a step, if that mends it."""
    onsets, pitches, notes = line[:, ONSET], line[:, PITCH], np.arange(len(line))
    allowed = ground.allowed(onsets, ends_of(line))
    options = (pitches[:, None] + np.array([0, -1, 1, -2, 2])).clip(0, allowed.shape[1] - 1)
    chosen = options[notes, allowed[notes[:, None], options].argmax(axis=1)]
    return np.column_stack([onsets, np.where(movable, chosen, pitches), line[:, DURATION]])

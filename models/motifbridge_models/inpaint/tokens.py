"""REMI Lite in compound form: a note is one (distance, pitch, duration) token on a 24-step grid.

Bars and the meter are positions rather than tokens, and the tempo and end-of-phrase marks share one
header, so a bar has no limit on its notes and needs no padding.
"""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..music.encoded import DURATIONS, ONSET, PITCH, PITCHES, between

NO_PITCH = PITCHES  # a step that only moves through silence

# Distance to the next onset: 0 adds to the chord, WAIT moves on a whole note with no onset, END closes the gap.
WAIT = 96
END = 97
DISTANCES = 98

NO_DURATION = len(DURATIONS)

REACH = 48  # how many of its own notes the decoder looks back over
RANKS = 8  # a note's place in its chord, from the lowest; the last stands for any higher

Column = TypeVar("Column")


class Cursor(NamedTuple, Generic[Column]):
    """Where the decoder stands between two steps. The columns travel side by side, as one array [takes, 1, columns]."""

    onset: Column
    last_pitch: Column
    last_duration: Column
    last_distance: Column  # END before the first step; after that or a WAIT, the step is silent
    floor: Column  # the lowest pitch that the chord may go on with
    stacked: Column  # how many notes the chord has so far
    written: Column  # how many the stretch has
    done: Column


def to_steps(notes: np.ndarray, length: int) -> np.ndarray:
    """The decoder's steps for a gap that starts at 0: [steps, (onset, pitch, duration, next distance)]."""
    steps = [[0, NO_PITCH, NO_DURATION, END]]
    for onset, pitch, duration in between(notes, 0, length).tolist():
        while onset - steps[-1][ONSET] >= WAIT:
            steps[-1][-1] = WAIT
            steps.append([steps[-1][ONSET] + WAIT, NO_PITCH, NO_DURATION, END])
        steps[-1][-1] = onset - steps[-1][ONSET]
        steps.append([onset, pitch, duration, END])
    return np.array(steps)


def from_steps(steps: np.ndarray) -> np.ndarray:
    return steps[steps[:, PITCH] != NO_PITCH, :3]

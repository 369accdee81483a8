"""Cuts music into phrases at bar lines, from its notes alone. Nothing here is trained.

Each bar line is scored by how much the music rests or slows before it, whether the bass closes by a
fifth, and whether something new or something remembered begins. The best run of usual lengths wins.
"""

import numpy as np

from .encoded import DURATION, DURATIONS, ONSET, PITCH
from .grid import bar_index

_LONGEST = 16
_LENGTH_COST = {4: 0.0, 8: 0.0, 6: 0.7, 2: 1.3, 12: 0.7, 16: 0.7, 10: 0.9}
_ODD_LENGTH_COST, _BOUNDARY_COST = 1.4, 0.9
_MEMORY_BARS = 32
_CUE_WEIGHTS = np.array([0.5, 0.3, 0.4, 0.25, 0.3, 0.3])
_LONGEST_PAUSE, _LEAST_PAUSE = 1.5, 0.1  # in bars; the second keeps an empty bar's logarithm finite
_LEAST_SPREAD = 0.05  # so that a cue that hardly varies is not blown up into a signal


def phrase_ends(notes: np.ndarray, bar_lines: np.ndarray) -> list[int]:
    """For an encoded part: how many bars are over at the end of each phrase, the last being all of them."""
    bars = len(bar_lines) - 1
    notes = notes[(notes[:, ONSET] >= bar_lines[0]) & (notes[:, ONSET] < bar_lines[-1])]
    if bars < 3 or not len(notes):
        return [bars]
    strength = np.append(_strengths(notes, bar_lines) - _BOUNDARY_COST, 0)
    costs = np.array([np.inf, 4, *(_LENGTH_COST.get(length, _ODD_LENGTH_COST) for length in range(2, _LONGEST + 1))])
    best, source = np.zeros(bars + 1), np.zeros(bars + 1, np.int64)
    for end in range(1, bars + 1):
        starts = np.arange(max(end - _LONGEST, 0), end)
        totals = best[starts] - costs[end - starts]
        best[end], source[end] = totals.max() + strength[end - 1], starts[totals.argmax()]
    ends = [bars]
    while source[ends[-1]]:
        ends.append(int(source[ends[-1]]))
    return ends[::-1]


def _strengths(notes: np.ndarray, bar_lines: np.ndarray) -> np.ndarray:
    """[bars - 1], one for each inner bar line, in standard deviations."""
    bars, lengths = len(bar_lines) - 1, np.diff(bar_lines)
    onsets, lowest, sizes = np.unique(notes[:, ONSET], return_index=True, return_counts=True)
    bar = bar_index(bar_lines, onsets)
    top, bottom = notes[lowest + sizes - 1], notes[lowest]

    def most(values: np.ndarray) -> np.ndarray:
        result = np.zeros(bars)
        np.maximum.at(result, bar, values)
        return result

    def against_neighbours(values: np.ndarray) -> np.ndarray:
        padded = np.pad(values, 2, mode="edge")
        return values - (padded[:-4] + padded[1:-3] + padded[3:-1] + padded[4:]) / 4

    gaps = np.diff(onsets, append=bar_lines[-1])
    pause = against_neighbours(np.log(most(np.minimum(gaps / lengths[bar], _LONGEST_PAUSE)) + _LEAST_PAUSE))
    rest = most(np.clip(gaps - np.maximum(DURATIONS[top[:, DURATION]], DURATIONS[bottom[:, DURATION]]), 0, 24) / 24)
    slowing = -against_neighbours(np.log(np.bincount(bar, minlength=bars) + 1.0)) * (most(gaps) > 0)

    bass = 127 - most(127 - bottom[:, PITCH])
    closing = np.append(False, np.diff(bass) % 12 == 5)

    place = (onsets - bar_lines[bar]) * 16 // lengths[bar]
    profile = np.zeros((bars, 16 * 13))
    profile[bar, place * 13 + top[:, PITCH] % 12] = profile[bar, place * 13 + 12] = 1
    profile /= np.maximum(np.linalg.norm(profile, axis=1, keepdims=True), 1e-9)
    likeness = np.stack(
        [
            (profile * np.roll(profile, lag, axis=0)).sum(axis=1) * (np.arange(bars) >= lag)
            for lag in range(1, _MEMORY_BARS + 1)
        ]
    )
    change = 1 - likeness[0, 1:]
    remembered = (likeness[3:, 1:] - likeness[3:, :-1]).max(axis=0)

    cues = np.stack([pause[:-1], rest[:-1], slowing[:-1], closing[:-1], change, remembered])
    return _CUE_WEIGHTS @ (
        (cues - cues.mean(axis=1, keepdims=True)) / (cues.std(axis=1, keepdims=True) + _LEAST_SPREAD)
    )

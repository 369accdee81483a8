"""The Viterbi algorithm, for choosing a pitch for each note of a line."""

from collections.abc import Iterable

import numpy as np


def cheapest_path(costs: np.ndarray, moves: Iterable[np.ndarray]) -> list[int]:
    """A choice for each note. `costs` is [notes, choices]; `moves` has a cost [from, to] between each two notes."""
    total, sources = costs[0], []
    for cost, move in zip(costs[1:], moves, strict=True):
        through = total[:, None] + move
        sources.append(through.argmin(axis=0))
        total = through.min(axis=0) + cost
    path = [int(total.argmin())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]

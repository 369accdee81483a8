"""Measures of single lines, for generated and real ones alike."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..music.note import Note

RUN = 16


def steps(lines: Iterable[Sequence[Note]]) -> np.ndarray:
    return np.array([abs(b.pitch - a.pitch) for line in lines for a, b in pairwise(line)])


def runs(line: Sequence[Note]) -> Iterator[int]:
    """A hash of every 16 notes' intervals and rhythm, which no transposition changes."""
    moves = [(b.pitch - a.pitch, b.start - a.start) for a, b in pairwise(line)]
    return (hash(tuple(moves[first : first + RUN - 1])) for first in range(len(moves) - RUN + 2))


def copied_share(lines: Sequence[Sequence[Note]], training: Iterable[Sequence[Note]]) -> float:
    known = {run for line in training for run in runs(line)}
    return float(np.mean([not known.isdisjoint(runs(line)) for line in lines]))


def sounding_at(line: Sequence[Note], tick: int) -> int | None:
    return next((note.pitch for note in line if note.start <= tick < note.end), None)

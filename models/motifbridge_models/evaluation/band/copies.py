"""Whether lines written from nothing give back a training song. Lakh's songs are other people's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .windows import TWELFTH

RUN = 16
_STOCK_ARTISTS, _STOCK_CLASSES = 3, 2  # a run is a stock figure if this many artists play it, or on this few notes
_MULTIPLIERS = np.random.default_rng(0).integers(2**62, size=RUN - 1)


def runs(line: np.ndarray) -> np.ndarray:
    """A hash of every 16 notes' intervals and rhythm, which no transposition changes. A chord is its top note."""
    onsets = (line[:, 1].astype(np.int64) + TWELFTH // 2) // TWELFTH
    is_top = np.append(np.diff(onsets) > 0, True)[: len(line)]
    moves = np.diff(onsets[is_top]) * 256 + np.diff(line[is_top, 0])
    return sliding_window_view(moves, RUN - 1) @ _MULTIPLIERS if len(moves) >= RUN - 1 else moves[:0]


def copied_shares(
    groups: Sequence[Sequence[np.ndarray]], training: Iterable[tuple[str, np.ndarray]]
) -> list[tuple[float, float]]:
    """For each group of single lines: the share with a run from a training part, and the same, stock figures aside.

    `training` has each part with its artist. Lines are [notes, (pitch, start, ...)].
    """
    ours, artists = np.unique(np.concatenate([runs(line) for lines in groups for line in lines])), defaultdict(set)
    for artist, part in training:
        theirs = runs(part)
        for run in set(theirs[np.isin(theirs, ours)].tolist()):
            artists[run].add(artist)

    def verdict(line: np.ndarray) -> tuple[bool, bool]:
        found = [(first, len(artists[run])) for first, run in enumerate(runs(line).tolist()) if run in artists]
        classes = [len(set((line[first : first + RUN, 0] % 12).tolist())) for first, _ in found]
        return bool(found), any(
            n < _STOCK_ARTISTS and c > _STOCK_CLASSES for (_, n), c in zip(found, classes, strict=True)
        )

    verdicts = [list(map(verdict, lines)) for lines in groups]
    return [(fmean(any_run for any_run, _ in each), fmean(own for _, own in each)) for each in verdicts]

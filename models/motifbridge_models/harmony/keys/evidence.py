"""What speaks for a key: which notes sound and for how long, which chords, and how the music opens and closes."""

from collections.abc import Sequence

import numpy as np

from ...music.meter import QUARTER
from ...music.progression import ROOT, TONES
from ...music.track import Role
from ..qualities import HAS_TONE, rotated

ROWS = 13
FROM_EACH_TONIC = (np.arange(12)[:, None] + np.arange(12)) % 12
_CHORDS_WEIGHT = 0.05  # beside the notes: enough to settle a clip that has only chord symbols
_PRESENT = 0.02  # the share at which a pitch class counts as being there at all


def evidence(parts: Sequence[np.ndarray], roles: Sequence[Role], chords: np.ndarray) -> np.ndarray:
    """[ROWS, 12]: shares of each pitch class. The first row is that of all the notes and chords."""

    def shares(pitches: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        totals = np.bincount(pitches % 12, weights, 12)
        return totals / max(totals.sum(), 1e-9)

    def by_length(notes: np.ndarray) -> np.ndarray:
        return shares(notes[:, 0], np.minimum(notes[:, 2], 2 * QUARTER) + QUARTER / 4)

    none = np.zeros((0, 4), np.int64)
    every = np.concatenate([none, *parts])
    tune = np.concatenate([none, *(part for part, role in zip(parts, roles, strict=True) if role == "melody")])
    line = tune if len(tune) else every
    first, last = np.lexsort((line[:, 0], line[:, 1]))[:1], np.lexsort((line[:, 0], line[:, 1] + line[:, 2]))[-1:]

    chords = chords[chords[:, TONES] > 0]
    root, shape = chords[:, ROOT], rotated(chords[:, TONES], -chords[:, ROOT])
    minor, beats = shape & 24 == 8, max(len(chords), 1)
    spelt = HAS_TONE[chords[:, TONES]].sum(axis=0)
    sounding = by_length(every) + _CHORDS_WEIGHT * shares(np.arange(12), spelt)
    sounding /= max(sounding.sum(), 1e-9)
    step = np.diff(root, prepend=root[-1:]) % 12  # into each chord, as if the music looped
    changes = max(int(np.count_nonzero(step)), 1)
    rows = [  # scaled to like sizes, as the network was trained
        sounding,
        np.sqrt(sounding) / 2,
        np.minimum(sounding, _PRESENT) * 10,
        by_length(tune),
        shares(line[first, 0]) / 4,
        shares(line[last, 0]) / 4,
        *(np.bincount(root[kind], minlength=12) / beats for kind in (minor, ~minor)),
        *(np.bincount(root[np.isin(step, steps)], minlength=12) / changes for steps in ((5,), (7, 2))),
        shares(root[:2]) / 4,
        shares(root[-2:]) / 4,
        np.full(12, np.log(beats) / 40),
    ]
    return 4 * np.array(rows, np.float32)

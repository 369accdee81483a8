"""The triads that a clip's notes spell, whatever chords it was meant to have."""

from itertools import groupby

import numpy as np

from ...harmony.reading import read_chords
from ...music.clip import Clip
from ...music.progression import ROOT, TONES, Progression, to_chord_track
from .windows import BAR

_LONGEST_STAY = 4  # bars


def triads(progression: Progression, bars: int) -> np.ndarray:
    """[half bars of 4/4]: twice the root, plus 1 if the third is minor; or -1 for no chord."""
    track = to_chord_track(progression, np.arange(2 * bars + 1) * BAR // 2 - BAR // 8)
    has = [track[:, TONES] >> (track[:, ROOT] + third) % 12 & 1 for third in (3, 4)]
    return np.where(track[:, TONES] > 0, 2 * track[:, ROOT] + (has[0] > has[1]), -1)


def played_triads(clip: Clip, parts: list[int] | None = None) -> np.ndarray:
    return triads(read_chords(clip.changed(progression=()), parts), clip.bars)


def _longest_stay(clip: Clip) -> float:
    return max(len(list(run)) for _, run in groupby(played_triads(clip).tolist())) / 2


def changes_often(loop: Clip) -> bool:
    return _longest_stay(loop) <= 2


def stalls(clip: Clip) -> bool:
    return _longest_stay(clip) > _LONGEST_STAY

"""Swing: every other eighth or sixteenth comes late."""

from collections.abc import Sequence

import numpy as np

from ..music.meter import QUARTER
from .features import bar_places
from .part import SIXTEENTH, Part

EIGHTH = QUARTER // 2
_SIXTEENTHS_SHARE = 0.3  # music moves in sixteenths if it has this many off the eighth, for each eighth off the beat


def swung_unit(parts: Sequence[Part]) -> int:
    """The note value, in ticks, that the music moves in."""
    in_bar, _, pulse = np.concatenate([bar_places(part.onsets, part.meter) for part in parts], axis=1)
    sixteenths, eighths = (in_bar % EIGHTH == SIXTEENTH).sum(), (in_bar % QUARTER == EIGHTH).sum()
    return SIXTEENTH if sixteenths > _SIXTEENTHS_SHARE * eighths or (pulse % 9 == 0).all() else EIGHTH


def delays(part: Part, unit: int, swing: float) -> np.ndarray:
    """[gestures]: the ticks by which each comes later. At swing 1, a pair of notes becomes two thirds and one third.

    Triplets and the eighths of compound time stay, and swing that the part has already counts towards it.
    """
    in_bar, bar, pulse = bar_places(part.onsets, part.meter)
    phase = in_bar % (2 * unit)
    pair = part.onsets - phase
    in_threes = np.isin(pair, pair[phase % (SIXTEENTH // 2) > 0])
    is_pair = (in_bar - phase + 2 * unit <= bar) & ((pulse % 9 > 0) | (unit == SIXTEENTH)) & ~in_threes
    late = part.struck - part.onsets
    on, off = late[phase == 0], late[is_pair & (phase == unit)]
    already = max(np.median(off) - (np.median(on) if len(on) else 0), 0) if len(off) else 0
    return is_pair * max(swing * unit / 3 - already, 0) * (1 - np.abs(phase - unit) / unit)

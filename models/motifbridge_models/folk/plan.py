"""What the backward GRU is told of a song before it is written."""

import numpy as np

from .coding import FOLK_MODES, UNKNOWN

PAST_THE_END = 4  # frames that mark a known ending


def plan_array(known: np.ndarray, places: np.ndarray, mode: str | None, ends: bool) -> np.ndarray:
    """[frames + PAST_THE_END, 6]; `places` covers that many."""
    frames = len(known) + PAST_THE_END
    return np.column_stack(
        [
            np.append(known, [UNKNOWN] * PAST_THE_END),
            places[:frames],
            np.full(frames, FOLK_MODES.index(mode) + 1 if mode else 0),
            (np.arange(frames) >= len(known)) & ends,
        ]
    )

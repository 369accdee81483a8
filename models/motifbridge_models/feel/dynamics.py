"""Lays a player's dynamics over the ones that a part already has."""

import numpy as np

from .timing import limited

_LEVEL = 6  # velocities within a band this wide are one level
_ACCENT = 12  # levels this far apart were meant, and keep their order
_LEAST_REACH, _MOST_REACH = 7.0, 56.0  # how far a note may move from its level
_PLAYED_SHARE = 0.3  # of the model's dynamics, for a part that has a player's already
_BALANCED_GAIN = 1.6  # most of a kit's spread lies between its drums, and is lost where the user has balanced them
_FULL_VELOCITY = 70  # quieter notes vary in proportion, so that none vanishes
_HEADROOM = 7  # what a part at the top of the range gives up, to make room for accents


def is_played(velocities: np.ndarray) -> bool:
    """Typed velocities take few values, and drawn ones run in smooth lines."""
    return len(np.unique(velocities)) >= 8 and bool(np.median(np.abs(np.diff(velocities, 2))) > 2)


def shaped(own: np.ndarray, swell: np.ndarray, loudness: np.ndarray | float, drums: np.ndarray | None) -> np.ndarray:
    """The velocities `own`, moved by `swell` within each of their levels, and all together by `loudness`.

    Each level keeps its mean, so the part stays as loud, and accents and crescendos stay as drawn. A kit with more
    than one level has been balanced, so each of its `drums` [notes] keeps its own mean too.
    """
    bands = (own - own.min()) // _LEVEL
    keys = 0 * bands
    if drums is not None and bands.any():
        keys, swell = drums, swell * _BALANCED_GAIN
    _, level, counts = np.unique(bands * 128 + keys, return_inverse=True, return_counts=True)

    def means(values: np.ndarray) -> np.ndarray:
        return np.bincount(level, values) / counts

    base, steps = own + loudness, np.diff(np.sort(means(own)))
    accents = steps[steps >= _ACCENT]
    reach = np.clip(accents.min() / 2 - 1, _LEAST_REACH, _MOST_REACH) if len(accents) else _MOST_REACH
    swell = swell * (_PLAYED_SHARE if is_played(own) else 1) * (base / _FULL_VELOCITY).clip(0, 1)
    swell = limited(swell - means(swell)[level], reach)
    swell -= means(swell)[level]

    # Where the loudest would pass 127, they are pressed together rather than cut off alike.
    base = base - np.clip(base.mean() - (127 - _HEADROOM), 0, max(swell.max(), 0))
    room = np.maximum(127 - base, 1)

    def pressed(values: np.ndarray) -> np.ndarray:
        return np.where(values > 0, limited(values, room), values)

    swell = pressed(swell - means(pressed(swell))[level])
    return np.clip(np.round(base + swell), 1, 127).astype(np.int64)

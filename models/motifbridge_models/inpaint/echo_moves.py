"""Moved echoes: how a figure that was played on one chord is carried onto another."""

import numpy as np

from ..music.progression import BASS, TONES
from .company import BITS

MOVES = 3  # with the bass; by the shortest way; with the bass of the next beat, for a note that anticipates it
_WHITE_KEYS = 0b101010110101  # the model hears every key there
_CLASSES = np.arange(12)
_NEAREST_FIRST = np.array([0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, 6])
# [mask, pitch class]: the semitones to the nearest pitch class in the mask
_TO_NEAREST = _NEAREST_FIRST[BITS[:, (_CLASSES[:, None] + _NEAREST_FIRST) % 12].argmax(axis=2)]


def echo_moves(chords: np.ndarray, beat: np.ndarray, source: np.ndarray) -> np.ndarray:
    """[beats, echoes * 12 * MOVES]: the semitones by which each pitch class moves.

    `chords` is the chord track, `beat` [beats] the gap's beats, and `source` [beats, echoes] the beats that they echo.
    """
    later = np.append(chords[1:], chords[-1:], axis=0)
    moves = [
        _moved(chords[source], chords[beat], with_bass=True),
        _moved(chords[source], chords[beat], with_bass=False),
        _moved(later[source], later[beat], with_bass=True),
    ]
    return np.stack(moves, axis=-1, dtype=np.int16).reshape(len(beat), -1)


def _moved(old: np.ndarray, new: np.ndarray, with_bass: bool) -> np.ndarray:
    """[beats, echoes, 12]. Chord tones go to chord tones, and the rest to the scale."""
    old_tones, new_tones = old[..., TONES], new[:, None, TONES]
    shift = (((new[:, None, BASS] - old[..., BASS] + 5) % 12 - 5) * with_bass)[..., None]
    targets = np.where(BITS[old_tones] > 0, new_tones[..., None], new_tones[..., None] | _WHITE_KEYS)
    changed = (old_tones > 0) & (new_tones > 0) & (old != new[:, None]).any(axis=-1)
    return (shift + _TO_NEAREST[targets, (_CLASSES + shift) % 12]) * changed[..., None]

"""The kinds of chord that the harmony models tell apart. Ninths and other colours are added to these."""

import numpy as np

QUALITIES: dict[str, tuple[int, ...]] = {
    "major": (0, 4, 7),
    "minor": (0, 3, 7),
    "sus4": (0, 5, 7),
    "sus2": (0, 2, 7),
    "diminished": (0, 3, 6),
    "augmented": (0, 4, 8),
    "7": (0, 4, 7, 10),
    "major 7": (0, 4, 7, 11),
    "minor 7": (0, 3, 7, 10),
    "minor 7 flat 5": (0, 3, 6, 10),
    "diminished 7": (0, 3, 6, 9),
    "7 sus4": (0, 5, 7, 10),
    "6": (0, 4, 7, 9),
    "minor 6": (0, 3, 7, 9),
}
SHAPES = np.array([sum(1 << tone for tone in tones) for tones in QUALITIES.values()])  # as bits above the root
TRIADS = 6  # the first qualities
TRIAD_OF = np.array([0, 1, 2, 3, 4, 5, 0, 0, 1, 4, 4, 2, 0, 1])
POWER_SHAPE = 1 | 1 << 7
TONE_BITS = 1 << np.arange(12)
HAS_TONE = (np.arange(4096)[:, None] & TONE_BITS) > 0  # [shapes, 12]
TONE_COUNT = HAS_TONE.sum(axis=1)

# What it costs a quality to have a tone that the chord lacks, and to lack one that the chord has. Thirds weigh most.
_INVENTED = np.array([0, 9, 4, 9, 9, 4, 9, 1, 9, 5, 5, 5])
_DROPPED = np.array([0, 1, 1, 4, 5, 1, 1.5, 3, 1, 1, 3, 3])
_OWN = HAS_TONE[SHAPES]
QUALITY_OF = ((~HAS_TONE * _INVENTED) @ _OWN.T + (HAS_TONE * _DROPPED) @ ~_OWN.T).argmin(axis=1)  # [shapes]
QUALITY_OF[[1, POWER_SHAPE]] = 0
QUALITY_OF[SHAPES[5] | 1 << 10] = 5  # C7#5 is augmented, not C7 without its fifth


def rotated(tones: np.ndarray, semitones: np.ndarray | int) -> np.ndarray:
    """Sets of pitch classes, as bits, transposed."""
    moved = tones << (semitones % 12)
    return (moved | moved >> 12) & 4095

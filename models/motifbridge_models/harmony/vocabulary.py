"""The chords that the writer chooses from: first a root and a triad, then a kind of chord on that triad."""

import numpy as np

from .qualities import HAS_TONE, POWER_SHAPE, QUALITY_OF, TONE_COUNT, TRIAD_OF, TRIADS, rotated

FAMILIES = TRIADS + 1  # the triads, and the power chord
ROOTED = 12 * FAMILIES  # a family on a root is numbered root * FAMILIES + family; this number stands for none

# For each family: tones above the root, and the bass. The plainest comes first.
_MAJOR, _MINOR = (0, 4, 7), (0, 3, 7)
_KINDS: tuple[list[tuple[tuple[int, ...], int]], ...] = (
    [(_MAJOR, bass) for bass in (0, 4, 7, 2, 10, 11)]
    + [((*_MAJOR, *more), 0) for more in ((2,), (9,), (9, 2), (11,), (11, 2), (10,), (10, 2), (10, 2, 9), (10, 1))]
    + [((*_MAJOR, 10, 3), 0), ((*_MAJOR, 10, 8), 0), ((*_MAJOR, 10), 4), ((*_MAJOR, 10), 7), ((*_MAJOR, 2), 4)],
    [(_MINOR, bass) for bass in (0, 3, 7, 10)]
    + [((*_MINOR, *more), 0) for more in ((2,), (9,), (10,), (10, 2), (10, 5))]
    + [((*_MINOR, 10), bass) for bass in (7, 5)],
    [((0, 5, 7), 0), ((0, 5, 7, 10), 0), ((0, 5, 7, 10, 2), 0)],
    [((0, 2, 7), 0)],
    [((0, 3, 6), 0), ((0, 3, 6), 3), ((0, 3, 6, 10), 0), ((0, 3, 6, 9), 0)],
    [((0, 4, 8), 0), ((0, 4, 8, 10), 0)],
    [((0, 7), 0)],
)
KIND_FAMILY = np.array([family for family, kinds in enumerate(_KINDS) for _ in kinds])
KIND_SHAPE = np.array([sum(1 << tone for tone in {*tones, bass}) for kinds in _KINDS for tones, bass in kinds])
KIND_BASS = np.array([bass for kinds in _KINDS for _, bass in kinds])
KINDS = len(KIND_FAMILY)
CHORDS = 12 * KINDS  # a chord is numbered root * KINDS + kind; this number stands for none
PLAIN_KIND = np.searchsorted(KIND_FAMILY, np.arange(FAMILIES))

_ROOT, _KIND = np.divmod(np.arange(CHORDS), KINDS)
ROOTED_OF = np.append(_ROOT * FAMILIES + KIND_FAMILY[_KIND], ROOTED)  # [CHORDS + 1]
# [CHORDS + 1, (root, tones, bass)], so that `TRACK_OF[numbers]` is a chord track.
TRACK_OF = np.vstack(
    [np.array([_ROOT, rotated(KIND_SHAPE[_KIND], _ROOT), (_ROOT + KIND_BASS[_KIND]) % 12]).T, np.zeros(3, int)]
)
TONES_OF = HAS_TONE[TRACK_OF[:, 1]]  # [CHORDS + 1, 12]
TRIAD_TONES = TONES_OF[(np.arange(12)[:, None] * KINDS + PLAIN_KIND).ravel()]  # [ROOTED, 12]


def chord_numbers(track: np.ndarray) -> np.ndarray:
    """[beats]: the nearest chord of the vocabulary to each row of a chord track."""
    root, tones, bass = track.T
    shape = rotated(tones, -root)
    family = np.where(shape & ~POWER_SHAPE, TRIAD_OF[QUALITY_OF[shape]], TRIADS)
    misfit = 2 * TONE_COUNT[shape[:, None] ^ KIND_SHAPE] + 3 * (((bass - root) % 12)[:, None] != KIND_BASS)
    kind = (misfit + 99 * (family[:, None] != KIND_FAMILY)).argmin(axis=1)
    return np.where(tones > 0, root * KINDS + kind, CHORDS)


def transposed(chords: np.ndarray, semitones: np.ndarray | int) -> np.ndarray:
    return np.where(chords < CHORDS, (chords + semitones * KINDS) % CHORDS, CHORDS)

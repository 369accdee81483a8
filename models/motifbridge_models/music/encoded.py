"""A part as the models read it: an integer array of onset steps, pitches and duration classes."""

from collections.abc import Sequence

import numpy as np

from .grid import STEP, note_array, snap
from .meter import Meter
from .note import Note

PITCHES = 128
WIDEST_INTERVAL = 24  # the networks tell intervals apart up to two octaves either way
INTERVALS = 2 * WIDEST_INTERVAL + 1
DURATIONS = np.array([2, 3, 4, 6, 8, 9, 12, 16, 18, 24, 30, 36, 42, 48, 60, 72, 84, 96, 120, 144, 168, 192, 288, 384])
_DURATION_EDGES = np.sqrt(DURATIONS[1:] * DURATIONS[:-1]) * STEP

ONSET, PITCH, DURATION = range(3)  # the columns of an encoded part


def duration_class(ticks: np.ndarray) -> np.ndarray:
    return np.searchsorted(_DURATION_EDGES, ticks)


def encode(notes: Sequence[Note], meter: Meter) -> np.ndarray:
    """[notes, (onset step, pitch, duration class)], by onset and then pitch."""
    return encode_array(note_array(notes), meter)


def encode_array(played: np.ndarray, meter: Meter) -> np.ndarray:
    """The same, from [notes, (pitch, start, duration, velocity)]."""
    return merge([np.stack([snap(played[:, 1], meter) // STEP, played[:, 0], duration_class(played[:, 2])], 1)])


def to_notes(encoded: np.ndarray, origin: int = 0, semitones: int = 0) -> list[Note]:
    """At their written positions, with step 0 at the tick `origin`."""
    return [
        Note(pitch + semitones, origin + onset * STEP, int(DURATIONS[length]) * STEP)
        for onset, pitch, length in encoded.tolist()
    ]


def shifted(encoded: np.ndarray, steps: int = 0, semitones: int = 0) -> np.ndarray:
    """Later and higher by so much."""
    return encoded + np.array([steps, semitones, 0])


def struck(encoded: np.ndarray) -> frozenset[tuple[int, int]]:
    """Each note's onset and pitch, by which two takes are compared."""
    return frozenset(zip(encoded[:, ONSET].tolist(), encoded[:, PITCH].tolist(), strict=True))


def merge(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Encoded parts as one. Of notes that coincide, the first stays."""
    notes = np.concatenate([np.zeros((0, 3), np.int64), *parts])
    return notes[np.unique(notes[:, ONSET] * PITCHES + notes[:, PITCH], return_index=True)[1]]


def between(notes: np.ndarray, start: int, end: int) -> np.ndarray:
    first, last = np.searchsorted(notes[:, ONSET], (start, end))
    return notes[first:last]

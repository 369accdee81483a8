"""A note, and the names of pitches."""

import re
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

PITCH_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
NAME_PATTERN = r"[A-Ga-g](?:[ -]?(?i:sharp|flat)|[#♯b♭B])?"
LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


class Note(NamedTuple):
    """`start` and `duration` are in ticks, 960 to the quarter note."""

    pitch: int
    start: int
    duration: int
    velocity: int = 90

    @property
    def end(self) -> int:
        return self.start + self.duration


def in_order(notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple(sorted(notes, key=itemgetter(1, 0, 2, 3)))


def spelling(name: str) -> str:
    """A name that matches NAME_PATTERN, in plain form: "e flat" is "Eb"."""
    accidental = "" if len(name) == 1 else "#" if re.search("[#♯]|sharp", name.lower()) else "b"
    return name[0].upper() + accidental


def semitones_above_c(name: str) -> int:
    """From -1 (Cb) to 12 (B#), so that an octave number can be added."""
    plain = spelling(name)
    return LETTERS[plain[0]] + {"": 0, "#": 1, "b": -1}[plain[1:]]


def pitch_name(pitch: int) -> str:
    return f"{PITCH_NAMES[pitch % 12]}{pitch // 12 - 1}"

"""Keys: reading them as people type them, and detecting them from notes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log

from .errors import MotifbridgeError, quoted
from .meter import QUARTER
from .note import NAME_PATTERN, Note, semitones_above_c, spelling
from .scale import MAJOR, MODES, PENTATONIC, intervals_of, scale_named

__all__ = ["MAJOR", "MODES", "PENTATONIC", "Key", "fifths_from", "name_in_fifths"]

# How much of the time each degree sounds. Minor allows for both the flat and the raised seventh.
_PROFILES = {
    "major": (0.20, 0.005, 0.135, 0.005, 0.165, 0.09, 0.01, 0.19, 0.005, 0.115, 0.01, 0.07),
    "minor": (0.21, 0.005, 0.10, 0.15, 0.006, 0.115, 0.006, 0.19, 0.07, 0.012, 0.106, 0.03),
}
_LOG_PROFILES = {mode: [log(share) for share in shares] for mode, shares in _PROFILES.items()}
_FIFTHS = "FCGDAEB"


@dataclass(frozen=True)
class Key:
    tonic: int  # pitch class
    mode: str = "major"
    spelt: str = field(default="", compare=False, repr=False)

    @classmethod
    def parse(cls, text: str) -> Key:
        words = unicodedata.normalize("NFKC", text).replace("_", " ").split()
        if match := re.fullmatch(f"({NAME_PATTERN})(.*)", " ".join(words)):
            typed = match[2].strip(" :")
            # A capital M is major only beside a capital letter's own lower-case flat: "EbM", not "EBM".
            typed = "major" if typed == "M" and "B" not in match[1][1:] else "minor" if typed == "-" else typed
            # "Bblues" and "Abhairav" have no flat.
            for name, rest in ((match[1], typed), (match[1][0], match[1][1:] + match[2])):
                if mode := scale_named(rest):
                    return cls(semitones_above_c(name) % 12, mode, spelling(name))
        if scale_named(" ".join(words)) in ("whole tone", "chromatic"):  # these have no tonic to speak of
            return cls.parse(f"C {text}")
        raise MotifbridgeError(
            f'key is {quoted(text)}; use a note and a scale, such as "E minor", or its semitones: "E 0 3 5 7". '
            f"Scales: {', '.join(MODES)}"
        )

    @classmethod
    def from_chroma(cls, chroma: Sequence[float]) -> Key:
        """The major or minor key under which these twelve weights are likeliest."""

        def likelihood(candidate: tuple[int, str]) -> float:
            tonic, mode = candidate
            return sum(chroma[(tonic + degree) % 12] * p for degree, p in enumerate(_LOG_PROFILES[mode]))

        return cls(*max(((tonic, mode) for mode in _PROFILES for tonic in range(12)), key=likelihood))

    @classmethod
    def detect(cls, notes: Iterable[Note]) -> Key:
        """Durations choose the scale. Between its major and minor, the lowest first and last notes have a say.

        For a whole clip, `harmony.keys.read_key` is right more often: it also hears the chords and the key signature.
        """
        notes, chroma = list(notes), [0.0] * 12
        for note in notes:
            chroma[note.pitch % 12] += min(note.duration, 2 * QUARTER) + QUARTER / 4
        key = cls.from_chroma(chroma)
        if not notes:
            return key
        first, last = min(note.start for note in notes), max(note.end for note in notes)
        opening = min(note.pitch for note in notes if note.start < first + QUARTER / 4)
        # The last note is the longest of those that end last, so that an arpeggio does not outvote the tune.
        closing = max((note for note in notes if note.end >= last - QUARTER), key=lambda n: (n.duration, -n.pitch))
        votes = [opening % 12, closing.pitch % 12]
        return key.relative if votes.count(key.relative.tonic) > votes.count(key.tonic) else key

    @property
    def relative(self) -> Key:
        """Of a major or minor key."""
        return Key((self.tonic + 9) % 12, "minor") if self.mode == "major" else Key((self.tonic + 3) % 12)

    @property
    def to_white_keys(self) -> int:
        """The smallest transposition, -5 to 6, that puts this key on the white keys."""
        return (MODES[self.mode][0] - self.tonic + 5) % 12 - 5

    def to_white_keys_near(self, middle: float, wanted: float) -> int:
        """That transposition, and the octaves that bring the pitch `middle` nearest to `wanted`."""
        return self.to_white_keys + 12 * round((wanted - middle - self.to_white_keys) / 12)

    @property
    def intervals(self) -> tuple[int, ...]:
        """Semitones above the tonic."""
        return intervals_of(self.mode)

    @property
    def is_minor(self) -> bool:
        """Whether its third is."""
        return 3 in self.intervals and 4 not in self.intervals

    @property
    def pitch_classes(self) -> frozenset[int]:
        return frozenset((self.tonic + step) % 12 for step in self.intervals)

    @property
    def sharps(self) -> int:
        """In its key signature; flats are negative."""
        white_tonic = fifths_from(MODES[self.mode][0], -1)
        if self.spelt:
            return (
                _FIFTHS.index(self.spelt[0]) - 1 + 7 * (self.spelt.count("#") - self.spelt[1:].count("b")) - white_tonic
            )
        return fifths_from(-self.to_white_keys, -6 if self.is_minor else -5)

    def __str__(self) -> str:
        return f"{self.spelt or name_in_fifths(fifths_from(self.tonic, self.sharps - 1))} {self.mode}"


def fifths_from(pitch_class: int, flattest: int) -> int:
    """A pitch class's place among the fifths (F is -1, C 0, F sharp 6): the first at or after `flattest`."""
    return (7 * pitch_class - flattest) % 12 + flattest


def name_in_fifths(place: int) -> str:
    """As lead sheets write it: with no double signs, and no C flat or E sharp."""
    place = fifths_from(7 * place, -6) if place < -6 else fifths_from(7 * place, -1) if place > 10 else place
    signs, letter = divmod(place + 1, 7)
    return _FIFTHS[letter] + ("", "#", "b")[signs]

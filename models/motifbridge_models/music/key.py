"""Keys: reading them as people type them, and detecting them from notes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log

from .errors import MotifbridgeError, quoted
from .meter import QUARTER
from .note import NAME_PATTERN, PITCH_NAMES, Note, semitones_above_c, spelling

MAJOR = (0, 2, 4, 5, 7, 9, 11)
PENTATONIC = (0, 2, 4, 7, 9)

# mode: (its tonic, its scale), both when the mode is played on the white keys
MODES: dict[str, tuple[int, tuple[int, ...]]] = {
    "major": (0, MAJOR),
    "minor": (9, MAJOR),
    "dorian": (2, MAJOR),
    "phrygian": (4, MAJOR),
    "lydian": (5, MAJOR),
    "mixolydian": (7, MAJOR),
    "locrian": (11, MAJOR),
    "harmonic minor": (9, (0, 2, 4, 5, 8, 9, 11)),
    "melodic minor": (9, (0, 2, 4, 6, 8, 9, 11)),
    "major pentatonic": (0, PENTATONIC),
    "minor pentatonic": (9, PENTATONIC),
    "blues": (9, (0, 2, 3, 4, 7, 9)),
    "gong": (0, PENTATONIC),
    "shang": (2, PENTATONIC),
    "jue": (4, PENTATONIC),
    "zhi": (7, PENTATONIC),
    "yu": (9, PENTATONIC),
}
_ALIASES = {
    **dict.fromkeys(("", "maj", "ionian"), "major"),
    **dict.fromkeys(("m", "min", "aeolian", "natural minor"), "minor"),
}

# How much of the time each degree sounds. Minor allows for both the flat and the raised seventh.
_PROFILES = {
    "major": (0.20, 0.005, 0.135, 0.005, 0.165, 0.09, 0.01, 0.19, 0.005, 0.115, 0.01, 0.07),
    "minor": (0.21, 0.005, 0.10, 0.15, 0.006, 0.115, 0.006, 0.19, 0.07, 0.012, 0.106, 0.03),
}
_LOG_PROFILES = {mode: [log(share) for share in shares] for mode, shares in _PROFILES.items()}


@dataclass(frozen=True)
class Key:
    tonic: int  # pitch class
    mode: str = "major"
    spelt: str = field(default="", compare=False, repr=False)

    @classmethod
    def parse(cls, text: str) -> Key:
        match = re.fullmatch(f"({NAME_PATTERN})(.*)", " ".join(text.replace("_", " ").split()))
        if match:
            mode = match[2].strip(" :-")
            # A capital M is major only beside a capital letter's own lower-case flat: "EbM", not "EBM".
            mode = "major" if mode == "M" and "B" not in match[1][1:] else mode.lower()
            mode = _ALIASES.get(mode, mode)
            if mode in MODES:
                return cls(semitones_above_c(match[1]) % 12, mode, spelling(match[1]))
        raise MotifbridgeError(
            f'key is {quoted(text)}; use a note and a mode, such as "E minor". Modes: {", ".join(MODES)}'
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
        """Durations choose the scale. Between its major and minor, the lowest first and last notes have a say."""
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

    @property
    def pitch_classes(self) -> frozenset[int]:
        return frozenset((tone - self.to_white_keys) % 12 for tone in MODES[self.mode][1])

    def __str__(self) -> str:
        return f"{self.spelt or PITCH_NAMES[self.tonic]} {self.mode}"

"""Chord symbols as people write them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from .errors import MotifbridgeError, quoted
from .note import semitones_above_c

_ROOT = r"[A-Ga-g][#♯b♭]?"
_SYMBOL = re.compile(
    rf"(?P<root>{_ROOT}):?"
    r"(?P<quality>(?i:min(?:or)?|dim|hdim|aug)|m(?![aA][jJ])|[-°oø+])?"
    r"\(?(?P<major>(?i:maj(?:or)?)|[MΔ∆])?(?P<size>6/?9|13|11|[25679])?"
    r"(?P<changes>(?:[(),]|(?i:sus)[24]?|(?i:add)?[#♯b♭+-]?(?:13|11|[245679]))*)"
    rf"(?:/(?P<bass>{_ROOT}))?"
)
_CHANGE = re.compile(r"(sus)([24]?)|(add)?([#♯b♭+-]?)(13|11|[245679])")
_DEGREES = {"2": 2, "4": 5, "5": 7, "6": 9, "7": 11, "9": 2, "11": 5, "13": 9}
_TRIADS = {
    **dict.fromkeys(("m", "min", "minor", "-"), (0, 3, 7)),
    **dict.fromkeys(("dim", "°", "o"), (0, 3, 6)),
    **dict.fromkeys(("hdim", "ø"), (0, 3, 6, 10)),
    **dict.fromkeys(("aug", "+"), (0, 4, 8)),
}


@dataclass(frozen=True)
class Chord:
    root: int
    pitch_classes: frozenset[int]
    bass: int  # a pitch class: the root, unless this is a slash chord

    @classmethod
    def parse(cls, text: str) -> Chord:
        match = _SYMBOL.fullmatch(text) if len(text) <= 24 else None
        if not match:
            raise MotifbridgeError(f'the chord {quoted(text)} is unknown; use symbols such as "Am F#m7b5 Gsus4 C/E"')
        triad = _TRIADS.get((match["quality"] or "").lower(), (0, 4, 7))
        tones, size = set(triad), match["size"] or ""
        if size == "5":
            tones = {0, 7}
        elif size in ("7", "9", "11", "13"):
            tones |= {11 if match["major"] else 9 if triad == (0, 3, 6) else 10}
            tones |= set() if size == "7" else {2, _DEGREES[size]}
        else:
            tones |= {_DEGREES[degree] for degree in size.replace("/", "")}
        for sus, suspended, added, sign, degree in _CHANGE.findall(match["changes"].lower()):
            if sus:
                tones = tones - {3, 4} | {_DEGREES[suspended or "4"]}
            else:
                tones -= {_DEGREES[degree]} if sign and not added else set()
                tones |= {_DEGREES[degree] + (0 if not sign else 1 if sign in "#♯+" else -1)}
        root = semitones_above_c(match["root"]) % 12
        bass = semitones_above_c(match["bass"]) % 12 if match["bass"] else root
        return cls(root, frozenset({(root + tone) % 12 for tone in tones} | {bass}), bass)


class ChordSpan(NamedTuple):
    start: int
    end: int
    chord: Chord

"""Chord symbols as people write them."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from .errors import MotifbridgeError, quoted
from .key import Key, fifths_from, name_in_fifths
from .note import semitones_above_c

_LONGEST = 48  # characters in a symbol
_SIGNS = str.maketrans("♯♭∆△^−Ø", "#bΔΔΔ-ø")
_ROOT = r"[A-Ga-g][#b]?"
_SYMBOL = re.compile(rf"(?P<root>{_ROOT}):?(?P<suffix>.*?)(?:/(?P<bass>{_ROOT}))?")
_MAJOR = r"(?i:maj(?:or)?|ma(?![dul]))|M|Δ|j(?=7)"
_DEGREE = "13|11|[2-79]"
_HEAD = re.compile(
    r"(?P<triad>(?i:mi(?:n(?:or)?)?|dim|hdim|aug|dom)|m(?![aA](?![dul]))|o(?!mit)|[-°ø+])?"
    rf"(?:[(/]?(?P<major>{_MAJOR}))?(?P<size>6/?9|13|11|[245679])?"
)
_CHANGE = re.compile(
    rf"[(),/ ]|(?i:(?P<sus>sus)(?P<suspended>[24]?)|(?:omit|no) ?(?P<omitted>{_DEGREE})(?:rd|th)?|(?P<alt>alt))"
    rf"|(?P<major>{_MAJOR})7?|(?P<added>(?i:add))? ?(?P<sign>[#b+-]?)(?P<degree>{_DEGREE})|(?P<raised>\+|(?i:aug))"
)
_SEMITONES = {"2": 2, "3": 4, "4": 5, "5": 7, "6": 9, "7": 10, "9": 2, "11": 5, "13": 9}
_TRIADS = {
    **dict.fromkeys(("m", "mi", "min", "minor", "-"), (0, 3, 7)),
    **dict.fromkeys(("dim", "°", "o"), (0, 3, 6)),
    **dict.fromkeys(("hdim", "ø"), (0, 3, 6, 10)),
    **dict.fromkeys(("aug", "+"), (0, 4, 8)),
    "dom": (0, 4, 7, 10),
}

# What is written after a root, commonest first. Other chords are written as the nearest of these, with changes.
_SUFFIXES = (
    " m 7 m7 maj7 sus4 sus2 dim aug 6 m6 add9 madd9 9 m9 maj9 7sus4 9sus4 m7b5 dim7 6/9 m6/9 m(maj7) m11 13 m13 maj13"
    " 11 7b9 7#9 7b5 7#5 7b13 7#11 9#11 maj7#11 maj9#11 maj7#5 7alt 7sus2 13sus4 5"
)
_ADDED = ("", "b9", "9", "#9", "3", "11", "#11", "5", "b13", "13", "7", "#7")
_OMITTED = {3: "3", 4: "3", 7: "5"}


@dataclass(frozen=True)
class Chord:
    root: int
    pitch_classes: frozenset[int]
    bass: int  # a pitch class: the root, unless this is a slash chord

    @classmethod
    def parse(cls, text: str) -> Chord:
        match = _SYMBOL.fullmatch(plain_signs(text).strip()) if len(text) <= _LONGEST else None
        if not match or not (tones := tones_of(match["suffix"])):
            raise MotifbridgeError(f'the chord {quoted(text)} is unknown; use symbols such as "Am F#m7b5 Gsus4 C/E"')
        return cls.on(semitones_above_c(match["root"]), tones, semitones_above_c(match["bass"] or match["root"]))

    @classmethod
    def on(cls, root: int, tones: frozenset[int], bass: int) -> Chord:
        """`tones` are semitones above the root."""
        return cls(root % 12, frozenset({(root + tone) % 12 for tone in tones} | {bass % 12}), bass % 12)

    def name(self, key: Key | None = None) -> str:
        """A symbol that `parse` reads back, spelt with the key's sharps or flats."""
        tones, bass = frozenset((tone - self.root) % 12 for tone in self.pitch_classes), (self.bass - self.root) % 12
        suffix = _suffix(tones)
        if bass and len(tones) > 3:
            suffix = min(suffix, _suffix(tones - {bass}), key=len)
        # Chords from outside a key are mostly major ones on flats, and minor or diminished ones on sharps.
        flattest = -5 if 4 in tones or 3 not in tones else -3 if 7 in tones else -1
        root = fifths_from(self.root, flattest + (key.sharps if key else 0))
        slash = f"/{name_in_fifths(root + fifths_from(bass, -6))}" if bass else ""
        return name_in_fifths(root) + suffix + slash

    def __str__(self) -> str:
        return self.name()


class ChordSpan(NamedTuple):
    start: int
    end: int
    chord: Chord


def plain_signs(text: str) -> str:
    """Superscripts, wide letters and music's own signs, as a keyboard types them."""
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def tones_of(suffix: str) -> frozenset[int] | None:
    """The semitones above the root that "m7b5" or "7(b9,#11)" stands for; None for what is no chord."""
    suffix = re.sub("^MI", "mi", suffix)
    head = _HEAD.match(suffix)
    assert head  # it matches nothing at all
    triad, size = _TRIADS.get((head["triad"] or "").lower(), (0, 4, 7)), head["size"] or ""
    tones, position = set(triad), head.end()
    if size == "5" and not head["triad"]:
        tones = {0, 7}
    elif size == "5" and head["triad"] == "-":  # "C-5", as in "C7-5"
        tones = {0, 4, 6}
    elif size == "4":
        tones = tones - {4} | {5}
    elif size in ("7", "9", "11", "13"):
        tones |= {11 if head["major"] else 9 if triad == (0, 3, 6) else 10}
        tones |= set() if size == "7" else {2, _SEMITONES[size]}
    elif size != "5":
        tones |= {_SEMITONES[degree] for degree in size.replace("/", "")}
        tones |= {11} if head["major"] == "Δ" or (head["major"] and head["triad"]) else set()
    while position < len(suffix):
        if not (change := _CHANGE.match(suffix, position)):
            return None
        tones, position = _changed(tones, change), change.end()
    return frozenset(tones) if not suffix.endswith("/") else None


def _changed(tones: set[int], change: re.Match[str]) -> set[int]:
    if change["sus"]:
        return tones - {3, 4} | {_SEMITONES[change["suspended"] or "4"]}
    if change["omitted"]:
        return tones - ({3, 4} if change["omitted"] == "3" else {_SEMITONES[change["omitted"]]})
    if change["alt"]:
        return tones - {2, 7, 9} | {1, 3, 8, 10}
    if change["major"]:
        return tones - {10} | {11}
    if change["raised"]:
        return tones - {7} | {8}
    if not change["degree"]:
        return tones
    natural, sign = _SEMITONES[change["degree"]], change["sign"]
    if change["degree"] == "7":  # a seventh is flat already
        return tones | {natural + (sign in ("#", "+"))}
    return tones - ({natural} if sign and not change["added"] else set()) | {
        natural + (sign in ("#", "+")) - (sign in ("b", "-"))
    }


@cache
def _suffix(tones: frozenset[int]) -> str:
    def written_from(suffix: str) -> tuple[int, str]:
        base = tones_of(suffix) or frozenset()
        if base - tones - _OMITTED.keys() or ((base - tones) & {3, 4} and tones & {3, 4}):
            return 99, ""
        changes = [f"add{_ADDED[tone]}" for tone in sorted(tones - base)]
        changes += [f"no{_OMITTED[tone]}" for tone in sorted(base - tones)]
        return len(changes), f"{suffix}({','.join(changes)})" if changes else suffix

    return min(map(written_from, _SUFFIXES.split(" ")), key=lambda written: written[0])[1]

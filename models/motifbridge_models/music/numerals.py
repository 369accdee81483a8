"""Chords named by their degree in a key: "ii7 V7/V bVII", or "1 5 6m 4"."""

import re
from collections.abc import Collection

from .chord import Chord, tones_of
from .key import Key
from .scale import MAJOR, MINOR

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
_DEGREE = r"[b#]?(?:VII|VI|IV|V|III|II|I|vii|vi|iv|v|iii|ii|i|[1-7])"
_NUMERAL = re.compile(rf"(?P<degree>{_DEGREE})(?P<suffix>.*?)(?:/(?P<over>{_DEGREE}))?")
_NAMES_ITS_TRIAD = re.compile(r"m(?!a[j79])|M$|dim|hdim|aug|sus|[-°ø+5]|o(?!mit)")


def key_for_numerals(words: Collection[str], key: Key) -> Key:
    """The relative key where the numerals call for it, so that "i VI III VII" keeps to the notes of C major."""
    degrees = {
        match["degree"] + "m" * _is_minor(match["suffix"]) for word in words if (match := _NUMERAL.fullmatch(word))
    }
    major, minor = "I" in degrees, bool(degrees & {"i", "im", "Im", "1m"})
    contradicts = minor and not major if key.mode == "major" else key.mode == "minor" and major and not minor
    return key.relative if contradicts else key


def numeral_chord(word: str, key: Key) -> Chord | None:
    """A small numeral is minor, and a bare digit is the key's own triad.

    After a slash, a digit is the bass's degree, and a numeral is the chord that this one leads to.
    """
    if not (match := _NUMERAL.fullmatch(word)):
        return None
    degree, suffix, over = match["degree"], match["suffix"], match["over"]
    if over and not over[-1].isdigit():
        key, over = Key(_pitch(over, key) % 12, "minor" if over[-1].islower() else "major"), None
    root = _pitch(degree, key)
    if degree.isdigit() and not suffix:
        tones = frozenset((_scale(key)[(int(degree) - 1 + step) % 7] + key.tonic - root) % 12 for step in (0, 2, 4))
    elif not (
        tones := tones_of("m" * (degree[-1].islower() and not _NAMES_ITS_TRIAD.match(suffix)) + suffix) or frozenset()
    ):
        return None
    if degree == "vii" and 6 in tones and 7 not in tones:  # it stands on the leading note in a minor key too
        root = key.tonic + 11
    return Chord.on(root, tones, _pitch(over, key) if over else root)


def _is_minor(suffix: str) -> bool:
    return bool(re.match(r"m(?!a[j79])|-", suffix))


def _scale(key: Key) -> tuple[int, ...]:
    return key.intervals if len(key.intervals) == 7 else MINOR if key.is_minor else MAJOR


def _pitch(degree: str, key: Key) -> int:
    """A sign counts from the major scale, so that bVII is the same chord in every mode."""
    name = degree.lstrip("b#")
    step = int(name) - 1 if name.isdigit() else _ROMAN.index(name.upper())
    return key.tonic + (_scale(key)[step] if name == degree else MAJOR[step] + (1 if degree[0] == "#" else -1))

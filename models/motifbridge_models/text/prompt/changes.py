"""Finds the chord progression in a prompt: symbols, Roman numerals, or degrees such as "1-5-6-4"."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ...music.chord import Chord
from ...music.errors import MotifbridgeError
from ...music.key import Key
from ...music.numerals import numeral_chord
from .numbers import START, STOP

_SYMBOL = re.compile(r"(?:[A-Za-z0-9#♯♭Δ∆°ø+/%]|\([\d#♯b♭, ]+\)|-(?=\d))+")
_BETWEEN = re.compile(r"[ \-–—,|>→、]+")
_NUMERAL = re.compile(r"[b♭#♯]?(?:VII|VI|IV|V|III|II|I|vii|vi|iv|v|iii|ii|i)")
_LEAD_IN = re.compile(r"(?i)(?:\b(?:over|chords?|progression|changes)|和弦)[ :是为]*$")
_KEY_BEFORE = re.compile(r"(?i)\b(?:in|key|key of):? $")
_MODE_AFTER = re.compile(r"(?i)[ -]?(?:major|minor|sharp|flat|\w+ian\b|pentatonic|harmonic|blues|[大小]?调)")
_NAMED = r"(?:(?i:chords?|progression|changes)|和弦|进行|走向)"
_DEGREES = re.compile(
    rf"(?<![\d/-]){START}([1-7](?:-[1-7]){{2,15}}|[1-7](?: ?[1-7]){{3,15}}"
    rf"|[1-7](?: ?[1-7]){{2}}(?= ?的?{_NAMED})){STOP}"
)


class Changes(NamedTuple):
    chords: str  # as the `chords` parameter takes them
    start: int
    end: int


def find_changes(text: str) -> Changes | None:
    for run in _runs(text):
        before = text[max(run[0].start() - 20, 0) : run[0].start()]
        if _KEY_BEFORE.search(before) and text[run[0].end() :].startswith(","):  # "in C, Am F G"
            run = run[1:]
        if run and _MODE_AFTER.match(text, run[-1].end()):  # "A Bb major tune", or "Am F G, C major"
            run = run[:-1]
        while run and run[0][0] == "a" and not run[-1][0].islower():  # "a Dm7 G7 vamp"
            run = run[1:]
        if not run:
            continue
        # Single letters and small letters are also words, so they need more company.
        plain = all(symbol[0].islower() and symbol[0].isalpha() for symbol in run) and not _NUMERAL.match(run[0][0])
        announced = _LEAD_IN.search(before) and (len(run) > 1 or run[0][0] not in ("a", "i", "I", "go", "do"))
        if announced or len(run) >= 2 + plain:
            start, end = run[0].start(), run[-1].end()
            chords = run[0][0]
            for last, symbol in pairwise(run):
                chords += " |" * text.count("|", last.end(), symbol.start()) + " " + symbol[0]
            return Changes(chords, start, end)
    if match := _DEGREES.search(text):
        return Changes(" ".join(re.findall("[1-7]", match[0])), *match.span())
    return None


def numerals_mode(chords: str) -> str | None:
    """The mode that a progression in numerals is in; None for one in symbols."""
    numerals = [match[0] for word in chords.split() if (match := _NUMERAL.match(word))]
    return "minor" if "i" in numerals else "major" if numerals or chords[0].isdigit() else None


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Symbols of one kind, with nothing but dashes, commas and bar lines between them."""
    for kind, symbols in groupby(_SYMBOL.finditer(text), key=lambda symbol: _kind(symbol[0])):
        run: list[re.Match[str]] = []
        for symbol in symbols if kind else ():
            if run and not _BETWEEN.fullmatch(text, run[-1].end(), symbol.start()):
                yield run
                run = []
            run.append(symbol)
        if run:
            yield run


def _kind(word: str) -> str | None:
    if _NUMERAL.match(word):
        return "numeral" if numeral_chord(word, Key(0)) else None
    try:
        Chord.parse(word)
    except MotifbridgeError:
        return None
    return "symbol"

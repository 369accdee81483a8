"""Chords in time: as spans of ticks, as text, and as the array that the models read."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

import numpy as np

from .chord import Chord, ChordSpan, plain_signs
from .errors import MotifbridgeError, quoted
from .key import Key
from .meter import QUARTER, Meter
from .numerals import key_for_numerals, numeral_chord

Progression = tuple[ChordSpan, ...]  # in order, and apart; where there is none, no chord is known

# A chord track is an integer array [beats, 3]. Bit n of TONES stands for the pitch class n, and no bits for no chord.
ROOT, TONES, BASS = range(3)

_NO_CHORD = ("n", "n.c.", "nc", "n.c")
_AGAIN = ("%", "/", ".")
_BAR_LINE = re.compile(r":?\|+:?(?:[ \t\r]*\n\s*\|+:?)?|\n")
_WORD = re.compile(r"(?:\([^()]*\)|[^\s,;、–—>→])+")
_JOINING_DASH = re.compile(r"-(?=[A-GIVNiv%]|[a-g](?!\d|dd|ug|lt|im)|#[IViv])")
_FINEST_SPLIT = 16


def parse_progression(text: str, meter: Meter, first_bar: int, bars: int, key: Key | None = None) -> Progression:
    """One chord a bar, or with bar lines one group a bar; the sequence repeats. Numerals count from `key`, or from C.

    "%" and an empty bar hold the chord before, and "N" is no chord.
    """
    text = plain_signs(text).strip()
    if text.count("(") != text.count(")"):  # or "C7(b9,b13" would be read as two chords
        raise MotifbridgeError(f"chords is {quoted(text)}; its brackets do not pair up")
    groups = _bars_of(text)
    words = dict.fromkeys(word for group in groups for word in group if word not in _AGAIN)
    if not words:
        raise MotifbridgeError('chords holds no chord; use symbols such as "Am F C G"')
    key = key_for_numerals(words, key or Key(0))
    known = {word: None if word.lower() in _NO_CHORD else _chord(word, key) for word in words}
    spans, chord = [], None
    for offset in range(bars):
        group, start = groups[offset % len(groups)], meter.start(first_bar + offset)
        edges = np.linspace(start, meter.start(first_bar + offset + 1), len(group) + 1).round().astype(int).tolist()
        for word, begin, end in zip(group, edges, edges[1:], strict=False):
            if (chord := known.get(word, chord)) and end > begin:
                spans.append(ChordSpan(begin, end, chord))
    return tuple(spans)


def bars_in(text: str) -> int:
    """How many bars a chord text spells before it repeats."""
    return len(_bars_of(plain_signs(text).strip()))


def _chord(word: str, key: Key) -> Chord:
    is_b_chord = re.match(r"b\d", word)  # "b7" could also be a flat degree
    return (not is_b_chord and numeral_chord(word, key)) or Chord.parse(word)


def _bars_of(text: str) -> list[list[str]]:
    if "|" not in text:
        return [[word] for word in _words(text) if word != "/"]
    bars = [_words(bar) for bar in _BAR_LINE.split(text)]
    opened, bars = not bars[0], bars if bars[0] else bars[1:]
    # A last bar line closes the chart, unless bars are left empty and one more makes them even: "C7 | | E7 |".
    if bars and not bars[-1] and (opened or len(bars) % 2 or all(bars[:-1])):
        bars.pop()
    return [bar or ["%"] for bar in bars]


def _words(text: str) -> list[str]:
    """A dash joins two chords where another follows it, and otherwise means minor or flat, as in "A-7" and "C7-9"."""
    words: list[str] = []
    for word in _WORD.findall(re.sub(r" \((?=[#b+-]?\d|add|no|omit|maj|sus)", "(", text).replace("->", " ")):
        words += word.split("-") if word[0].isdigit() else _JOINING_DASH.split(word)
    return [word for word in words if word.strip("-")]


def progression_text(
    progression: Sequence[ChordSpan], meter: Meter, first_bar: int, bars: int, key: Key | None = None
) -> str:
    """As in "Am | F | C C C G": each bar is split evenly among its symbols, and N is none. It parses back."""
    starts, ends = [span.start for span in progression], [span.end for span in progression]
    tones = Counter(tone for span in progression for tone in span.chord.pitch_classes)
    key = key or Key.from_chroma([tones[tone] for tone in range(12)])
    names = {chord: chord.name(key) for chord in {span.chord for span in progression}}

    def name_at(tick: float) -> str:
        index = bisect_right(ends, tick)
        return names[progression[index].chord] if index < len(starts) and starts[index] <= tick else "N"

    written = []
    for bar in range(first_bar, first_bar + bars):
        start, length = meter.start(bar), meter.signature(bar).ticks
        near = slice(bisect_right(ends, start), bisect_left(starts, start + length))
        edges = [
            t - start for t in (*starts[near], *ends[near]) if 0 < t - start < length and name_at(t - 1) != name_at(t)
        ]
        even = (
            n for n in range(1, _FINEST_SPLIT) if all(abs(e - round(e * n / length) * length / n) <= 1 for e in edges)
        )
        split = next(even, _FINEST_SPLIT)
        written.append(" ".join(name_at(start + (n + 0.5) * length / split) for n in range(split)))
    return " | ".join(written) + " |" * (len(written) == 1 and " " in written[0])


def beat_lines(bar_lines: np.ndarray, beat: int = QUARTER) -> np.ndarray:
    """[beats + 1]: the bars cut into quarter notes, afresh at each bar line. `beat` is a quarter in their unit."""
    counts = -(-np.diff(bar_lines) // beat)
    bar = np.repeat(np.arange(len(counts)), counts)
    return np.append(bar_lines[bar] + (np.arange(len(bar)) - (counts.cumsum() - counts)[bar]) * beat, bar_lines[-1])


def to_chord_track(progression: Sequence[ChordSpan], lines: np.ndarray) -> np.ndarray:
    """The chord in the middle of each stretch between `lines`, which are ticks."""
    track, middles = np.zeros((len(lines) - 1, 3), np.int64), (lines[1:] + lines[:-1]) // 2
    for start, end, chord in progression:
        first, last = np.searchsorted(middles, (start, end))
        track[first:last] = chord.root, sum(1 << tone for tone in chord.pitch_classes), chord.bass
    return track


def from_chord_track(track: np.ndarray, lines: np.ndarray) -> Progression:
    changes = np.flatnonzero(np.diff(track, axis=0, prepend=-1).any(axis=1))
    ticks = lines[[*changes, len(track)]].tolist()
    return tuple(
        ChordSpan(start, end, Chord(root, frozenset(tone for tone in range(12) if tones >> tone & 1), bass))
        for start, end, (root, tones, bass) in zip(ticks, ticks[1:], track[changes].tolist(), strict=False)
        if tones
    )


def overlaid(under: Progression, over: Progression) -> Progression:
    """`over`, and `under` wherever that has no chord."""
    if not under or not over:
        return under or over
    lines = np.unique([tick for span in (*under, *over) for tick in (span.start, span.end)])
    return from_chord_track(to_chord_track((*under, *over), lines), lines)

"""Chords in time: as spans of ticks, as text, and as the array that the models read."""

from collections.abc import Sequence

import numpy as np

from .chord import Chord, ChordSpan
from .errors import MotifbridgeError
from .meter import QUARTER, Meter

Progression = tuple[ChordSpan, ...]  # in order, and apart; where there is none, no chord is known

# A chord track is an integer array [beats, 3]. Bit n of TONES stands for the pitch class n, and no bits for no chord.
ROOT, TONES, BASS = range(3)

_NO_CHORD = ("n", "n.c.", "nc", "n.c")


def parse_progression(text: str, meter: Meter, first_bar: int, bars: int) -> Progression:
    """One chord a bar, or with bar lines one group a bar; the sequence repeats. "%" repeats a chord."""
    groups = [[word for word in bar.replace(",", " ").split() if word not in "-–—>→->"] for bar in text.split("|")]
    groups = [group for group in groups if group] if "|" in text else [[word] for word in groups[0]]
    if not groups:
        raise MotifbridgeError('chords holds no chord; use symbols such as "Am F C G"')
    known = {word: Chord.parse(word) for group in groups for word in group if word.lower() not in (*_NO_CHORD, "%")}
    spans: list[ChordSpan] = []
    for offset in range(bars):
        group, start = groups[offset % len(groups)], meter.start(first_bar + offset)
        edges = np.linspace(start, meter.start(first_bar + offset + 1), len(group) + 1).round().astype(int).tolist()
        for word, begin, end in zip(group, edges, edges[1:], strict=False):
            if chord := spans[-1].chord if word == "%" and spans else known.get(word):
                spans.append(ChordSpan(begin, end, chord))
    return tuple(spans)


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

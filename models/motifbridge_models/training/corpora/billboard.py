"""The McGill Billboard Project: experts' chords, tonics and sections for songs from the US charts. It has no notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...music.chord import Chord
from ...music.key import MAJOR
from ...music.note import semitones_above_c
from .lakh import artist_split
from .song import Split

_NO_CHORD = (0, 0, 0)


@dataclass(frozen=True)
class Chart:
    bar_beats: np.ndarray  # [bars]: quarter notes
    chords: np.ndarray  # a chord track
    tonics: np.ndarray  # [bars]
    phrase_starts: np.ndarray  # bars, from 0
    sections: dict[int, str]  # by their first bar


def load_billboard(folder: Path, split: Split) -> Iterator[Chart]:
    """Split as Lakh is, by artist, since the two share many songs."""
    for path in sorted(path for path in folder.rglob("*.txt") if path.stem.isdigit() or "salami" in path.stem):
        text = path.read_text(encoding="utf-8")
        if (artist := re.search("# artist:(.*)", text)) and artist_split(artist[1]) == split:
            yield _chart(text)


def _chart(text: str) -> Chart:
    bars: list[list[tuple[int, int, int]]] = []
    tonics: list[int] = []
    phrase_starts, sections, facts = [], {}, {}
    for line in text.splitlines():
        if fact := re.match(r"# (\w+): *(\S+)", line):
            facts[fact[1]] = fact[2]
        elif "|" in line:
            head, *cells, tail = line.split("|")
            if name := re.search(r"[A-Z]'*, ([a-z][a-z -]*)", head):
                sections[len(bars)] = name[1]
            phrase_starts.append(len(bars))
            times = re.match(r" *x(\d+)", tail)
            bars += [_bar(cell, facts["metre"]) for cell in cells] * (int(times[1]) if times else 1)
            tonics += [semitones_above_c(facts["tonic"]) % 12] * (len(bars) - len(tonics))
    chords = np.array([chord for bar in bars for chord in bar])
    return Chart(np.array(list(map(len, bars))), chords, np.array(tonics), np.array(phrase_starts), sections)


def _bar(cell: str, meter: str) -> list[tuple[int, int, int]]:
    words = cell.split()
    if words[0].startswith("("):
        meter = words.pop(0).strip("()")
    count, unit = map(int, meter.split("/"))
    chords: list[tuple[int, int, int]] = []
    for word in words:
        chords.append(chords[-1] if word == "." else _chord(word))
    beats = -(-4 * count // unit)
    return [chords[(2 * beat + 1) * len(chords) // (2 * beats)] for beat in range(beats)]


@cache
def _chord(word: str) -> tuple[int, int, int]:
    """From Harte's notation, such as "C:sus4(b7,9)/5". A lone note counts as no chord."""
    match = re.fullmatch(r"([A-G][#b]?):(\w*)(?:\((.*)\))?(?:/(.*))?", word)
    if not match or match[2] == "1":
        return _NO_CHORD
    chord = Chord.parse(match[1] + match[2])
    bass = (chord.root + _semitones(match[4] or "1")) % 12
    added = {(chord.root + _semitones(degree)) % 12 for degree in (match[3] or "1").split(",")}
    return chord.root, sum(1 << tone for tone in {*chord.pitch_classes, *added, bass}), bass


def _semitones(degree: str) -> int:
    return MAJOR[(int(degree.lstrip("#b")) - 1) % 7] + degree.count("#") - degree.count("b")

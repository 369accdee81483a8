"""POP909's melodies, quantised and cut into phrases by people, with their chords."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from ...music.chord import Chord, ChordSpan
from ...music.clip import Clip
from ...music.meter import QUARTER
from ...music.note import Note
from .pop909 import pop909_split
from .song import Song, Split

_SIXTEENTH, _BAR = QUARTER // 4, 4 * QUARTER


def load_pop909_structure(folder: Path, split: Split) -> Iterator[Song]:
    for path in sorted(folder.rglob("melody.txt")):
        if path.parent.name.isdigit() and pop909_split(path.parent.name) == split and (song := _song(path.parent)):
            yield song


def _song(folder: Path) -> Song | None:
    """None where the labels do not fit the melody at 16 sixteenths a bar."""
    notes, tick = [], 0
    for pitch, sixteenths in (map(int, line.split()) for line in (folder / "melody.txt").read_text().splitlines()):
        notes += [Note(pitch, tick, sixteenths * _SIXTEENTH)] * (pitch > 0 and sixteenths > 0)
        tick += sixteenths * _SIXTEENTH
    labels = re.findall(r"([A-Za-z])(\d+)", (folder / "human_label1.txt").read_text())
    lines = list(accumulate((int(bars) for _, bars in labels), initial=1))
    if not notes or notes[-1].start >= (lines[-1] - 1) * _BAR or tick < (lines[-2] - 2) * _BAR:
        return None
    phrases = tuple(range(lines[n], lines[n + 1]) for n, (letter, _) in enumerate(labels) if letter.isupper())

    chords, tick = [], 0
    for line in (folder / "finalized_chord.txt").read_text().splitlines():
        name, end = line.split()[0].strip("\x01"), tick + int(line.split()[-1]) * QUARTER
        if name != "N":
            chords.append(ChordSpan(tick, end, Chord.parse(name.split("/")[0])))
        tick = end
    return Song(folder.name, Clip(notes, length=(lines[-1] - 1) * _BAR), chords=tuple(chords), phrases=phrases)

"""Free MIDI Chords, by L. Drolez: short progressions in numerals, each with words for its mood."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...music.chord import Chord
from ...music.key import Key
from ...music.note import PITCH_NAMES
from .song import Split, split_of

# Valence and arousal from 1 to 9, model-labelled.
_MOODS = {
    "Anguished": (1.5, 7),
    "Dark": (2, 5),
    "Dramatic": (3.5, 7.5),
    "Empowered": (6.5, 7.5),
    "Excited": (8, 8.5),
    "Fearful": (2, 7),
    "Hopeful": (7, 5),
    "Joyful": (8.5, 7),
    "Lonely": (2, 2.5),
    "Mysterious": (3.5, 4.5),
    "Nostalgic": (4.5, 3),
    "Peaceful": (7, 1.5),
    "Playful": (8, 6.5),
    "Rebellious": (4, 8),
    "Relaxed": (7, 2),
    "Romantic": (6.5, 3.5),
    "Sad": (1.5, 2.5),
    "Spiritual": (6, 3),
    "Surprised": (5.5, 7),
    "Tender": (6.5, 2.5),
    "Triumphant": (7.5, 8),
}
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")


class MoodProgression(NamedTuple):
    chords: list[Chord]  # on the tonic C
    valence: float
    arousal: float


def load_mood_progressions(folder: Path, split: Split) -> Iterator[MoodProgression]:
    with (folder / "index.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            moods = [_MOODS[word] for word in row["moods"].split() if word in _MOODS]
            if moods and split_of(f"moods/{row['progression']}") == split:
                scale = sorted(Key(0, "minor" if row["mode"] == "min" else "major").pitch_classes)
                chords = [_chord(word, scale) for word in row["progression"].split()]
                yield MoodProgression(chords, *np.mean(moods, axis=0))


def _chord(word: str, scale: list[int]) -> Chord:
    """In this corpus a bare 7 is the scale's own seventh, and M and m restate the numeral's case."""
    match = re.fullmatch(r"([b#]?)([IV]+|[iv]+)(.*)", word)
    assert match, word
    root = (scale[_NUMERALS.index(match[2].upper())] + {"": 0, "b": -1, "#": 1}[match[1]]) % 12
    suffix = match[3].replace("dom", "").replace("M-5", "(b5)")
    if match[2].islower() and not re.match("m|M|dim|sus|5", suffix):
        suffix = "m" + suffix
    elif match[3] == "7" and not match[1] and (root + 11) % 12 in scale:
        suffix = "maj7"
    return Chord.parse(PITCH_NAMES[root] + suffix)

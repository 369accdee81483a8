"""How the key reader is trained: on loops and whole songs, as tunes, as backings and as bands."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...harmony.keys.evidence import evidence
from ...harmony.keys.network import Config, KeyReader
from ...harmony.reading import read_chord_track
from ...harmony.vocabulary import TRACK_OF
from ...music.meter import QUARTER
from ...runtime.batching import Arrays
from ..corpora.song import Split
from ..recipe import Recipe
from .corpus import billboard_pieces, mood_pieces, pop909_lead_sheets
from .renditions import Parts, band_parts

_LENGTHS = (2, 4, 4, 4, 8, 8, 8, 16, 32)  # bars
_FROM_POP909, _FROM_BILLBOARD, _FROM_LOOPS = 14, 8, 24  # clips from each piece
_CLIPS = 256  # in one update
_ONE_PART = 0.25  # how often a chart is heard from its last part alone, which is the bass if it has one


def pieces(data: Path, split: Split) -> Iterator[Arrays]:
    rng = np.random.default_rng(0)
    for song, tune, phrase_starts in pop909_lead_sheets(data, split):
        backing = song.notes[
            ~np.isin(song.notes[:, 1] // 120 * 128 + song.notes[:, 0], tune[:, 1] // 120 * 128 + tune[:, 0])
        ]
        ways: list[Parts] = [[(song.notes, "chords")], [(backing, "chords")], [(tune, "melody"), (backing, "chords")]]
        ways += [[(tune, "melody")]] * 2
        if len({key for _, key in song.keys}) == 1 and len(phrase_starts):
            key = song.keys[0][1]
            for number in range(_FROM_POP909):
                first = max(rng.choice(phrase_starts), 0)
                bar_lines = song.bar_lines[first : first + rng.choice(_LENGTHS) + 1] if number > 1 else song.bar_lines
                yield from _example(ways[rng.integers(len(ways))], bar_lines, 2 * key.tonic + key.is_minor)
    for clips, charts in (
        (_FROM_BILLBOARD, billboard_pieces(data / "billboard", split)),
        (_FROM_LOOPS, mood_pieces(data / "free-midi-chords", split)),
    ):
        for chart in charts:
            first_beats = np.append(0, chart["bar_beats"].astype(np.int64).cumsum())
            for first in rng.choice(np.flatnonzero(chart["opens_phrase"]), clips):
                beats = first_beats[first : first + max(rng.choice(_LENGTHS), 4) + 1]
                chords, (minor, tonic) = (
                    TRACK_OF[chart["chords"][beats[0] : beats[-1]]],
                    divmod(int(chart["keys"][first]), 12),
                )
                parts = band_parts(chords, np.arange(beats[0], beats[-1] + 1) * QUARTER, rng)
                yield from _example(
                    parts[-1:] if rng.random() < _ONE_PART else parts, beats * QUARTER, 2 * tonic + minor
                )


def _example(parts: Parts, bar_lines: np.ndarray, key: int) -> Iterator[Arrays]:
    if len(bar_lines) > 1:
        notes = [part[(part[:, 1] >= bar_lines[0] - QUARTER // 2) & (part[:, 1] < bar_lines[-1])] for part, _ in parts]
        if sum(map(len, notes)) >= 4:
            roles = [role for _, role in parts]
            yield {
                "evidence": evidence(notes, roles, read_chord_track(notes, roles, bar_lines)),
                "key": np.array([key]),
            }


def batches(clips: Sequence[Arrays], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    found, keys = np.stack([clip["evidence"] for clip in clips]), np.concatenate([clip["key"] for clip in clips])
    while True:
        chosen = rng.integers(len(keys), size=_CLIPS)
        yield [{"evidence": found[chosen], "key": keys[chosen]}]


RECIPE = Recipe(
    {"compact": Config()},
    KeyReader,
    pieces,
    batches,
    muon=False,
    learning_rate=5e-3,
    weight_decay=0.5,
    half_precision=False,
)

"""How the chord reader is trained: on POP909-CL, as it is and as other players might play its chords."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...harmony.qualities import QUALITY_OF, rotated
from ...harmony.reader.features import hear
from ...harmony.reader.network import Config, Reader
from ...music.progression import beat_lines
from ...runtime.batching import Arrays, stack
from ..corpora.pop909_cl import load_pop909_cl
from ..corpora.song import Split
from ..recipe import Recipe
from .renditions import band_parts, piano_parts, reharmonised, with_sevenths

_WINDOWS = 16  # in one update
_BAND_SHARE = 0.28
_REHARMONISED, _WITH_SEVENTHS, _WITH_TUNE = 0.45, 0.4, 0.6  # of the band's windows; the last two, of the rest of those


def pieces(data: Path, split: Split) -> Iterator[Arrays]:
    for song in load_pop909_cl(data / "pop909-cl", split):
        pitch, start, duration = song.notes[:, :3].T
        under = (start[:, None] >= start) & (start[:, None] < start + duration) & (pitch[:, None] < pitch)
        in_tune = ~under.any(axis=1) & (pitch > np.median(pitch))
        yield {"notes": song.notes, "in_tune": in_tune, "bar_lines": song.bar_lines, "chords": song.chords}


def _window(piece: Arrays, beats: int, rng: np.random.Generator) -> Arrays:
    all_lines = beat_lines(piece["bar_lines"])
    first_bar = rng.integers(max(len(piece["bar_lines"]) - beats // 4, 1))
    first = np.searchsorted(all_lines, piece["bar_lines"][first_bar])
    lines, chords = all_lines[first : first + beats + 1], piece["chords"][first : first + beats]
    inside = (piece["notes"][:, 1] < lines[-1]) & (piece["notes"][:, 1] >= lines[0])
    tune, backing = (piece["notes"][inside & (piece["in_tune"] == wanted)] for wanted in (True, False))
    if rng.random() > _BAND_SHARE:
        parts = piano_parts(tune, backing, rng)
    elif rng.random() < _REHARMONISED:
        chords = reharmonised(chords, rng)
        parts = band_parts(chords, lines, rng)
    else:
        chords = with_sevenths(chords) if rng.random() < _WITH_SEVENTHS else chords
        parts = band_parts(chords, lines, rng) + [(tune, "melody")] * (rng.random() < _WITH_TUNE)
    heard = hear([notes for notes, _ in parts], [role for _, role in parts], piece["bar_lines"], lines)
    root, tones, bass = chords.T
    change = np.diff(chords, axis=0, prepend=-1).any(axis=1)
    labels = np.stack([root, QUALITY_OF[rotated(tones, -root)], bass, change, tones > 0], axis=1)
    return {"chroma": heard.chroma, "places": heard.places, "labels": labels}


def batches(songs: Sequence[Arrays], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    while True:
        beats = int(rng.choice([16, 32, 48]))
        chosen = rng.integers(len(songs), size=_WINDOWS * 32 // beats)
        yield [stack([_window(songs[number], beats, rng) for number in chosen])]


RECIPE = Recipe(
    {"compact": Config()},
    Reader,
    pieces,
    batches,
    muon=False,
    learning_rate=8e-3,
    validation_updates=100,
    half_precision=False,
)

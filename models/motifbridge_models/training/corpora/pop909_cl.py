"""POP909-CL: POP909's arrangements on a beat grid, as one part, with chords and keys that experts corrected."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ...harmony.qualities import QUALITY_OF, SHAPES, TONE_COUNT, rotated
from ...music.key import Key
from ...music.meter import QUARTER, Meter, Signature, meter_of
from ...music.progression import beat_lines
from .pop909 import pop909_split
from .song import Split

_MISALIGNED = ("518", "620")  # as the corpus itself says


@dataclass(frozen=True)
class LabelledSong:
    name: str
    notes: np.ndarray  # [notes, (pitch, start, duration, velocity)], by start and then pitch
    labels: np.ndarray  # the same, of block chords
    meter: Meter  # as the file has it; in many songs the first bar line is not at tick 0
    keys: tuple[tuple[int, Key], ...]  # each from its tick

    @cached_property
    def bar_lines(self) -> np.ndarray:
        last = self.meter.bar_at(int(self.labels[:, 1:3].sum(axis=1).max()) - 1)
        return np.array([self.meter.start(bar) for bar in range(1, last + 2)])

    @cached_property
    def chords(self) -> np.ndarray:
        return _chord_track(self.labels, beat_lines(self.bar_lines))

    def delayed(self, ticks: int) -> LabelledSong:
        later, keys = np.array([0, ticks, 0, 0]), tuple((tick + ticks, key) for tick, key in self.keys)
        return LabelledSong(self.name, self.notes + later, self.labels + later, self.meter, keys)


def load_pop909_cl(folder: Path, split: Split) -> Iterator[LabelledSong]:
    from symusic import Score

    for path in sorted(folder.rglob("[0-9][0-9][0-9].mid")):
        if path.stem in _MISALIGNED or pop909_split(path.stem) != split:
            continue
        score = Score.from_midi(path.read_bytes(), sanitize_data=True).resample(QUARTER, min_dur=1)
        if len(score.tracks) != 2:
            continue
        notes, labels = (note_rows(track.notes.numpy()) for track in score.tracks)
        meter = meter_of((sign.time, Signature(sign.numerator, sign.denominator)) for sign in score.time_signatures)
        keys = tuple(
            (sign.time, Key((7 * sign.key + 9 * sign.tonality) % 12, "minor" if sign.tonality else "major"))
            for sign in score.key_signatures
        )
        yield LabelledSong(path.stem, notes, labels, meter, keys)


def note_rows(columns: dict[str, np.ndarray]) -> np.ndarray:
    notes = np.stack([columns[name] for name in ("pitch", "time", "duration", "velocity")], axis=1, dtype=np.int64)
    return notes[np.lexsort((notes[:, 0], notes[:, 1]))]


def _chord_track(labels: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """The labels are block chords. Where their notes spell two chords, as C6 and Am7 do, the bass is the root."""
    middles = (lines[1:] + lines[:-1])[:, None] // 2
    pitch, start, duration = labels[:, :3].T
    sounds = (start < middles) & (middles <= start + duration)  # [beats, notes]; a change at the middle is a push
    tones = np.bitwise_or.reduce(sounds << pitch % 12, axis=1)
    bass = np.where(sounds, pitch, 1200).min(axis=1) % 12
    shapes = rotated(tones[:, None], -(bass[:, None] + np.arange(12)))  # [beats, root above the bass]
    quality = QUALITY_OF[shapes]
    misfit = TONE_COUNT[shapes ^ SHAPES[quality]] + 9 * (1 - shapes % 2) + quality / 100
    misfit[:, 0] -= 0.5
    track = np.stack([(bass + misfit.argmin(axis=1)) % 12, tones, bass], axis=1)
    return track * (TONE_COUNT[tones] > 1)[:, None]

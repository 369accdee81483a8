"""POP909-CL: POP909's arrangements on a beat grid, as one part, with chords and keys that experts corrected."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...harmony.qualities import QUALITY_OF, SHAPES, rotated
from ...music.key import Key
from ...music.meter import QUARTER, Meter, Signature
from ...music.midi_read import meter_of
from ...music.progression import beat_lines
from .pop909 import pop909_split
from .song import Split

_MISALIGNED = ("518", "620")  # as the corpus itself says


@dataclass(frozen=True)
class LabelledSong:
    name: str
    notes: np.ndarray  # [notes, (pitch, start, duration, velocity)], by start and then pitch
    meter: Meter
    bar_lines: np.ndarray
    chords: np.ndarray  # a chord track
    keys: tuple[tuple[int, Key], ...]  # each from its tick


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
        bar_lines = np.array([meter.start(bar) for bar in range(1, meter.bar_at(score.end() - 1) + 2)])
        keys = tuple(
            (sign.time, Key((7 * sign.key + 9 * sign.tonality) % 12, "minor" if sign.tonality else "major"))
            for sign in score.key_signatures
        )
        yield LabelledSong(path.stem, notes, meter, bar_lines, _chord_track(labels, beat_lines(bar_lines)), keys)


def note_rows(columns: dict[str, np.ndarray]) -> np.ndarray:
    notes = np.stack([columns[name] for name in ("pitch", "time", "duration", "velocity")], axis=1, dtype=np.int64)
    return notes[np.lexsort((notes[:, 0], notes[:, 1]))]


def _chord_track(labels: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """The labels are block chords. Where their notes spell two chords, as C6 and Am7 do, the bass is the root."""
    middles = (lines[1:] + lines[:-1])[:, None] // 2
    pitch, start, duration = labels[:, :3].T
    sounds = (start <= middles) & (middles < start + duration)  # [beats, notes]
    tones = np.bitwise_or.reduce(sounds << pitch % 12, axis=1)
    bass = np.where(sounds, pitch, 1200).min(axis=1) % 12
    shapes = rotated(tones[:, None], -(bass[:, None] + np.arange(12)))  # [beats, root above the bass]
    quality = QUALITY_OF[shapes]
    misfit = np.bitwise_count(shapes ^ SHAPES[quality]) + 9 * (1 - shapes % 2) + quality / 100
    misfit[:, 0] -= 0.5
    track = np.stack([(bass + misfit.argmin(axis=1)) % 12, tones, bass], axis=1)
    return track * (np.bitwise_count(tones) > 1)[:, None]

"""The Lakh MIDI Dataset's band arrangements. It has 37 million notes, so they stay arrays until a Clip is asked for."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ...music.clip import MAX_TICK, Clip
from ...music.errors import MotifbridgeError
from ...music.genre import LEARNED_GENRES
from ...music.meter import QUARTER, Meter, Signature, meter_of
from ...music.note import Note
from ...music.roles import detect_roles
from ...music.track import Role, Track
from .song import Split, split_of

log = logging.getLogger(__name__)

_TUNE_MARK = "[melody:"
_FEWEST_NOTES = 16


@dataclass(frozen=True)
class Lane:
    array: np.ndarray  # [notes, (pitch, start, duration, velocity)], by start and then pitch
    role: Role | None  # "drums" on channel 10, and "melody" where the corpus marks the tune
    instrument: int | None
    name: str
    pedal: np.ndarray  # [presses, (down, up)]


@dataclass(frozen=True)
class Band:
    name: str
    artist: str
    genre: str | None
    meter: Meter
    tempo: float | None
    lanes: tuple[Lane, ...]

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        return detect_roles(self.lanes)

    @property
    def bars(self) -> int:
        return self.meter.bar_at(max(int(lane.array[-1, 1]) for lane in self.lanes))

    def clip(self) -> Clip:
        tracks = [
            Track(tuple(map(Note._make, lane.array.tolist())), role, lane.instrument, lane.name)
            for lane, role in zip(self.lanes, self.roles, strict=True)
        ]
        return Clip.of(tracks, meter=self.meter, length=self.meter.start(self.bars + 1), tempo=self.tempo)


def artist_of(path: Path) -> str:
    """From GENRE/Artist--Title.mid, or upstream's Artist/Title.mid."""
    return path.stem.split("--")[0] if "--" in path.stem else path.parent.name


def artist_split(artist: str) -> Split:
    """The corpus spells an artist in several ways ("The Beatles", "Beatles, The"), which must share a split."""
    words = set("".join(letter if letter.isalnum() else " " for letter in artist.lower()).split()) - {"the", "and"}
    return split_of(f"lakh/{' '.join(sorted(words))}")


def lakh_files(folder: Path, split: Split) -> list[Path]:
    """Shuffled by a hash, so that the first few are a fair sample."""
    paths = (path for path in folder.rglob("*.mid") if artist_split(artist_of(path)) == split)
    return sorted(paths, key=lambda path: (zlib.crc32(path.name.encode()), path))


def load_bands(folder: Path, split: Split) -> Iterator[Band]:
    for path in lakh_files(folder, split):
        try:
            yield read_band(path)
        except (MotifbridgeError, RuntimeError, ValueError) as error:
            log.warning("skipped %s: %s", path.name, error)


def read_band(path: Path) -> Band:
    from symusic import Score

    score = Score.from_midi(path.read_bytes(), sanitize_data=True).resample(QUARTER, min_dur=1)
    lanes = []
    for track in score.tracks:
        columns = track.notes.numpy()
        notes = np.stack([columns[name] for name in ("pitch", "time", "duration", "velocity")], axis=1, dtype=np.int32)
        if len(notes) >= _FEWEST_NOTES and notes[:, 1].max() < MAX_TICK:
            role: Role | None = "drums" if track.is_drum else "melody" if track.name.startswith(_TUNE_MARK) else None
            pedal = np.array([(press.time, press.end) for press in track.pedals], np.int32).reshape(-1, 2)
            in_order = notes[np.lexsort((notes[:, 0], notes[:, 1]))]
            lanes.append(Lane(in_order, role, None if track.is_drum else track.program, track.name, pedal))
    if not lanes:
        raise MotifbridgeError("it has no notes")
    meter = meter_of((change.time, Signature(change.numerator, change.denominator)) for change in score.time_signatures)
    # Files often open at a tempo that only serves their set-up bar.
    middle = max(int(lane.array[-1, 1]) for lane in lanes) // 2
    tempos = [round(change.qpm, 1) for change in score.tempos if change.time <= middle]
    genre = path.parent.name if path.parent.name in LEARNED_GENRES else None
    return Band(path.stem, artist_of(path), genre, meter, tempos[-1] if tempos else None, tuple(lanes))

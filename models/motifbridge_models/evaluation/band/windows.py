"""Held-out windows of Lakh: 16 bars of 4/4 in which chords, bass and drums all play."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from zlib import crc32

import numpy as np

from ...music.clip import Clip
from ...music.meter import QUARTER, Signature
from ...music.note import Note
from ...music.track import Role, Track
from ...training.corpora.lakh import Band, load_bands
from ...training.corpora.song import Split

BARS, BAR = 16, 4 * QUARTER
TWELFTH = QUARTER // 12
MEASURED: tuple[Role, ...] = ("melody", "chords", "bass", "drums")
_LEAST_ON_GRID, _ON_GRID_TICKS = 0.8, 10
_FEWEST_BARS = {"melody": 12, "chords": 15, "bass": 15, "drums": 15}  # of 16, in which a part strikes or holds a note


@dataclass(frozen=True)
class Window:
    song: str
    clip: Clip  # a track for each role, with every onset on a twelfth of a beat; the tune only where it is marked

    def led_by(self, role: Role) -> Clip:
        """With that role as part 0."""
        return self.clip.changed(tracks=tuple(sorted(self.clip.tracks, key=lambda track: track.role != role)))


def band_windows(data: Path, split: Split) -> list[Window]:
    """One from each song that has any."""
    return list(windows_of(load_bands(data / "lakh", split)))


def windows_of(bands: Iterable[Band]) -> Iterator[Window]:
    for band in bands:
        firsts = list(range(1, band.bars - BARS + 2))
        np.random.default_rng(crc32(band.name.encode())).shuffle(firsts)
        found = list(islice(filter(None, (_window(band, first) for first in firsts[:24])), 4))
        if found:
            yield max(found, key=lambda window: len(window.clip.tracks))


def _window(band: Band, first: int) -> Window | None:
    if any(band.meter.signature(bar) != Signature(4, 4) for bar in range(first, first + BARS)):
        return None
    start, tracks = band.meter.start(first) - TWELFTH // 2, []
    for role in MEASURED:
        lanes = [lane for lane, its in zip(band.lanes, band.roles, strict=True) if its == role]
        lanes = [lane for lane in lanes if lane.role or role != "melody"]
        parts = [lane.array[slice(*np.searchsorted(lane.array[:, 1], (start, start + BARS * BAR)))] for lane in lanes]
        if role == "drums" and parts:
            parts = [np.concatenate(parts)]
        playing = [
            Track(notes, role, lane.instrument)
            for lane, part in zip(lanes, parts, strict=False)
            if _bars_played(notes := _on_twelfths(part, band.meter.start(first))) >= _FEWEST_BARS[role]
        ]
        if playing:
            tracks.append(playing[crc32(band.name.encode()) % len(playing)])
        elif role != "melody":
            return None
    return Window(band.name, Clip.of(tracks, length=BARS * BAR, tempo=band.tempo))


def _on_twelfths(part: np.ndarray, origin: int) -> tuple[Note, ...]:
    """Nothing, if the part is played too loosely for that."""
    starts = (part[:, 1] - origin + TWELFTH // 2) // TWELFTH * TWELFTH
    if not len(part) or np.mean(np.abs(part[:, 1] - origin - starts) <= _ON_GRID_TICKS) < _LEAST_ON_GRID:
        return ()
    kept = np.unique(starts * 128 + part[:, 0], return_index=True)[1]
    return tuple(map(Note._make, np.column_stack([part[:, 0], starts, part[:, 2:]])[kept].tolist()))


def _bars_played(notes: Iterable[Note]) -> int:
    return len({bar for n in notes for bar in range(n.start // BAR, max(n.start, n.end - QUARTER) // BAR + 1)})

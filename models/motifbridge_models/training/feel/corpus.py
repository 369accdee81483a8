"""Passages that a person played, each beside the stiff version that a piano roll would show."""

import csv
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...feel.features import Player
from ...feel.part import SIXTEENTH, written_notes
from ...music.clip import DEFAULT_TEMPO
from ...music.grid import snap
from ...music.meter import QUARTER, Meter
from ..corpora.lakh import Band, load_bands
from ..corpora.midi_folders import read_song
from ..corpora.pop909 import load_pop909
from ..corpora.song import Split

_GROOVE_GENRES = {
    "rock": "rock",
    "punk": "rock",
    "funk": "funk-disco",
    "jazz": "jazz",
    "latin": "latin",
    "afrocuban": "latin",
    "hiphop": "hip-hop",
    "soul": "soul-rnb",
    "gospel": "soul-rnb",
    "country": "country",
    "reggae": "reggae-ska",
    "dance": "dance",
    "blues": "blues",
}
# Groove's kit has keys for the edges of cymbals and the rims of drums, which would give its accents away.
_GROOVE_KEYS = np.arange(128)
_GROOVE_KEYS[[22, 26, 40, 58, 59, 52, 55]] = 42, 46, 38, 43, 51, 57, 49
_FEWEST_NOTES = 24
_FEWEST_VELOCITIES, _LEAST_SPREAD = 8, 4.0  # with less, a part's velocities were typed in
_EXACT_TICKS = 4
_MOST_ODD, _LOOSEST_TICKS = 0.15, 48  # of a player who keeps time: the share of odd positions, and the mean offset


@dataclass(frozen=True)
class Passage:
    source: str  # the corpus and the kind of part: "lakh drums"
    player: Player
    meter: Meter
    written: np.ndarray  # [notes, (pitch, start, duration)], by start and then pitch
    played: np.ndarray  # [notes, (pitch, start, duration, velocity)], the same notes

    def __getitem__(self, notes: slice) -> "Passage":
        return Passage(self.source, self.player, self.meter, self.written[notes], self.played[notes])

    def __len__(self) -> int:
        return len(self.written)

    @property
    def offsets(self) -> np.ndarray:
        return self.played[:, 1] - self.written[:, 1]

    @property
    def has_dynamics(self) -> bool:
        velocities = self.played[:, 3]
        varied = len(np.unique(velocities)) >= _FEWEST_VELOCITIES and velocities.std() >= _LEAST_SPREAD
        return len(self) >= _FEWEST_NOTES and bool(varied)

    @property
    def has_timing(self) -> bool:
        """Whether it was left unquantised."""
        return bool((np.abs(self.offsets - np.median(self.offsets)) > _EXACT_TICKS).mean() > 0.5)

    @property
    def keeps_time(self) -> bool:
        """Playing that ignores the file's beat lands on every kind of grid position alike."""
        starts = self.written[:, 1]
        odd = (starts % SIXTEENTH > 0) & (starts % (QUARTER // 3) > 0)
        return not self.has_timing or bool(odd.mean() < _MOST_ODD and np.abs(self.offsets).mean() < _LOOSEST_TICKS)


def flattened(source: str, player: Player, meter: Meter, played: np.ndarray) -> Passage:
    """Of notes that fall on one pitch and place, the first stays."""
    starts = snap(played[:, 1].astype(np.int64), meter)
    kept = np.unique(starts * 128 + played[:, 0], return_index=True)[1]
    return Passage(source, player, meter, written_notes(played[kept], starts[kept]), played[kept])


def lakh_parts(band: Band) -> Iterator[Passage]:
    """A kit is often spread over several tracks, which count as one part."""
    tempo = band.tempo or DEFAULT_TEMPO
    kit = [lane.array for lane in band.lanes if lane.role == "drums"]
    if kit:
        yield flattened("lakh drums", Player("drums", None, band.genre, tempo), band.meter, np.concatenate(kit))
    for lane, role in zip(band.lanes, band.roles, strict=True):
        if role != "drums" and lane.array[:, 3].std() >= _LEAST_SPREAD:
            piano = role == "chords" and lane.instrument is not None and lane.instrument < 8
            player = Player(role, lane.instrument, band.genre, tempo)
            yield flattened(f"lakh {'piano' if piano else role}", player, band.meter, lane.array)


def lakh(folder: Path, split: Split) -> Iterator[Passage]:
    for band in load_bands(folder, split):
        yield from lakh_parts(band)


def groove(folder: Path, split: Split) -> Iterator[Passage]:
    """By the corpus's official split, on which GrooVAE was measured."""
    for table in sorted(folder.rglob("info.csv")):
        for row in csv.DictReader(table.read_text().splitlines()):
            path = table.parent / row["midi_filename"]
            if row["split"] == split and row["beat_type"] == "beat" and path.exists():
                clip = read_song(path).clip
                played = np.concatenate([track.array for track in clip.tracks])
                played[:, 0] = _GROOVE_KEYS[played[:, 0]]
                player = Player("drums", None, _GROOVE_GENRES.get(row["style"].split("/")[0]), float(row["bpm"]))
                yield flattened("groove drums", player, clip.meter, played)


def pop909(folder: Path, split: Split) -> Iterator[Passage]:
    """The accompaniment, the tune, and both hands together as a solo."""
    for song in load_pop909(folder, split):
        clip = song.clip
        melody, _, piano = (track.array for track in clip.tracks)
        tempo = clip.tempo or DEFAULT_TEMPO
        yield flattened("pop909 piano", Player("chords", 0, None, tempo), clip.meter, piano)
        yield flattened("pop909 melody", Player("melody", 0, None, tempo), clip.meter, melody)
        yield flattened("pop909 solo", Player("chords", 0, None, tempo), clip.meter, np.concatenate([melody, piano]))


CORPORA = {"lakh": lakh, "groove": groove, "pop909": pop909}


def passages(part: Passage, notes: int) -> list[Passage]:
    """The stretches of a part that were played with dynamics, in time and in one signature; shuffled by a hash."""
    found = []
    for passage in (part[first : first + notes] for first in range(0, len(part), notes)):
        first, last = (part.meter.bar_at(int(tick)) for tick in passage.written[[0, -1], 1])
        steady = len({part.meter.signature(bar) for bar in range(first, last + 1)}) == 1
        if steady and passage.has_dynamics and passage.keeps_time:
            found.append(passage)
    return sorted(found, key=lambda passage: zlib.crc32(passage.written.tobytes()))

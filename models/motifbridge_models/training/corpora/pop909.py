"""POP909: piano arrangements in three parts (melody, bridge, piano), laid on their annotated beats."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...music.chord import Chord, ChordSpan
from ...music.clip import Clip
from ...music.meter import QUARTER, Meter, Signature
from ...music.midi.chunks import parse
from ...music.midi.events import Events
from ...music.midi.lanes import lanes_of
from ...music.note import in_order
from ...music.track import Role, Track
from .song import Song, Split, split_of

PARTS: dict[str, Role] = {"MELODY": "melody", "BRIDGE": "counter", "PIANO": "chords"}


def pop909_split(number: str) -> Split:
    """Every 25th song is reserved for outside checks, and is never trained or tuned on."""
    return "test" if int(number) % 25 == 0 else split_of(f"pop909/{number}")


def load_pop909(folder: Path, split: Split) -> Iterator[Song]:
    for beats_path in sorted(folder.rglob("beat_midi.txt")):
        number = beats_path.parent.name
        if pop909_split(number) == split:
            yield _song(beats_path.parent)


def _song(folder: Path) -> Song:
    """The files' ticks ignore the beat, so notes go through seconds to the annotated beats."""
    events = parse((folder / f"{folder.name}.mid").read_bytes())
    beats = np.loadtxt(folder / "beat_midi.txt")
    downbeats = np.flatnonzero(beats[:, 2])
    period = float(np.median(np.diff(beats[:, 0])))
    # One far point on each side continues the pulse past the annotation.
    beat_seconds = np.concatenate([[beats[0, 0] - 999 * period], beats[:, 0], [beats[-1, 0] + 999 * period]])
    beat_ticks = (np.array([-999, *range(len(beats)), len(beats) + 998]) - downbeats[0]) * QUARTER
    map_ticks, map_seconds = _tempo_map(events)

    def on_the_beats(ticks: Iterable[tuple[int, int]]) -> list[list[int]]:
        seconds = np.interp(np.array(list(ticks)).reshape(-1, 2), map_ticks, map_seconds)
        return np.interp(seconds, beat_seconds, beat_ticks).round().astype(int).tolist()

    tracks = {name: Track(role=role, name=name) for name, role in PARTS.items()}
    for part in (lane.part for lane in lanes_of(events, Meter()) if lane.part.notes):
        placed = zip(part.notes, on_the_beats((note.start, note.end) for note in part.notes), strict=True)
        notes = [note._replace(start=start, duration=max(end - start, 1)) for note, (start, end) in placed]
        pedal = tuple((down, up) for down, up in on_the_beats(part.pedal) if down < up)
        track = tracks[part.name.split()[0]]
        tracks[track.name] = replace(track, notes=in_order([*track.notes, *notes]), pedal=pedal or track.pedal)
    meter = Meter(tuple(Signature(int(after - before), 4) for before, after in pairwise(downbeats)))
    clip = Clip.of(tracks.values(), meter=meter, tempo=round(60 / period, 1))

    chords = []
    for *times, name in map(str.split, (folder / "chord_midi.txt").read_text().splitlines()):
        start, end = (np.interp(list(map(float, times)), beat_seconds, beat_ticks) / QUARTER).round() * QUARTER
        if name != "N" and end > start:
            chords.append(ChordSpan(int(start), int(end), Chord.parse(name.split("/")[0])))
    return Song(folder.name, clip, chords=tuple(chords))


def _tempo_map(events: Events) -> tuple[np.ndarray, np.ndarray]:
    changes = [(0, 500_000), *((events.tick(time), tempo) for time, tempo in events.tempos)]
    ticks = np.array([tick for tick, _ in changes] + [10**8])
    seconds = np.diff(ticks) * np.array([tempo for _, tempo in changes]) / QUARTER / 1e6
    return ticks, np.concatenate([[0], seconds.cumsum()])

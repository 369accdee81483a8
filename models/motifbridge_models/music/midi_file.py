"""A MIDI file as timed events and paired notes: what reading and writing share."""

from bisect import bisect_right
from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from .meter import QUARTER
from .midi_chunks import Event, read_chunks
from .note import Note

DRUM_CHANNEL = 9
BAR_ONE = "motifbridge: bar 1"  # a marker; MIDI has no negative time, so a pickup needs a bar before it

Lane = tuple[int, int]  # track index, channel


class Placed(NamedTuple):
    note: Note
    on: int  # indices among its track's events
    off: int | None


@dataclass
class Events:
    resolution: int
    tracks: list[list[Event]]

    @property
    def origin(self) -> int:
        """The file's time at bar 1."""
        return next((time for time, message in self.of_type("marker") if message.text == BAR_ONE), 0)

    def of_type(self, kind: str) -> list[Event]:
        found = (event for track in self.tracks for event in track if event.message.type == kind)
        return sorted(found, key=lambda event: event.time)

    def ticks(self, time: int) -> int:
        return (2 * time * QUARTER + self.resolution) // (2 * self.resolution)

    def lanes(self) -> dict[Lane, list[Placed]]:
        """Every note, by track and channel. One that is never released ends with its track."""
        lanes: dict[Lane, list[Placed]] = defaultdict(list)
        origin = self.origin
        for number, track in enumerate(self.tracks):
            shared_channel = 1 if _is_mpe(track) else None
            for on, off in _pairs(track):
                time, message = track[on]
                start = self.ticks(time - origin)
                end = self.ticks(track[-1 if off is None else off].time - origin)
                note = Note(message.note, start, max(end - start, 1), message.velocity)
                lanes[number, shared_channel or message.channel].append(Placed(note, on, off))
        return dict(sorted(lanes.items()))


def _pairs(track: list[Event]) -> list[tuple[int, int | None]]:
    sounding: dict[tuple[int, int], deque[int]] = defaultdict(deque)
    pairs: list[tuple[int, int | None]] = []
    for index, (_, message) in enumerate(track):
        if message.type == "note_on" and message.velocity:
            sounding[message.channel, message.note].append(index)
        elif message.type in ("note_on", "note_off") and sounding[message.channel, message.note]:
            pairs.append((sounding[message.channel, message.note].popleft(), index))
    return pairs + [(index, None) for held in sounding.values() for index in held]


def _is_mpe(track: list[Event]) -> bool:
    """One instrument that gives each note a channel of its own, for its expression."""
    channels = [message.channel for _, message in track if message.type == "note_on" and message.velocity]
    rotating = sum(a != b for a, b in pairwise(channels)) > 0.9 * (len(channels) - 1)
    return len(set(channels)) >= 6 and rotating and all(message.type != "program_change" for _, message in track)


def parse(data: bytes) -> Events:
    kind, division, tracks = read_chunks(data)
    offset = 0
    for number, track in enumerate(tracks if kind == 2 else ()):  # these play one after another
        tracks[number] = [Event(time + offset, message) for time, message in track]
        offset += track[-1].time if track else 0
    events = Events(division, tracks)
    return events if division > 0 else _in_beats(events)


def _in_beats(events: Events) -> Events:
    """From SMPTE time, by the file's own tempos."""
    frames = -(events.resolution >> 8)
    per_second = (29.97 if frames == 29 else frames) * (events.resolution & 0xFF)
    times, ticks, speeds = [0], [0.0], [2 * QUARTER / per_second]

    def tick(time: int) -> float:
        change = bisect_right(times, time) - 1
        return ticks[change] + (time - times[change]) * speeds[change]

    for time, message in events.of_type("set_tempo"):
        ticks.append(tick(time))
        speeds.append(1e6 / max(message.tempo, 1) * QUARTER / per_second)
        times.append(time)
    return Events(QUARTER, [[Event(round(tick(time)), message) for time, message in track] for track in events.tracks])

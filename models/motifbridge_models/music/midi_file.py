"""A MIDI file as timed events and paired notes: what reading and writing share."""

import io
from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import mido

from .errors import MotifbridgeError
from .meter import QUARTER
from .note import Note

DRUM_CHANNEL = 9
BAR_ONE = "motifbridge: bar 1"  # a marker; MIDI has no negative time, so a pickup needs a bar before it

Lane = tuple[int, int]  # track index, channel


class Event(NamedTuple):
    time: int  # in the file's own ticks, from its start
    message: mido.Message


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
            for on, off in _pairs(track):
                time, message = track[on]
                start = self.ticks(time - origin)
                end = self.ticks(track[-1 if off is None else off].time - origin)
                note = Note(message.note, start, max(end - start, 1), message.velocity)
                lanes[number, message.channel].append(Placed(note, on, off))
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


def parse(data: bytes) -> Events:
    if not data:
        raise MotifbridgeError("the file is empty")
    if not data.startswith(b"MThd"):
        raise MotifbridgeError("it is not a standard MIDI file (it does not start with MThd)")
    try:
        file = mido.MidiFile(file=io.BytesIO(data))
    except EOFError:
        raise MotifbridgeError("the file is cut short") from None
    except (OSError, ValueError, LookupError, mido.KeySignatureError) as error:
        raise MotifbridgeError(f"the file is damaged ({error})") from None
    if file.ticks_per_beat <= 0:
        raise MotifbridgeError("it counts time in SMPTE frames, not beats; export it with bars and beats")
    tracks, offset = [], 0
    for track in file.tracks:
        times = list(accumulate((message.time for message in track), initial=offset))
        tracks.append(list(map(Event, times[1:], track)))
        offset = times[-1] if file.type == 2 else 0  # type 2 tracks play one after another
    return Events(file.ticks_per_beat, tracks)

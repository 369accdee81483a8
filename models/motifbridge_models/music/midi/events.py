"""A MIDI file as one table of timed events. A file may hold a million controllers, so none is an object of its own."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..meter import QUARTER

NOTE_OFF, NOTE_ON, CONTROL, PROGRAM, PRESSURE, BEND, SYSEX, META = 0x80, 0x90, 0xB0, 0xC0, 0xD0, 0xE0, 0xF0, 0xFF
TRACK_NAME, MARKER, CHANNEL_PREFIX, END_OF_TRACK, TEMPO, TIME_SIGNATURE, KEY_SIGNATURE = 3, 6, 32, 47, 81, 88, 89
DRUM_CHANNEL = 9
BAR_ONE = b"motifbridge: bar 1"  # a marker; MIDI has no negative time, so a pickup needs a bar before it

# `time` is in the file's own ticks. `first` and `second` are the data bytes; a meta event's `first` is its type.
# `body` is a meta or sysex event's index in `Events.bodies`.
ROW = np.dtype([("track", "i4"), ("time", "i8"), ("status", "u1"), ("first", "u1"), ("second", "u1"), ("body", "i4")])

_MOST_READ = 2**15  # meta events of one kind: several for each bar that a clip can have. The rest are only kept.

Row = tuple[int, int, int, int, int, int]
Times = TypeVar("Times", int, np.ndarray)


@dataclass(frozen=True, eq=False)
class Events:
    resolution: int  # ticks a quarter note
    rows: np.ndarray  # of ROW: by track, and then in the order played
    bodies: list[bytes]
    ends: list[int]  # the time at which each track ends
    origin: int = 0  # the time of bar 1

    @cached_property
    def kinds(self) -> np.ndarray:
        return self.rows["status"] & 0xF0

    @cached_property
    def _metas(self) -> np.ndarray:
        return np.flatnonzero(self.rows["status"] == META)

    def meta_rows(self, kind: int) -> np.ndarray:
        """Their indices, in order of time."""
        found = self._metas[self.rows["first"][self._metas] == kind]
        return found[np.argsort(self.rows["time"][found], kind="stable")]

    def metas(self, kind: int, least_size: int = 0) -> list[tuple[int, bytes]]:
        """Their times and bodies, in order of time."""
        rows = self.rows[self.meta_rows(kind)[:_MOST_READ]][["time", "body"]].tolist()
        return [(time, self.bodies[body]) for time, body in rows if len(self.bodies[body]) >= least_size]

    @cached_property
    def tempos(self) -> list[tuple[int, int]]:
        """Times, and microseconds a quarter note."""
        return [(time, tempo) for time, body in self.metas(TEMPO, 3) if (tempo := int.from_bytes(body[:3]))]

    def tick(self, time: Times) -> Times:
        """A clip's tick, from the file's time."""
        return (2 * (time - self.origin) * QUARTER + self.resolution) // (2 * self.resolution)

    def time(self, tick: Times) -> Times:
        return self.origin + (2 * tick * self.resolution + QUARTER) // (2 * QUARTER)

    def retimed(self, times: np.ndarray, ends: Iterable[int], resolution: int) -> Events:
        rows = self.rows.copy()
        rows["time"] = times
        return replace(self, resolution=resolution, rows=rows, ends=list(ends))


def text_of(body: bytes) -> str:
    """Files state no encoding. A name in one other than UTF-8 is only shown oddly."""
    return body.decode(errors="replace").strip(" \0")

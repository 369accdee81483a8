"""One player's notes, and what that player does in the band."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, get_args

from .meter import QUARTER, Meter
from .note import Note

if TYPE_CHECKING:
    import numpy as np

MAX_NOTES = 200_000  # in all of a clip's tracks

Role = Literal["melody", "counter", "chords", "bass", "drums"]  # an arpeggio, a pad or a piano part is "chords"
ROLES: tuple[Role, ...] = get_args(Role)
Presses = tuple[tuple[int, int], ...]  # the ticks at which the sustain pedal goes down and up: in order, and apart


def are_in_order(presses: Presses) -> bool:
    return all(down < up for down, up in presses) and all(a[1] <= b[0] for a, b in pairwise(presses))


def closing_bar_line(notes: Iterable[Note], meter: Meter) -> int:
    """The bar line after the last note. A release that trails over a bar line opens no bar."""
    last = max((max(note.start, note.end - QUARTER // 4 - 1) for note in notes), default=-1)
    return max(meter.start(meter.bar_at(last) + 1), 0)


@dataclass(frozen=True)
class Track:
    notes: tuple[Note, ...] = ()  # in order
    role: Role | None = field(default=None, compare=False)  # None leaves it to be detected, by `Clip.roles`
    instrument: int | None = field(default=None, compare=False)  # a General MIDI program, from 0
    name: str = field(default="", compare=False)
    pedal: Presses = ()
    keyswitches: tuple[Note, ...] = ()  # taken out of `notes` while an operation runs

    def as_role(self, role: Role) -> Track:
        track = copy(self)  # with its array, if that has been made
        vars(track)["role"] = role
        return track

    @cached_property
    def array(self) -> np.ndarray:
        """[notes, (pitch, start, duration, velocity)]"""
        from .grid import note_array  # numpy is slow to import, and `--help` needs none

        return note_array(self.notes)

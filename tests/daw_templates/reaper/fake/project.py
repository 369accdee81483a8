"""A REAPER project as data. Positions are in quarter notes (QN) unless a name says otherwise."""

from __future__ import annotations

import copy
from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import count
from math import floor, inf
from typing import NamedTuple

from .strict import Pointer

SELECTED, MUTED = 1, 2
_guids = (f"{{{number:08X}}}" for number in count(1))


@dataclass(eq=False)
class Event:
    ppq: int
    message: bytes
    flags: int = 0


class Heard(NamedTuple):
    """In ticks from the project's start, 960 to the quarter note."""

    pitch: int
    start: int
    duration: int
    velocity: int


@dataclass(eq=False)
class Source(Pointer):
    """Takes that share one are pooled."""

    length: int
    ppq: int = 960
    events: list[Event] = field(default_factory=list)
    file: str = ""
    is_sorting: bool = True

    def pairs(self):
        """First on, first off: so overlapping notes of one pitch swap their ends, as in REAPER."""
        sounding, pairs = defaultdict(deque), []
        for event in self.events:
            if len(event.message) == 3 and event.message[0] & 0xE0 == 0x80:
                queue = sounding[event.message[0] & 0x0F, event.message[1]]
                if event.message[0] & 0x10 and event.message[2]:
                    pairs.append([event, None])
                    queue.append(pairs[-1])
                elif queue:
                    queue.popleft()[1] = event
        return pairs

    def add_note(self, on, off, pitch, velocity, channel=0, flags=0):
        self.events += [
            Event(on, bytes([0x90 | channel, pitch, velocity]), flags),
            Event(off, bytes([0x80 | channel, pitch, 0]), flags),
        ]

    def sort(self):
        self.events.sort(key=lambda event: (event.ppq, event.message[0] & 0xF0 != 0x80))
        self.is_sorting = True

    def dump(self):
        return self.length, [(event.ppq, event.message, event.flags) for event in self.events]


@dataclass(eq=False)
class Take(Pointer):
    item: Item = field(repr=False)
    source: Source | None  # None is audio
    numbers: dict = field(default_factory=lambda: {"D_STARTOFFS": 0.0, "D_PLAYRATE": 1.0, "D_PITCH": 0.0})
    texts: dict = field(default_factory=lambda: {"GUID": next(_guids), "P_NAME": ""})
    scale: tuple = (False, 0, 0xAB5)

    def duplicate(self):
        """It joins the original's pool, which is the worse of what REAPER may do."""
        return Take(self.item, self.source, dict(self.numbers), self.texts | {"GUID": next(_guids)}, self.scale)

    @property
    def zero(self):
        project, numbers = self.item.track.project, self.numbers
        return project.qn(self.item.numbers["D_POSITION"] - numbers["D_STARTOFFS"] / numbers["D_PLAYRATE"])

    def qn(self, ppq):
        return self.zero + ppq / self.source.ppq / self.numbers["D_PLAYRATE"]

    def heard(self):
        """What REAPER would play: looped, trimmed, stretched and transposed."""
        start, finish = self.item.edges
        length, looped = self.source.length, self.item.numbers["B_LOOPSRC"]
        passes = [floor((edge - self.zero) / (self.qn(length) - self.zero)) for edge in (start, finish)]
        notes, pairs = [], self.source.pairs()
        for shift in [length * n for n in range(passes[0], passes[1] + 1)] if looped else [0]:
            for on, off in pairs:
                first = round(960 * max(self.qn(on.ppq + shift), start))
                last = round(960 * min(self.qn(min(off.ppq, length) + shift), finish))
                if first < last and not on.flags & MUTED:
                    notes.append(
                        Heard(on.message[1] + int(self.numbers["D_PITCH"]), first, last - first, on.message[2])
                    )
        return sorted(notes, key=lambda note: (note.start, note))


@dataclass(eq=False)
class Item(Pointer):
    track: Track = field(repr=False)
    numbers: dict
    takes: list[Take | None] = field(default_factory=list)  # None is an empty take
    active: Take | None = None
    selected: bool = False
    locked: bool = False

    @property
    def edges(self):
        position, qn = self.numbers["D_POSITION"], self.track.project.qn
        return round(qn(position), 6), round(qn(position + self.numbers["D_LENGTH"]), 6)


@dataclass(eq=False)
class Track(Pointer):
    project: Project = field(repr=False)
    name: str = ""
    items: list[Item] = field(default_factory=list)
    numbers: dict = field(default_factory=lambda: {"I_RECINPUT": 0.0, "I_RECARM": 0.0, "I_RECMON": 0.0})
    effects: list[str] = field(default_factory=list)
    selected: bool = False

    def add_item(self, start, finish, notes=(), *, source=None, ppq=960, rate=1.0, offset=0.0, loop=True, channel=0):
        """`notes` are in ticks of the source, which is `source` QN long; `offset` of those are trimmed off."""
        seconds = self.project.seconds
        numbers = {"D_POSITION": seconds(start), "D_LENGTH": seconds(finish) - seconds(start), "B_MUTE": 0.0}
        item = Item(self, numbers | {"B_LOOPSRC": float(loop)})
        item.active = Take(item, Source(round((source or finish - start) * ppq), ppq))
        item.active.numbers.update(
            D_PLAYRATE=rate, D_STARTOFFS=(seconds(start) - seconds(start - offset / rate)) * rate
        )
        for pitch, tick, duration, velocity in notes:
            item.active.source.add_note(tick * ppq // 960, (tick + duration) * ppq // 960, pitch, velocity, channel)
        item.active.source.sort()
        item.takes.append(item.active)
        self.items.append(item)
        return item


@dataclass(eq=False)
class Project(Pointer):
    tracks: list[Track] = field(default_factory=list)
    tempos: list = field(default_factory=lambda: [(0, 120.0)])  # (from this QN, quarter notes a minute)
    meters: list = field(default_factory=lambda: [(0, 4, 4)])  # (from this QN, beats, unit)
    time_selection: tuple = (0.0, 0.0)  # in seconds, as are `cursor` and `playhead`
    cursor: float = 0.0
    playhead: float | None = None
    state: dict = field(default_factory=dict)
    history: list = field(default_factory=list)  # (label, the tracks and markers before it)
    undone: list = field(default_factory=list)
    markers: dict = field(default_factory=dict)  # id: (seconds, name)

    def add_track(self, name=""):
        self.tracks.append(Track(self, name))
        return self.tracks[-1]

    @property
    def items(self):
        return [item for track in self.tracks for item in track.items]

    @property
    def takes(self):
        return [take for item in self.items for take in item.takes if take]

    def holds(self, pointer):
        return pointer is self or pointer in (*self.tracks, *self.items, *self.takes, *(t.source for t in self.takes))

    def _stretches(self):
        ends = [*(qn for qn, _ in self.tempos[1:]), inf]
        return [(start, end, tempo) for (start, tempo), end in zip(self.tempos, ends, strict=True)]

    def seconds(self, qn):
        total = 0.0
        for start, end, tempo in self._stretches():
            if qn < end:
                return total + (qn - start) * 60 / tempo
            total += (end - start) * 60 / tempo
        raise ValueError(qn)

    def qn(self, seconds):
        start, tempo = [self.tempos[0], *(t for t in self.tempos if self.seconds(t[0]) <= seconds)][-1]
        return start + (seconds - self.seconds(start)) * tempo / 60

    def tempo(self, qn):
        return next(tempo for _, end, tempo in self._stretches() if qn < end)

    def measure(self, qn):
        """Its number from 1, start, finish, beats and unit. A change of meter cuts the bar before it short."""
        number = 1
        for (start, beats, unit), (end, *_) in zip(self.meters, [*self.meters[1:], (inf,)], strict=True):
            length = 4 * beats / unit
            if qn < end:
                bar = floor((qn - start) / length)
                return number + bar, start + bar * length, min(start + (bar + 1) * length, end), beats, unit
            number += -floor((start - end) / length)
        raise ValueError(qn)

    def select_time(self, start, finish):
        self.time_selection = self.seconds(start), self.seconds(finish)

    def snapshot(self):
        return copy.deepcopy((self.tracks, self.markers), {id(self): self})

    def undo(self):
        """Every pointer goes stale."""
        self.undone.append((self.history[-1][0], self.snapshot()))
        _, (self.tracks, self.markers) = self.history.pop()

    def redo(self):
        self.history.append((self.undone[-1][0], self.snapshot()))
        _, (self.tracks, self.markers) = self.undone.pop()

    def dump(self):
        """All that the user would call their work."""

        def take_dump(take):
            return take and (take.texts.copy(), take.numbers.copy(), take.source and take.source.dump())

        def item_dump(item):
            numbers = {key: round(value, 9) for key, value in item.numbers.items()}
            return numbers, item.takes.index(item.active), list(map(take_dump, item.takes))

        return [(track.name, track.numbers.copy(), list(map(item_dump, track.items))) for track in self.tracks]

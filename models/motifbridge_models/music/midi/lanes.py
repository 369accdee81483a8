"""The parts of a file. A lane is one player's notes in one track, with the events that they came from."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import MotifbridgeError
from ..meter import MAX_TICK, Meter
from ..note import Note
from ..roles import is_drums
from ..roles.names import hint_of
from ..track import MAX_NOTES, Track, closing_bar_line
from .channels import DrumSetup, is_mpe, players
from .events import (
    CHANNEL_PREFIX,
    CONTROL,
    DRUM_CHANNEL,
    META,
    NOTE_OFF,
    NOTE_ON,
    PROGRAM,
    SYSEX,
    TRACK_NAME,
    Events,
    text_of,
)

SUSTAIN, PEDAL_DOWN = 64, 64  # the controller, and the least value that holds
_BANK = 0
_MOST_LANES, _MOST_EMPTY_LANES = 1024, 64


@dataclass(frozen=True, eq=False)
class Lane:
    part: Track
    track: int  # its index in the file
    channel: int | None  # where new notes go; an empty track may have none yet
    strikes: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), np.int64))  # [notes, (on, off or -1)]: rows
    controls: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # its channel's other rows, by time
    pedal: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # the sustain pedal's rows, by time


def lanes_of(events: Events, meter: Meter) -> list[Lane]:
    """Those with notes in the file's order, and then the empty tracks that have names."""
    reader = _LaneReader(events, meter)
    lanes: list[Lane] = []
    for track in reader.tracks_with_notes:
        lanes += reader.lanes(track)
        if len(lanes) > _MOST_LANES:
            raise MotifbridgeError(f"it has over {_MOST_LANES} parts, which is the limit", "limit")
    return [*lanes, *reader.empty_lanes()]


class _LaneReader:
    def __init__(self, events: Events, meter: Meter) -> None:
        self.events, self.rows, self.meter = events, events.rows, meter
        self.is_note = events.kinds & 0xE0 == NOTE_OFF
        self.is_strike = (events.kinds == NOTE_ON) & (self.rows["second"] > 0)
        if (count := np.count_nonzero(self.is_strike)) > MAX_NOTES:
            raise MotifbridgeError(f"it has {count} notes; the limit is {MAX_NOTES}", "limit")
        self.edges = np.searchsorted(self.rows["track"], np.arange(len(events.ends) + 1))
        has_notes = np.bincount(self.rows["track"][self.is_strike], minlength=len(events.ends)) > 0
        self.tracks_with_notes: list[int] = np.flatnonzero(has_notes).tolist()
        # A track with no notes may set up, or pedal, the channels of others. One with notes speaks for itself alone,
        # since a DAW saves all its tracks on channel 1.
        self.is_control = ~self.is_note & (events.kinds < SYSEX)
        self.shared = np.flatnonzero(self.is_control & ~has_notes[self.rows["track"]])
        self.drum_setup = DrumSetup(events)
        self.names = self._names()

    def _names(self) -> dict[tuple[int, int | None], str]:
        """By track, and by channel too where a channel prefix comes just before the name."""
        names: dict[tuple[int, int | None], str] = {}
        for index in self.events.meta_rows(TRACK_NAME)[: 4 * _MOST_LANES].tolist():
            row, before = self.rows[index], self.rows[max(index - 1, 0)]
            name = text_of(self.events.bodies[row["body"]][:256])
            names.setdefault((int(row["track"]), None), name)
            if (before["status"], before["first"], before["track"]) == (META, CHANNEL_PREFIX, row["track"]):
                names.setdefault((int(row["track"]), int.from_bytes(self.events.bodies[before["body"]][:1])), name)
        return names

    def lanes(self, track: int) -> Iterator[Lane]:
        strikes, notes = self._notes(track)
        channels = self.rows["status"][strikes[:, 0]] & 15
        played = {channel: notes[channels == channel] for channel in np.unique(channels).tolist()}
        controls = {channel: self._controls(track, channel) for channel in played}
        programs = {channel: self._setting(controls[channel], played[channel], PROGRAM) for channel in played}
        mpe = is_mpe(played, programs, self.rows[self.edges[track] : self.edges[track + 1]])
        is_kit = {
            channel: not mpe and self._is_kit(track, channel, controls[channel], played[channel]) for channel in played
        }
        pitched = {channel: played[channel] for channel in played if not is_kit[channel]}
        # The first track is the only one of a type 0 file, so it may hold a whole band.
        groups = [list(played)] if mpe else players(pitched, programs, may_be_band=track == 0)
        groups = sorted(groups + [[channel] for channel in played if is_kit[channel]])
        for group in groups:
            channel, own = max(group, key=lambda each: len(played[each])), np.isin(channels, group)
            pedal = self._sustain(controls[channel])
            for master in (0, 15) if mpe else ():
                pedal = pedal if len(pedal) else self._sustain(self._controls(track, master))
            own_notes = tuple(map(Note._make, notes[own].tolist()))
            name = self._name(track, channel, is_alone=len(groups) == 1)
            part = Track(own_notes, None, programs[channel], name, self._presses(pedal, own_notes))
            part = replace(part, role="drums") if is_kit[channel] else part
            yield Lane(part, track, channel, strikes[own], controls[channel], pedal)

    def empty_lanes(self) -> list[Lane]:
        """The first track is left out: its name is the song's. Those named like a part come first."""
        taken = {0, *self.tracks_with_notes}
        named = [(track, name) for (track, channel), name in self.names.items() if channel is None and name]
        ranked = sorted((hint_of(name) is None, track, name) for track, name in named if track not in taken)
        lanes = []
        for _, track, name in ranked[:_MOST_EMPTY_LANES]:
            own = self._own_controls(track)
            channel = int(self.rows["status"][own[0]] & 15) if len(own) else None
            program = self._setting(own, np.zeros((1, 4), np.int64), PROGRAM)
            part = Track((), "drums" if channel == DRUM_CHANNEL else None, program, name)
            lanes.append(Lane(part, track, channel))
        return lanes

    def _notes(self, track: int) -> tuple[np.ndarray, np.ndarray]:
        """Their rows and their values, in a clip's order. A note that is never released ends with its track."""
        indices = self.edges[track] + np.flatnonzero(self.is_note[self.edges[track] : self.edges[track + 1]])
        keys = (self.rows["status"][indices] & 15).astype(np.int32) * 128 + self.rows["first"][indices]
        sounding: dict[int, deque[int]] = defaultdict(deque)
        pairs = []
        for index, key, is_strike in zip(indices.data, keys.data, self.is_strike[indices].data, strict=True):
            if is_strike:
                sounding[key].append(index)
            elif held := sounding[key]:
                pairs.append((held.popleft(), index))
        strikes = np.array(pairs + [(index, -1) for held in sounding.values() for index in held], np.int64)
        on, off = self.rows[strikes[:, 0]], strikes[:, 1]
        starts = self.events.tick(on["time"])
        if (furthest := int(np.abs(starts).max())) > MAX_TICK:
            raise MotifbridgeError(f"a note starts {furthest} ticks from bar 1; the limit is {MAX_TICK}", "limit")
        ends = self.events.tick(np.where(off < 0, self.events.ends[track], self.rows["time"][off]))
        notes = np.column_stack((on["first"], starts, (ends - starts).clip(1, MAX_TICK), on["second"]))
        order = np.lexsort((notes[:, 3], notes[:, 2], notes[:, 0], notes[:, 1]))
        return strikes[order], notes[order]

    def _own_controls(self, track: int) -> np.ndarray:
        return self.edges[track] + np.flatnonzero(self.is_control[self.edges[track] : self.edges[track + 1]])

    def _controls(self, track: int, channel: int) -> np.ndarray:
        found = np.concatenate((self.shared, self._own_controls(track)))
        found = found[self.rows["status"][found] & 15 == channel]
        return found[np.argsort(self.rows["time"][found], kind="stable")]

    def _setting(self, controls: np.ndarray, notes: np.ndarray, kind: int) -> int | None:
        """The program, or for CONTROL the bank, in force at the middle note; failing that, the first."""
        is_wanted = self.events.kinds[controls] == kind
        found = self.rows[
            controls[is_wanted if kind == PROGRAM else is_wanted & (self.rows["first"][controls] == _BANK)]
        ]
        last = np.searchsorted(found["time"], self.events.time(notes[len(notes) // 2, 1]), side="right") - 1
        return int(found["first" if kind == PROGRAM else "second"][max(last, 0)]) if len(found) else None

    def _is_kit(self, track: int, channel: int, controls: np.ndarray, notes: np.ndarray) -> bool:
        if channel != DRUM_CHANNEL:
            return self.drum_setup.is_kit(channel, self._setting(controls, notes, CONTROL))
        # A DAW that numbers its tracks' channels puts the tenth there, whatever it plays.
        is_named_pitched = hint_of(self.names.get((track, None), "")) not in (None, "drums", "percussion")
        is_whole_track = len(notes) == np.count_nonzero(self.is_strike[self.edges[track] : self.edges[track + 1]])
        return not (is_named_pitched and is_whole_track) or is_drums(Track(tuple(map(Note._make, notes.tolist()))))

    def _name(self, track: int, channel: int, is_alone: bool) -> str:
        name, numbered = self.names.get((track, None), ""), f"channel {channel + 1}"
        if is_alone:
            return name or numbered
        return self.names.get((track, channel)) or (f"{name} {numbered}" if name and track else numbered)

    def _sustain(self, controls: np.ndarray) -> np.ndarray:
        return controls[(self.events.kinds[controls] == CONTROL) & (self.rows["first"][controls] == SUSTAIN)]

    def _presses(self, pedal: np.ndarray, notes: tuple[Note, ...]) -> tuple[tuple[int, int], ...]:
        """A pedal that is never lifted counts as held to the end of the last bar with notes."""
        if not len(pedal):
            return ()
        moves = pedal[np.diff(self.rows["second"][pedal] >= PEDAL_DOWN, prepend=False)]
        ticks = self.events.tick(self.rows["time"][moves]).clip(max=MAX_TICK)
        if len(ticks) % 2:
            ticks = np.append(ticks, max(closing_bar_line(notes, self.meter), ticks[-1] + 1))
        presses = ticks.reshape(-1, 2)
        presses = presses[presses[:, 0] < presses[:, 1]]
        return tuple(zip(presses[:, 0].tolist(), presses[:, 1].tolist(), strict=True))

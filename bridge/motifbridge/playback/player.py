"""Decides what sounds when. A port pulls from it with `render`, so it needs no clock or thread of its own.

Any thread may call any method; none blocks for longer than a render.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, inf
from threading import RLock
from typing import NamedTuple

from motifbridge_models.music.meter import Signature

from .pattern import Pattern, Run, Strike
from .timeline import HAIR_BEATS, Transport
from .voices import Voices, panic_messages

_LATE_SECONDS = 0.12  # a note that is later than this is left out
_ON_GRID_BEATS = 1e-3  # about a tick


class Timed(NamedTuple):
    seconds: float
    port: int
    message: bytes


@dataclass
class Change:
    at: float
    spacing: float  # of the grid that `at` was chosen on
    run: Run | None  # None stops the slot


@dataclass
class Slot:
    run: Run | None = None
    change: Change | None = None
    paused: bool = False  # by the DAW's stop button; it goes on when the DAW does


class Player:
    def __init__(self, latency_seconds: float = 0.0) -> None:
        self.lock = RLock()
        self.transport = Transport()
        self.latency_seconds = latency_seconds  # by which notes go out ahead of the DAW's position
        self.slots: dict[int, Slot] = {}
        self.last_heard: dict[int, Pattern] = {}  # in each slot, even once it has ended
        self.voices = Voices()
        self._rendered = -inf
        self._panic = False

    @property
    def is_idle(self) -> bool:
        return not (self.voices or self._panic or self._is_playing())

    @property
    def has_grid(self) -> bool:
        return self.transport.running or any(s.run and s.run.loop and not s.paused for s in list(self.slots.values()))

    def _is_playing(self, but: int | None = None) -> bool:
        return any(number != but and not slot.paused for number, slot in list(self.slots.items()))

    def beat(self, now: float) -> float:
        """The earliest of our beats that can still be played."""
        return self.transport.timeline.beat_at(max(now, self._rendered))

    def play(
        self,
        now: float,
        pattern: Pattern,
        slot: int = 1,
        loop: bool = False,
        quantize: str | None = None,
        tempo: float | None = None,
        at: float | None = None,
    ) -> None:
        """Launches, or swaps with what the slot plays. `quantize` is "bar" (the default under a DAW) or "beat"."""
        with self.lock:
            transport = self.transport
            on_grid = at is not None or transport.running or (quantize not in (None, "none") and self.has_grid)
            alone = not on_grid and not self._is_playing(but=slot)
            if not transport.running and (tempo := tempo or (pattern.take.base.tempo if alone else None)):
                transport.set_tempo(max(now, self._rendered), tempo)
            spacing = self._spacing(quantize or "bar") if on_grid else 0
            if at is None:
                at = transport.next_line(self.beat(now), spacing) if spacing else self.beat(now) + pattern.lead
            if alone:
                transport.offset, transport.bar_line = -at, 0
                transport.signature = pattern.take.base.meter.signature(1)
            if not spacing or self.slots.get(slot, Slot()).paused:
                self._silence(slot)
            self._queue(slot, Change(at, spacing, Run(pattern, at, loop, transport.running)))

    def swap_after(self, now: float, slot: int, pattern: Pattern, passes: int) -> None:
        """Swaps a loop once it has played `passes` times, or at the end of this pass if that is past."""
        with self.lock:
            if (state := self.slots.get(slot)) and (run := state.run):
                beats = run.pattern.beats
                earliest = max(self.beat(now), run.begin + passes * beats - beats / 2)
                at = run.origin + ceil((earliest - run.origin) / beats) * beats
                self._queue(slot, Change(at, beats, Run(pattern, at, loop=True, follows=run.follows)))

    def withdraw(self, slot: int) -> None:
        """Forgets a swap that has not happened yet."""
        with self.lock:
            if (state := self.slots.get(slot)) and state.run:
                state.change, state.run.until = None, inf

    def stop(self, now: float, slot: int | None = None, quantize: str | None = None) -> None:
        with self.lock:
            spacing = self._spacing(quantize or "none") if self.has_grid else 0
            for number in [number for number in self.slots if slot in (None, number)]:
                if spacing and not self.slots[number].paused:
                    self._queue(number, Change(self.transport.next_line(self.beat(now), spacing), spacing, None))
                else:
                    self._silence(number)
            if not spacing:
                self.voices.end_by(slot)  # also notes that outlast their pattern

    def panic(self, now: float) -> None:
        with self.lock:
            self.stop(now)
            self._panic = True

    def follow(
        self,
        now: float,
        playing: bool | None = None,
        tempo: float | None = None,
        beat: float | None = None,
        signature: Signature | None = None,
        bar_line: float | None = None,
    ) -> None:
        """Takes a report from the DAW. What it leaves out stays as it was."""
        with self.lock:
            transport = self.transport
            playing = transport.running if playing is None else playing
            if playing or not self._is_playing():  # a stopped DAW does not retime what runs free
                transport.set_tempo(now, tempo or transport.timeline.tempo)
                transport.signature = signature or transport.signature
                transport.bar_line = transport.bar_line if bar_line is None else bar_line
            starting, stopping = playing and not transport.running, transport.running and not playing
            jump = 0.0
            if playing and (beat is not None or starting):
                jump = transport.locate(now, (beat or 0) + transport.timeline.beats(self.latency_seconds))
            transport.running = playing
            for number in list(self.slots):
                if stopping:
                    self._pause(number)
                elif jump or starting:
                    self._realign(now, number, jump, starting)

    def render(self, until: float) -> list[Timed]:
        """The messages since the last call, in order."""
        with self.lock:
            if until <= self._rendered:
                return []
            timeline, earliest, self._rendered = self.transport.timeline, self._rendered, until
            to = timeline.beat_at(until)
            timed: list[Timed] = []

            def emit(beat: float, port: int, message: bytes) -> None:
                seconds = max(timeline.seconds_at(beat), timed[-1].seconds if timed else earliest)
                timed.append(Timed(min(seconds, until), port, message))

            oldest = min(timeline.beat_at(max(earliest, until - 1)), to) - timeline.beats(_LATE_SECONDS)
            for strike, slot, end in sorted(self._strikes(oldest, to)):
                for release in self.voices.due(strike.beat + HAIR_BEATS):
                    emit(*release)
                for port, message in self.voices.strike(strike, slot, end, timeline.seconds_at(strike.beat)):
                    emit(strike.beat, port, message)
            for release in self.voices.due(to):
                emit(*release)
            for port, message in panic_messages() if self._panic else ():
                emit(-inf, port, message)
            self._panic = False
            return timed

    def _strikes(self, oldest: float, to: float) -> Iterator[tuple[Strike, int, float]]:
        for number, slot in list(self.slots.items()):
            if slot.paused:
                continue
            for run in filter(None, (slot.run, slot.change.run if slot.change else None)):
                for strike in run.advance(oldest, to):
                    yield strike, number, min(strike.beat + strike.beats, run.until)
            if slot.change and slot.change.at < to:
                slot.run, slot.change = slot.change.run, None
                self.last_heard.update({number: slot.run.pattern} if slot.run else {})
            if not slot.change and (not slot.run or slot.run.is_over):
                del self.slots[number]

    def _spacing(self, quantize: str) -> float:
        signature = self.transport.signature
        return {
            "none": 0,
            "beat": self.transport.bar * signature.pulse / signature.ticks,
            "bar": self.transport.bar,
        }[quantize]

    def _queue(self, number: int, change: Change) -> None:
        slot = self.slots.setdefault(number, Slot())
        slot.change = change
        if slot.run:
            slot.run.until = change.at
        self.voices.end_by(number, change.at)

    def _silence(self, number: int) -> None:
        self.slots.pop(number, None)
        self.voices.end_by(number)

    def _pause(self, number: int) -> None:
        slot = self.slots[number]
        run = slot.run if slot.run and slot.run.loop and slot.change and slot.change.run else None
        run = run or (slot.change.run if slot.change else slot.run)
        self._silence(number)
        if run and run.loop:
            self.slots[number] = Slot(run, slot.change if run is slot.run else None, paused=True)

    def _realign(self, now: float, number: int, jump: float, starting: bool) -> None:
        """A loop keeps its place against the song's bars. A jump by whole passes changes nothing."""
        slot, beat = self.slots[number], self.transport.timeline.beat_at(now)
        slot.paused, run, change = False, slot.run, slot.change
        if run and run.loop and (starting or _off_grid(jump, run.pattern.beats)):
            self.voices.end_by(number)
            run.origin = run.origin - jump if run.follows else -self.transport.offset
            run.follows, run.begin = True, min(run.begin, beat - 1)
            run.cursor = -inf  # the report came late, so catch up with the notes just missed
        if change and change.spacing and (starting or _off_grid(jump, change.spacing)):
            anchor = (
                run.origin
                if run and change.spacing == run.pattern.beats
                else self.transport.next_line(beat, change.spacing)
            )
            at = beat + (anchor - beat) % change.spacing
            self._queue(
                number,
                Change(at, change.spacing, change.run and Run(change.run.pattern, at, change.run.loop, True)),
            )


def _off_grid(beats: float, spacing: float) -> bool:
    return abs(beats / spacing - round(beats / spacing)) * spacing > _ON_GRID_BEATS

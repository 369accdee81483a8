"""A take as the player needs it, and one stretch of playing it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from math import floor, inf
from typing import NamedTuple, TypedDict

from motifbridge_models.music.meter import EARLY, QUARTER
from motifbridge_models.music.take import Take

from .timeline import HAIR_BEATS

PORTS = ("out", "out2")
DRUM_CHANNEL = 10
_EARLY_BEATS = (EARLY - 1) / QUARTER


class Route(TypedDict):
    """Where a pattern's first part plays."""

    port: int
    channel: int | None  # from 1


class Strike(NamedTuple):
    beat: float
    beats: float
    port: int
    channel: int  # from 0
    pitch: int
    velocity: int


@dataclass(frozen=True, eq=False)
class Pattern:
    strikes: tuple[Strike, ...]  # by beat; one that is played early or is a pickup is negative
    beats: float
    take: Take = field(repr=False)

    @classmethod
    def of(cls, take: Take, context: bool = False, port: int = 0, channel: int | None = None) -> Pattern:
        """With `context`, the whole clip with the take in place."""
        start, end = (0, max(take.clip.length, take.end)) if context else (take.start, take.end)
        parts = {part: take.clip.parts[part] for part in (0, *take.parts)} if context else take.parts
        routes = _routes(take, sorted(parts), port, channel)
        strikes = [
            Strike((n.start - start) / QUARTER, n.duration / QUARTER, *routes[part], n.pitch, n.velocity)
            for part, notes in parts.items()
            for n in notes
        ]
        return cls(tuple(sorted(strikes)), max(end - start, EARLY) / QUARTER, take)

    @property
    def lead(self) -> float:
        return max(-self.strikes[0].beat, 0) if self.strikes else 0


def _routes(take: Take, parts: list[int], port: int, channel: int | None) -> dict[int, tuple[int, int]]:
    """Each part's port, and its channel from 0.

    A second voice goes to the other port. A band stays on one, with drums on 10 and the rest from `channel` upwards.
    """
    drums = {part for part, role in enumerate(take.clip.roles) if role == "drums"} & set(parts)
    if len(parts) == 1 and drums:
        return {parts[0]: (port, (channel or DRUM_CHANNEL) - 1)}
    if set(parts) <= {0, 1} and not drums:
        return {part: ((port + part) % 2, (channel or 1) - 1) for part in parts}
    first = (channel or 1) - 1
    free = cycle(number for step in range(16) if (number := (first + step) % 16) != DRUM_CHANNEL - 1)
    return {part: (port, DRUM_CHANNEL - 1 if part in drums else next(free)) for part in parts}


@dataclass
class Run:
    """A pattern on the player's beats, sounding from `begin` up to `until`."""

    pattern: Pattern
    begin: float
    loop: bool
    follows: bool  # its place was chosen against a DAW's bars
    origin: float = field(init=False)  # where a pass starts
    cursor: float = field(init=False)
    until: float = inf

    def __post_init__(self) -> None:
        self.origin, self.cursor = self.begin, self.begin - self.pattern.lead - HAIR_BEATS

    @property
    def is_over(self) -> bool:
        last = max(self.pattern.beats, self.pattern.strikes[-1].beat if self.pattern.strikes else 0)
        return not self.loop and self.cursor > self.origin + last

    def advance(self, oldest: float, to: float) -> Iterator[Strike]:
        """The strikes since the last call, on the player's beats. Those before `oldest` are too late to play."""
        pattern, start = self.pattern, max(self.cursor, oldest)
        self.cursor = max(self.cursor, to)
        first, last = (floor((beat - self.origin) / pattern.beats) for beat in (start, to + pattern.lead))
        for number in range(first, last + 1) if self.loop else (0,):
            origin = self.origin + number * pattern.beats
            low, high = (bisect_left(pattern.strikes, (beat - origin,)) for beat in (start, to))
            for strike in pattern.strikes[low:high]:
                # A note played early belongs to the pass, and the bar, that it leads into.
                belongs = origin + max(strike.beat, 0) + _EARLY_BEATS
                if self.begin <= belongs < self.until and (strike.beat < pattern.beats or not self.loop):
                    yield strike._replace(beat=origin + strike.beat)

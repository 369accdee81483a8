"""What every operation returns, and what every operation is asked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from .clip import Clip
from .key import Key
from .note import Note, in_order

Span = tuple[int, int]  # ticks: start <= tick < end
# A first take's random seed has six digits, so that it can be read off and typed. Nearly all later takes' are longer.
SHORT_SEEDS = 10**6


@dataclass(frozen=True)
class Ask:
    """The parameters that all operations share. `key`, `low` and `high` are hard rules when given."""

    key: Key | None = None
    low: int | None = None
    high: int | None = None
    takes: int = 1
    seed: int = 0
    temperature: float = 0.8
    style: str | None = None

    def allowed(self, low: int = 0, high: int = 127) -> list[int]:
        """The pitches that the rules leave, with `low` and `high` standing in for limits not given."""
        low = self.low if self.low is not None else low if self.high is None else min(low, self.high - 12)
        high = self.high if self.high is not None else high if self.low is None else max(high, self.low + 12)
        classes = self.key.pitch_classes if self.key else range(12)
        return [pitch for pitch in range(max(low, 0), min(high, 127) + 1) if pitch % 12 in classes]


@dataclass(frozen=True)
class Take:
    """In each part of `parts`, those notes replace the ones that start in `spans`. Nothing else changes."""

    base: Clip = field(repr=False)  # the request's clip, at the take's length, meter and tempo
    parts: Mapping[int, tuple[Note, ...]]
    start: int  # the bar lines around what was written
    end: int
    spans: tuple[Span, ...]
    seed: int
    key: Key
    label: str
    details: Mapping[str, str | int | float] = field(default_factory=dict)

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.parts.get(0, ())

    @cached_property
    def clip(self) -> Clip:
        """The whole clip with the take in place."""
        parts = [*self.base.parts, *[()] * (max(self.parts, default=0) + 1 - len(self.base.parts))]
        for part, notes in self.parts.items():
            parts[part] = in_order([*(note for note in parts[part] if not self.covers(note)), *notes])
        return self.base.changed(parts=tuple(parts))

    def whole(self) -> Take:
        """The same music, as a take that replaces all of part 0."""
        clip = self.clip
        parts = {part: clip.parts[part] for part in sorted({0, *self.parts})}
        return replace(self, parts=parts, start=0, end=clip.length, spans=(whole_span(clip.notes, clip.length),))

    def noting(self, ignored: Iterable[str] = (), assumed: Iterable[str] = ()) -> Take:
        """Adds to the words and parameters that had no effect, and to the guesses that the take rests on."""
        details = dict(self.details)
        for name, separator, more in (("ignored", ", ", ignored), ("assumed", "; ", assumed)):
            entries = [*str(details.get(name, "")).split(separator), *more]
            details[name] = separator.join(dict.fromkeys(filter(None, entries)))
        return replace(self, details=details)

    def covers(self, note: Note) -> bool:
        return any(start <= note.start < end for start, end in self.spans)


def whole_span(notes: Sequence[Note], end: int) -> Span:
    """From bar 1 to `end`, and wider where these ordered notes lie outside."""
    return (min(notes[0].start, 0), max(notes[-1].start + 1, end)) if notes else (0, end)


def octaves_towards(middle: float, pitches: list[int]) -> int:
    """Semitones from a clip's register to a range that excludes it; else what is written would hug one limit."""
    low, high = pitches[0], pitches[-1]
    if low <= middle <= high:
        return 0
    margin = min((high - low) / 2, 9)
    return 12 * round((min(max(middle, low + margin), high - margin) - middle) / 12)

"""The one musical value that everything passes around."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .errors import MotifbridgeError, quoted
from .files import write_user_file
from .meter import EARLY, QUARTER, Meter
from .note import Note, in_order

MAX_TICK = 2**24  # the largest whole number that survives as an OSC float: 4,369 bars of 4/4
MAX_NOTES = 200_000
DEFAULT_TEMPO = 120.0


@dataclass(frozen=True)
class Source:
    """The MIDI file that a clip was read from, so that writing can keep the rest of it."""

    data: bytes = field(repr=False)
    lanes: tuple[tuple[int, int] | None, ...]  # (track index, channel) of each part that the file has
    names: tuple[str, ...]  # of every lane in the file, as --track counts them
    chosen: int  # the index in `names` of part 0


@dataclass(frozen=True, init=False)
class Clip:
    """Notes in ticks, 960 to the quarter note. Part 0 is the music being worked on; others are context.

    `length` defaults to the bar line after the last note. A pickup has a negative start.
    """

    parts: tuple[tuple[Note, ...], ...]
    meter: Meter
    length: int
    tempo: float | None
    drums: bool
    source: Source | None = field(compare=False, repr=False)

    def __init__(
        self,
        notes: Iterable[Sequence[float]] = (),
        *,
        others: Iterable[Iterable[Sequence[float]]] = (),
        meter: Meter | str = "4/4",
        length: int | None = None,
        tempo: float | None = None,
        drums: bool = False,
        source: Source | None = None,
    ) -> None:
        parts = tuple(in_order(map(_checked, part)) for part in (notes, *others))
        if (count := sum(map(len, parts))) > MAX_NOTES:
            raise MotifbridgeError(f"the clip has {count} notes; the limit is {MAX_NOTES}", "limit")
        meter = Meter.parse(meter) if isinstance(meter, str) else meter
        if length is None:
            length = closing_bar_line((note for part in parts for note in part), meter)
        if not 0 <= length <= MAX_TICK:
            raise MotifbridgeError(f"length is {length}; use 0 to {MAX_TICK} ticks", "limit")
        vars(self).update(parts=parts, meter=meter, length=length, tempo=tempo, drums=drums, source=source)

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.parts[0]

    @property
    def bars(self) -> int:
        """How many bars the clip reaches into, from bar 1."""
        return self.meter.bar_at(self.length - 1)

    def changed(self, **fields: Any) -> Clip:
        """A copy with other fields. `parts` must hold ordered Notes: they are not checked again."""
        copy = object.__new__(Clip)
        vars(copy).update(vars(self), **fields)
        return copy

    def refuse_drums(self, operation: str) -> None:
        if self.drums:
            raise MotifbridgeError(
                f"{operation} writes melodies, and this clip is drums; inpaint and extend work on drums"
            )

    def with_empty_part(self, index: int) -> Clip:
        """Makes room for a new voice. In a file it becomes a track of its own."""
        source = self.source and replace(
            self.source, lanes=(*self.source.lanes[:index], None, *self.source.lanes[index:])
        )
        return self.changed(parts=(*self.parts[:index], (), *self.parts[index:]), source=source)

    def excerpt(self, first_bar: int, bars: int) -> Clip:
        """Those bars as a clip of their own."""
        start, end = self.meter.start(first_bar), self.meter.start(first_bar + bars)
        parts = tuple(
            tuple(n._replace(start=n.start - start) for n in part if start <= n.start + EARLY < end)
            for part in self.parts
        )
        return self.changed(parts=parts, meter=self.meter.from_bar(first_bar), length=end - start, source=None)

    @classmethod
    def read(cls, path: str | Path, track: int | str | None = None) -> Clip:
        """Reads a MIDI file. `track` (a name, or a number from 1) becomes part 0."""
        from .midi_read import read_clip

        return read_clip(Path(path), track)

    def write(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes a MIDI file, keeping all else from the file that the clip was read from."""
        from .midi_write import file_bytes

        write_user_file(Path(path), file_bytes(self), overwrite)


def closing_bar_line(notes: Iterable[Note], meter: Meter) -> int:
    """The bar line after the last note. A release that trails over a bar line opens no bar."""
    last = max((max(note.start, note.end - QUARTER // 4 - 1) for note in notes), default=-1)
    return max(meter.start(meter.bar_at(last) + 1), 0)


_RANGES = ((0, 127), (-MAX_TICK, MAX_TICK), (1, MAX_TICK), (1, 127))


def _checked(values: Sequence[float]) -> Note:
    try:
        note = Note(*map(round, values))
    except (TypeError, ValueError, OverflowError):
        raise MotifbridgeError(f"a note is {quoted(values)}; use four numbers: pitch start duration velocity") from None
    for name, value, (low, high) in zip(Note._fields, note, _RANGES, strict=True):
        if not low <= value <= high:
            raise MotifbridgeError(f"a note at tick {note.start} has {name} {value}; use {low} to {high}")
    return note

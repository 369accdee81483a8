"""A DAW's tracks and selection, as a template sends them. Times are ticks from a bar line of the template's choice."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from motifbridge_models.music.errors import MotifbridgeError, quoted
from motifbridge_models.music.meter import EARLY, MAX_TICK, Meter
from motifbridge_models.music.note import Note

from .. import limits
from ..parameters import Parameter

TRACKS = Parameter(
    "tracks",
    "text",
    'A DAW\'s tracks, one for each part: "chosen 0 30720 Lead; context drums 0 0 Kit". The takes come as edits',
    high=16_000,
)
SELECTION = Parameter("selection", "text", 'With `tracks`: "range", "time" or "notes", and two ticks', high=60)
RULED = Parameter("ruled", "flag", "With `tracks`: `gap` counts from tick 0, wherever the clips start", False)
PEDAL_PITCH = 128  # a "note" of this pitch is a press of the sustain pedal

_TICKS = r"(?P<start>-?\d{1,10}) (?P<end>-?\d{1,10})"
_ENTRY = re.compile(rf"(?P<use>chosen|context) (?P<drums>drums )?{_TICKS}(?: (?P<name>.*))?", re.DOTALL)


@dataclass(frozen=True)
class Lane:
    name: str = ""
    chosen: bool = True  # to be worked on; otherwise only listened to
    drums: bool = False
    start: int = 0  # the edges of its clip; equal where there is none
    end: int = 0
    notes: tuple[Note, ...] = ()  # in the order sent, with muted ones (velocity 0) and the pedal's presses

    @property
    def sounding(self) -> list[Note]:
        return [note for note in self.notes if note.velocity and note.pitch != PEDAL_PITCH]

    @property
    def presses(self) -> list[Note]:
        return sorted((note for note in self.notes if note.pitch == PEDAL_PITCH), key=lambda note: note.start)


def read_lanes(text: str, parts: Sequence[Sequence[Sequence[float]]]) -> tuple[Lane, ...]:
    TRACKS.read(text)  # only to check it: reading would turn a full-width semicolon in a name into a separator
    entries = [_ENTRY.fullmatch(entry.strip()) for entry in text.split(";")]
    if not all(entries):
        raise MotifbridgeError(f'tracks is {quoted(text)}; use "chosen 0 30720 Lead; context drums 0 0 Kit"')
    if len(entries) > limits.PARTS:
        raise MotifbridgeError(f"there are {len(entries)} tracks; the limit is {limits.PARTS}", "limit")
    if len(parts) > len(entries):
        raise MotifbridgeError(f"tracks has {len(entries)} entries, but there are {len(parts)} parts; give one each")
    try:
        notes = {part: tuple(Note(*map(round, four)) for four in fours) for part, fours in enumerate(parts)}
    except (ValueError, OverflowError):
        raise MotifbridgeError("a note has a value that is not a finite number") from None
    lanes = tuple(
        Lane(entry["name"] or "", entry["use"] == "chosen", bool(entry["drums"]), *_ticks(entry), notes.get(part, ()))
        for part, entry in enumerate(entries)
        if entry
    )
    if not lanes[0].chosen:
        raise MotifbridgeError("the first of the tracks must be a chosen one")
    return lanes


@dataclass(frozen=True)
class Selection:
    """A range is drawn over clips, to work on. A time selection may be left from before, so it is only ever a gap."""

    kind: str  # "range", "time", or "notes", whose two ticks are the first and last onsets
    bars: range

    @classmethod
    def read(cls, text: str, meter: Meter) -> Selection:
        if not (match := re.fullmatch(rf"(range|time|notes) {_TICKS}", SELECTION.read(text))):
            raise MotifbridgeError(f'selection is {quoted(text)}; use "range", "time" or "notes", and two ticks')
        start, end = sorted(_ticks(match))
        if match[1] == "notes":
            return cls("notes", range(max(meter.bar_at(start + EARLY), 1), max(meter.bar_at(end + EARLY), 1) + 1))
        middle = meter.bar_at((start + end) // 2)  # it was dragged by eye
        return cls(match[1], range(nearest_bar(meter, start), nearest_bar(meter, end)) or range(middle, middle + 1))

    def gap(self, bars: range) -> str | None:
        """Those of its bars that lie in `bars`, counted from the first of them."""
        first, last = max(self.bars.start, bars.start), min(self.bars[-1], bars[-1])
        first = min(first, last) if self.kind == "notes" else first  # the last note may be ahead of the closing line
        return f"{first - bars.start + 1}-{last - bars.start + 1}" if first <= last else None


def nearest_bar(meter: Meter, tick: int) -> int:
    bar = meter.bar_at(tick)
    return bar + (2 * tick >= meter.start(bar) + meter.start(bar + 1))


def _ticks(match: re.Match[str]) -> tuple[int, int]:
    ticks = int(match["start"]), int(match["end"])
    if abs(furthest := max(ticks, key=abs)) > MAX_TICK:
        raise MotifbridgeError(f"tick {furthest} lies past the limit of {MAX_TICK}", "limit")
    return ticks

"""The hook: a motif as the user played it. Elsewhere in this package, `motif` is its encoding."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.clip import Clip
from ..music.encoded import PITCH, PITCHES, encode, shifted
from ..music.errors import MotifbridgeError
from ..music.grid import STEP, bar_steps
from ..music.line import played_and_written_line
from ..music.meter import QUARTER
from ..music.note import Note
from .register import Register

MAX_BARS, MAX_NOTES = 8, 128
_TRAILING = QUARTER // 4  # a release this far past a bar line opens no bar


@dataclass(frozen=True)
class Hook:
    clip: Clip
    played: list[Note]  # the line, as the user played it
    written: list[Note]  # the same on the grid, with no overlaps
    first_bar: int
    bars: int

    @classmethod
    def of(cls, clip: Clip, operation: str, pickup: bool) -> Hook:
        """With `pickup`, notes before bar 1 belong to the line."""
        clip.refuse_drums(operation)
        pairs = zip(*played_and_written_line(clip.notes, clip.meter), strict=True)
        line = [(as_played, note) for as_played, note in pairs if pickup or note.start >= 0]
        if len(line) < 2:
            raise MotifbridgeError(
                f"{operation} needs a motif of at least two notes in a row; the clip has {len(line)}"
            )
        played, written = map(list, zip(*line, strict=True))
        first_bar = max(clip.meter.bar_at(written[0].start), 1)
        last_tick = max(written[-1].start, min(written[-1].end, max(clip.length, 1)) - _TRAILING - 1)
        bars = max(clip.meter.bar_at(last_tick) - first_bar + 1, 1)
        if bars > MAX_BARS or len(line) > MAX_NOTES or clip.meter.bar_at(written[0].start) < 0:
            limit = f"a motif may have {MAX_BARS} bars, {MAX_NOTES} notes and a pickup of one bar"
            raise MotifbridgeError(
                f"the clip has {bars} bars and {len(line)} notes; {limit}. Try inpaint or extend", "limit"
            )
        return cls(clip, played, written, first_bar, bars)

    @property
    def start(self) -> int:
        return self.clip.meter.start(self.first_bar)

    @property
    def end(self) -> int:
        return self.clip.meter.start(self.first_bar + self.bars)

    @property
    def released(self) -> int:
        """The tick at which its last note stops, which may lie past its last bar line."""
        return self.played[-1].end

    @property
    def accompaniment(self) -> list[Note]:
        line = set(map(id, self.played))
        return [note for note in self.clip.notes if id(note) not in line]

    @cached_property
    def pitch_classes(self) -> frozenset[int]:
        return frozenset(note.pitch % 12 for note in self.written)

    def bar_lines(self, bars: int) -> np.ndarray:
        return bar_steps(self.clip.meter.from_bar(self.first_bar), bars)

    def encoded(self, register: Register) -> np.ndarray:
        """Timed from the motif's first bar line."""
        line = shifted(encode(self.written, self.clip.meter), -self.start // STEP, register.shift)
        if line[:, PITCH].min() < 0 or line[:, PITCH].max() >= PITCHES:
            raise MotifbridgeError("the motif spans too many octaves to be one melody")
        return line

"""The user's motif as the models read it: one line, on the white keys, in a singer's register."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np

from ..music.clip import Clip
from ..music.encoded import PITCHES, encode, to_notes
from ..music.errors import MotifbridgeError
from ..music.grid import STEP, bar_steps
from ..music.key import Key
from ..music.line import top_line, top_line_indices
from ..music.note import Note
from ..music.take import Ask, octaves_towards

MAX_BARS, MAX_NOTES = 8, 128
MIDDLE = 69
_ROOM = 9  # semitones beyond the motif's own range


@dataclass(frozen=True)
class Register:
    """Between the pitches that the user hears and the ones that the models write."""

    pitches: list[int]  # all that the hard rules allow
    shift: int  # added to the motif for the models
    lift: int  # whole octaves by which new notes lie from the motif, to reach a range that was asked for

    @classmethod
    def around(cls, ask: Ask, key: Key, pitches: list[int]) -> Register:
        middle, low, high = median(pitches), min(pitches) - _ROOM, max(pitches) + _ROOM
        if ask.low is not None and ask.high is not None and ask.low <= middle <= ask.high:
            low, high = max(low, ask.low), min(high, ask.high)
        else:
            span = Ask(low=ask.low, high=ask.high).allowed(low, high)
            low, high = span[0], span[-1]
        allowed = list(range(max(low, 0), min(high, 127) + 1))
        shift = key.to_white_keys + 12 * round((MIDDLE - middle - key.to_white_keys) / 12)
        return cls(allowed, shift, octaves_towards(middle, allowed))

    def heard(self, line: np.ndarray, origin: int = 0) -> list[Note]:
        return to_notes(line, origin, self.lift - self.shift)

    def mask(self, pitch_classes: frozenset[int]) -> np.ndarray:
        """[PITCHES], as the models count them."""
        heard = np.arange(PITCHES) - self.shift + self.lift
        return (heard >= self.pitches[0]) & (heard <= self.pitches[-1]) & np.isin(heard % 12, list(pitch_classes))


@dataclass(frozen=True)
class Subject:
    clip: Clip
    played: list[Note]  # the line, as the user played it
    written: list[Note]
    first_bar: int
    bars: int

    @classmethod
    def of(cls, clip: Clip, operation: str, pickup: bool) -> Subject:
        """With `pickup`, notes before bar 1 belong to the line."""
        clip.refuse_drums(operation)
        pairs = zip(top_line_indices(clip.notes, clip.meter), top_line(clip.notes, clip.meter), strict=True)
        line = [(clip.notes[index], note) for index, note in pairs if pickup or note.start >= 0]
        if len(line) < 2:
            raise MotifbridgeError(
                f"{operation} needs a motif of at least two notes in a row; the clip has {len(line)}"
            )
        played, written = map(list, zip(*line, strict=True))
        first_bar = max(clip.meter.bar_at(written[0].start), 1)
        last_tick = max(written[-1].start, min(written[-1].end, max(clip.length, 1)) - 6 * STEP - 1)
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
        line = encode(self.written, self.clip.meter) + np.array([-self.start // STEP, register.shift, 0])
        if line[:, 1].min() < 0 or line[:, 1].max() >= PITCHES:
            raise MotifbridgeError("the motif spans too many octaves to be one melody")
        return line

"""What given or planned chords allow a part to strike. The model follows them well; these rules make it sure."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ..music.chord import Chord
from ..music.encoded import PITCHES
from ..music.friction import DISPLACED, friction
from ..music.grid import STEP, STEPS
from ..music.key import Key
from ..music.meter import EARLY
from ..music.note import Note
from ..music.progression import Progression
from ..music.track import Role

_PUSH = STEPS // 2  # a note this close before a chord may already belong to it
_CLASSES = np.arange(PITCHES) % 12


@dataclass(frozen=True)
class ChordRules:
    role: Role
    key: Key
    spells: bool  # the part is there to sound the chords: their tones alone, or for a bass, their bass notes first
    in_range: np.ndarray  # [PITCHES]: a part that is no melody may leave the key for a chord's tones, but not this

    def table(self, chords: Progression, start: int, end: int, allowed: np.ndarray) -> np.ndarray:
        """[steps, PITCHES] for those steps. `allowed` holds where no chord is, or one would leave nothing."""
        table = np.tile(allowed, (end - start, 1))
        for begin, finish, chord in (span for span in chords if span.end > start * STEP):
            first, last = begin // STEP - start, finish // STEP - start
            if first >= len(table) + _PUSH:
                break
            tones = self._row(chord, allowed)
            table[max(first, 0) : last] = tones
            if self.spells:
                opening = self._of(allowed, {chord.bass}) if self.role == "bass" else tones
                table[max(first - _PUSH, 0) : max(first, 0)] |= opening
                table[max(first, 0) : max(min(first + _PUSH + 1, last), 0)] = opening
        return table

    def entries(self, chords: Progression, start: int, end: int) -> list[tuple[int, int]]:
        """From when and by when, in steps from `start`, the part strikes each chord."""
        firsts = [span.start // STEP - start for span in chords if self.spells and start <= span.start // STEP < end]
        return [(max(first - _PUSH * (self.role != "bass"), 0), first + _PUSH) for first in firsts]

    def released(self, note: Note, chords: Progression) -> Note:
        """Not held on into a chord that lacks it."""
        later = chords[bisect_right(chords, note.start + _PUSH * STEP + EARLY // 2, key=lambda span: span.start) :]
        for start, _, chord in takewhile(lambda span: self.spells and span.start < note.end, later):
            if note.pitch % 12 not in ({chord.bass} if self.role == "bass" else chord.pitch_classes):
                return note._replace(duration=start - note.start)
        return note

    def _row(self, chord: Chord, allowed: np.ndarray) -> np.ndarray:
        tones = self._of(allowed, chord.pitch_classes)
        if self.spells and self.role == "chords":
            return tones
        displaced = [tone for tone in range(12) if friction(tone, chord, self.key.pitch_classes) == DISPLACED]
        row = allowed & ~np.isin(_CLASSES, displaced)
        if self.role in ("chords", "bass"):
            row |= tones
        return row if row.any() else allowed

    def _of(self, allowed: np.ndarray, classes: set[int] | frozenset[int]) -> np.ndarray:
        row = self.in_range & np.isin(_CLASSES, list(classes))
        return row if row.any() else allowed

"""The rules for one stretch of a gap, as the masks that the decoding step applies.

Tables are indexed by time. The script is indexed by note, and spells out a kept rhythm or kept pitches.
Times are grid steps from the start of the stretch.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..music.encoded import DURATION, ONSET, PITCH, PITCHES
from ..music.grid import bar_index
from ..runtime.batching import FORBIDDEN, Arrays

_NEVER = 10**6
_ALLOWED, LOCKED = 1, 2

Column = TypeVar("Column")


class ScriptRow(NamedTuple, Generic[Column]):
    """What the script asks of one note."""

    lowest: Column  # its pitch
    highest: Column
    shortest: Column  # the distance to the next note
    longest: Column
    earliest: Column  # the next note's onset
    latest: Column
    kept_duration: Column  # or -1
    sounds_until: Column  # its pitch may not be struck again before this


LOWEST, HIGHEST, SHORTEST, LONGEST, EARLIEST, LATEST, KEPT_DURATION, SOUNDS_UNTIL = range(len(ScriptRow._fields))
_FREE_ROW = np.array(ScriptRow(-PITCHES, 2 * PITCHES, 0, _NEVER, 0, _NEVER, -1, 0))


def _no_notes() -> np.ndarray:
    return np.zeros((0, 3), np.int64)


@dataclass(eq=False)
class Rules:
    bar_lines: np.ndarray  # of the stretch, from 0
    pitches: np.ndarray  # [length, PITCHES], true where allowed
    onsets: np.ndarray  # [length], true where a new note may start
    sounding: list[tuple[int, int, int]]  # (pitch, start, end) of notes that stay, and may not be struck again
    largest_chord: int  # unless notes that are kept or locked need more
    patience: int = 1  # the next onset comes within this many bars after the present one
    pace: float = 1.0  # the notes a beat to steer towards
    steering: float = 0.0  # how firmly, up to 1
    repeat_cost: float = 0.0  # nats against striking the last pitch again
    rub_cost: float = 0.0  # nats against a pitch that lies a semitone from another part's
    locked: np.ndarray = field(default_factory=_no_notes)
    closed: np.ndarray | None = None  # [length], true where only locked notes may start
    cadence: tuple[int, np.ndarray] | None = None  # the last onset, and its row of the pitch table
    entries: Sequence[tuple[int, int]] = ()  # some note starts in each of these stretches, both ends included
    keep: str | None = None
    original: np.ndarray = field(default_factory=_no_notes)  # what `keep` keeps
    original_ends: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))

    @property
    def length(self) -> int:
        return int(self.bar_lines[-1])

    def pitch_table(self) -> np.ndarray:
        """[time, pitch]: 0 barred, 1 allowed, 2 locked."""
        table = np.zeros((self.length + 1, PITCHES), np.int8)
        opens = self.onsets.copy()
        if self.keep:
            opens[self.original[:, ONSET]] = True
        elif self.closed is not None:
            opens &= ~self.closed
        table[: self.length] = self.pitches & opens[:, None]
        if self.cadence:
            onset, pitches = self.cadence
            table[onset], table[onset + 1 :] = pitches, 0
        if self.keep != "pitches":
            for pitch, start, end in self.sounding:
                table[max(start, 0) : max(end, 0), pitch] = 0
                if self.keep:
                    table[
                        self.original[(self.original[:, ONSET] < start) & (self.original_ends > start), ONSET],
                        pitch,
                    ] = 0
        table[self.locked[:, ONSET], self.locked[:, PITCH]] = _ALLOWED if self.keep else LOCKED
        return table

    @property
    def is_steered(self) -> bool:
        """Whether anything is kept, locked or paced. Most requests have none of that, and get a shorter step."""
        is_locked = len(self.locked) or (self.cadence and LOCKED in self.cadence[1])
        return bool(self.keep or is_locked or self.steering or self.repeat_cost)

    def tables(self, transposition: int, is_steered: bool) -> Arrays:
        table = self.pitch_table()
        moved = np.zeros_like(table)
        kept = slice(max(-transposition, 0), PITCHES - max(transposition, 0))
        moved[:, kept.start + transposition : kept.stop + transposition] = table[:, kept]
        open_onsets = np.asarray(moved.any(axis=1))
        tables = {
            "pitch_rules": moved,
            "shut_onsets": np.where(open_onsets, np.float32(0), np.float32(FORBIDDEN))[None],
            "deadlines": self._deadlines(open_onsets),
            "largest_chord": np.array([[PITCHES if self.keep else self.largest_chord]]),
            "rub_cost": np.array([[self.rub_cost]], np.float32),
        }
        if not is_steered:
            return tables
        script = self._script(table)
        if self.keep:
            script[:, [LOWEST, HIGHEST]] += transposition
        return tables | {
            "script": script,
            "last_row": np.array([[len(script) - 1]]),
            "pace": np.array([[self.pace, self.steering]], np.float32),
            "repeat_cost": np.array([[self.repeat_cost]], np.float32),
        }

    def _deadlines(self, open_onsets: np.ndarray) -> np.ndarray:
        """[time, (after a note, after silence)]: when the next note must start, so as to skip no lock, chord or bar."""
        times = np.arange(len(open_onsets))
        if self.keep:
            return np.full((len(times), 2), _NEVER)
        closing = [self.cadence[0]] if self.cadence and open_onsets[self.cadence[0]] else []
        locks = np.array([*self.locked[:, ONSET], *closing, _NEVER])
        openings = np.append(np.flatnonzero(open_onsets), _NEVER)
        bar = bar_index(self.bar_lines, times)
        last_steps = np.append(self.bar_lines[1:] - 1, [_NEVER] * (self.patience + 2))
        opens, closes = np.array([*self.entries, (_NEVER, _NEVER)]).T
        columns = []
        for since, bars in (
            (times + 1, bar + self.patience),
            (times, (bar + self.patience - 1) * (times > 0)),
        ):
            soonest, lock = (steps[np.searchsorted(steps, since)] for steps in (openings, locks))
            due = np.minimum(last_steps[bars], closes[np.searchsorted(opens, since)])
            columns.append(np.minimum(np.maximum(due, soonest), lock))
        return np.stack(columns, axis=1)

    def _script(self, table: np.ndarray) -> np.ndarray:
        """Row n bounds the pitch of note n (from 1), and the onset of the note after it."""
        notes = self.original if self.keep else _no_notes()
        script = np.tile(_FREE_ROW, (len(notes) + 1, 1))
        if not self.keep:
            return script
        locked = np.isin(notes[:, :2] @ [PITCHES, 1], self.locked[:, :2] @ [PITCHES, 1])
        script[-1, EARLIEST] = self.length
        openings, latest = np.flatnonzero(table.any(axis=1)), self.length
        # Working backwards, and down each chord, leaves room for the notes that must still come.
        for onset in np.unique(notes[:, ONSET])[::-1]:
            chord, ceiling = np.flatnonzero(notes[:, ONSET] == onset), PITCHES
            for index in chord[::-1]:
                fixed, pitch = locked[index] or self.keep == "pitches", notes[index, PITCH]
                ceiling = pitch if fixed else np.flatnonzero(table[onset, :ceiling]).max(initial=0)
                script[index + 1, [LOWEST, HIGHEST]] = pitch * fixed, ceiling
            if self.keep == "rhythm" or locked[chord].any():
                earliest = latest = onset
            else:
                held = [end for pitch, start, end in self.sounding if start < onset and pitch in notes[chord, PITCH]]
                earliest, latest = min(max(held, default=0), onset), openings[openings < latest][-1]
            script[chord[0], [SHORTEST, EARLIEST, LATEST]] = 1, earliest, latest
            script[chord[1:], LONGEST] = 0
        if self.keep == "rhythm":
            script[1:, KEPT_DURATION], script[1:, SOUNDS_UNTIL] = notes[:, DURATION], self.original_ends
        return script

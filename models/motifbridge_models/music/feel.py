"""Plays written notes the way the music around them is played."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from .grid import bar_line_before, note_array, snap
from .meter import MAX_TICK, QUARTER, Meter
from .note import Note, in_order

_DONORS = 384
_PLAIN_VELOCITY, _DOWNBEAT_ACCENT = 84, 10
_SAME_LENGTH = 1.16  # a played length within this ratio stands for the written one
# How unlike two notes are, against 1 for another place in the bar.
_OTHER_DRUM, _OTHER_PLACE_IN_BEAT, _OTHER_LENGTH = 20.0, 2, 20  # the last is for each unit of their log ratio
_SEMITONES_APART, _TICKS_APART = 8, 24 * QUARTER  # each counts 1
_LAST_RESORT = 1000
_AT_ONCE = 128  # new notes that share their donors


class Feel:
    """Each new note borrows velocity, timing and length from the played note that is most like it."""

    def __init__(self, played: Sequence[Note], meter: Meter, drums: bool = False) -> None:
        self.meter, self.drums = meter, drums
        self.played = note_array(played)
        self.written = snap(self.played[:, 1], meter)

    def _in_bar(self, ticks: np.ndarray) -> np.ndarray:
        return ticks - bar_line_before(ticks, self.meter)

    def play(self, notes: Sequence[Note]) -> list[Note]:
        """The notes in the order given."""
        if not len(self.played):
            accents = _DOWNBEAT_ACCENT * (self._in_bar(note_array(notes)[:, 1]) == 0)
            return [n._replace(velocity=_PLAIN_VELOCITY + int(a)) for n, a in zip(notes, accents, strict=True)]
        new = note_array(notes)
        onsets, which = np.unique(new[:, 1], return_inverse=True)
        gaps = np.diff(onsets, prepend=-MAX_TICK, append=2 * MAX_TICK)
        room = (np.minimum(gaps[:-1], gaps[1:]) // 2 - 1)[which]  # so that playing never changes their order
        batches = (slice(first, first + _AT_ONCE) for first in range(0, len(notes), _AT_ONCE))
        return [note for batch in batches for note in self._play(new[batch], room[batch])]

    def _play(self, new: np.ndarray, room: np.ndarray) -> list[Note]:
        middle = int(np.searchsorted(self.written, new[len(new) // 2, 1]))
        first = max(min(middle - _DONORS // 2, len(self.played) - _DONORS), 0)
        played, written = self.played[first : first + _DONORS], self.written[first : first + _DONORS]
        place, donor_place = self._in_bar(new[:, 1])[:, None], self._in_bar(written)

        interval = np.abs(new[:, :1] - played[:, 0])  # [new, donors], like every cost
        likeness = (_OTHER_DRUM * (interval > 0) if self.drums else interval / _SEMITONES_APART) + (
            np.abs(new[:, 1:2] - written) / _TICKS_APART
        )
        other_beat_place = place % QUARTER != donor_place % QUARTER
        placed = likeness + (place != donor_place)
        rows = np.arange(len(new))
        velocities = played[(placed + _OTHER_PLACE_IN_BEAT * other_beat_place).argmin(axis=1), 3]
        timing = (placed + _LAST_RESORT * other_beat_place).argmin(axis=1)
        offsets = (played[timing, 1] - written[timing]) * ~other_beat_place[rows, timing]
        starts = new[:, 1] + offsets.clip(-room, room)

        ratio = np.abs(np.log(played[:, 2] / new[:, 2:3]))
        unlike = ratio > np.log(_SAME_LENGTH)
        donor = (likeness + _OTHER_LENGTH * ratio + _LAST_RESORT * unlike).argmin(axis=1)
        durations = np.where(unlike[rows, donor], new[:, 2], played[donor, 2])
        return list(map(Note, *np.stack([new[:, 0], starts, durations, velocities]).tolist()))


def without_clashes(new: Sequence[Note], fixed: Sequence[Note], monophonic: bool) -> list[Note]:
    """Shortens or delays new notes, so that no pitch is struck while it sounds. Fixed notes never move.

    In a monophonic part every pitch counts as the same one.
    """

    def lane(entry: tuple[Note, bool]) -> int:
        return 0 if monophonic else entry[0].pitch

    entries = [*((note, False) for note in fixed), *((note, True) for note in new)]
    result = []
    for _, group in groupby(sorted(entries, key=lambda entry: (lane(entry), entry[0].start)), key=lane):
        voice, held_until = list(group), -(2**31)
        for index, (note, is_new) in enumerate(voice):
            if not is_new:
                held_until = max(held_until, note.end)
                continue
            start = max(note.start, held_until)
            end = min(note.end, voice[index + 1][0].start) if index + 1 < len(voice) else note.end
            if end > start:
                result.append(note._replace(start=start, duration=end - start))
    return list(in_order(result))

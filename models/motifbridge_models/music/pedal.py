"""The sustain pedal: how long it holds notes, and pedalling new bars as the old ones are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .meter import EARLY, QUARTER, Meter
from .note import Note
from .pushes import starting_between
from .track import Presses, Track

_LONGEST_RING = 16 * QUARTER  # a pedal that is down for longer after a note was only left down
_RECENT_NOTES = 256  # the habit is read from these, since a song may be pedalled only in places
_PEDALLED = 0.4  # the share of notes that the pedal holds, in a part that is pedalled
_SHORTEST_LIFT = QUARTER // 16  # the dampers need this long


def is_down(presses: Presses, ticks: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.array(presses, np.int64).ravel(), ticks, side="right") % 2 == 1


def sounding_ends(track: Track) -> np.ndarray:
    """[notes]: the tick at which each falls silent."""
    ends = track.array[:, 1] + track.array[:, 2]
    if not track.pedal:
        return ends
    moves = np.array(track.pedal, np.int64).ravel()
    following = np.searchsorted(moves, ends - 1, side="right")
    lifts = moves[following % len(moves)]
    return np.where((following % 2 == 1) & (lifts <= ends + _LONGEST_RING), lifts, ends)


class Habit(NamedTuple):
    """How a player changes the pedal, in ticks."""

    lift: int  # from the new chord's onset; before it if negative
    press: int  # from that onset
    length: int  # between changes, where the chord stays


def habit_of(track: Track, near: int) -> Habit | None:
    """From the notes around that tick. None if they are not pedalled."""
    if not track.pedal or not track.notes:
        return None
    middle = int(np.searchsorted(track.array[:, 1], near))
    notes = track.array[max(middle - _RECENT_NOTES, 0) : middle + _RECENT_NOTES]
    onsets, presses = notes[:, 1], np.array(track.pedal)
    if (
        np.mean(is_down(track.pedal, onsets + notes[:, 2] - 1) | is_down(track.pedal, onsets + notes[:, 2] // 2))
        < _PEDALLED
    ):
        return None
    presses = presses[(presses[:, 1] > onsets[0]) & (presses[:, 0] < onsets[-1] + notes[:, 2].max())]
    # Each press catches the notes struck just before it, of which the first marks the change.
    caught = onsets[(np.searchsorted(onsets, presses[:, 0] + EARLY // 4, side="right") - 1).clip(0)]
    caught = onsets[np.searchsorted(onsets, caught - EARLY)]
    press = int(np.median(presses[:, 0] - caught).clip(0, QUARTER // 3))
    if len(presses) == 1:
        return Habit(0, max(press, EARLY), int(presses[0, 1] - presses[0, 0]))
    lift = int(np.median(presses[:-1, 1] - caught[1:]).clip(-QUARTER, press - _SHORTEST_LIFT))
    return Habit(lift, press, int(np.median(np.diff(caught))))


def is_unplayed(track: Track, start: int, end: int) -> bool:
    """Whether the bars between two lines hold neither notes nor pedalling, but for a press left over."""
    presses = sum(start <= down < end for down, _ in track.pedal)
    return presses <= 1 and not starting_between(track.notes, start - EARLY, end - EARLY)


def pedalled(
    track: Track,
    notes: Sequence[Note],
    start: int,
    end: int,
    meter: Meter,
    chord_changes: Sequence[int],
    habit: Habit | None = None,
) -> Presses:
    """The track's presses, with those between two bar lines made anew for the ordered `notes` written there.

    `habit` is by default the track's own; if it has none, the bars get no pedal.
    """
    habit = habit or habit_of(track, start)
    opening = min([start, *(note.start for note in notes[:1])])
    before = [(down, min(up, opening)) for down, up in track.pedal if down < opening]
    after = [(max(down, end), up) for down, up in track.pedal if up > end]
    if not habit or not notes:
        return (*before, *after)
    onsets = np.array([note.start for note in notes])
    wanted = np.array([*_changes(habit, start, end, meter), *(tick for tick in chord_changes if start < tick < end)])
    struck = np.unique(np.searchsorted(onsets, wanted - EARLY))  # it changes with the first notes from then on
    firsts = [notes[index] for index in np.union1d([0], struck[struck < len(notes)])]
    lifts = [*(note.start + habit.lift for note in firsts[1:]), end + min(habit.lift, 0)]
    new: list[tuple[int, int]] = []
    for first, up in zip(firsts, lifts, strict=True):
        earliest = new[-1][1] + 1 if new else opening + _SHORTEST_LIFT * bool(before)
        if (down := max(min(first.start + habit.press, first.end - 1), earliest)) < up:
            new.append((down, up))
    return (*before, *new, *after)


def _changes(habit: Habit, start: int, end: int, meter: Meter) -> list[int]:
    """Where the player would change it on one chord: every few bars, or every bar, half bar or beat."""
    bars = range(meter.bar_at(start), meter.bar_at(end))
    ticks: list[int] = []
    for bar in bars[:: max(round(habit.length / meter.signature(bars.start).ticks), 1)]:
        signature = meter.signature(bar)
        beats = signature.ticks // signature.pulse
        lengths = [signature.ticks // parts for parts in (1, 2, beats) if beats % parts == 0]
        ticks += range(
            meter.start(bar), meter.start(bar + 1), min(lengths, key=lambda n: abs(np.log(n / max(habit.length, 1))))
        )
    return ticks

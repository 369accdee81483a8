"""Pushed notes: struck an eighth or a sixteenth before a bar line and held over it, they belong to the bar after."""

from bisect import bisect_left
from collections.abc import Sequence

from .meter import EARLY, QUARTER
from .note import Note

LONGEST_PUSH = QUARTER // 2 + EARLY // 2  # an eighth, played a little early
_LEAST_HOLD = QUARTER // 2 - EARLY // 2  # past the bar line; less is only legato


def is_pushed(note: Note, bar_line: int) -> bool:
    """A note within a 32nd of the line is just early, not pushed."""
    return bar_line - LONGEST_PUSH <= note.start < bar_line - EARLY and note.end - bar_line >= _LEAST_HOLD


def starting_between(notes: Sequence[Note], start: int, end: int) -> Sequence[Note]:
    """Of ordered notes."""
    first, last = (bisect_left(notes, tick, key=lambda note: note.start) for tick in (start, end))
    return notes[first:last]


def pushed_into(notes: Sequence[Note], bar_line: int) -> list[Note]:
    """Of ordered notes. Where an even run is merely held on, as in a guitar's picking, nothing is pushed."""
    pushed = [note for note in starting_between(notes, bar_line - LONGEST_PUSH, bar_line) if is_pushed(note, bar_line)]
    earlier = starting_between(notes, bar_line - QUARTER - EARLY, bar_line - LONGEST_PUSH)
    is_run = any(note.end > bar_line + EARLY for note in earlier) and bool(struck_on(notes, bar_line))
    return [] if is_run else pushed


def struck_on(notes: Sequence[Note], bar_line: int) -> Sequence[Note]:
    return starting_between(notes, bar_line - EARLY, bar_line + EARLY)


def pushed_to(notes: Sequence[Note], bar_line: int, start: int) -> list[Note]:
    """The notes, with those on the bar line struck at `start` instead, and held as long."""
    first = min((note.start for note in notes if abs(note.start - bar_line) <= EARLY), default=start)
    return [
        note._replace(start=note.start - first + start, duration=note.duration + first - start)
        if abs(note.start - bar_line) <= EARLY
        else note
        for note in notes
    ]

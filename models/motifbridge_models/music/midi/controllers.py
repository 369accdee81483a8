"""Makes new notes sound as their part usually does, whatever bend or fade its channel was left in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..grid import note_array
from ..meter import EARLY, QUARTER
from ..note import Note
from .edit import Edit
from .events import BEND, CONTROL, PROGRAM
from .lanes import Lane

_LEVELS = {7: 100, 11: 127}  # volume and expression, with their values before any is sent
_UNBENT = 8192
_IN_TUNE = 400  # a tenth of a semitone, at the usual range
_FADED = 0.7  # of the usual value: 6 dB down
_TUNED_SHARE = 0.9  # where this many notes share a bend, the whole part is tuned that way


class Stretch(NamedTuple):
    """New notes with no old one struck among them."""

    start: int
    end: int
    was_silent: bool  # the part had no notes here, so a fade or a change of program here was not meant for it
    is_last: bool


def restore_usual_sound(edit: Edit, lane: Lane, added: Sequence[Note], removed: Sequence[Note]) -> None:
    """A bend belonged to the note that it bent, and goes with it. A fade over rewritten notes stays."""
    if not added or not lane.part.notes or not len(lane.controls):
        return
    events, stretches = edit.events, list(_stretches(lane.part.notes, added, removed))
    kinds, numbers = events.kinds[lane.controls], events.rows["first"][lane.controls]
    for kind, number, initial in (
        (BEND, 0, _UNBENT),
        *((CONTROL, *level) for level in _LEVELS.items()),
        (PROGRAM, 0, 0),
    ):
        rows = lane.controls[(kinds == kind) & ((numbers == number) | (kind != CONTROL))]
        if len(rows):
            _restore(edit, lane, rows, initial, [each for each in stretches if each.was_silent or kind == BEND])


def _restore(edit: Edit, lane: Lane, rows: np.ndarray, initial: int, stretches: list[Stretch]) -> None:
    events = edit.events
    status, number = int(events.rows["status"][rows[0]]), int(events.rows["first"][rows[0]])
    kind, first, second = status & 0xF0, events.rows["first"][rows].astype(int), events.rows["second"][rows].astype(int)
    values = np.append(initial, second * 128 + first if kind == BEND else second if kind == CONTROL else first)
    ticks, starts = events.tick(events.rows["time"][rows]), lane.part.array[:, 1]
    heard = values[np.searchsorted(ticks, starts + lane.part.array[:, 2] // 2, side="right")]  # in each old note

    def send(time: int, value: int) -> None:
        data = (value % 128, value // 128) if kind == BEND else (number, value) if kind == CONTROL else (value, 0)
        edit.add(lane.track, time, status, *data)

    typical = int(np.sort(heard)[len(heard) // 2])
    if kind == BEND and np.mean(np.abs(heard - typical) <= _IN_TUNE) < _TUNED_SHARE:
        typical = _UNBENT
    for start, end, _, is_last in stretches:
        usual = int(heard[max(np.searchsorted(starts, start) - 1, 0)]) if kind == PROGRAM else typical
        opening, closing = np.searchsorted(ticks, (start, end - 1), side="right")
        during = values[opening : closing + 1]
        if kind == CONTROL:
            is_unusual = during.min() < _FADED * usual
        else:
            is_unusual = np.abs(during - usual).max() > (_IN_TUNE if kind == BEND else 0)
        if is_unusual:
            edit.drop(rows[opening:closing])
            send(events.time(start), usual)
            if not is_last and during[-1] != usual:  # the notes after it find the channel as they did
                send(max(events.time(end) - 1, events.time(start)), int(during[-1]))


def _stretches(old: Sequence[Note], added: Sequence[Note], removed: Sequence[Note]) -> Iterator[Stretch]:
    new, gone = note_array(added), note_array(removed)
    # A note that was only nudged, or given another velocity, is still the one that was bent.
    is_nudged = originals(new, gone) >= 0
    staying = np.concatenate((note_array(list(set(old) - set(removed))), new[is_nudged]))
    staying, new = staying[np.argsort(staying[:, 1])], new[~is_nudged]
    held_until = np.maximum.accumulate(staying[:, 1] + staying[:, 2])
    following, firsts = np.unique(np.searchsorted(staying[:, 1], new[:, 1], side="right"), return_index=True)
    for after, notes in zip(following.tolist(), np.split(new, firsts[1:]), strict=False):
        start, end, is_last = int(notes[0, 1]), int((notes[:, 1] + notes[:, 2]).max()), after == len(staying)
        end = end if is_last else min(end, int(staying[after, 1]))
        if not after or held_until[after - 1] < end:  # under a held note, the channel is that note's
            nearby = np.searchsorted(gone[:, 1], (start - 4 * QUARTER, end + 4 * QUARTER))
            yield Stretch(start, end, nearby[0] == nearby[1], is_last)


def originals(notes: np.ndarray, gone: np.ndarray) -> np.ndarray:
    """[notes]: the index of the note in `gone` that each was nudged from, by its pitch and start; or -1."""
    if not len(gone):
        return np.full(len(notes), -1)
    order = np.lexsort((gone[:, 1], gone[:, 0]))
    keys, places = (each[:, 0] * 2**32 + each[:, 1] for each in (gone[order], notes))
    nearest = np.searchsorted((keys[1:] + keys[:-1]) // 2, places)
    return np.where(np.abs(keys[nearest] - places) < 2 * EARLY, order[nearest], -1)

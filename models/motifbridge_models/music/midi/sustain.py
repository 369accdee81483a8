"""Writes a part's changed pedalling, and leaves the presses that did not change as they were played."""

from collections.abc import Sequence

import numpy as np

from ..meter import EARLY
from ..note import Note
from ..pedal import is_down
from ..track import Presses
from .edit import Edit
from .events import CONTROL
from .lanes import PEDAL_DOWN, SUSTAIN, Lane


def write_pedal(edit: Edit, lane: Lane, presses: Presses, added: Sequence[Note]) -> None:
    assert lane.channel is not None
    events, old = edit.events, lane.part.pedal
    status = int(events.rows["status"][lane.pedal[0]]) if len(lane.pedal) else CONTROL | lane.channel
    is_held = events.rows["second"][lane.pedal] >= PEDAL_DOWN
    never_lifted = old[-1][1] if old and is_held[-1] else None
    if never_lifted is not None and any(up == never_lifted for _, up in presses):
        later = [note.start for note in added if note.start >= max(never_lifted - EARLY, old[-1][0])]
        if later := later + [down for down, _ in presses if down >= never_lifted]:
            edit.add(lane.track, events.time(min(later)), status, SUSTAIN, 0)
    if presses != old:
        ticks, is_move = events.tick(events.rows["time"][lane.pedal]), np.diff(is_held, prepend=False)
        old_ticks, new_ticks = (np.array(each, np.int64).reshape(-1, 2) for each in (old, presses))
        is_stale = ~is_move & (is_down(old, ticks) != is_down(presses, ticks))  # half-pedalling, and repeated values
        for side, value in enumerate((127, 0)):
            gone = np.setdiff1d(old_ticks[:, side], new_ticks[:, side])
            is_stale |= is_move & (is_held == bool(value)) & np.isin(ticks, gone)
            for tick in np.setdiff1d(new_ticks[:, side], old_ticks[:, side]).tolist():
                edit.add(lane.track, events.time(tick), status, SUSTAIN, value, early=not value)
        edit.drop(lane.pedal[is_stale])

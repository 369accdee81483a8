"""Turns what the model wrote into the notes of a take."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from ..music.clip import MAX_TICK
from ..music.encoded import to_notes
from ..music.errors import MotifbridgeError
from ..music.feel import Feel, without_clashes
from ..music.grid import STEP
from ..music.meter import EARLY, QUARTER
from ..music.note import Note
from ..music.pushes import pushed_to, struck_on
from .constraints import Constraints
from .gap import Gap


def perform(constraints: Constraints, feel: Feel, encoded: np.ndarray, seed: int) -> list[Note]:
    """Notes that stay come back exactly as the user had them."""
    inside, keep, gap = constraints.inside, constraints.controls.keep, constraints.around.gap
    staying = inside.staying(inside.frozen_beats(constraints.controls.amount, seed))
    kept = [note for note, stays in zip(inside.notes, staying, strict=True) if stays]
    free = [note for note, stays in zip(inside.notes, staying, strict=True) if not stays]
    written = to_notes(encoded)

    if keep:
        complete = len(written) == inside.ranks.max() + 1
        written = [written[rank] for rank in inside.ranks[~staying] if complete]
        if not complete or not {note.pitch for note in written} <= set(constraints.pitches):
            raise MotifbridgeError("the key and range leave too few pitches for the notes whose rhythm is kept")
    else:
        locked = {(pitch, onset * STEP) for onset, pitch, _ in inside.encoded[staying].tolist()}
        written = [note for note in written if note[:2] not in locked and gap.covers(note)]

    if keep == "rhythm":
        played = [old._replace(pitch=new.pitch) for old, new in zip(free, written, strict=True)]
    elif keep == "pitches":
        played = [new._replace(velocity=old.velocity) for old, new in zip(free, feel.play(written), strict=True)]
    else:
        played = feel.play(written)
    if constraints.controls.ending and not keep and not constraints.drums and written:
        last = [note.start == written[-1].start for note in written]  # the closing chord rings to the bar line
        played = [n._replace(duration=MAX_TICK) if is_last else n for n, is_last in zip(played, last, strict=True)]
    new = [_within(gap, note, plain.start) for note, plain in zip(played, written, strict=True)]
    if constraints.chord_rules and not keep:
        new = [constraints.chord_rules.released(note, constraints.around.chords) for note in new]
    if keep != "rhythm":
        new = _pushed_as_before(new, gap, constraints.around.clip.notes, kept) if gap.pushed_in else new
        new = without_clashes(new, [*_sounding_near(gap, constraints.around.notes), *kept], constraints.monophonic)
    elif constraints.drums:
        new = without_clashes(new, [], monophonic=False)
    if not new and not kept:
        raise MotifbridgeError("the key and range leave only pitches that are held through the gap")
    return [*kept, *new]


def _within(gap: Gap, note: Note, written_start: int) -> Note:
    """Playing may not carry a note out of its span, nor past the gap's last bar line."""
    run = bisect_right(gap.edges, written_start, key=lambda edges: edges[0]) - 1
    (first, last), (opening, end) = gap.spans[run], gap.edges[run]
    start = min(max(note.start, first), last - 1)
    end = last if last < end - EARLY else end  # a pushed note takes over there
    return note._replace(start=start, duration=min(max(note.duration, opening - start + 1), end - start))


def _sounding_near(gap: Gap, notes: Sequence[Note]) -> list[Note]:
    """A new note may be played early, so a note that is over by the first bar line can still be in its way."""
    first, last = gap.spans[0][0], gap.edges[-1][1] + QUARTER
    return [note for note in notes if note.end > first and note.start < last]


def _pushed_as_before(new: list[Note], gap: Gap, old: Sequence[Note], kept: Sequence[Note]) -> list[Note]:
    """Where a run opened with a push and nothing on its bar line, the take does too, and leaves no hole before it."""
    for (opening, _), (first, _) in zip(gap.edges, gap.spans, strict=True):
        is_kept = any(first <= note.start < opening for note in kept)
        if first < opening - EARLY and not struck_on(old, opening) and not is_kept:
            new = pushed_to(new, opening, first)
    return new

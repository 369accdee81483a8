"""Turns what the model wrote into the notes of a take."""

from bisect import bisect_right

import numpy as np

from ..music.clip import MAX_TICK
from ..music.encoded import to_notes
from ..music.errors import MotifbridgeError
from ..music.feel import Feel, without_clashes
from ..music.grid import STEP
from ..music.note import Note
from .filling import Filling
from .gap import Gap


def perform(filling: Filling, feel: Feel, encoded: np.ndarray, seed: int) -> list[Note]:
    """Notes that stay come back exactly as the user had them."""
    inside, keep = filling.inside, filling.controls.keep
    staying = inside.staying(inside.frozen_beats(filling.controls.amount, seed))
    kept = [note for note, stays in zip(inside.notes, staying, strict=True) if stays]
    free = [note for note, stays in zip(inside.notes, staying, strict=True) if not stays]
    written = to_notes(encoded)

    if keep:
        complete = len(written) == inside.ranks.max() + 1
        written = [written[rank] for rank in inside.ranks[~staying] if complete]
        if not complete or not {note.pitch for note in written} <= set(filling.pitches):
            raise MotifbridgeError("the key and range leave too few pitches for the notes whose rhythm is kept")
    else:
        locked = {(pitch, onset * STEP) for onset, pitch, _ in inside.encoded[staying].tolist()}
        written = [note for note in written if note[:2] not in locked]

    if keep == "rhythm":
        played = [old._replace(pitch=new.pitch) for old, new in zip(free, written, strict=True)]
    elif keep == "pitches":
        played = [new._replace(velocity=old.velocity) for old, new in zip(free, feel.play(written), strict=True)]
    else:
        played = feel.play(written)
    if filling.controls.ending and not keep and not filling.controls.drums and written:
        last = [note.start == written[-1].start for note in written]  # the closing chord rings to the bar line
        played = [n._replace(duration=MAX_TICK) if is_last else n for n, is_last in zip(played, last, strict=True)]
    new = [_within(filling.around.gap, note, plain.start) for note, plain in zip(played, written, strict=True)]
    if keep != "rhythm":
        new = without_clashes(new, [*filling.near_notes, *kept], filling.monophonic)
    elif filling.controls.drums:
        new = without_clashes(new, [], monophonic=False)
    if not new and not kept:
        raise MotifbridgeError("the key and range leave only pitches that are held through the gap")
    return [*kept, *new]


def _within(gap: Gap, note: Note, written_start: int) -> Note:
    """Playing may not carry a note out of its span, nor past the gap's last bar line."""
    run = bisect_right(gap.edges, written_start, key=lambda edges: edges[0]) - 1
    (first, last), (opening, end) = gap.spans[run], gap.edges[run]
    start = min(max(note.start, first), last - 1)
    return note._replace(start=start, duration=min(max(note.duration, opening - start + 1), end - start))

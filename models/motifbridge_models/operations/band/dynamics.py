"""How loud a rewritten stretch is, beside the bars around it."""

from collections.abc import Container, Sequence
from statistics import fmean

import numpy as np

from ...inpaint.gap import Gap
from ...music.meter import EARLY, QUARTER
from ...music.note import Note
from ...music.pushes import starting_between

_NEARBY = 8 * QUARTER
_STEP_IN_LEVEL = 8  # in velocity: a smaller difference between the two sides of a gap is not a change of section
_STEP_IN_NOTES, _LEAP_IN_NOTES = 1.3, 2.2  # the same as a ratio of notes, with and without a step in level
_ENERGY_RANGE = 30  # in velocity, from no energy to the most


def velocity_for(energy: float | None) -> int:
    """What that energy adds to the velocities of a part that is there."""
    return 0 if energy is None else round(_ENERGY_RANGE * (energy - 0.5))


def levels(staying: Sequence[Note], start: int, end: int) -> tuple[float, float] | None:
    """The part's loudness before and after a gap, where the two are far apart."""
    sides = [starting_between(staying, *side) for side in ((start - _NEARBY, start), (end, end + _NEARBY))]
    if not all(sides):
        return None
    before, after = (fmean(note.velocity for note in side) for side in sides)
    return (before, after) if abs(after - before) >= _STEP_IN_LEVEL else None


def swell(notes: Sequence[Note], gap: Gap) -> tuple[float, float] | None:
    """The part's notes a beat on each side of the gap, if it is louder and busier after it, or far busier."""
    (start, end), *more = gap.edges
    before, after = (
        len(starting_between(notes, first - EARLY, first - EARLY + _NEARBY)) * QUARTER / _NEARBY
        for first in (start - _NEARBY, end)
    )
    quiet, loud = levels(notes, start - EARLY, end - EARLY) or (0, 0)
    step = _STEP_IN_NOTES if loud > quiet else _LEAP_IN_NOTES
    return (before, after) if 0 < step * before < after and loud >= quiet and start >= _NEARBY and not more else None


def levelled(
    new: Sequence[Note], staying: Sequence[Note], kept: Container[Note], gap: Gap, energy: float | None
) -> list[Note]:
    """A gap between a quiet and a loud section swells from one to the other. `energy` raises or lowers it all."""
    notes = sorted(new, key=lambda note: note.start)
    starts, velocities = (np.array([note[column] for note in notes], float) for column in (1, 3))
    for start, end in gap.edges:
        here = np.array([start - QUARTER // 2 <= tick < end for tick in starts], bool)
        if here.any() and (sides := levels(staying, start, end)):
            # Each note keeps its accent against those near it in time, whichever side it borrowed from.
            near = np.abs(starts[here, None] - starts[here]) <= QUARTER
            accents = velocities[here] - near @ velocities[here] / near.sum(axis=1)
            velocities[here] = np.interp(starts[here], (start, end), sides) + accents.clip(-12, 12)
    velocities += velocity_for(energy)
    louder = zip(notes, velocities.round().clip(1, 127).astype(int).tolist(), strict=True)
    return [note if note in kept else note._replace(velocity=velocity) for note, velocity in louder]

"""The one melodic line of a part."""

from collections.abc import Sequence
from itertools import pairwise

from .grid import quantised
from .meter import EARLY, QUARTER, Meter
from .note import Note

_ACCOMPANIMENT_SEMITONES = 5


def is_monophonic(notes: Sequence[Note]) -> bool:
    """Allows the slight overlaps of legato playing."""
    return all(first.end - second.start <= min(EARLY, first.duration // 2) for first, second in pairwise(notes))


def _top_indices(written: Sequence[Note]) -> list[int]:
    """The highest note at each written onset, unless it only accompanies a higher one that is held."""
    highest: dict[int, int] = {}
    for index, note in enumerate(written):
        if note.start not in highest or note.pitch > written[highest[note.start]].pitch:
            highest[note.start] = index
    line: list[int] = []
    for start, index in sorted(highest.items()):
        above = written[line[-1]] if line else None
        held = (
            above
            and above.end - start >= QUARTER // 4
            and above.pitch - written[index].pitch >= _ACCOMPANIMENT_SEMITONES
        )
        line += [index] * (not held)
    return line


def top_line(notes: Sequence[Note], meter: Meter) -> list[Note]:
    """At written positions, and with no overlaps."""
    return played_and_written_line(notes, meter)[1]


def played_and_written_line(notes: Sequence[Note], meter: Meter) -> tuple[list[Note], list[Note]]:
    """The top line's notes as they were played, and the same ones as `top_line` gives them."""
    written = quantised(notes, meter)
    indices = _top_indices(written)
    return [notes[index] for index in indices], legato_limited([written[index] for index in indices])


def legato_limited(line: Sequence[Note], end: int | None = None) -> list[Note]:
    """Each note ends by the start of the next, and the last by `end`."""
    limits = [*(note.start for note in line[1:]), 2**31 if end is None else end]
    pairs = zip(line, limits, strict=False)
    return [note if note.end <= limit else note._replace(duration=limit - note.start) for note, limit in pairs]

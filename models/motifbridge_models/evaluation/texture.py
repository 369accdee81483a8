"""What note F1 does not see. A fill that hedges between readings scores well, and is thick, clashing or static."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from .copying import Bars

HEADER = ("Notes", "Notes to an onset", "Seconds struck together, in 100 notes", "Top note repeats", "Pitches")


def texture(fills: Iterable[Bars]) -> list[float]:
    """One value for each of HEADER; counts are per fill."""
    each = [_chords(fill) for fill in fills]
    chords = [chord for fill in each for chord in fill]
    notes = sum(map(len, chords))
    seconds = sum(upper - lower <= 2 for chord in chords for lower, upper in pairwise(chord))
    repeats = [before[-1] == after[-1] for fill in each for before, after in pairwise(fill)]
    pitches = sum(len(set().union(*fill)) for fill in each)
    return [
        notes / len(each),
        notes / len(chords),
        100 * seconds / notes,
        sum(repeats) / max(len(repeats), 1),
        pitches / len(each),
    ]


def _chords(fill: Bars) -> list[list[int]]:
    """In order of time, each from its lowest pitch."""
    struck = defaultdict(list)
    for number, bar in enumerate(fill):
        for tick, pitch in sorted(bar):
            struck[number, tick].append(pitch)
    return list(struck.values())

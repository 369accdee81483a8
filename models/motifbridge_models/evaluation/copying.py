"""Note F1, and the baselines that copy bars instead of composing them."""

from collections.abc import Iterable

from ..music.clip import Clip
from ..music.grid import quantised
from ..music.note import Note

Bars = list[set[tuple[int, int]]]  # for each bar, (tick in the bar, pitch)
NEIGHBOURS = 2


def by_bar(notes: Iterable[Note], clip: Clip) -> Bars:
    bars: Bars = [set() for _ in range(clip.bars)]
    for note in quantised(list(notes), clip.meter):
        if 1 <= (bar := clip.meter.bar_at(note.start)) <= clip.bars:
            bars[bar - 1].add((note.start - clip.meter.start(bar), note.pitch))
    return bars


def note_f1(first: Bars, second: Bars) -> float:
    """A note counts when its onset and its pitch both match."""
    size = sum(map(len, first)) + sum(map(len, second))
    return 2 * sum(len(a & b) for a, b in zip(first, second, strict=True)) / size if size else 0.0


def _sources(bars: Bars, gap: range) -> list[int]:
    """Where a copy could start, nearest first."""
    starts = [s for s in range(len(bars) - len(gap) + 1) if s + len(gap) <= gap.start or s >= gap.stop]
    return sorted(starts, key=lambda start: abs(start - gap.start))


def copy_rule(bars: Bars, gap: range) -> Bars:
    """The bars whose neighbours, two each side, best match the gap's. `gap` holds indices, and is never read."""

    def match(source: int) -> float:
        offsets = [*range(-NEIGHBOURS, 0), *range(len(gap), len(gap) + NEIGHBOURS)]
        pairs = [(gap.start + offset, source + offset) for offset in offsets]
        known = [pair for pair in pairs if all(0 <= bar < len(bars) and bar not in gap for bar in pair)]
        return note_f1([bars[ours] for ours, _ in known], [bars[theirs] for _, theirs in known])

    source = max(_sources(bars, gap), key=match)
    return bars[source : source + len(gap)]


def best_copy_f1(bars: Bars, gap: range) -> float:
    """The ceiling of any copying: chosen knowing the answer."""
    return max(note_f1(bars[gap.start : gap.stop], bars[s : s + len(gap)]) for s in _sources(bars, gap))

"""Which bars are rewritten, and which of the user's notes that touches."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from ..music.clip import Clip
from ..music.errors import MotifbridgeError, quoted
from ..music.meter import EARLY
from ..music.note import Note
from ..music.take import Span

MAX_BARS = 1024


@dataclass(frozen=True)
class Gap:
    runs: tuple[range, ...]  # of bar numbers: in order, and apart
    edges: tuple[Span, ...]  # each run's bar lines
    spans: tuple[Span, ...]  # the same, a 32nd earlier

    @classmethod
    def of(cls, runs: list[range], clip: Clip) -> Gap:
        if (count := sum(map(len, runs))) > MAX_BARS:
            raise MotifbridgeError(f"the gap has {count} bars; the limit is {MAX_BARS}", "limit")
        edges = tuple((clip.meter.start(run.start), clip.meter.start(run.stop)) for run in runs)
        # Bar 1 reaches below zero only when a note is there, since "-120-3720" is awkward to read.
        floor = -EARLY if any(-EARLY <= note.start < 0 for note in clip.notes) else 0
        return cls(tuple(runs), edges, tuple((max(start - EARLY, floor), end - EARLY) for start, end in edges))

    def run_of(self, note: Note) -> int | None:
        """The run in whose span the note starts."""
        index = bisect_right(self.spans, note.start, key=lambda span: span[0]) - 1
        return index if index >= 0 and note.start < self.spans[index][1] else None

    def replaces(self, note: Note) -> bool:
        """Not a note that is over by the gap's first bar line: that one is written there, not played early."""
        run = self.run_of(note)
        return run is not None and note.end > self.edges[run][0]

    def __str__(self) -> str:
        return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in self.runs)


def parse_bars(text: str) -> list[range]:
    """Reads "5", "5-6" or "3,7-8". Runs that touch become one."""
    dashed = "-".join(side.strip() for side in re.split(r"[-‐-―−]|\.\.|to", text))
    matches = [re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", word) for word in re.findall(r"[^\s,;，]+", dashed)]
    if not matches or not all(matches):
        raise MotifbridgeError(f'gap is {quoted(text)}; use bar numbers, such as "5", "5-6" or "3,7-8"')
    runs: list[range] = []
    for first, last in sorted((int(match[1]), int(match[2] or match[1])) for match in matches if match):
        if not 1 <= first <= last:
            raise MotifbridgeError(f"gap is {quoted(text)}; bars count from 1, and the earlier one comes first")
        if runs and first <= runs[-1].stop:
            runs[-1] = range(runs[-1].start, max(runs[-1].stop, last + 1))
        else:
            runs.append(range(first, last + 1))
    return runs

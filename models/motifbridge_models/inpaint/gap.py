"""Which bars are rewritten, and which of the user's notes that touches."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse

from ..music.clip import Clip
from ..music.errors import MotifbridgeError, quoted
from ..music.meter import EARLY, QUARTER
from ..music.note import Note, in_order
from ..music.pushes import pushed_into, starting_between
from ..music.take import Span

MAX_BARS = 1024


@dataclass(frozen=True)
class Gap:
    runs: tuple[range, ...]  # of bar numbers: in order, and apart
    edges: tuple[Span, ...]  # each run's bar lines
    spans: tuple[Span, ...]  # the same, a 32nd earlier; or from and to a pushed note
    pushed_in: frozenset[Note] = frozenset()  # struck before a run, but filling its first bar
    pushed_out: frozenset[Note] = frozenset()  # struck in a run, but filling the bar after it

    @classmethod
    def of(cls, runs: list[range], clip: Clip, part: int = 0) -> Gap:
        if (count := sum(map(len, runs))) > MAX_BARS:
            raise MotifbridgeError(f"the gap has {count} bars; the limit is {MAX_BARS}", "limit")
        notes = clip.parts[part]
        edges = tuple((clip.meter.start(run.start), clip.meter.start(run.stop)) for run in runs)
        # Bar 1 reaches below zero only when a note is there, since "-120-3720" is awkward to read.
        floor = -EARLY if starting_between(notes, -EARLY, 0) else 0
        spans: list[Span] = []
        pushed_in: list[Note] = []
        pushed_out: list[Note] = []
        for run, (start, end) in zip(runs, edges, strict=True):
            into, out = (_pushed(clip, part, bar) for bar in (run.start, run.stop))
            # The span ends at a pushed note only if all that follows it is pushed too.
            is_cut = out and len(starting_between(notes, out[0].start, end - EARLY)) == len(out)
            spans.append(
                (into[0].start if into else max(start - EARLY, floor), out[0].start if is_cut else end - EARLY)
            )
            pushed_in += into
            pushed_out += out
        return cls(tuple(runs), edges, tuple(spans), frozenset(pushed_in), frozenset(pushed_out))

    def run_of(self, note: Note) -> int | None:
        """The run in whose span the note starts."""
        index = bisect_right(self.spans, note.start, key=lambda span: span[0]) - 1
        return index if index >= 0 and note.start < self.spans[index][1] else None

    def covers(self, note: Note) -> bool:
        return self.run_of(note) is not None

    def replaces(self, note: Note) -> bool:
        """Not a note that is over by the gap's first bar line: that one is written there, not played early."""
        run = self.run_of(note)
        if run is None or note in self.pushed_out:
            return False
        opening = self.edges[run][0]
        return note.end > opening and (note.start >= opening - EARLY or note in self.pushed_in)

    def split(self, notes: Sequence[Note]) -> tuple[list[Note], list[Note]]:
        """Of ordered notes: those that stay, and those that are replaced."""
        replaced = [note for span in self.spans for note in starting_between(notes, *span) if self.replaces(note)]
        return list(filterfalse(set(replaced).__contains__, notes)), replaced

    def without_pushes(self, staying: Sequence[Note]) -> Sequence[Note]:
        """With those pushed out of a run on their own bar line, where the model hears them: a run itself is hidden."""
        if not self.pushed_out:
            return staying
        lines = {note: min(end for _, end in self.edges if end > note.start) for note in self.pushed_out}
        return in_order(n._replace(start=lines[n], duration=n.end - lines[n]) if n in lines else n for n in staying)

    def held_through(self, notes: Sequence[Note]) -> list[range]:
        """The runs in which one of these notes, which stay, leaves a single voice nothing to play."""
        held = [n for n in notes if n.duration > QUARTER // 2 and self.edges and n.end > self.edges[0][0]]
        return [
            run
            for run, (start, end) in zip(self.runs, self.edges, strict=True)
            if any(note.start < start and note.end > max(end - QUARTER // 2, start) for note in held)
        ]

    def __str__(self) -> str:
        return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in self.runs)


def _pushed(clip: Clip, part: int, bar: int) -> list[Note]:
    """The notes pushed into that bar. A drum's length says nothing, and a bar of under two beats is all upbeat."""
    if clip.meter.signature(bar - 1).ticks < 2 * QUARTER:
        return []
    notes = pushed_into(clip.parts[part], clip.meter.start(bar))
    return [] if notes and clip.roles[part] == "drums" else notes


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

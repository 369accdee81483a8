"""The music that stays: its grid and texture, and the windows of it that the model reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..music.clip import Clip
from ..music.encoded import DURATION, DURATIONS, ONSET, between, merge
from ..music.grid import STEP, STEPS, bar_index, bar_line_before
from ..music.note import Note
from ..music.progression import Progression, beat_lines, to_chord_track
from .company import Company
from .features import MAX_WINDOW_STEPS, Problem
from .gap import Gap
from .marks import Marks

MAX_WINDOW_BARS = 28
_ENOUGH_ONSETS = 8  # fewer say nothing about a clip's grid
# A spacing in steps, and the places in a beat that only it explains.
_GRIDS = {12: (12,), 6: (6, 18), 3: (3, 9, 15, 21), 8: (8, 16), 4: (4, 20)}


@dataclass(frozen=True)
class Context:
    clip: Clip
    gap: Gap
    notes: Sequence[Note]  # of part 0, outside the gap
    shown: np.ndarray  # what the model hears of the part, encoded
    others: np.ndarray  # from `band_notes`
    chords: Progression = ()
    cues: Mapping[int, int] = field(default_factory=dict)  # by bar; see Problem

    def line(self, bar: int) -> int:
        return self.clip.meter.start(bar) // STEP

    def stretches(self, most_bars: int) -> list[range]:
        """The gap in pieces that the model writes in one go."""
        pieces = []
        for run in self.gap.runs:
            first = run.start
            for bar in run:
                too_long = self.line(bar + 2) - self.line(first) > MAX_WINDOW_STEPS // 4
                if bar == run[-1] or bar - first + 1 == most_bars or too_long:
                    pieces.append(range(first, bar + 1))
                    first = bar + 1
        return pieces

    def window(self, stretch: range) -> range:
        """As many bars as the model reads, a little more before the stretch than after."""
        opening = min(self.clip.meter.bar_at(int(self.shown[:1, ONSET].min(initial=0)) * STEP), 1)
        around = [
            *(
                (stretch.start - bar, bar)
                for bar in range(max(opening, stretch.start - MAX_WINDOW_BARS), stretch.start)
            ),
            *((1.2 * (bar - stretch[-1]), bar) for bar in range(stretch.stop, self.clip.bars + 1)[:MAX_WINDOW_BARS]),
        ]
        window = stretch
        for _, bar in sorted(around):
            wider = range(min(window.start, bar), max(window.stop, bar + 1))
            if len(wider) > MAX_WINDOW_BARS or self.line(wider.stop) - self.line(wider.start) > MAX_WINDOW_STEPS:
                break
            window = wider
        return window

    def problem(self, stretch: range, written: Sequence[np.ndarray], marks: Marks) -> Problem:
        """`written` holds a take's earlier stretches."""
        window = self.window(stretch)
        lines = np.array([self.line(bar) for bar in range(window.start, window.stop + 1)])
        own = merge([between(notes, lines[0], lines[-1]) for notes in (self.shown, *written[-MAX_WINDOW_BARS:])])
        runs = [run for run in self.gap.runs if run.start < window.stop and run.stop > window.start]
        in_gap = np.array([any(bar in run for run in runs) for bar in window])
        hidden = in_gap & (np.array(window) >= stretch.start)
        if not len(between(self.shown, lines[0], lines[-1])):
            hidden |= ~in_gap  # on an empty track, silence says nothing about what is wanted
        elif self.shown[-1, ONSET] < self.line(stretch.start):
            hidden |= np.array(window) >= stretch.start  # nor does the silence after a part's end
        own = own[~hidden[bar_index(lines, own[:, ONSET])]]
        origin, first = np.array([lines[0], 0, 0]), stretch.start - window.start
        others = between(self.others, lines[0], lines[-1]) - np.append(origin, 0)
        company = Company(others, to_chord_track(self.chords, beat_lines(lines * STEP)))
        cues = np.array([self.cues.get(bar, 0) for bar in window])
        return Problem(own - origin, company, lines - lines[0], hidden, cues, first, first + len(stretch), marks)

    def notes_per_beat(self, stretch: range) -> float | None:
        """Over the nearby bars that have notes."""
        window = self.window(stretch)
        counts = np.diff(np.searchsorted(self.shown[:, ONSET], [self.line(b) for b in [*window, window.stop]]))
        steps = sum(self.line(bar + 1) - self.line(bar) for bar, count in zip(window, counts, strict=True) if count)
        return counts.sum() * STEPS / steps if steps else None

    @cached_property
    def patience(self) -> int:
        """In bars: a part of long held notes need not strike in every bar."""
        lengths = DURATIONS[self.shown[:, DURATION]] / (self.line(2) - self.line(1))
        return max(int(np.ceil(np.percentile(lengths, 75) - 0.25)), 1) if len(lengths) else 1


def spacings(encoded: np.ndarray, clip: Clip, finer: bool) -> set[int]:
    """The grids, in steps, that these notes use; with `finer`, also the next level down."""
    onsets = np.unique(encoded[:, ONSET]) * STEP
    places = set(((onsets - bar_line_before(onsets, clip.meter)) // STEP % STEPS).tolist())
    used = {STEPS} | {spacing for spacing, telling in _GRIDS.items() if places.intersection(telling)}
    if finer or len(onsets) < _ENOUGH_ONSETS:
        used.add(4 if 8 in used and 6 not in used else 6)
    return used

"""The music that stays: its grid, texture and key, and the windows of it that the model reads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.clip import Clip
from ..music.encoded import DURATION, DURATIONS, ONSET, between, encode, merge
from ..music.grid import STEP, STEPS
from ..music.key import Key
from ..music.note import Note
from .gap import Gap
from .problem import MAX_GAP_BARS, MAX_WINDOW_STEPS, Problem
from .tokens import Marks

_MAX_WINDOW_BARS = 28
_ENOUGH_ONSETS = 8  # fewer say nothing about a clip's grid
# A spacing in steps, and the places in a beat that only it explains.
_GRIDS = {12: (12,), 6: (6, 18), 3: (3, 9, 15, 21), 8: (8, 16), 4: (4, 20)}


@dataclass(frozen=True)
class Surroundings:
    clip: Clip
    gap: Gap
    notes: Sequence[Note]  # of part 0, outside the gap
    lift: int  # whole octaves by which the model hears them moved, towards a range that was asked for

    @cached_property
    def own(self) -> np.ndarray:
        return encode(self.notes, self.clip.meter) + np.array([0, self.lift, 0])

    @cached_property
    def others(self) -> np.ndarray:
        return merge([encode(part, self.clip.meter) for part in self.clip.parts[1:] if not self.clip.drums])

    @cached_property
    def key(self) -> Key | None:
        notes = [*self.notes, *(note for part in self.clip.parts[1:] for note in part)]
        return Key.detect(notes) if notes else None

    def line(self, bar: int) -> int:
        return self.clip.meter.start(bar) // STEP

    def stretches(self) -> list[range]:
        """The gap in pieces that the model writes in one go."""
        pieces = []
        for run in self.gap.runs:
            first = run.start
            for bar in run:
                too_long = self.line(bar + 2) - self.line(first) > MAX_WINDOW_STEPS // 4
                if bar == run[-1] or bar - first + 1 == MAX_GAP_BARS or too_long:
                    pieces.append(range(first, bar + 1))
                    first = bar + 1
        return pieces

    def window(self, stretch: range) -> range:
        """As many bars as the model reads, a little more before the stretch than after."""
        opening = min(self.clip.meter.bar_at(int(self.own[:1, ONSET].min(initial=0)) * STEP), 1)
        around = [
            *(
                (stretch.start - bar, bar)
                for bar in range(max(opening, stretch.start - _MAX_WINDOW_BARS), stretch.start)
            ),
            *((1.2 * (bar - stretch[-1]), bar) for bar in range(stretch.stop, self.clip.bars + 1)[:_MAX_WINDOW_BARS]),
        ]
        window = stretch
        for _, bar in sorted(around):
            wider = range(min(window.start, bar), max(window.stop, bar + 1))
            if len(wider) > _MAX_WINDOW_BARS or self.line(wider.stop) - self.line(wider.start) > MAX_WINDOW_STEPS:
                break
            window = wider
        return window

    def problem(self, stretch: range, written: Sequence[np.ndarray], marks: Marks) -> Problem:
        """`written` holds a take's earlier stretches."""
        window = self.window(stretch)
        lines = np.array([self.line(bar) for bar in range(window.start, window.stop + 1)])
        own = merge([between(notes, lines[0], lines[-1]) for notes in (self.own, *written[-_MAX_WINDOW_BARS:])])
        runs = [run for run in self.gap.runs if run.start < window.stop and run.stop > window.start]
        in_gap = np.array([any(bar in run for run in runs) for bar in window])
        hidden = in_gap & (np.array(window) >= stretch.start)
        if not len(between(self.own, lines[0], lines[-1])):
            hidden |= ~in_gap  # on an empty track, silence says nothing about what is wanted
        own = own[~hidden[np.searchsorted(lines, own[:, ONSET], side="right") - 1]]
        origin, first = np.array([lines[0], 0, 0]), stretch.start - window.start
        others = between(self.others, lines[0], lines[-1]) - origin
        return Problem(own - origin, others, lines - lines[0], hidden, first, first + len(stretch), marks)

    def notes_per_beat(self, stretch: range) -> float | None:
        """Over the nearby bars that have notes."""
        window = self.window(stretch)
        counts = np.diff(np.searchsorted(self.own[:, ONSET], [self.line(b) for b in [*window, window.stop]]))
        steps = sum(self.line(bar + 1) - self.line(bar) for bar, count in zip(window, counts, strict=True) if count)
        return counts.sum() * STEPS / steps if steps else None

    @cached_property
    def patience(self) -> int:
        """In bars: a part of long held notes need not strike in every bar."""
        lengths = DURATIONS[self.own[:, DURATION]] / (self.line(2) - self.line(1))
        return max(int(np.ceil(np.percentile(lengths, 75) - 0.25)), 1) if len(lengths) else 1


def spacings(encoded: np.ndarray, clip: Clip, finer: bool) -> set[int]:
    """The grids, in steps, that these notes use; with `finer`, also the next level down."""
    onsets = np.unique(encoded[:, ONSET]) * STEP
    bars = range(clip.meter.bar_at(int(onsets.min(initial=0))), clip.meter.bar_at(int(onsets.max(initial=0))) + 1)
    lines = np.array([clip.meter.start(bar) for bar in bars])
    places = set(((onsets - lines[np.searchsorted(lines, onsets, side="right") - 1]) // STEP % STEPS).tolist())
    used = {STEPS} | {spacing for spacing, telling in _GRIDS.items() if places.intersection(telling)}
    if finer or len(onsets) < _ENOUGH_ONSETS:
        used.add(4 if 8 in used and 6 not in used else 6)
    return used

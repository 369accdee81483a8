"""Writes one part's gap for several takes at once, a stretch at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..music.encoded import PITCH
from ..music.key import Key
from ..runtime.runner import Runner
from .constraints import Constraints
from .decode import decode
from .features import MAX_GAP_BARS, Problem
from .marks import Marks

# What the temperature is multiplied by. A short gap with music after it must arrive there, so it is written coolly;
# this goes by its bars. A long or open one that is written coolly repeats its own bars far more than real music does.
_FOCUS = {2: 0.6, 6: 1.2}
_OPEN = 1.2
_MIDDLE = (36, 84)  # the registers that the model knows well
_USUAL_NOTES_PER_BEAT = {"melody": 1.4, "counter": 1.0, "bass": 1.2, "chords": 3.0, "drums": 4.0}
_STRETCHES_A_PART = 2**12  # so that each part and stretch has its own stream of noise


@dataclass(frozen=True, eq=False)
class PartRequest:
    """All that one take of one part is written from. Takes that have the same one share their first stretch's work."""

    constraints: Constraints
    marks: Marks
    key_is_known: bool  # or else it is detected afresh around each stretch
    departs: bool = True  # see `decode`
    focus: float = 1.0  # a share of the temperature

    def stretch_marks(self, stretch: range) -> Marks:
        controls, around, marks = self.constraints.controls, self.constraints.around, self.marks
        if controls.swell:
            run = next(run for run in around.gap.runs if stretch.start in run)
            way_there = (stretch.stop - run.start) / (len(run) + 0.5)
            return replace(marks, notes_per_beat=controls.swell[0] ** (1 - way_there) * controls.swell[1] ** way_there)
        usual = around.notes_per_beat(stretch) if controls.density else None
        if controls.density or not (len(around.shown) or self.constraints.inside.notes or marks.way.onsets):
            usual = marks.notes_per_beat or usual or _USUAL_NOTES_PER_BEAT[marks.role]
            marks = replace(marks, notes_per_beat=usual * (controls.density or 1))
        return replace(marks, ends_phrase=controls.ending and stretch[-1] == around.gap.runs[-1][-1])

    def transposition(self, problem: Problem) -> int:
        """Onto the white keys, and by octaves into the model's registers."""
        constraints = self.constraints
        key: Key = (None if self.key_is_known else problem.detected_key()) or constraints.key
        heard = next(
            p for p in (constraints.inside.encoded[:, PITCH], problem.own[:, PITCH], constraints.pitches) if len(p)
        )
        middle = 60 if constraints.drums else float(np.median(heard))
        return key.to_white_keys + 12 * int((np.clip(middle, *_MIDDLE) - middle) / 12)


def write_gap(
    runner: Runner, requests: Sequence[PartRequest], seeds: Sequence[int], temperature: float, part: int
) -> list[np.ndarray]:
    """Each take's encoded notes, kept ones included, in the clip's own steps. All have the same gap."""
    first = requests[0]
    around = first.constraints.around
    written: list[list[np.ndarray]] = [[] for _ in seeds]
    for number, stretch in enumerate(around.stretches(1 if first.constraints.controls.swell else MAX_GAP_BARS)):
        shared: dict[PartRequest, tuple[Problem, int]] = {}
        problems, rules = [], []
        for request, seed, notes in zip(requests, seeds, written, strict=True):
            constraints, marks = request.constraints, request.stretch_marks(stretch)
            if notes or request not in shared:
                problem = constraints.around.problem(stretch, notes, marks)
                shared[request] = problem, request.transposition(problem)
            problems.append(shared[request])
            frozen = constraints.inside.frozen_beats(constraints.controls.amount, seed)
            rules.append(constraints.rules(stretch, marks.notes_per_beat, frozen, notes))
        bars = next(len(run) for run in around.gap.runs if stretch.start in run)
        focus = np.interp(bars, list(_FOCUS), list(_FOCUS.values())) if problems[0][0].leads_somewhere else _OPEN
        stream, departs = part * _STRETCHES_A_PART + number, first.departs and not number
        posed, shifts = zip(*problems, strict=True)
        takes = decode(runner, posed, rules, shifts, seeds, temperature * focus * first.focus, stream, departs)
        for notes, take in zip(written, takes, strict=True):
            notes.append(take + np.array([around.line(stretch.start), 0, 0]))
    return [np.concatenate(notes) for notes in written]

"""Writes one part in every take of a batch."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...figures.choice import figures_for
from ...figures.realise import Room, realise
from ...harmony.keys import read_key
from ...inpaint.company import band_notes
from ...inpaint.constraints import Controls
from ...inpaint.gap import Gap
from ...inpaint.performance import perform
from ...inpaint.ways_of_playing import class_of
from ...inpaint.writing import PartRequest, write_gap
from ...music.clip import Clip
from ...music.encoded import encode_array
from ...music.feel import without_clashes
from ...music.genre import LEARNED_GENRES
from ...music.key import Key
from ...music.line import is_monophonic
from ...music.note import Note, in_order
from ...music.take import Ask
from ...music.track import Track
from ...runtime.runners import Runners
from .direction import Direction
from .drums import on_own_kit, tidied, with_crash, with_fill
from .dynamics import levelled, swell
from .harmony import heard_chords
from .part_plan import OPENING_BARS, Hearing, PartPlan

_ROOM_SHIFTS = (0, 3, -3)  # give other inversions
_UNASKED_FILL = 0.15  # less energy than one that is asked for
_NOTHING = np.zeros((0, 3), np.int64)


@dataclass(frozen=True)
class PartWriter:
    """One part of `clip`, whose roles are all stated."""

    runners: Runners
    clip: Clip
    ask: Ask
    direction: Direction
    runs: Sequence[range]
    part: int
    later: Sequence[int]  # parts still to be written, whose silence in the gap means nothing
    solo: bool
    key: Key | None  # of the music that is there; where there is none, each take has its own
    keeps_what_is_there: bool = False
    # By the identity of a track or a clip, which is kept too, so that no other can take its identity.
    _encoded: dict[int, tuple[Track, np.ndarray]] = field(default_factory=dict)
    _hearings: dict[int, tuple[Clip, Hearing]] = field(default_factory=dict)
    _requests: dict[int, PartRequest] = field(default_factory=dict)

    @cached_property
    def alone(self) -> Clip:
        return self.clip.changed(tracks=(self.clip.tracks[self.part],))

    @cached_property
    def gap(self) -> Gap:
        return Gap.of(list(self.runs), self.alone)

    @cached_property
    def held(self) -> list[range]:
        """The runs that one held note fills, in a single line."""
        held = self.gap.held_through(self.gap.split(self.alone.notes)[0])
        return held if held and not self.alone.drums and is_monophonic(self.alone.notes) else []

    @cached_property
    def _controls(self) -> Controls:
        controls, energy = self.direction.controls, self.direction.energy
        if energy is not None and controls.density is None and self.alone.notes and not self.starts_afresh:
            controls = replace(controls, density=None if energy == 0.5 else 2 ** (1.6 * (energy - 0.5)))
        if not (
            self.direction.reshapes or controls.keep or controls.lock or controls.ending or self.keeps_what_is_there
        ):
            controls = replace(controls, swell=swell(self.staying, self.gap))
        if self.keeps_what_is_there:
            return replace(controls, lock=[n for n, note in enumerate(self.alone.notes) if self.gap.replaces(note)])
        return controls if self.part == 0 else replace(controls, lock=())

    @cached_property
    def _opens_with_a_figure(self) -> bool:
        """Where a way of playing is named, or a genre that the model has heard little or none of."""
        role, direction = self.alone.roles[0], self.direction
        controls, is_whole = direction.controls, not self.staying
        if role in ("melody", "counter") or controls.keep or controls.lock or controls.amount < 1:
            return False
        if self.keeps_what_is_there and len(self.staying) < len(self.alone.notes):
            return False
        by_genre = direction.genre and direction.genre.name not in LEARNED_GENRES and is_whole
        return direction.figures_asked(role) or bool(by_genre)

    @property
    def starts_afresh(self) -> bool:
        """Whether it takes nothing from how the part has played."""
        return self._opens_with_a_figure or not self.alone.notes

    def prepared(self, clip: Clip, seed: int) -> tuple[PartPlan, PartRequest | None]:
        """For one take, whose clip has the parts written so far. There is no request if nothing is left to write."""
        if id(clip) not in self._hearings:
            self._hearings[id(clip)] = clip, self._hearing(clip)
        _, hearing = self._hearings[id(clip)]
        plan = self._plan(clip, hearing, seed)
        if not plan.gap.runs:
            return plan, None
        if plan is not self._usual or plan.differs_by(seed):
            return plan, plan.request(hearing, seed)
        if id(clip) not in self._requests:
            self._requests[id(clip)] = plan.request(hearing, seed)
        return plan, self._requests[id(clip)]

    def finished(self, clip: Clip, plan: PartPlan, request: PartRequest | None, written: np.ndarray, seed: int) -> Clip:
        new = plan.outside if plan.opened else []
        if request:
            new = [*new, *perform(request.constraints, plan.feel, written, seed)]
        if request and plan.role == "drums" and plan.is_new and not plan.opened:
            new = tidied(new, clip.meter, plan.pitches, request.marks.way.percussion != class_of("percussion", 0))
        return self._placed(clip, plan, new, seed) if request or new else clip

    def _placed(self, clip: Clip, plan: PartPlan, new: Sequence[Note], seed: int) -> Clip:
        direction, gap = self.direction, self._open_gap
        staying = self.staying
        if self.starts_afresh:
            new = without_clashes(new, staying, plan.monophonic)
        if self.starts_afresh and not plan.opened:
            new = [note._replace(velocity=Note(0, 0, 0).velocity) for note in new]  # the feel model plays them later
        elif not self.starts_afresh and not direction.controls.keep:
            new = levelled(new, staying, set(plan.inside.notes), gap, direction.energy)
        if plan.role == "drums" and not (direction.controls.keep or plan.inside.notes):
            new = gap.split(self._with_fills(in_order([*staying, *new]), plan, seed))[1]
        return clip.with_part(self.part, in_order([*staying, *new]))

    def _with_fills(self, beat: tuple[Note, ...], plan: PartPlan, seed: int) -> tuple[Note, ...]:
        """At the ends of phrases, in the last bar if that is asked for, and as a roll in most takes that build."""
        direction, last, kit = self.direction, self.runs[-1][-1], plan.pitches
        energy = 0.5 if direction.energy is None else direction.energy
        for bar in plan.phrase_ends(seed):
            beat = with_fill(beat, self.alone, bar, kit, energy - _UNASKED_FILL, seed // 2 + bar)
            beat = with_crash(beat, self.alone.meter.start(bar + 1 if bar < last else self.runs[-1].start), kit)
        rolls = bool(plan.controls.swell) and seed % 3 > 0 and not direction.fill
        return with_fill(beat, self.alone, last, kit, energy, seed, rolls) if direction.fill or rolls else beat

    @cached_property
    def _open_gap(self) -> Gap:
        return Gap.of([run for run in self.runs if run not in self.held], self.alone) if self.held else self.gap

    @cached_property
    def staying(self) -> list[Note]:
        return self._open_gap.split(self.alone.notes)[0]

    def _planned(self, clip: Clip, gap: Gap, key: Key, opened: bool = False) -> PartPlan:
        ways = self.runners.get("inpaint", self.ask.style).table("ways")
        return PartPlan(clip, gap, self.ask, self.direction, self._controls, key, opened, ways, self.solo)

    @cached_property
    def _usual(self) -> PartPlan | None:
        return None if self.starts_afresh else self._planned(self.alone, self._open_gap, self.key or Key(0))

    def _plan(self, clip: Clip, hearing: Hearing, seed: int) -> PartPlan:
        if self._usual:
            return self._usual
        key = self.key or read_key(clip) or Key(0)
        empty, (run, *rest) = self.alone.changed(parts=[()]), self.runs
        if not (notes := self._opening(clip, hearing, seed) if self._opens_with_a_figure else ()):
            return self._planned(empty, self.gap, key)
        left = [run for run in (run[OPENING_BARS:], *rest) if run]
        return self._planned(self.alone.changed(parts=[notes]), Gap.of(left, empty), key, opened=True)

    def _opening(self, clip: Clip, hearing: Hearing, seed: int) -> tuple[Note, ...]:
        """A starter figure in the gap's first bars. The key and range may leave nothing of it."""
        role, direction, run = self.alone.roles[0], self.direction, self.runs[0]
        genre, signature = direction.genre and direction.genre.name, clip.meter.signature(run.start)
        figures = figures_for(role, genre, direction.ways.get(role, ()), direction.energy, signature)
        tune = [note for notes, its in zip(clip.parts, clip.roles, strict=True) if its == "melody" for note in notes]
        shift = 12 * direction.octave + _ROOM_SHIFTS[seed // len(figures) % len(_ROOM_SHIFTS)]
        room = Room(self.ask.low, self.ask.high, self.ask.key, shift, in_order(tune))
        bars = min(OPENING_BARS, len(run))
        notes = realise(figures[seed % len(figures)], clip.meter, run.start, bars, hearing.chords, room)
        if role == "drums":
            allowed = replace(self.ask, key=None).allowed()
            notes = tuple(note for note in on_own_kit(notes, self.alone.notes, clip.meter) if note.pitch in allowed)
        elif self.ask.key and not direction.binds:
            notes = tuple(note for note in notes if note.pitch % 12 in self.ask.key.pitch_classes)
        return notes

    def _hearing(self, clip: Clip) -> Hearing:
        start = self.gap.edges[0][0]
        # A part that stops before the gap has not been written yet either.
        company = [
            part
            for part, notes in enumerate(clip.parts)
            if part != self.part and part not in self.later and notes and notes[-1].end > start + 1
        ]
        for track in (clip.tracks[part] for part in company if id(clip.tracks[part]) not in self._encoded):
            self._encoded[id(track)] = track, encode_array(track.array, clip.meter)
        others = band_notes((self._encoded[id(clip.tracks[part])][1], clip.roles[part]) for part in company)
        if clip.progression:
            return Hearing(others, clip.progression, "given")
        if any(clip.roles[part] in ("chords", "bass") for part in company):
            return Hearing(others, heard_chords(clip, self.runs, company), "heard")
        return Hearing(others, (), "none")


def write_part(writers: Sequence[PartWriter], clips: Sequence[Clip], seeds: Sequence[int]) -> list[Clip]:
    """Each take's clip, with its writer's part written. Takes with the same bars left to write are one batch."""
    first = writers[0]
    prepared = [writer.prepared(clip, seed) for writer, clip, seed in zip(writers, clips, seeds, strict=True)]
    batches: dict[Hashable, dict[int, PartRequest]] = {}
    for take, (plan, request) in enumerate(prepared):
        if request:
            batches.setdefault((plan.gap.runs, plan.opened), {})[take] = request
    runner, written = first.runners.get("inpaint", first.ask.style), dict[int, np.ndarray]()
    for batch in batches.values():
        notes = write_gap(
            runner, list(batch.values()), [seeds[take] for take in batch], first.ask.temperature, first.part
        )
        written |= zip(batch, notes, strict=True)
    return [
        writers[take].finished(clips[take], plan, request, written.get(take, _NOTHING), seeds[take])
        for take, (plan, request) in enumerate(prepared)
    ]

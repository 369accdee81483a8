"""Turns what a request allows into the Rules of each stretch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log2

import numpy as np

from ..music.cadence import closing_tones
from ..music.encoded import ONSET, PITCH, PITCHES, between, merge
from ..music.grid import STEP, STEPS, bar_index
from ..music.key import Key
from ..music.meter import EARLY, QUARTER
from ..music.note import Note
from ..music.track import ROLES, Role
from .chord_rules import ChordRules
from .company import ROLE
from .context import Context, spacings
from .features import MAX_GAP_BARS
from .kept_notes import KeptNotes
from .rules import LOCKED, Rules
from .ways_of_playing import Way

_TWO_HANDS = 6  # notes
_STEERING = 1.4  # for each doubling of the density
_SWELLING = 2.0  # a gap that builds is steered as this density is
_RUB_COST = 0.7  # without it, takes rub against the band a little more than real parts do
_FEW_TRIPLETS = 2  # as a class of a Way


@dataclass(frozen=True)
class Controls:
    keep: str | None = None
    lock: Sequence[int] = ()
    amount: float = 1.0
    density: float | None = None
    ending: bool = False
    swell: tuple[float, float] | None = None  # notes a beat before and after a gap that builds


@dataclass(frozen=True)
class Constraints:
    role: Role
    controls: Controls
    around: Context
    inside: KeptNotes
    key: Key  # given, or else detected
    pitches: list[int]  # those that the key, the range or the kit leave
    monophonic: bool
    way: Way = Way()  # noqa: RUF009 (it is immutable)
    chord_rules: ChordRules | None = None

    @property
    def drums(self) -> bool:
        return self.role == "drums"

    @cached_property
    def _spacings(self) -> set[int]:
        around = self.around
        known = merge([around.shown, self.inside.encoded])
        finer = (self.controls.density or 1) > 1 or self.controls.keep == "pitches" or not len(known)
        grids = spacings(known if len(known) else around.others, around.clip, finer or bool(self.way.onsets))
        return grids | ({STEPS // 3, STEPS // 6} if self.way.off_sixteenth > _FEW_TRIPLETS else set())

    @cached_property
    def _largest_chord(self) -> int:
        """A decoder that is pushed or heated can go on stacking notes."""
        sizes = np.unique(self.around.shown[:, ONSET], return_counts=True)[1]
        return 1 if self.monophonic else max(int(sizes.max(initial=0)) + 1, _TWO_HANDS)

    @cached_property
    def near_notes(self) -> list[Note]:
        """The notes that stay and that reach into the gap, or start just after it."""
        starts, ends = np.array(self.around.gap.edges).T
        near = [note for note in self.around.notes if note.end > starts[0] and note.start < ends[-1] + QUARTER]
        run = np.searchsorted(ends + QUARTER, [note.start for note in near], side="right")
        return [note for note, index in zip(near, run, strict=True) if note.end > starts[index]]

    def rules(self, stretch: range, pace: float | None, frozen_beats: np.ndarray, written: list[np.ndarray]) -> Rules:
        around, inside, keep = self.around, self.inside, self.controls.keep
        lines = np.array([around.line(bar) for bar in range(stretch.start, stretch.stop + 1)])
        start, end = int(lines[0]), int(lines[-1])
        origin, steps = np.array([start, 0, 0]), np.arange(start, end)
        staying = inside.staying(frozen_beats)
        fixed = self.near_notes + [note for note, stays in zip(inside.notes, staying, strict=True) if stays]
        fixed = [note for note in fixed if note.end > start * STEP and note.start < end * STEP + QUARTER]

        bar = bar_index(lines, steps)
        pulses = np.array([around.clip.meter.signature(number).unit for number in stretch])[bar]
        onsets = (steps - lines[bar]) % np.minimum(4 * STEPS // pulses, STEPS) == 0
        for spacing in self._spacings:
            onsets |= (steps - lines[bar]) % spacing == 0
        if any(run.stop == stretch.stop for run in around.gap.runs):
            onsets[-EARLY // STEP :] = False  # that belongs to the next bar's span
        if self.monophonic and keep != "rhythm":
            for note in fixed:
                onsets &= (steps * STEP < note.start - EARLY) | (steps * STEP >= note.end - EARLY // 2)

        if self.drums and keep == "rhythm":
            fixed = [note._replace(duration=1) for note in fixed if note.start >= start * STEP - EARLY]
        sounding = [(note.pitch, note.start // STEP - start, -(-note.end // STEP) - start) for note in fixed]
        rules = Rules(
            lines - start,
            self._pitch_table(start, end),
            onsets,
            sounding,
            self._largest_chord,
            max(around.patience, 1 + self._may_rest),
            entries=self.chord_rules.entries(around.chords, start, end) if self.chord_rules else (),
            rub_cost=0 if self.drums else _RUB_COST,
            locked=between(merge([inside.encoded[staying]]), start, end) - origin,
            closed=np.isin(steps // STEPS, frozen_beats),
        )
        density = _SWELLING if self.controls.swell else self.controls.density
        if not keep and density and pace:
            steering = min(_STEERING * abs(log2(density)), 1)
            # The cheapest way to be busy is to hammer one pitch.
            repeat_cost = steering * (density > 1 and not self.drums)
            rules = replace(rules, pace=pace, steering=steering, repeat_cost=repeat_cost)
        if not keep:
            return (
                replace(rules, cadence=self._cadence(rules, start)) if stretch.stop == self._closing_bar + 1 else rules
            )
        original, ends = merge([inside.encoded]), self._original_ends
        if keep == "rhythm" and written:
            for note, until in zip(np.concatenate(written), ends, strict=False):
                if until > start:
                    sounding.append((int(note[PITCH]), -1, int(until) - start))
        here = (original[:, ONSET] >= start) & (original[:, ONSET] < end)
        return replace(rules, keep=keep, original=original[here] - origin, original_ends=ends[here] - start)

    @property
    def _may_rest(self) -> bool:
        """For a whole bar, as a singer does between phrases, but not in a short gap."""
        is_long = max(map(len, self.around.gap.runs)) > MAX_GAP_BARS
        return self.role in ("melody", "counter") and is_long and not self.controls.density

    def _pitch_table(self, start: int, end: int) -> np.ndarray:
        """[steps, PITCHES]"""
        allowed = np.isin(np.arange(PITCHES), self.pitches)
        if not self.chord_rules or self.controls.keep:
            return np.broadcast_to(allowed, (end - start, PITCHES))
        return self.chord_rules.table(self.around.chords, start, end, allowed)

    @cached_property
    def _closing_bar(self) -> int:
        """The bar that must hold a cadence, or 0."""
        return self.around.gap.runs[-1][-1] * (self.controls.ending and not self.drums)

    def _cadence(self, rules: Rules, start: int) -> tuple[int, np.ndarray] | None:
        """The last bar rests on the tonic, or on the chord there: from its middle, if it is all the gap."""
        around, bar_line = self.around, int(rules.bar_lines[-2])
        signature = around.clip.meter.signature(self._closing_bar)
        halves = signature.ticks // signature.pulse % 2 == 0 and len(around.gap.runs[-1]) == 1
        onset = bar_line + (rules.length - bar_line) // 2 * halves
        if rules.locked[:, ONSET].max(initial=-1) >= onset or not rules.onsets[onset]:
            return None
        key = self.key
        triad = {tone for step in (0, 3, 4, 7) if (tone := (key.tonic + step) % 12) in key.pitch_classes}
        tick = (start + onset) * STEP
        chord = next((chord for begin, end, chord in around.chords if begin <= tick < end), None)
        held = chord.pitch_classes if chord else frozenset()
        is_above = self.monophonic or bool((around.others[:, ROLE] == ROLES.index("bass")).any())
        for tones in closing_tones(key.tonic, triad, held)[0 if self.monophonic else 1 :]:  # a chord needs its triad
            if (pitches := rules.pitches[onset] & np.isin(np.arange(PITCHES) % 12, list(tones))).any():
                return onset, pitches if is_above else self._on_its_root(pitches, chord.root if chord else key.tonic)
        return None

    def _on_its_root(self, pitches: np.ndarray, root_class: int) -> np.ndarray:
        """The root nearest the part's own bass is required, and nothing lies below it."""
        roots = np.flatnonzero(pitches & (np.arange(PITCHES) % 12 == root_class))
        if not len(roots) or not len(self.around.shown):
            return pitches
        root = roots[np.abs(roots - np.percentile(self.around.shown[:, PITCH], 10)).argmin()]
        return np.where(np.arange(PITCHES) == root, LOCKED, pitches & (np.arange(PITCHES) > root))

    @cached_property
    def _original_ends(self) -> np.ndarray:
        """Rounded up, and with room for a next note that is played early."""
        if self.drums:  # a kit is too small to wait for a drum to stop ringing
            return merge([self.inside.encoded])[:, ONSET] + 1
        ranks = self.inside.ranks
        looseness = np.abs(self.inside.encoded[:, ONSET] * STEP - [note.start for note in self.inside.notes]).max()
        ends = np.zeros(ranks.max() + 1, np.int64)
        np.maximum.at(ends, ranks, [-(-(note.end + looseness) // STEP) for note in self.inside.notes])
        return ends

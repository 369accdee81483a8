"""One request's way from the user's clip to encoded notes, a stretch at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log2

import numpy as np

from ..music.encoded import ONSET, PITCH, PITCHES, between, merge
from ..music.grid import STEP, STEPS
from ..music.key import Key
from ..music.meter import EARLY, QUARTER
from ..music.note import Note
from ..music.take import Ask
from ..runtime.runner import Runners
from .decode import decode
from .kept import Inside
from .likeliest import likeliest
from .rules import LOCKED, Rules
from .surroundings import Surroundings, spacings
from .tokens import Marks

# A gap with music after it must arrive there, so it is written at a share of the temperature, by its length in bars.
# A long one that is written coolly falls into repeating its own bars.
_FOCUS = {2: 0.6, 6: 1.0}
_MIDDLE = (40, 80)  # the registers that the model knows well
_TWO_HANDS = 6  # notes
_USUAL_NOTES_PER_BEAT = {"melody": 1.4, "bass": 1.0, "chords": 1.2, "piano": 3.5, "drums": 4.0}


@dataclass(frozen=True)
class Controls:
    keep: str | None = None
    lock: Sequence[int] = ()
    amount: float = 1.0
    density: float | None = None
    role: str | None = None
    drums: bool = False
    ending: bool = False


@dataclass(frozen=True)
class Filling:
    ask: Ask
    controls: Controls
    around: Surroundings
    inside: Inside
    pitches: list[int]
    monophonic: bool

    def write(self, runners: Runners, seeds: Sequence[int]) -> list[np.ndarray]:
        """Each take's encoded notes, kept ones included, in the clip's own steps."""
        runner = runners.get("inpaint", self.ask.style)
        written: list[list[np.ndarray]] = [[] for _ in seeds]
        frozen = [self.inside.frozen_beats(self.controls.amount, seed) for seed in seeds]
        for stream, stretch in enumerate(self.around.stretches()):
            marks = self._marks(stretch)
            plain = self.around.problem(stretch, [], marks)
            problems = [self.around.problem(stretch, notes, marks) for notes in written] if stream else [plain]
            rules = [self._rules(stretch, marks, beats, notes) for beats, notes in zip(frozen, written, strict=True)]
            key = self.ask.key or (plain.detected_key() if len(plain.own) + len(plain.others) else self.around.key)
            shift = self._transposition(key or Key(0), plain.own)
            if self.ask.temperature:
                temperature = self.ask.temperature * (self._focus(stretch) if plain.leads_somewhere else 1)
                takes = decode(runner, problems, rules, shift, seeds, temperature, stream)
            else:
                takes = [likeliest(runners, self.ask.style, problems[0], rules[0], shift, stream)]
            for notes, take in zip(written, takes, strict=True):
                notes.append(take + np.array([self.around.line(stretch.start), 0, 0]))
        return [np.concatenate(notes) for notes in written]

    def _focus(self, stretch: range) -> float:
        bars = next(len(run) for run in self.around.gap.runs if stretch.start in run)
        return float(np.interp(bars, list(_FOCUS), list(_FOCUS.values())))

    def _marks(self, stretch: range) -> Marks:
        controls = self.controls
        marks = Marks(self.around.clip.tempo, "drums" if controls.drums else controls.role)
        if controls.density is not None or not len(self.around.own) + len(self.inside.notes):
            usual = self.around.notes_per_beat(stretch) or _USUAL_NOTES_PER_BEAT[marks.role or "melody"]
            marks = replace(marks, notes_per_beat=usual * (controls.density or 1))
        return replace(marks, ends_phrase=controls.ending and stretch[-1] == self.around.gap.runs[-1][-1])

    def _transposition(self, key: Key, own: np.ndarray) -> int:
        """Onto the white keys, and by octaves into the model's registers."""
        if self.controls.drums:
            return 0
        heard = next(p for p in (self.inside.encoded[:, PITCH], own[:, PITCH], self.pitches) if len(p))
        middle = float(np.median(heard))
        return key.to_white_keys + 12 * int((np.clip(middle, *_MIDDLE) - middle) / 12)

    @cached_property
    def _spacings(self) -> set[int]:
        around = self.around
        known = merge([around.own, self.inside.encoded])
        finer = (self.controls.density or 1) > 1 or self.controls.keep == "pitches" or not len(known)
        return spacings(known if len(known) else around.others, around.clip, finer)

    @cached_property
    def _largest_chord(self) -> int:
        """A decoder that is pushed or heated can go on stacking notes."""
        sizes = np.unique(self.around.own[:, ONSET], return_counts=True)[1]
        return 1 if self.monophonic else max(int(sizes.max(initial=0)) + 1, _TWO_HANDS)

    @cached_property
    def near_notes(self) -> list[Note]:
        """The notes that stay and that reach into the gap, or start just after it."""
        starts, ends = np.array(self.around.gap.edges).T
        near = [note for note in self.around.notes if note.end > starts[0] and note.start < ends[-1] + QUARTER]
        run = np.searchsorted(ends + QUARTER, [note.start for note in near], side="right")
        return [note for note, index in zip(near, run, strict=True) if note.end > starts[index]]

    def _rules(self, stretch: range, marks: Marks, frozen_beats: np.ndarray, written: list[np.ndarray]) -> Rules:
        around, inside, keep = self.around, self.inside, self.controls.keep
        lines = np.array([around.line(bar) for bar in range(stretch.start, stretch.stop + 1)])
        start, end = int(lines[0]), int(lines[-1])
        origin, steps = np.array([start, 0, 0]), np.arange(start, end)
        staying = inside.staying(frozen_beats)
        fixed = self.near_notes + [note for note, stays in zip(inside.notes, staying, strict=True) if stays]
        fixed = [note for note in fixed if note.end > start * STEP and note.start < end * STEP + QUARTER]

        bar = np.searchsorted(lines, steps, side="right") - 1
        pulses = np.array([around.clip.meter.signature(number).unit for number in stretch])[bar]
        onsets = (steps - lines[bar]) % np.minimum(4 * STEPS // pulses, STEPS) == 0
        for spacing in self._spacings:
            onsets |= (steps - lines[bar]) % spacing == 0
        if any(run.stop == stretch.stop for run in around.gap.runs):
            onsets[-EARLY // STEP :] = False  # that belongs to the next bar's span
        if self.monophonic and keep != "rhythm":
            for note in fixed:
                onsets &= (steps * STEP < note.start - EARLY) | (steps * STEP >= note.end - EARLY // 2)

        if self.controls.drums and keep == "rhythm":
            fixed = [note._replace(duration=1) for note in fixed if note.start >= start * STEP - EARLY]
        sounding = [(note.pitch, note.start // STEP - start, -(-note.end // STEP) - start) for note in fixed]
        rules = Rules(
            lines - start,
            np.isin(np.arange(PITCHES), self.pitches),
            onsets,
            sounding,
            self._largest_chord,
            around.patience,
            locked=between(merge([inside.encoded[staying]]), start, end) - origin,
            closed=np.isin(steps // STEPS, frozen_beats),
        )
        if not keep and (density := self.controls.density) and (pace := marks.notes_per_beat):
            steering = min(abs(log2(density)), 1)
            # The cheapest way to be busy is to hammer one pitch.
            repeat_cost = steering * (density > 1 and not self.controls.drums)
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

    @cached_property
    def _closing_bar(self) -> int:
        """The bar that must hold a cadence, or 0."""
        return self.around.gap.runs[-1][-1] * (self.controls.ending and not self.controls.drums)

    def _cadence(self, rules: Rules, start: int) -> tuple[int, np.ndarray] | None:
        """The last bar rests on the tonic, or on a context part's chord: from its middle, if it is all the gap."""
        around, bar_line = self.around, int(rules.bar_lines[-2])
        signature = around.clip.meter.signature(self._closing_bar)
        halves = signature.ticks // signature.pulse % 2 == 0 and len(around.gap.runs[-1]) == 1
        onset = bar_line + (rules.length - bar_line) // 2 * halves
        if rules.locked[:, ONSET].max(initial=-1) >= onset or not rules.onsets[onset]:
            return None
        key = self.ask.key or around.key or Key(0)
        triad = {tone for step in (0, 3, 4, 7) if (tone := (key.tonic + step) % 12) in key.pitch_classes}
        tick = (start + onset) * STEP
        held = {n.pitch % 12 for part in around.clip.parts[1:] for n in part if n.start - QUARTER < tick < n.end}
        for tones in ({key.tonic} if self.monophonic else triad, triad, held):
            if (
                pitches := rules.pitches & np.isin(np.arange(PITCHES) % 12, list(tones & held if held else tones))
            ).any():
                return onset, pitches if self.monophonic or held else self._on_its_root(pitches, key)
        return None

    def _on_its_root(self, pitches: np.ndarray, key: Key) -> np.ndarray:
        """The tonic nearest the part's own bass is required, and nothing lies below it."""
        roots = np.flatnonzero(pitches & (np.arange(PITCHES) % 12 == key.tonic))
        if not len(roots) or not len(self.around.own):
            return pitches
        root = roots[np.abs(roots - np.percentile(self.around.own[:, PITCH], 10)).argmin()]
        return np.where(np.arange(PITCHES) == root, LOCKED, pitches & (np.arange(PITCHES) > root))

    @cached_property
    def _original_ends(self) -> np.ndarray:
        """Rounded up, and with room for a next note that is played early."""
        if self.controls.drums:  # a kit is too small to wait for a drum to stop ringing
            return merge([self.inside.encoded])[:, ONSET] + 1
        ranks = self.inside.ranks
        looseness = np.abs(self.inside.encoded[:, ONSET] * STEP - [note.start for note in self.inside.notes]).max()
        ends = np.zeros(ranks.max() + 1, np.int64)
        np.maximum.at(ends, ranks, [-(-(note.end + looseness) // STEP) for note in self.inside.notes])
        return ends

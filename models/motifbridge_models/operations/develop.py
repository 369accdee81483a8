"""The `develop` operation."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED, distinct_takes
from ..motif import layout
from ..motif.labeller import KINDS, REPETITION, described, variants_after
from ..motif.melody import write_melodies
from ..motif.score import Ground, fixed_shape, region_shape, tables
from ..motif.setting import ground_for, heard_key
from ..motif.shapes import Shape, why_impossible
from ..motif.subject import Register, Subject
from ..motif.tokens import MOTIF, Phrase, region_of
from ..motif.variants import Variants
from ..music.clip import Clip
from ..music.encoded import ONSET, encode
from ..music.errors import MotifbridgeError
from ..music.feel import Feel, without_clashes
from ..music.grid import STEP, STEPS
from ..music.key import Key
from ..music.line import legato_limited
from ..music.note import in_order
from ..music.progression import parse_progression
from ..music.take import Ask, Take, whole_span
from ..runtime.batching import Arrays
from ..runtime.runner import Runner, Runners

_AMOUNT = 0.4
_USUAL_NOTES_PER_BEAT = 1.2
_DENSITY_PULL = 0.5


def develop(
    runners: Runners, clip: Clip, ask: Ask, bars: int = 8, plan: str | None = None, chords: str | None = None
) -> list[Take]:
    development = Development.of(runners.get("motif"), clip, ask, bars, chords, layout.parse_plan(plan or ""))
    return [
        development.take(line, seed)
        for seed, line in distinct_takes(ask, development.write, lambda line: line[:, :2].tobytes())
    ]


@dataclass(frozen=True)
class Development:
    runner: Runner
    ask: Ask
    subject: Subject
    key: Key
    register: Register
    ground: Ground
    variants: Variants
    plan: Sequence[str]
    notes_per_beat: float | None = None  # asked for; otherwise it follows the motif

    @classmethod
    def of(
        cls, runner: Runner, clip: Clip, ask: Ask, bars: int, chords: str | None, plan: Sequence[str] = ()
    ) -> "Development":
        subject = Subject.of(clip, "develop", pickup=False)
        if bars <= subject.bars:
            raise MotifbridgeError(f"bars is {bars}, and the motif already has {subject.bars}; ask for more bars")
        spans = parse_progression(chords, clip.meter, subject.first_bar, bars) if chords else ()
        key = ask.key or heard_key(clip.notes, clip, spans) or Key(0)
        register = Register.around(ask, key, [note.pitch for note in subject.written])
        motif = subject.encoded(register)
        scale = key.pitch_classes if ask.key else key.pitch_classes | subject.pitch_classes
        ground = ground_for(clip, subject.first_bar, bars, spans, key, scale, register, bool(ask.key), motif[:, ONSET])
        return cls(
            runner, ask, subject, key, register, ground, Variants(runner, motif, subject.bar_lines(subject.bars)), plan
        )

    @property
    def bars(self) -> int:
        return len(self.ground.bar_lines) - 1

    def write(self, seeds: Sequence[int]) -> list[np.ndarray]:
        lines = write_melodies(self.runner, self.scores(seeds), seeds, self.ask.temperature)
        if not self.plan:
            return lines
        bar_lines, unit = self.ground.bar_lines, self.subject.bars
        form = layout.planned(self.plan, layout.open_slots(bar_lines, unit), unit, self.bars)
        return [layout.without_strays(line, form, bar_lines, unit, self.ground.grid) for line in lines]

    def scores(self, seeds: Sequence[int]) -> list[Arrays]:
        rngs = [np.random.default_rng([seed if self.ask.temperature else 0, 1]) for seed in seeds]
        forms = [self._form(rng) for rng in rngs]
        # Every take's variants are written in one batch, each with noise drawn from its take's seed.
        wanted = [(take, kind, shape) for take, (_, shapes) in enumerate(forms) for kind, shape in shapes.items()]
        noise_seeds = [int(rngs[take].integers(FIRST_DEPARTING_SEED)) for take, _, _ in wanted]
        lines = (
            self.variants.write([row[1:] for row in wanted], _AMOUNT, noise_seeds, self.ask.temperature)
            if wanted
            else []
        )
        written: list[dict[str, np.ndarray]] = [{} for _ in seeds]
        for (take, kind, _), line in zip(wanted, lines, strict=True):
            written[take][kind] = line
        return [self._score(form, variants, rng) for (form, _), variants, rng in zip(forms, written, rngs, strict=True)]

    def _form(self, rng: np.random.Generator) -> tuple[layout.Layout, dict[str, Shape]]:
        motif, unit = self.variants.motif, self.subject.bars
        shapes, reasons = {}, {}
        for kind in KINDS:
            reasons[kind] = why_impossible(kind, motif, len(self.variants.slots) - len(motif))
            if not reasons[kind] and not (kind == REPETITION and self.register.lift):
                rules = [lambda onsets: np.tile(self.ground.scale, (len(onsets), 1))]
                if shape := self.variants.shape(kind, rules, _AMOUNT * (kind != REPETITION), self.ask.temperature, rng):
                    shapes[kind] = shape
        slots = layout.open_slots(self.ground.bar_lines, unit)
        if self.plan:
            form = layout.planned(self.plan, slots, unit, self.bars)
        else:
            form = layout.drawn(self.runner.table("layout"), shapes, slots, unit, self.bars, rng)
        for _, kind in form:
            if kind not in shapes:
                raise MotifbridgeError(reasons[kind] or f"no {kind} of this motif fits the key and range", "impossible")
        return form, {kind: shape for kind, shape in shapes.items() if any(kind == used for _, used in form)}

    def _score(self, form: layout.Layout, variants: dict[str, np.ndarray], rng: np.random.Generator) -> Arrays:
        ground, motif, unit = self.ground, self.variants.motif, self.subject.bars
        lines = ground.bar_lines
        regions = [(0, lines[unit], fixed_shape(motif), motif)]
        for bar, kind in form:
            shape = region_shape(ground, kind, motif, variants[kind], lines[bar], closes=bar + unit == self.bars)
            regions.append((lines[bar], lines[bar + unit], shape, variants[kind]))
        last_onset = None
        if regions[-1][1] < lines[-1]:  # the cadence needs a few free notes before it
            arrivals = ground.strong[ground.strong >= lines[-2]]
            last_onset = int(arrivals[-1 if regions[-1][1] == lines[-2] or rng.random() < 0.4 else 0])

        own_density = len(motif) * STEPS / lines[unit]
        phrase = Phrase(
            lines,
            ground.harmony,
            {MOTIF: motif} | {region_of(kind): line for kind, line in variants.items()},
            unit,
            [(0, MOTIF, motif[:, ONSET]), *((bar, region_of(kind), variants[kind][:, ONSET]) for bar, kind in form)],
            ground.minor,
            self.notes_per_beat or own_density**0.6 * _USUAL_NOTES_PER_BEAT**0.4,
            closes=True,
        )
        pull = _DENSITY_PULL * log2(self.notes_per_beat / _USUAL_NOTES_PER_BEAT) if self.notes_per_beat else 0
        return phrase.arrays() | tables(ground, regions, last_onset, pull)

    def take(self, line: np.ndarray, seed: int) -> Take:
        subject, clip = self.subject, self.subject.clip
        end = subject.start + int(self.ground.bar_lines[-1]) * STEP
        written = self.register.heard(line[len(subject.written) :], subject.start)
        played = Feel(subject.played, clip.meter).play(written)
        played[-1] = played[-1]._replace(duration=end - played[-1].start)
        # A motif that rings on past its last bar line keeps its length, and only its own pitch must wait.
        new = without_clashes(legato_limited(played, end), clip.notes, monophonic=False)
        notes = in_order([*clip.notes, *new])

        heard = encode([*subject.written, *written], clip.meter) - np.array([subject.start // STEP, 0, 0])
        found = [(0, "motif"), *variants_after(heard, self.ground.bar_lines, 0, subject.bars)]
        details = {"variants": described([(subject.first_bar + bar, kind) for bar, kind in found], subject.bars)}
        base = clip.changed(length=max(end, clip.length))
        return Take(
            base, {0: notes}, 0, end, (whole_span(notes, end),), seed, self.key, f"melody of {self.bars} bars", details
        )

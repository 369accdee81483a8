"""Grows a motif into a melody: a layout of variants, their lines, and the phrase model's notes around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED
from ..music.encoded import ONSET, PITCH, encode
from ..music.errors import MotifbridgeError
from ..music.feel import Feel, without_clashes
from ..music.grid import STEP, STEPS, bar_index
from ..music.line import legato_limited
from ..music.note import Note, in_order
from ..runtime.batching import Arrays
from ..runtime.runner import Runner
from . import layout
from .fitting import resolved
from .ground import Ground
from .labeller import KINDS, REPETITION, described, variants_after
from .melody import write_melodies
from .score import fixed_shape, region_shape, tables
from .setting import Setting
from .shapes import Shape, why_impossible
from .subject import Register, Subject
from .tokens import MOTIF, Phrase, region_of
from .variants import Variants

_AMOUNT = 0.4
_USUAL_NOTES_PER_BEAT = 1.2
_DENSITY_PULL = 0.5


def struck(line: np.ndarray) -> frozenset[tuple[int, int]]:
    """Each note's onset and pitch, by which twins are known."""
    return frozenset(zip(line[:, ONSET].tolist(), line[:, PITCH].tolist(), strict=True))


@dataclass(frozen=True)
class Development:
    runner: Runner
    temperature: float
    subject: Subject
    register: Register
    ground: Ground
    variants: Variants
    plan: Sequence[str]  # the user's: it is met exactly, or refused
    outline: Sequence[str] | None = None  # or ours, a step for each stretch after the motif, met where it can be
    notes_per_beat: float | None = None  # asked for; otherwise it follows the motif

    @classmethod
    def of(cls, runner: Runner, subject: Subject, setting: Setting, plan: Sequence[str] = ()) -> "Development":
        if setting.bars <= subject.bars:
            raise MotifbridgeError(
                f"bars is {setting.bars}, and the motif already has {subject.bars}; ask for more bars"
            )
        register = Register.around(setting.ask, setting.key, [note.pitch for note in subject.written])
        motif = subject.encoded(register)
        ground = setting.ground(subject.clip.meter, subject.first_bar, register, motif, subject.pitch_classes)
        variants = Variants(runner, motif, subject.bar_lines(subject.bars))
        return cls(runner, setting.ask.temperature, subject, register, ground, variants, plan)

    @property
    def bars(self) -> int:
        return len(self.ground.bar_lines) - 1

    def write(self, seeds: Sequence[int]) -> list[np.ndarray]:
        return list(map(self.settled, write_melodies(self.runner, self.scores(seeds), seeds, self.temperature)))

    def settled(self, line: np.ndarray) -> np.ndarray:
        """With held notes moved off their rubs, and with no variant that the plan lacks."""
        self.runner.checkpoint()
        ground, unit = self.ground, self.subject.bars
        form = layout.planned(self.plan, layout.open_slots(ground.bar_lines, unit), unit, self.bars)
        stay = [bar + offset for bar in (0, *(bar for bar, _ in form)) for offset in range(unit)]
        movable = ~np.isin(bar_index(ground.bar_lines, line[:, ONSET]), stay)
        movable[-1] = False
        line = resolved(line, ground, movable)
        return layout.without_strays(line, form, ground, unit) if self.plan else line

    def scores(self, seeds: Sequence[int]) -> list[Arrays]:
        rngs = [np.random.default_rng([seed if self.temperature else 0, 1]) for seed in seeds]
        forms = [self._form(rng) for rng in rngs]
        # Every take's variants are written in one batch, each with noise drawn from its take's seed.
        wanted = [(take, kind, shape) for take, (_, shapes) in enumerate(forms) for kind, shape in shapes.items()]
        noise_seeds = [int(rngs[take].integers(FIRST_DEPARTING_SEED)) for take, _, _ in wanted]
        lines = (
            self.variants.write([row[1:] for row in wanted], _AMOUNT, noise_seeds, self.temperature) if wanted else []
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
                amount = _AMOUNT * (kind != REPETITION)
                if shape := self.variants.shape(kind, [self.ground.in_scale], amount, self.temperature, rng):
                    shapes[kind] = shape
        slots = layout.open_slots(self.ground.bar_lines, unit)
        if self.plan:
            form = layout.planned(self.plan, slots, unit, self.bars)
        elif self.outline is not None:
            form = [(bar, kind) for bar, kind in zip(slots, self.outline, strict=False) if kind in shapes]
        else:
            form = layout.drawn(self.runner.table("layout"), shapes, slots, unit, self.bars, rng)
        for _, kind in form:
            if kind not in shapes:
                raise MotifbridgeError(reasons[kind] or f"no {kind} of this motif fits the key and range", "impossible")
        return form, {kind: shape for kind, shape in shapes.items() if any(kind == used for _, used in form)}

    def _score(self, form: layout.Layout, variants: dict[str, np.ndarray], rng: np.random.Generator) -> Arrays:
        self.runner.checkpoint()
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

    def played(self, line: np.ndarray) -> tuple[Note, ...]:
        """The clip's own notes, and the new ones in their manner. None is held against a chord that it would spoil."""
        subject, clip, line = self.subject, self.subject.clip, line[len(self.subject.written) :]
        end = subject.start + int(self.ground.bar_lines[-1]) * STEP
        played = Feel(subject.played, clip.meter).play(self.register.heard(line, subject.start))
        played[-1] = played[-1]._replace(duration=end - played[-1].start)
        stops = self.ground.stops(line[:, ONSET])[np.arange(len(line)), line[:, PITCH] % 12]
        longest = (np.maximum(stops - line[:, ONSET], STEPS // 4) * STEP).tolist()
        played = [note._replace(duration=min(note.duration, most)) for note, most in zip(played, longest, strict=True)]
        # A motif that rings on past its last bar line keeps its length, and only its own pitch must wait.
        return in_order([*clip.notes, *without_clashes(legato_limited(played, end), clip.notes, monophonic=False)])

    def variants_in(self, line: np.ndarray) -> str:
        """What each bar turned out to be: "1 motif, 3 inversion"."""
        subject = self.subject
        written = self.register.heard(line[len(subject.written) :], subject.start)
        heard = encode([*subject.written, *written], subject.clip.meter) - np.array([subject.start // STEP, 0, 0])
        found = [(0, "motif"), *variants_after(heard, self.ground.bar_lines, 0, subject.bars)]
        return described([(subject.first_bar + bar, kind) for bar, kind in found], subject.bars)


def write_together(developments: Sequence[Development], seeds: Sequence[int]) -> list[np.ndarray]:
    """One line from each, in one batch."""
    scores = [each.scores([seed])[0] for each, seed in zip(developments, seeds, strict=True)]
    lines = write_melodies(developments[0].runner, scores, seeds, developments[0].temperature)
    return [each.settled(line) for each, line in zip(developments, lines, strict=True)]

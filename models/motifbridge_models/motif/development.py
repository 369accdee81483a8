"""Grows a motif into a melody: a layout of variants, their lines, and the phrase model's notes around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED
from ..music.encoded import DURATION, ONSET, PITCH, encode, shifted
from ..music.errors import MotifbridgeError
from ..music.feel import Feel, without_clashes
from ..music.grid import STEP, STEPS, bar_index
from ..music.line import legato_limited
from ..music.meter import EARLY
from ..music.note import Note, in_order
from ..runtime.batching import Arrays
from ..runtime.runner import Runner
from . import layout
from .chord_chart import ChordChart
from .fitting import resolved
from .hook import Hook
from .labeller import KINDS, REPETITION, described, variants_after
from .phrase_rules import Region, rule_tables, rules_over_chords
from .phrases import write_phrases
from .register import Register
from .request import MelodyRequest
from .tokens import MOTIF, SIXTEENTH, THIRTY_SECOND, Phrase, region_of
from .variant_rules import NoteRules
from .variants import Variants

_AMOUNT = 0.4  # as for `vary`: close enough that a listener knows the motif again
_USUAL_NOTES_PER_BEAT = 1.2
_OWN_DENSITY = 0.6  # the motif's weight in the free bars' density; the usual one has the rest
_DENSITY_PULL = 0.5  # nats for each halving of a distance, where twice the usual density is asked for
_LATE_CLOSE = 0.4  # how often the closing note comes in the middle of its bar, not on the downbeat


@dataclass(frozen=True)
class Development:
    runner: Runner
    temperature: float
    hook: Hook
    register: Register
    chart: ChordChart
    variants: Variants
    plan: Sequence[str]  # the user's: each step gets its bars, or the request is refused
    outline: Sequence[str] | None = None  # or ours, a step for each stretch after the motif, met where it can be
    notes_per_beat: float | None = None  # asked for; otherwise it follows the motif

    @classmethod
    def of(cls, runner: Runner, hook: Hook, request: MelodyRequest, plan: Sequence[str] = ()) -> "Development":
        if request.bars <= hook.bars:
            raise MotifbridgeError(f"bars is {request.bars}, and the motif already has {hook.bars}; ask for more bars")
        register = Register.around(request.ask, request.key, [note.pitch for note in hook.written])
        motif = hook.encoded(register)
        chart = request.chart(hook.clip.meter, hook.first_bar, register, motif, hook.pitch_classes)
        variants = Variants(runner, motif, hook.bar_lines(hook.bars))
        return cls(runner, request.ask.temperature, hook, register, chart, variants, plan)

    @property
    def bars(self) -> int:
        return len(self.chart.bar_lines) - 1

    @property
    def _first_free_step(self) -> int:
        """New notes wait for the motif's last bar line, and for a note that is held across it by more than legato."""
        held_until = -(-(self.hook.released - EARLY - self.hook.start) // STEP)
        return max(int(self.chart.bar_lines[self.hook.bars]), held_until)

    @property
    def _slots(self) -> list[int]:
        """A release that only trails over a bar line leaves that bar to a variant, whose first note waits for it."""
        return layout.open_slots(self.chart.bar_lines, self.hook.bars, self._first_free_step - THIRTY_SECOND)

    def write(self, seeds: Sequence[int]) -> list[np.ndarray]:
        """An encoded line for each seed, the motif included."""
        return list(map(self.resolved, write_phrases(self.runner, self.phrase_inputs(seeds), seeds, self.temperature)))

    def resolved(self, line: np.ndarray) -> np.ndarray:
        """With held notes moved off their rubs. The motif, planned variants and the closing note stay."""
        self.runner.checkpoint()
        unit = self.hook.bars
        form = layout.planned(self.plan, self._slots, unit, self.bars)
        stay = [bar + offset for bar in (0, *(bar for bar, _ in form)) for offset in range(unit)]
        movable = ~np.isin(bar_index(self.chart.bar_lines, line[:, ONSET]), stay)
        movable[-1] = False
        return resolved(line, self.chart, movable)

    def phrase_inputs(self, seeds: Sequence[int]) -> list[Arrays]:
        """What the phrase model is given for each seed: a layout, its variants, and the rules."""
        rngs = [np.random.default_rng([seed if self.temperature else 0, 1]) for seed in seeds]
        forms = [self._form(rng) for rng in rngs]
        # Every take's variants are written in one batch, each with noise drawn from its take's seed.
        wanted = [(take, kind, rules) for take, (_, by_kind) in enumerate(forms) for kind, rules in by_kind.items()]
        noise_seeds = [int(rngs[take].integers(FIRST_DEPARTING_SEED)) for take, _, _ in wanted]
        lines = (
            self.variants.write([row[1:] for row in wanted], _AMOUNT, noise_seeds, self.temperature) if wanted else []
        )
        written: list[dict[str, np.ndarray]] = [{} for _ in seeds]
        for (take, kind, _), line in zip(wanted, lines, strict=True):
            written[take][kind] = line
        return [self._input(form, variants, rng) for (form, _), variants, rng in zip(forms, written, rngs, strict=True)]

    def _form(self, rng: np.random.Generator) -> tuple[layout.Layout, dict[str, NoteRules]]:
        """Which bars hold which kind, and the rules of each kind that is used."""
        unit, slots, lifted, possible = self.hook.bars, self._slots, bool(self.register.lift), {}
        for kind in KINDS:
            if not self.variants.why_impossible(kind, lifted):
                amount = _AMOUNT * (kind != REPETITION)
                if rules := self.variants.draw_rules(kind, [self.chart.in_scale], amount, self.temperature, rng):
                    possible[kind] = rules
        if self.plan:
            form = layout.planned(self.plan, slots, unit, self.bars)
        elif self.outline is not None:
            form = [(bar, kind) for bar, kind in zip(slots, self.outline, strict=False) if kind in possible]
        else:
            form = layout.drawn(self.runner.table("layout"), possible, slots, unit, self.bars, rng)
        used = [kind for _, kind in form]
        if missing := [kind for kind in used if kind not in possible]:
            raise self.variants.refusal(missing[0], lifted)
        return form, {kind: rules for kind, rules in possible.items() if kind in used}

    def _input(self, form: layout.Layout, variants: dict[str, np.ndarray], rng: np.random.Generator) -> Arrays:
        self.runner.checkpoint()
        chart, motif, unit = self.chart, self.variants.motif, self.hook.bars
        lines = chart.bar_lines
        regions = [Region(0, self._first_free_step, NoteRules.fixed(motif), motif[:, DURATION])]
        for bar, kind in form:
            rules = rules_over_chords(chart, kind, motif, variants[kind], lines[bar], closes=bar + unit == self.bars)
            regions.append(Region(lines[bar], lines[bar + unit], rules, variants[kind][:, DURATION]))
        last_onset = None
        if not form or regions[-1].end < lines[-1]:  # the cadence needs a few free notes before it
            arrivals = chart.strong[chart.strong >= lines[-2]]
            last_onset = int(arrivals[-1 if regions[-1].end >= lines[-2] or rng.random() < _LATE_CLOSE else 0])

        own_density = len(motif) * STEPS / lines[unit]
        phrase = Phrase(
            lines,
            chart.harmony,
            {MOTIF: motif} | {region_of(kind): line for kind, line in variants.items()},
            unit,
            [(0, MOTIF, motif[:, ONSET]), *((bar, region_of(kind), variants[kind][:, ONSET]) for bar, kind in form)],
            chart.minor,
            self.notes_per_beat or own_density**_OWN_DENSITY * _USUAL_NOTES_PER_BEAT ** (1 - _OWN_DENSITY),
            closes=True,
        )
        pull = _DENSITY_PULL * log2(self.notes_per_beat / _USUAL_NOTES_PER_BEAT) if self.notes_per_beat else 0
        return phrase.arrays() | rule_tables(chart, regions, last_onset, pull)

    def played(self, line: np.ndarray) -> tuple[Note, ...]:
        """The clip's own notes, and the new ones in their manner. None is held against a chord that it would spoil."""
        hook, clip, line = self.hook, self.hook.clip, line[len(self.hook.written) :]
        end = hook.start + int(self.chart.bar_lines[-1]) * STEP
        played = Feel(hook.played, clip.meter).play(self.register.heard(line, hook.start))
        played[-1] = played[-1]._replace(duration=end - played[-1].start)
        stops = self.chart.stops(line[:, ONSET])[np.arange(len(line)), line[:, PITCH] % 12]
        longest = (np.maximum(stops - line[:, ONSET], SIXTEENTH) * STEP).tolist()
        played = [note._replace(duration=min(note.duration, most)) for note, most in zip(played, longest, strict=True)]
        if hook.released < end:  # else the motif is held to the very end, and the closing note sounds with it
            played = [_delayed(note, hook.released) for note in played]
        return in_order([*clip.notes, *without_clashes(legato_limited(played, end), clip.notes, monophonic=False)])

    def variants_in(self, line: np.ndarray) -> str:
        """What each bar turned out to be: "1 motif, 3 inversion"."""
        hook = self.hook
        written = self.register.heard(line[len(hook.written) :], hook.start)
        heard = shifted(encode([*hook.written, *written], hook.clip.meter), -(hook.start // STEP))
        found = [(0, "motif"), *variants_after(heard, self.chart.bar_lines, 0, hook.bars)]
        return described([(hook.first_bar + bar, kind) for bar, kind in found], hook.bars)


def _delayed(note: Note, tick: int) -> Note:
    """Starting no sooner than `tick`. It ends where it did, unless next to nothing would be left of it."""
    if note.start >= tick:
        return note
    return note._replace(start=tick, duration=max(note.end - tick, min(note.duration, EARLY)))


def write_together(developments: Sequence[Development], seeds: Sequence[int]) -> list[np.ndarray]:
    """One line from each, in one batch."""
    inputs = [each.phrase_inputs([seed])[0] for each, seed in zip(developments, seeds, strict=True)]
    lines = write_phrases(developments[0].runner, inputs, seeds, developments[0].temperature)
    return [each.resolved(line) for each, line in zip(developments, lines, strict=True)]

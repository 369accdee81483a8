"""Draws variants of a motif: the model chooses, within the rules of the kind."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

import numpy as np

from ..decoding.state import Array
from ..decoding.takes import noise_blocks
from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH, PITCHES, duration_class
from ..music.errors import MotifbridgeError
from ..music.grid import STEP, STEPS
from ..runtime.batching import FORBIDDEN, Arrays, empty_caches, in_blocks, stack
from ..runtime.runner import Runner
from .labeller import COMPRESSION, EXPANSION, KINDS, REPETITION, TRANSFORMATION
from .tokens import VARIANT_REACH, motif_arrays, rhythm_slots, slot_fields, variant_notes
from .variant_rules import NoteRules, rhythm_of, rules_of

Allowed = Callable[[np.ndarray], np.ndarray]  # onsets to [notes, PITCHES]

_TRIES = 12  # at rules that can be met; a try costs no decoding
_WARMING = 1 / 4  # each failed try draws its rhythm at a temperature this much higher
_PULL, _PULL_FADE = 9.0, 1.5  # nats towards the guide at amount 0, and the power by which they fade as it grows
# The share of that pull against another pitch: this much at once, one more for each octave, and at most this much.
_OFF_GUIDE, _FAR_OFF_GUIDE = 0.7, 1.5
_DEPARTURES = 0.15  # how often a take that replaces a twin refuses the likeliest pitch


class VariantState(NamedTuple, Generic[Array]):
    """What `variant_step` carries from note to note, beside its caches."""

    last_pitch: Array  # [takes, 1]


class Variants:
    def __init__(self, runner: Runner, motif: np.ndarray, bar_lines: np.ndarray) -> None:
        self.runner, self.motif, self.bar_lines = runner, motif, bar_lines
        self.slots = rhythm_slots(motif, bar_lines)
        shared = motif_arrays(motif, bar_lines) | {"slots": slot_fields(motif, bar_lines, self.slots)}
        self._given = stack([shared | {"kind": np.array(kind)} for kind in range(len(KINDS))])
        self._given |= runner.run("encode_motif", self._given)

    def why_impossible(self, kind: str, lifted: bool = False) -> str | None:
        """Why this motif has no such variant in any key. It is `lifted` if new notes must lie in another octave."""
        notes = len(self.motif)
        if kind == REPETITION and lifted:
            return "the motif lies outside low and high, so it cannot be repeated there"
        if kind == COMPRESSION and notes < 3:
            return "a motif of two notes cannot be compressed"
        if kind == TRANSFORMATION and notes < 3:
            return "a motif of two notes has one step, which is either kept or inverted, so it has no transformation"
        if kind == EXPANSION and len(self.slots) == notes:
            return "the motif has a note on every sixteenth, so it cannot be expanded"
        return None

    def refusal(self, kind: str, lifted: bool) -> MotifbridgeError:
        """The error for a kind, or "any", that was asked for and for which no rules were found."""
        no_fit = f"no {'variant' if kind == 'any' else kind} of this motif fits the key and range"
        return MotifbridgeError(self.why_impossible(kind, lifted) or no_fit, "impossible")

    def draw_rules(
        self, kind: str, allowed: Sequence[Allowed], amount: float, temperature: float, rng: np.random.Generator
    ) -> NoteRules | None:
        """The first that can be met, trying each of `allowed` in turn, from the most to the least wanted."""
        logits = self._given["onset_logits"][KINDS.index(kind)]
        for pitches_at in allowed:
            for attempt in range(_TRIES):
                noise = rng.gumbel(size=len(logits)) * max(temperature, attempt * _WARMING)
                onsets = rhythm_of(kind, self.motif, self.slots, logits, amount, noise)
                if rules := rules_of(
                    kind, self.motif, onsets, pitches_at(onsets), amount * (1 - attempt / _TRIES), rng
                ):
                    return rules
        return None

    def write(
        self, wanted: Sequence[tuple[str, NoteRules]], amount: float, seeds: Sequence[int], temperature: float
    ) -> list[np.ndarray]:
        """An encoded line for each kind and its rules, in one batch. Each takes the noise of its own seed."""
        kinds = [KINDS.index(kind) for kind, _ in wanted]
        given = {name: array[kinds] for name, array in self._given.items()}
        per_note = stack([self._per_note(rules, amount) for _, rules in wanted])
        # [notes, takes, 1, ...]: one row for each step
        per_note = {name: np.ascontiguousarray(array.swapaxes(0, 1)[:, :, None]) for name, array in per_note.items()}
        blocks = in_blocks(per_note, noise_blocks(seeds, temperature, {"noise": (PITCHES, _DEPARTURES)}, stream=1))
        config = self.runner.config
        state = empty_caches(
            len(wanted), config["variant_layers"], config["heads"], config["variant_width"], VARIANT_REACH
        )
        state |= VariantState(np.full((len(wanted), 1), self.motif[0, PITCH]))._asdict()
        pitches = self.runner.decode("variant_step", given, state, blocks)[..., 0]
        return [
            self._line(rules.onsets, row[: len(rules.onsets)]) for (_, rules), row in zip(wanted, pitches, strict=True)
        ]

    def _per_note(self, rules: NoteRules, amount: float) -> Arrays:
        distance = np.abs(np.arange(PITCHES) - rules.guide[:, None])
        off_guide = np.minimum((distance > 0) * _OFF_GUIDE + distance / 12, _FAR_OFF_GUIDE)  # [notes, PITCHES]
        pull = -_PULL * (1 - amount) ** _PULL_FADE * off_guide * (rules.guide[:, None] >= 0)
        return variant_notes(self.motif, self.bar_lines, rules.onsets) | {
            "pitch_bias": np.where(rules.pitches, pull, FORBIDDEN).astype(np.float32),
            "moves": rules.moves.astype(np.float32),
        }

    def _line(self, onsets: np.ndarray, pitches: np.ndarray) -> np.ndarray:
        """A note lasts as long as the motif sounds before the next onset; one put into a rest, up to a beat."""
        motif = self.motif
        limits = np.append(onsets[1:], self.bar_lines[-1])
        last = np.maximum(np.searchsorted(motif[:, ONSET], limits, side="left") - 1, 0)
        ends = motif[last, ONSET] + DURATIONS[motif[last, DURATION]]
        ends = np.minimum(np.where((ends > onsets) & (motif[last, ONSET] < limits), ends, onsets + STEPS), limits)
        return np.column_stack([onsets, pitches, duration_class((ends - onsets) * STEP)])

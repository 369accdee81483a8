"""Draws variants of a motif: the model chooses, within the shape that the kind demands."""

from collections.abc import Callable, Sequence

import numpy as np

from ..decoding.takes import noise_blocks
from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH, PITCHES, duration_class
from ..music.grid import STEP, STEPS
from ..runtime.batching import FORBIDDEN, Arrays, empty_caches, in_blocks, stack
from ..runtime.runner import Runner
from .labeller import KINDS
from .shapes import Shape, rhythm_of, shape_of
from .tokens import VARIANT_REACH, motif_arrays, rhythm_slots, slot_fields, variant_notes

Allowed = Callable[[np.ndarray], np.ndarray]  # onsets to [notes, PITCHES]

_TRIES = 12  # of shapes, which cost no decoding
_PULL = 9.0  # nats towards the guide at amount 0


class Variants:
    def __init__(self, runner: Runner, motif: np.ndarray, bar_lines: np.ndarray) -> None:
        self.runner, self.motif, self.bar_lines = runner, motif, bar_lines
        self.slots = rhythm_slots(motif, bar_lines)
        shared = motif_arrays(motif, bar_lines) | {"slots": slot_fields(motif, bar_lines, self.slots)}
        self._given = stack([shared | {"kind": np.array(kind)} for kind in range(len(KINDS))])
        self._given |= runner.run("encode_motif", self._given)

    def shape(
        self, kind: str, allowed: Sequence[Allowed], amount: float, temperature: float, rng: np.random.Generator
    ) -> Shape | None:
        """The first that can be met, trying each of `allowed` in turn, from the most to the least wanted."""
        logits = self._given["onset_logits"][KINDS.index(kind)]
        for rule in allowed:
            for attempt in range(_TRIES):
                noise = rng.gumbel(size=len(logits)) * max(temperature, attempt / 4)
                onsets = rhythm_of(kind, self.motif, self.slots, logits, amount, noise)
                if shape := shape_of(kind, self.motif, onsets, rule(onsets), amount * (1 - attempt / _TRIES), rng):
                    return shape
        return None

    def write(
        self, shapes: Sequence[tuple[str, Shape]], amount: float, seeds: Sequence[int], temperature: float
    ) -> list[np.ndarray]:
        """An encoded line for each shape, in one batch. Each takes the noise of its own seed."""
        kinds = [KINDS.index(kind) for kind, _ in shapes]
        given = {name: array[kinds] for name, array in self._given.items()}
        per_note = stack([self._per_note(shape, amount) for _, shape in shapes])
        per_note = {name: np.ascontiguousarray(array.swapaxes(0, 1)[:, :, None]) for name, array in per_note.items()}
        blocks = in_blocks(per_note, noise_blocks(seeds, temperature, {"noise": (PITCHES, 0.15)}, stream=1))
        config = self.runner.config
        state = empty_caches(
            len(shapes), config["variant_layers"], config["heads"], config["variant_width"], VARIANT_REACH
        )
        state["last_pitch"] = np.full((len(shapes), 1), self.motif[0, PITCH])
        pitches = self.runner.decode("variant_step", given, state, blocks)[..., 0]
        return [
            self._line(shape.onsets, row[: len(shape.onsets)]) for (_, shape), row in zip(shapes, pitches, strict=True)
        ]

    def _per_note(self, shape: Shape, amount: float) -> Arrays:
        distance = np.abs(np.arange(PITCHES) - shape.guide[:, None])
        pull = (
            -_PULL
            * (1 - amount) ** 1.5
            * np.minimum((distance > 0) * 0.7 + distance / 12, 1.5)
            * (shape.guide[:, None] >= 0)
        )
        return variant_notes(self.motif, self.bar_lines, shape.onsets) | {
            "pitch_bias": np.where(shape.pitches, pull, FORBIDDEN).astype(np.float32),
            "moves": shape.moves.astype(np.float32),
        }

    def _line(self, onsets: np.ndarray, pitches: np.ndarray) -> np.ndarray:
        """A note lasts as long as the motif sounds before the next onset; one put into a rest, up to a beat."""
        motif = self.motif
        limits = np.append(onsets[1:], self.bar_lines[-1])
        last = np.maximum(np.searchsorted(motif[:, ONSET], limits, side="left") - 1, 0)
        ends = motif[last, ONSET] + DURATIONS[motif[last, DURATION]]
        ends = np.minimum(np.where((ends > onsets) & (motif[last, ONSET] < limits), ends, onsets + STEPS), limits)
        return np.column_stack([onsets, pitches, duration_class((ends - onsets) * STEP)])

"""Runs the chord writer over one gap of a sheet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np

from ..decoding.state import Array
from ..decoding.takes import noise_blocks
from ..runtime.batching import in_blocks
from ..runtime.runner import Runner
from .sheet import CHORD, HISTORY, IN_GAP
from .vocabulary import CHORDS, KINDS, ROOTED

# Each choice's size, and how often a departing take refuses its likeliest answer.
_CHOICES = {"change_noise": (2, 0.0), "triad_noise": (ROOTED, 0.05), "kind_noise": (KINDS, 0.05)}


class Leaning(NamedTuple):
    """What rules and wishes add to the writer's logits on each beat of a gap."""

    triads: np.ndarray  # [beats, ROOTED + 1]
    chords: np.ndarray  # [beats, CHORDS + 1]: among the kinds on one triad, and against holding a chord
    restless: np.ndarray  # [beats, 1]: against a triad that has lasted for two bars of 4/4, or more
    heed: np.ndarray  # [beats, 1]: how many more times each triad's fit counts

    @classmethod
    def none(cls, beats: int) -> Leaning:
        return cls(*(np.zeros((beats, size), np.float32) for size in (ROOTED + 1, CHORDS + 1, 1, 1)))


class BeatState(NamedTuple, Generic[Array]):
    """What the decoding step carries from beat to beat."""

    history: Array  # [takes, HISTORY]: chord numbers, the latest last; CHORDS stands for none
    hidden: Array  # [takes, 1, state]: the GRU's


def write_gap(
    runner: Runner,
    sheets: np.ndarray,
    gap: range,
    seeds: Sequence[int],
    temperature: float,
    leaning: Leaning,
    stream: int = 0,
) -> np.ndarray:
    """[takes, beats of the gap]: chord numbers. `sheets` [takes, beats, COLUMNS] are on the white keys."""
    takes, sheets = len(seeds), sheets.astype(np.int64)
    sheets[:, gap.start : gap.stop, IN_GAP], sheets[:, gap.start : gap.stop, CHORD] = 1, CHORDS
    alike = (sheets == sheets[0]).all()
    reading = runner.run("read", {"sheet": sheets[:1] if alike else sheets})["reading"][:, gap.start : gap.stop]
    reading = reading.swapaxes(0, 1)  # [beats, sheets, ...]
    triads = leaning.triads[:, None].repeat(reading.shape[1], axis=1)
    triads[..., :ROOTED] += leaning.heed[:, None] * reading[..., runner.config["width"] :][..., :ROOTED]
    per_step = {
        "reading": reading,
        "triad_leaning": triads,
        "chord_leaning": leaning.chords[:, None],
        "restless": leaning.restless[:, None],
    }
    per_step = {name: array.repeat(takes // array.shape[1], axis=1) for name, array in per_step.items()}
    state = BeatState(
        history=np.hstack([np.full((takes, HISTORY), CHORDS), sheets[:, : gap.start, CHORD]])[:, -HISTORY:].copy(),
        hidden=np.zeros((takes, 1, runner.config["state"]), np.float32),
    )
    noise = noise_blocks(seeds, temperature, _CHOICES, stream, steps=32)
    return runner.decode("step", {}, state._asdict(), in_blocks(per_step, noise))[:, : len(gap), 0]

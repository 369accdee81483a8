"""Runs the phrase model over a batch of melodies."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np

from ..decoding.state import Array
from ..decoding.takes import noise_blocks
from ..music.encoded import DURATIONS, ONSET, PITCHES
from ..runtime.batching import Arrays, empty_caches, stack
from ..runtime.runner import Runner
from .tokens import FARTHEST, LONG_AGO, REACH

_STEPS_AT_ONCE = 100_000  # of the grid, over all takes: it bounds the memory that very long melodies take
# Each choice's size, and how often a take that replaces a twin refuses its likeliest answer.
_CHOICES = {"pitch_noise": (PITCHES, 0.05), "distance_noise": (FARTHEST, 0.02), "duration_noise": (len(DURATIONS), 0)}


class PhraseState(NamedTuple, Generic[Array]):
    """What `phrase_step` carries from note to note, beside its caches."""

    onset: Array  # [takes, 1]: of the note to be written
    last_duration: Array  # [takes, 1]
    onsets: Array  # [takes, REACH]: of the notes before it, the latest last
    pitches: Array  # [takes, REACH]


def write_phrases(
    runner: Runner, inputs: Sequence[Arrays], seeds: Sequence[int], temperature: float
) -> list[np.ndarray]:
    """Each of `inputs` holds a Phrase's arrays and its rule tables. Returns encoded lines."""
    size = max(_STEPS_AT_ONCE // len(inputs[0]["times"]), 1)
    if len(inputs) > size:
        batches = (slice(first, first + size) for first in range(0, len(inputs), size))
        return [line for some in batches for line in write_phrases(runner, inputs[some], seeds[some], temperature)]
    given, takes, config = stack(inputs), len(inputs), runner.config
    given |= runner.run("encode_sources", given)
    first = PhraseState(
        onset=given["first_onset"][:, None],
        last_duration=np.zeros((takes, 1), np.int64),
        onsets=np.full((takes, REACH), LONG_AGO),
        pitches=np.zeros((takes, REACH), np.int64),
    )
    state = first._asdict() | empty_caches(takes, config["decoder_layers"], config["heads"], config["width"], REACH)
    tokens = runner.decode("phrase_step", given, state, noise_blocks(seeds, temperature, _CHOICES))
    return [line[: line[:, ONSET].argmax() + 1] for line in tokens]  # a finished take repeats its last step

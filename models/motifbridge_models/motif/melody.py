"""Runs the phrase model over a batch of melodies."""

from collections.abc import Sequence

import numpy as np

from ..decoding.takes import noise_blocks
from ..music.encoded import DURATIONS, ONSET, PITCHES
from ..runtime.batching import Arrays, empty_caches, stack
from ..runtime.runner import Runner
from .tokens import FARTHEST, LONG_AGO, REACH

_STEPS_AT_ONCE = 100_000  # of the grid, over all takes: it bounds the memory that very long melodies take
_HEADS = {"pitch_noise": (PITCHES, 0.05), "distance_noise": (FARTHEST, 0.02), "duration_noise": (len(DURATIONS), 0)}


def write_melodies(
    runner: Runner, scores: Sequence[Arrays], seeds: Sequence[int], temperature: float, stream: int = 0
) -> list[np.ndarray]:
    """Each score holds a Phrase's arrays and its rule tables. Returns encoded lines."""
    size = max(_STEPS_AT_ONCE // len(scores[0]["times"]), 1)
    if len(scores) > size:
        batches = (slice(first, first + size) for first in range(0, len(scores), size))
        return [
            line for some in batches for line in write_melodies(runner, scores[some], seeds[some], temperature, stream)
        ]
    given, takes, config = stack(scores), len(scores), runner.config
    given |= runner.run("encode_sources", given)
    state = empty_caches(takes, config["decoder_layers"], config["heads"], config["width"], REACH) | {
        "cursor": np.column_stack([np.zeros(takes, np.int64), given["first_onset"], np.zeros(takes, np.int64)]),
        "onsets": np.full((takes, REACH), LONG_AGO),
        "pitches": np.zeros((takes, REACH), np.int64),
    }
    tokens = runner.decode("phrase_step", given, state, noise_blocks(seeds, temperature, _HEADS, stream))
    return [line[: line[:, ONSET].argmax() + 1] for line in tokens]  # a finished take repeats its last step

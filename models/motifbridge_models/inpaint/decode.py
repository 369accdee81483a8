"""Writes one stretch of a gap for several takes at once."""

from collections.abc import Sequence

import numpy as np

from ..decoding.takes import noise_blocks
from ..music.encoded import DURATIONS, PITCHES
from ..runtime.batching import Arrays, empty_caches, stack
from ..runtime.runner import Runner
from .echo_sources import ECHOES, HITS, NO_SOURCE
from .problem import Problem
from .rules import Rules
from .tokens import DISTANCES, END, REACH, from_steps

_HEADS = {
    "pitch_noise": (PITCHES, 0.05),
    "distance_noise": (DISTANCES, 0.02),
    "duration_noise": (len(DURATIONS), 0),
}


def decode(
    runner: Runner,
    problems: Sequence[Problem],
    rules: Sequence[Rules],
    transposition: int,
    seeds: Sequence[int],
    temperature: float,
    stream: int,
) -> list[np.ndarray]:
    """The encoded notes of each take, from the gap's start. One problem, or one set of rules, can serve them all."""
    given = stack([problem.arrays(transposition) for problem in problems])
    given |= runner.run("encode", given)
    given |= stack([rule.tables(transposition) for rule in rules])
    given = {name: a if len(a) == len(seeds) else a.repeat(len(seeds), axis=0) for name, a in given.items()}
    noise = noise_blocks(seeds, temperature, _HEADS, stream)
    tokens = runner.decode("step", given, _first_state(runner, given["opening"]), noise)
    return [from_steps(steps[: np.argmax(steps[:, -1] == END) + 1]) - [0, transposition, 0] for steps in tokens]


def _first_state(runner: Runner, opening: np.ndarray) -> Arrays:
    takes, config = len(opening), runner.config
    cursor = np.zeros((takes, 10), np.int64)
    cursor[:, 2:4], cursor[:, 4] = opening, END
    return empty_caches(takes, config["decoder_layers"], config["heads"], config["width"], REACH) | {
        "cursor": cursor,
        "free_at": np.zeros((takes, PITCHES), np.int64),
        "written": np.full((takes, REACH), -NO_SOURCE),
        "hits": np.zeros((takes, REACH, ECHOES * HITS), np.float32),
    }

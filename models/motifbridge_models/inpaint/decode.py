"""Writes one stretch of a gap for several takes at once."""

from collections.abc import Sequence

import numpy as np

from ..nn.batching import FORBIDDEN, Arrays, stack
from ..nn.runner import Runner
from ..nn.takes import noise_blocks
from .echo_sources import ECHOES, HITS, NO_SOURCE
from .problem import Problem
from .rules import Rules
from .tokens import DISTANCES, DURATIONS, END, PITCHES, REACH, from_steps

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
    """The encoded notes of each take, from the gap's start. One problem serves every take that shares it."""
    given = stack([problem.arrays(transposition) for problem in problems])
    given |= runner.run("encode", given)
    if len(problems) < len(seeds):
        given = {name: array.repeat(len(seeds), axis=0) for name, array in given.items()}
    given |= stack([rule.tables(transposition) for rule in rules])
    noise = noise_blocks(seeds, temperature, _HEADS, stream)
    tokens = runner.decode("step", given, _first_state(runner, given["opening"]), noise)
    return [from_steps(steps[: np.argmax(steps[:, -1] == END) + 1]) - [0, transposition, 0] for steps in tokens]


def _first_state(runner: Runner, opening: np.ndarray) -> Arrays:
    takes, heads = len(opening), runner.config["heads"]
    head_width = runner.config["width"] // heads
    cursor = np.zeros((takes, 8), np.int64)
    cursor[:, 2:4], cursor[:, 4] = opening, END
    state = {
        "cursor": cursor,
        "free_at": np.zeros((takes, PITCHES), np.int64),
        "seen": np.full((takes, REACH), FORBIDDEN, np.float32),
        "written": np.full((takes, REACH), -NO_SOURCE),
        "hits": np.zeros((takes, REACH, ECHOES * HITS), np.float32),
    }
    for layer in range(runner.config["decoder_layers"]):
        state[f"keys_{layer}"] = np.zeros((takes, heads, head_width, REACH), np.float32)
        state[f"values_{layer}"] = np.zeros((takes, heads, REACH, head_width), np.float32)
    return state

"""Writes one stretch of a gap for several takes at once."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from ..decoding.takes import noise_blocks
from ..music.encoded import DURATIONS, PITCHES
from ..runtime.batching import Arrays, empty_caches, stack
from ..runtime.runner import Runner
from .echo_sources import DECAYS, ECHOES, HITS, NO_SOURCE
from .features import Problem, transposed
from .rules import Rules
from .tokens import DISTANCES, END, REACH, Cursor, from_steps

_HEADS = {
    "pitch_noise": (PITCHES, 0.05),
    "distance_noise": (DISTANCES, 0.02),
    "duration_noise": (len(DURATIONS), 0),
}


def decode(
    runner: Runner,
    problems: Sequence[Problem],
    rules: Sequence[Rules],
    transpositions: Sequence[int],
    seeds: Sequence[int],
    temperature: float,
    stream: int,
    departs: bool = False,
) -> list[np.ndarray]:
    """The encoded notes of each take, from the gap's start. Takes that share a problem share its encoding.

    With `departs`, a departing seed refuses some likely choices, in its first notes alone: the rest then take up
    the change as a new figure, where more refusals would be noise.
    """
    distinct = {id(problem): (problem, shift) for problem, shift in zip(problems, transpositions, strict=True)}
    given = stack([problem.arrays(shift) for problem, shift in distinct.values()])
    given |= runner.run("encode", given)
    if len(distinct) < len(problems):
        rows = [list(distinct).index(id(problem)) for problem in problems]
        given = {name: array[rows] for name, array in given.items()}
    shifts = [0 if problem.drums else shift for problem, shift in zip(problems, transpositions, strict=True)]
    is_steered = any(rule.is_steered for rule in rules)
    tables = {rule: rule.tables(shift, is_steered) for rule, shift in dict(zip(rules, shifts, strict=True)).items()}
    given |= stack([tables[rule] for rule in rules])
    noise = noise_blocks(seeds, temperature, {name: (size, 0) for name, (size, _) in _HEADS.items()}, stream)
    if departs:
        noise = chain(islice(noise_blocks(seeds, temperature, _HEADS, stream), 2), islice(noise, 2, None))
    state = _first_state(runner, given["opening"])
    if is_steered:
        state["free_at"] = np.zeros((len(seeds), 1, PITCHES), np.int64)  # when each pitch of a kept rhythm is over
    tokens = runner.decode("steered_step" if is_steered else "step", given, state, noise)
    takes = [from_steps(steps[: np.argmax(steps[:, -1] == END) + 1]) for steps in tokens]
    return [transposed(notes, -shift) for notes, shift in zip(takes, shifts, strict=True)]


def _first_state(runner: Runner, opening: np.ndarray) -> Arrays:
    takes, config, (last_pitch, last_duration) = len(opening), runner.config, opening.T
    zero = np.zeros(takes, np.int64)
    cursor = Cursor(zero, last_pitch, last_duration, zero + END, zero, zero, zero, zero)
    return empty_caches(takes, config["decoder_layers"], config["heads"], config["width"], REACH) | {
        "cursor": np.stack(cursor, axis=1)[:, None],
        "recent": np.full((takes, 1, 1, 2, REACH), -NO_SOURCE),
        "agreement": np.zeros((takes, 1, ECHOES, HITS, len(DECAYS)), np.float32),
    }

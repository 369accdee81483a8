"""Seeds and noise. A take depends on its own seed alone, so that the seed recalls it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np

from ..music.take import Ask

Result = TypeVar("Result")

SEEDS = 2**24  # whole numbers below this survive as OSC floats
# A take with one of the top seeds now and then refuses the likeliest choice. They replace duplicates,
# which a very predictable clip would otherwise give for every seed.
FIRST_DEPARTING_SEED = SEEDS - 2**18
_RETRIES = 6
_DEPARTURE_PENALTY = 100.0  # more than any preference of a network, less than any rule
_CUTOFF = 4.5  # choices this many nats below the likeliest are never drawn


def distinct_takes(
    ask: Ask, write: Callable[[Sequence[int]], Sequence[Result]], identity: Callable[[Result], Hashable]
) -> list[tuple[int, Result]]:
    """`ask.takes` pairs of seed and result, all different unless the request leaves no room for that."""
    if ask.temperature == 0:
        return [(ask.seed, write([ask.seed])[0])] * ask.takes
    rng = np.random.default_rng(ask.seed)
    seeds = [ask.seed, *rng.integers(FIRST_DEPARTING_SEED, size=ask.takes - 1).tolist()]
    found: dict[Hashable, tuple[int, Result]] = {}
    for attempt in range(1, _RETRIES + 2):
        for seed, result in zip(seeds, write(seeds), strict=True):
            found.setdefault(identity(result), (seed, result))
        if (missing := ask.takes - len(found)) <= 0:
            break
        seeds = rng.integers(FIRST_DEPARTING_SEED, SEEDS, size=min(missing * attempt + 1, 32)).tolist()
    return list(islice(list(found.values()) * ask.takes, ask.takes))


def noise_blocks(
    seeds: Sequence[int],
    temperature: float,
    heads: dict[str, tuple[int, float]],
    stream: int = 0,
    steps: int = 16,
) -> Iterator[dict[str, np.ndarray]]:
    """For each head (its size, and how often a departing take departs there): [steps, takes, size + 2].

    The last two columns are the penalty on the likeliest choice, and the cutoff; see `sampling.choose`.
    """
    rngs = [np.random.default_rng([seed, stream]) for seed in seeds]
    boldness = np.array([(seed >= FIRST_DEPARTING_SEED and temperature > 0) * (1 + seed % 3) for seed in seeds])
    while True:
        block = {}
        for name, (size, rate) in heads.items():
            uniform = np.stack([rng.random((steps, size + 2), dtype=np.float32) for rng in rngs], axis=1)
            departs = uniform[..., size] < rate * boldness
            noise = -np.log(-np.log(uniform.clip(1e-9, 1 - 1e-7)))
            # A departure is drawn freely even at a low temperature, or all departures would be alike.
            noise *= np.where(departs, max(temperature, 1), temperature)[..., None]
            noise[..., size], noise[..., size + 1] = (
                departs * _DEPARTURE_PENALTY,
                _CUTOFF * max(temperature, 1),
            )
            block[name] = noise
        yield block

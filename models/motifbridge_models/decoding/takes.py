"""Seeds and noise. A take depends on its own seed alone, so that the seed recalls it."""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from itertools import cycle, islice
from typing import TypeVar

import numpy as np

from ..music.errors import MotifbridgeError
from ..music.meter import QUARTER
from ..music.take import Ask

Result = TypeVar("Result")
Identity = TypeVar("Identity", bound=Hashable)

SEEDS = 2**24  # whole numbers below this survive as OSC floats
# A take with one of the top seeds now and then refuses the likeliest choice. They replace duplicates,
# which a very predictable clip would otherwise give for every seed.
FIRST_DEPARTING_SEED = SEEDS - 2**18
TWIN = 0.9  # two takes this alike sound like one
_AT_ONCE = 16  # memory grows with the takes written together, and on a CPU more would be no faster
_MOST_QUARTERS = 128 * 256 * 4  # over all takes and parts: the most takes of the longest `extend` of one part
_RETRIES = 6
_SURE_TO_DEPART = 200  # over this many notes, departing seeds change one if any can be changed
_DEPARTURE_PENALTY = 100.0  # more than any preference of a network, less than any rule
_CUTOFF = 4.5  # choices this many nats below the likeliest are never drawn


def check_size(ask: Ask, ticks: int, parts: int = 1) -> None:
    """Refuses at once a request whose finished takes would fill the memory. `ticks` are written in each part."""
    most = max(_MOST_QUARTERS * QUARTER // max(ticks * parts, 1), 1)
    if ask.takes > most:
        raise MotifbridgeError(f"takes is {ask.takes}; for this many bars and parts the limit is {most}", "limit")


def note_f1(first: Set[Hashable], second: Set[Hashable]) -> float:
    """The likeness of two sets of notes, such as (onset, pitch) pairs: 0 if they share none, 1 if they are the same."""
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0


def distinct_takes(
    ask: Ask,
    write: Callable[[Sequence[int]], Sequence[Result]],
    identity: Callable[[Result], Identity],
    likeness: Callable[[Identity, Identity], float] = operator.eq,
    was: Identity | None = None,
) -> list[tuple[int, Result]]:
    """`ask.takes` pairs of seed and result. `write` is given a few seeds at a time.

    No two are twins by the `likeness` of their identities, and none has the identity that `was` there before.
    Where the request leaves no room for that, the least alike make up the number, and then repeats.
    """
    if ask.temperature == 0:
        return [(ask.seed, write([ask.seed])[0])] * ask.takes
    rng = np.random.default_rng(ask.seed)
    seeds = [ask.seed, *rng.integers(FIRST_DEPARTING_SEED, size=ask.takes - 1).tolist()]
    written: dict[Identity, tuple[int, Result]] = {}
    chosen: list[Identity] = []
    twins: dict[Identity, float] = {}  # each with its likeness to the nearest chosen take

    def choose(take: Identity) -> None:
        chosen.append(take)
        twins.update({twin: max(nearest, likeness(twin, take)) for twin, nearest in twins.items()})

    for attempt in range(1, _RETRIES + 2):
        for seed, result in _in_batches(write, seeds):
            if (take := identity(result)) in written:
                continue
            written[take] = seed, result
            if take == was:
                continue
            if (nearest := max((likeness(take, other) for other in chosen), default=0)) < TWIN:
                choose(take)
            else:
                twins[take] = nearest
            if len(chosen) == ask.takes:
                return [written[take] for take in chosen]
        if attempt > 1 and len(written) == 1 and isinstance(take, Set) and len(take) * len(seeds) > _SURE_TO_DEPART:
            break  # the rules fix every note, as at `amount 0`
        missing = ask.takes - len(chosen)
        seeds = rng.integers(FIRST_DEPARTING_SEED, SEEDS, size=min(missing * attempt + 1, 32)).tolist()
    while twins and len(chosen) < ask.takes:
        del twins[take := min(twins, key=twins.__getitem__)]
        choose(take)
    return [written[take] for take in islice(cycle(chosen or written), ask.takes)]


def _in_batches(write: Callable[[Sequence[int]], Sequence[Result]], seeds: list[int]) -> Iterator[tuple[int, Result]]:
    for first in range(0, len(seeds), _AT_ONCE):
        batch = seeds[first : first + _AT_ONCE]
        yield from zip(batch, write(batch), strict=True)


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

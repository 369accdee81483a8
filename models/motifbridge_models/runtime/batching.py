"""Examples of different sizes as one batch."""

from collections.abc import Container, Iterator, Sequence

import numpy as np

Arrays = dict[str, np.ndarray]

# What masks add to a logit. Where two rules cannot both hold, the discouraged choice is taken.
FORBIDDEN = -1e9
DISCOURAGED = -1e4


def stack(examples: Sequence[Arrays], rounded: Container[str] = ()) -> Arrays:
    """Pads the end of every axis with zeros.

    Arrays named in `rounded` grow to a multiple of 8 rows: kernels are built once for each shape.
    """
    batch = {}
    for name, first in examples[0].items():
        shape = list(map(max, zip(*(example[name].shape for example in examples), strict=True)))
        if name in rounded:
            shape[0] += -shape[0] % 8
        batch[name] = np.zeros((len(examples), *shape), first.dtype)
        for row, example in enumerate(examples):
            batch[name][tuple(map(slice, (row, *[0] * first.ndim), (row + 1, *example[name].shape)))] = example[name]
    return batch


def empty_caches(takes: int, layers: int, heads: int, width: int, reach: int) -> Arrays:
    """The first state of a decoder that looks back over `reach` steps; `blocks.read_caches` is its other half."""
    state: Arrays = {
        "seen": np.full((takes, 1, 1, reach), FORBIDDEN, np.float32),
        "slot": np.zeros((takes, 1, 1, 1), np.int64),
    }
    for layer in range(layers):
        state[f"keys_{layer}"] = np.zeros((takes, heads, width // heads, reach), np.float32)
        state[f"values_{layer}"] = np.zeros((takes, heads, reach, width // heads), np.float32)
    return state


def each_step(blocks: Iterator[Arrays]) -> Iterator[Arrays]:
    """The inputs of one step at a time, from arrays [steps, takes, ...]."""
    return (dict(zip(block, row, strict=True)) for block in blocks for row in zip(*block.values(), strict=True))


def in_blocks(per_step: Arrays, noise: Iterator[Arrays]) -> Iterator[Arrays]:
    """For a decoding of known length: `per_step` arrays [steps, takes, ...] beside the noise, with `is_last`."""
    steps, takes = next(iter(per_step.values())).shape[:2]
    is_last = np.tile(np.arange(steps)[:, None, None] == steps - 1, (1, takes, 1)).astype(np.int64)
    first = 0
    for block in noise:
        size = min(len(next(iter(block.values()))), steps - first)
        known = {name: array[first : first + size] for name, array in (per_step | {"is_last": is_last}).items()}
        yield {name: array[:size] for name, array in block.items()} | known
        first += size

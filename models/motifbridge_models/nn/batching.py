"""Examples of different sizes as one batch."""

from collections.abc import Container, Sequence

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
            batch[name][(row, *map(slice, example[name].shape))] = example[name]
    return batch

"""How the chord writer is trained."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from ...harmony.network import Config, Network
from ...runtime.batching import Arrays
from ..recipe import Recipe
from .corpus import pieces
from .examples import Library

_GPU_WINDOWS, _CPU_WINDOWS = 192, 24  # in one update


def batches(songs: Sequence[Arrays], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    library, windows = Library(songs), _GPU_WINDOWS if torch.cuda.is_available() else _CPU_WINDOWS
    while True:
        yield [library.batch(windows, rng)]


# In minutes of a processor, a smaller network with no dropout gets further.
_PRESETS = {"compact": Config(), "brief": Config(width=64, heads=2, layers=2, inner=192, state=96, dropout=0.0)}

RECIPE = Recipe(_PRESETS, Network, pieces, batches, learning_rate=4e-3, validation_updates=20)

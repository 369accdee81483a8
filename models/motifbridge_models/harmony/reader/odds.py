"""The reader's network in numpy. `network.py` is the same in torch, for training.

It holds a few numbers for each beat and each possible root, and treats all twelve roots alike, so it reads the same
in every key. Its layers take turns to look along the beats and across the roots.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...runtime.batching import Arrays
from ...runtime.weights import Weights
from ..qualities import QUALITIES
from .features import Heard

WEIGHTS = Path(__file__).with_name("weights.safetensors")
STRIDES = (1, 1, 2, 4)  # in beats, between the three beats that each layer reads
MIXED_AFTER = (1, 3)  # the layers after which the roots hear of each other
INTERVALS = (np.arange(12)[:, None] - np.arange(12)) % 12  # [pitch class, root]


class Odds(NamedTuple):
    """Logits."""

    chord: np.ndarray  # [beats, 12, qualities]
    bass: np.ndarray  # [beats, 12]
    change: np.ndarray  # [beats]: that a chord begins here


@cache
def _tables(path: Path) -> Arrays:
    """Weights by interval, spread out to one matrix for all twelve roots."""
    tables = Weights.read(path).tensors
    tables["hear"] = tables["hear"][:, INTERVALS].reshape(12 * len(tables["hear"]), -1)
    for layer in MIXED_AFTER:
        mix = tables[f"across.{layer}"][INTERVALS].transpose(0, 2, 1, 3)
        tables[f"across.{layer}"] = mix.reshape(12 * mix.shape[1], -1)
    return tables


def odds(heard: Heard, weights: Path | None = None) -> Odds:
    tables, beats = _tables(weights or WEIGHTS), len(heard.chroma)
    state = (heard.chroma.reshape(beats, -1) @ tables["hear"]).reshape(beats, 12, -1)  # [beats, 12, width]
    state += (heard.places @ tables["place"] + tables["bias"])[:, None]
    state = np.maximum(state, 0).reshape(beats * 12, -1)
    for layer, stride in enumerate(STRIDES):
        before, now, after = tables[f"along.{layer}"]
        update = state @ now + tables["biases"][layer]
        update[12 * stride :] += state[: -12 * stride] @ before
        update[: -12 * stride] += state[12 * stride :] @ after
        if layer in MIXED_AFTER:
            few = state @ tables[f"narrow.{layer}"]
            update += (few.reshape(beats, -1) @ tables[f"across.{layer}"]).reshape(state.shape)
        state += np.maximum(update, 0, out=update)
    logits = (state @ tables["head"] + tables["head_bias"]).reshape(beats, 12, -1)
    return Odds(logits[..., : len(QUALITIES)], logits[..., -2], logits[..., -1].mean(axis=1))

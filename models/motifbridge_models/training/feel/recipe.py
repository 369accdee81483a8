"""`motifbridge train feel`"""

from functools import partial

import torch

from ...feel.network import Config, Network
from ..recipe import Recipe
from .examples import batches, pieces

# A GPU takes a large batch in the time of a small one. A CPU learns more in its time from many small ones.
_BATCH_NOTES = 8192 if torch.cuda.is_available() else 2048

RECIPE = Recipe(
    presets={"compact": Config(), "brief": Config(dropout=0.0)},  # a brief run has no time to overfit
    network=Network,
    pieces=pieces,
    batches=partial(batches, batch_notes=_BATCH_NOTES),
    learning_rate=3e-3,
    weight_decay=0.1,
    validation_updates=16,
    half_precision=False,  # the covariance is factorised, which needs full precision
)

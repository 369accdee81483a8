"""`motifbridge train feel`"""

from ...feel.network import Config, Network
from ..recipe import Recipe
from .examples import batches, pieces

RECIPE = Recipe(
    presets={"compact": Config()},
    network=Network,
    pieces=pieces,
    batches=batches,
    learning_rate=3e-3,
    weight_decay=0.1,
    validation_updates=16,
    half_precision=False,  # the covariance is factorised, which needs full precision
)

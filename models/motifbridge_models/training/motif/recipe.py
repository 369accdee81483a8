"""How the variant and phrase models are trained: together, into one file."""

from ...motif.network import Config, Network
from ..recipe import Recipe
from .corpus import pieces
from .examples import batches

COMPACT = Config(width=128, heads=4, inner=320, encoder_layers=1, decoder_layers=4, variant_width=64, variant_layers=2)

RECIPE = Recipe(
    presets={
        "compact": COMPACT,
        "paper": Config(
            256, heads=8, inner=2048, encoder_layers=6, decoder_layers=6, variant_width=256, variant_layers=6
        ),
    },
    network=Network,
    pieces=pieces,
    batches=batches,
    learning_rate=2.5e-3,
    weight_decay=0.2,
)

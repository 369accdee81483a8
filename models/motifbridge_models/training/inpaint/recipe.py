"""How the inpainter is trained: on segments first, and then on phrases."""

from dataclasses import replace
from functools import partial

from ...inpaint.network import Config, Network
from ..recipe import Recipe
from .corpus import pieces
from .examples import batches

RECIPE = Recipe(
    presets={
        "compact": Config(width=192, heads=4, inner=512, encoder_layers=3, decoder_layers=3),
        "paper": Config(width=768, heads=8, inner=1024, encoder_layers=4, decoder_layers=4, dropout=0.1),
    },
    network=Network,
    pieces=pieces,
    batches=batches,
)
PHRASES = replace(RECIPE, batches=partial(batches, phrase_share=0.3), learning_rate=4e-4)

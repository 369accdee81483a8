"""How the inpainter is trained."""

from ..nn.recipe import Recipe
from .corpus import pieces
from .examples import batches
from .network import Config, Network

RECIPE = Recipe(
    presets={
        "compact": Config(width=192, heads=4, inner=512, encoder_layers=3, decoder_layers=3),
        "paper": Config(width=768, heads=8, inner=1024, encoder_layers=4, decoder_layers=4, dropout=0.1),
    },
    network=Network,
    pieces=pieces,
    batches=batches,
)

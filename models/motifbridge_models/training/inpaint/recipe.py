"""How the inpainter is trained."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch

from ...inpaint.network import Config, Network
from ...inpaint.styles import padded
from ..recipe import Recipe
from .corpus import Piece, pieces
from .examples import batches, repertoire


def learn_repertoire(network: Network, songs: Sequence[Piece]) -> None:
    """The songs' ways of playing replace those of the same roles, so a style keeps the others."""
    known, new = network.ways.cpu().numpy(), repertoire(songs, min(len(network.ways), 40 * len(songs)))
    rows = np.concatenate([new, known[~np.isin(known[:, 0], [0, *np.unique(new[:, 0])])]])[: len(known)]
    network.ways.zero_()[: len(rows)] = torch.from_numpy(rows)


RECIPE = Recipe(
    presets={
        "compact": Config(width=192, heads=4, inner=512, encoder_layers=4, decoder_layers=4),
        "paper": Config(width=768, heads=8, inner=1024, encoder_layers=4, decoder_layers=4, dropout=0.1),
    },
    network=Network,
    pieces=pieces,
    batches=batches,
    prime=learn_repertoire,
    grown=padded,
    learning_rate=1.2e-3,
)
# A GPU takes as long over a small batch as over a large one, and is quicker than the cores that make them.
ON_A_GPU = replace(
    RECIPE,
    batches=partial(batches, groups=1, group_size=256, sorted_groups=1),
    learning_rate=2.5e-3,
    replayed=300,
    validation_updates=12,
)

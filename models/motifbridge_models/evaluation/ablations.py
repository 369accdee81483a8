"""MeloTrans's ablation: the phrase model with plain positions instead of MVAPE, or without the Motif/Variant Mask.

Both only number the notes differently, so they are changes to a batch, and the network is the shipped one. Such
weights can score a melody, but not write one. Neither ships.
"""

from dataclasses import replace

import torch
from torch import Tensor

from ..decoding.blocks import Tensors
from ..motif.network import Network
from ..motif.tokens import MASK_INDEX, STRIDE
from ..music.encoded import ONSET
from ..training.motif import recipe


def with_positions(batch: Tensors, positions: str) -> Tensors:
    """A batch of phrases, numbered for weights whose `positions` are "aligned" (MVAPE), "unmasked" or "plain"."""
    if positions == "aligned":
        return batch
    times = batch["times"].clone()  # [batch, steps, columns]
    if positions == "unmasked":  # a note's number no longer says which kind of variant it is in
        times[..., MASK_INDEX] %= STRIDE
        return batch | {"times": times, "source_index": batch["source_index"] % STRIDE}
    # Padding is sent to the last step, which lies past the melody's end.
    onsets = torch.where(batch["melody_present"] > 0, batch["melody"][..., ONSET], times.shape[1] - 1)
    times[..., MASK_INDEX].scatter_(1, onsets, torch.ones_like(onsets).cumsum(dim=1) - 1)
    return batch | {"times": times, "source_index": batch["source_present"].cumsum(dim=1)}


class AblatedNetwork(Network):
    def loss(self, batch: Tensors) -> Tensor:
        return super().loss(with_positions(batch, self.config.positions) if "melody" in batch else batch)


RECIPE = replace(
    recipe.RECIPE,
    presets={
        "plain-positions": replace(recipe.COMPACT, positions="plain"),
        "no-mask": replace(recipe.COMPACT, positions="unmasked"),
    },
    network=AblatedNetwork,
)

"""The one weight file: the variant model, the phrase model, and where in a phrase each kind tends to come."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ..decoding.blocks import Tensors
from ..music.encoded import ONSET
from .labeller import SCANNED_BARS
from .phrase_network import PhraseNetwork
from .tokens import FREE, LAYOUT_GAIN, REGION, REGIONS
from .variant_network import VariantNetwork

_RHYTHM_IN_REGIONS = 0.2  # a region's rhythm is given when it is written, so learning it matters less
_LAYOUT_WEIGHT = 0.1  # in the loss; the table is small, and shares no weights with the notes


@dataclass(frozen=True)
class Config:
    width: int
    heads: int
    inner: int
    encoder_layers: int
    decoder_layers: int
    variant_width: int
    variant_layers: int
    positions: str = "aligned"  # a record of how it was trained; only `evaluation.ablations` has others
    dropout: float = 0.15


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, c = config, config
        inner = c.inner * c.variant_width // c.width
        self.variant = VariantNetwork(c.variant_width, c.heads, inner, c.variant_layers, c.variant_layers)
        self.phrase = PhraseNetwork(c.width, c.heads, c.inner, c.encoder_layers, c.decoder_layers, c.dropout)
        self.layout = nn.Parameter(torch.zeros(SCANNED_BARS, REGIONS))

    def loss(self, batch: Tensors) -> Tensor:
        if "melody" not in batch:
            return self.variant.loss(batch)
        pitch, timing = self.phrase.note_losses(batch)
        present = batch["melody_present"]
        free = batch["times"][..., REGION].gather(1, batch["melody"][..., ONSET]) == FREE  # [batch, notes]
        notes = ((pitch + timing * torch.where(free, 1, _RHYTHM_IN_REGIONS)) * present).sum() / present.sum()
        layouts = LAYOUT_GAIN * self.layout.T.expand(len(present), -1, -1)
        return notes + _LAYOUT_WEIGHT * cross_entropy(layouts, batch["layout"] - 1, ignore_index=-1).nan_to_num()

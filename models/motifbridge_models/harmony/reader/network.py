"""The chord reader in torch, for training. `odds.py` describes it, and runs it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..qualities import QUALITIES, TRIAD_OF, TRIADS
from .features import CHANNELS, PLACES
from .odds import INTERVALS, MIXED_AFTER, STRIDES


@dataclass(frozen=True)
class Config:
    width: int = 28
    shared: int = 6  # how many numbers a root tells the others


def _weights(*shape: int, inputs: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(shape) / inputs**0.5)


class Reader(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, width, shared = config, config.width, config.shared
        self.hear = _weights(CHANNELS, 12, width, inputs=6 * CHANNELS)
        self.place = _weights(PLACES, width, inputs=PLACES)
        self.bias = nn.Parameter(torch.zeros(width))
        self.biases = nn.Parameter(torch.zeros(len(STRIDES), width))
        self.along = nn.ParameterList(_weights(3, width, width, inputs=12 * width) for _ in STRIDES)
        self.narrow = nn.ParameterDict({str(n): _weights(width, shared, inputs=width) for n in MIXED_AFTER})
        self.across = nn.ParameterDict({str(n): _weights(12, shared, width, inputs=48 * shared) for n in MIXED_AFTER})
        self.head = _weights(width, len(QUALITIES) + 2, inputs=4 * width)
        self.head_bias = nn.Parameter(torch.zeros(len(QUALITIES) + 2))

    def forward(self, chroma: Tensor, places: Tensor) -> Tensor:
        """[songs, beats, CHANNELS, 12] and [songs, beats, PLACES] to [songs, beats, 12, qualities + 2]."""
        intervals = torch.as_tensor(INTERVALS, device=chroma.device)
        state = torch.einsum("sbcp,cprw->sbrw", chroma, self.hear[:, intervals])
        state = (state + (places @ self.place + self.bias)[:, :, None]).relu()
        for layer, stride in enumerate(STRIDES):
            before, now, after = self.along[layer]
            update = functional.linear(state, now.T, self.biases[layer])
            update = update + functional.pad(state[:, :-stride] @ before, (0, 0, 0, 0, stride, 0))
            update = update + functional.pad(state[:, stride:] @ after, (0, 0, 0, 0, 0, stride))
            if layer in MIXED_AFTER:
                few = state @ self.narrow[str(layer)]
                update = update + torch.einsum("sbpf,prfw->sbrw", few, self.across[str(layer)][intervals])
            state = state + update.relu()
        return state @ self.head + self.head_bias

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        logits = self(batch["chroma"], batch["places"]).float()
        root, quality, bass, change, known = batch["labels"].unbind(-1)
        chords = logits[..., :-2].flatten(2).log_softmax(-1).unflatten(2, (12, -1))
        on_root = chords.take_along_dim(root[..., None, None], 2)[:, :, 0]  # [songs, beats, qualities]
        triad_of = torch.as_tensor(TRIAD_OF, device=root.device)
        same_triad = functional.one_hot(triad_of, TRIADS).T[triad_of[quality]].bool()
        losses = (
            -on_root.masked_fill(~same_triad, -1e4).logsumexp(-1)
            - on_root.take_along_dim(quality[..., None], 2)[..., 0]
            + functional.cross_entropy(logits[..., -2].transpose(1, 2), bass, reduction="none") / 2
            + functional.binary_cross_entropy_with_logits(logits[..., -1].mean(-1), change.float(), reduction="none")
        )
        return (losses * known).sum() / known.sum()

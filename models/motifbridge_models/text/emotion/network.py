"""The student: fixed word vectors, a small Bi-GRU for negation and contrast, and attention over the words."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ...decoding.blocks import Tensors, barred, embedding

RATINGS = 4


@dataclass(frozen=True)
class Config:
    words: int
    word_width: int
    width: int
    dropout: float


class Network(nn.Module):
    table: Tensor
    hashes: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.register_buffer("table", torch.zeros(config.words, config.word_width))
        self.register_buffer("hashes", torch.zeros(config.words, dtype=torch.int64))
        self.register = embedding(2, width, 0.1)  # everyday prose, or a description of music
        self.word = nn.Linear(config.word_width, width)
        self.gru = nn.GRU(width, width // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(config.dropout)
        self.word_head = nn.Linear(width, 2 * (2 + RATINGS))
        self.text_head = nn.Linear(width, 2)

    def rate(self, vectors: Tensor, present: Tensor, is_music: Tensor) -> Tensor:
        """[batch, (valence, arousal)] from word vectors [batch, words, word width]."""
        meaning, ratings = vectors[..., :-RATINGS], vectors[..., -RATINGS:]
        x = self.word(torch.cat([self.dropout(meaning), ratings], dim=-1)).tanh() + self.register(is_music)[:, None]
        hidden = self.dropout(self.gru(x * present[..., None])[0] + x)
        heads = self.word_head(hidden).reshape(hidden.shape[0], -1, 2, 2 + RATINGS)
        # Each word votes with its own ratings, which its context may scale or turn round.
        votes = heads[..., 1] + (heads[..., 2:] * ratings[:, :, None]).sum(dim=-1)
        weights = (heads[..., 0] + barred(present)[..., None]).softmax(dim=1)
        mean = (hidden * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)
        return 5 + (weights * votes).sum(dim=1) + self.text_head(mean)

    def loss(self, batch: Tensors) -> Tensor:
        with torch.autocast(batch["rows"].device.type, enabled=False):
            rated = self.rate(self.table[batch["rows"]], batch["present"], batch["is_music"])
            return (rated - batch["rating"]).square().mean()

"""A two-way GRU over the beats of a lead sheet. With this one job, it learns it far better than the writer does."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ...decoding.blocks import Fields, Tensors
from ..sheet import BAR, BEAT, GENRE, SIZES, TONIC, TUNE
from ..vocabulary import ROOTED

_HEARD = [*range(TUNE.start, TUNE.stop), BEAT, BAR, TONIC, GENRE]


@dataclass(frozen=True)
class Config:
    width: int = 96
    dropout: float = 0.3


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.columns = Fields([SIZES[column] for column in _HEARD], config.width)
        self.gru = nn.GRU(config.width, config.width, batch_first=True, bidirectional=True)
        self.triad_head = nn.Linear(2 * config.width, ROOTED)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, sheet: Tensor) -> Tensor:
        """[batch, beats, COLUMNS], on the white keys, to logits [batch, beats, ROOTED]."""
        heard, _ = self.gru(self.dropout(self.columns(sheet[..., _HEARD]).relu()))
        return self.triad_head(self.dropout(heard))

    def loss(self, batch: Tensors) -> Tensor:
        return cross_entropy(self(batch["sheet"]).transpose(1, 2), batch["triads"], ignore_index=ROOTED)

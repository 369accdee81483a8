"""The key reader in torch, for training. It scores each tonic from the evidence as seen from that tonic."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from .evidence import FROM_EACH_TONIC, ROWS


@dataclass(frozen=True)
class Config:
    width: int = 32


class KeyReader(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, self.hidden, self.head = config, nn.Linear(12 * ROWS, config.width), nn.Linear(config.width, 2)

    def forward(self, found: Tensor) -> Tensor:
        """[clips, ROWS, 12] to [clips, tonic, (major, minor)]."""
        return self.head(self.hidden(found[:, :, FROM_EACH_TONIC].transpose(1, 2).flatten(2)).relu())

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        return cross_entropy(self(batch["evidence"]).flatten(1), batch["key"])

"""A Transformer encoder over written notes. It says how each would be played on average, and how players differ.

The task is GrooVAE's (Gillick et al. 2019), widened from drums to every role. In place of a latent that is fed to a
decoder, the network gives the covariance of the whole performance, so one pass serves any number of takes.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..decoding.blocks import Block, Fields, Rotary, Tensors, barred
from .features import DRIFT, DRIFT_QUARTERS, FIELDS, FIRST_HABIT, HABITS, MEAN, OWN, SHARED, VELOCITY

_PERIODS = (0.5, 1, 2, 3, 4, 8, 16, 32, 64, 256)  # quarter notes
_WEIGHTS = (1.0, 0.5, 0.2)  # of velocity, timing and release in the loss
_VARIATION_WEIGHT = 0.25
_LEAST_NOISE = 0.15  # keeps the covariance invertible where a part repeats itself exactly
_TAILS = 8.0  # Student's degrees of freedom: some players are far looser than others
_LEAST_SPREAD, _USUAL_SPREAD = 4.0, 14.0  # in velocity
_SPREAD_WEIGHT = 0.2  # in the loss, of how widely a part's velocities spread
_OUTLIER = 1.5  # a greater miss counts in proportion and not squared, so that slips do not lead


@dataclass(frozen=True)
class Config:
    width: int = 128
    layers: int = 4
    heads: int = 4
    inner: int = 256
    dropout: float = 0.1


class Network(nn.Module):
    weights: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.fields = Fields(list(FIELDS.values()), config.width)
        self.rotary = Rotary(config.width // config.heads, _PERIODS)
        self.blocks = nn.ModuleList(
            Block(config.width, config.heads, config.inner, config.dropout) for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(config.width)
        self.playing_head = nn.Linear(config.width, len(_WEIGHTS) * (FIRST_HABIT + HABITS))
        self.spread_head = nn.Linear(config.width, 1)
        self.register_buffer("weights", torch.tensor(_WEIGHTS), persistent=False)

    def forward(self, fields: Tensor, quarters: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """[windows, notes, (velocity, timing, release), mean and variations], and the spread [windows, notes]."""
        x, turn, mask = self.fields(fields.long()), self.rotary(quarters), barred(present)[:, None, None]
        for block in self.blocks:
            x, _ = block(x, turn, mask)
        x = self.norm(x)
        playing = 0.5 * self.playing_head(x).reshape(x.shape[0], -1, len(_WEIGHTS), FIRST_HABIT + HABITS)
        return playing, _USUAL_SPREAD * (0.5 * self.spread_head(x)[..., 0]).exp()

    def loss(self, batch: Tensors) -> Tensor:
        """`played` is [windows, notes, 3], and `known` [windows, 3] says which of the three a person played."""
        present = batch["present"][..., None]
        count = present.sum(dim=1)
        playing, spread = self(batch["fields"], batch["quarters"], batch["present"])

        def average(values: Tensor) -> Tensor:
            return (values * present).sum(dim=1) / count

        # A part's loudness is the user's, so velocities are learned around their mean.
        velocity = batch["played"][..., :1] - average(batch["played"][..., :1])[:, None]
        real_spread = average(velocity**2).sqrt().clamp(min=_LEAST_SPREAD)
        played = torch.cat([velocity / real_spread[:, None], batch["played"][..., VELOCITY + 1 :]], dim=-1)
        error = (played - playing[..., MEAN]) * present
        misses = average(nn.functional.huber_loss(error, torch.zeros_like(error), reduction="none", delta=_OUTLIER))
        surprise = _surprise(error.detach(), playing, batch["quarters"], batch["present"])
        each = (2 * misses + _VARIATION_WEIGHT * surprise) * batch["known"] * self.weights
        return each.sum(dim=1).mean() + _SPREAD_WEIGHT * average((spread / real_spread).log()[..., None] ** 2).mean()


def _surprise(error: Tensor, playing: Tensor, quarters: Tensor, present: Tensor) -> Tensor:
    """[windows, 3]: nats a note, of the errors under the covariance that `Tendencies.draw` samples."""
    parts = (playing * present[..., None, None]).transpose(1, 2)  # [windows, 3, notes, mean and variations]
    apart = (quarters[:, :, None] - quarters[:, None])[:, None]

    def outer(values: Tensor) -> Tensor:
        return values @ values.transpose(-1, -2)

    noise = torch.where(present[:, None] > 0, parts[..., OWN] ** 2 + _LEAST_NOISE**2, 1.0)
    covariance = (
        torch.diag_embed(noise)
        + outer(parts[..., SHARED, None]) * (apart == 0)
        + outer(parts[..., DRIFT, None]) * (-0.5 * (apart / DRIFT_QUARTERS) ** 2).clamp(min=-20).exp()
        + outer(parts[..., FIRST_HABIT:])
        + outer(present[:, None, :, None])  # a shift of the whole window is nobody's habit
    )
    root = torch.linalg.cholesky_ex(covariance).L
    distance = torch.linalg.solve_triangular(root, error.transpose(1, 2)[..., None], upper=False).square().sum((2, 3))
    count = present.sum(dim=1, keepdim=True)
    volume = root.diagonal(dim1=2, dim2=3).log().sum(dim=2)
    return (volume + (_TAILS + count) / 2 * (distance / _TAILS).log1p()) / count - 0.5 * (count / _TAILS).log1p()

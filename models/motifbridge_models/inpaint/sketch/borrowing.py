"""How far each hidden beat trusts each known one. A pair's state is [batch, gap beats, beats, width]."""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from ...decoding.blocks import Fields, Tensors, barred, embedding, rows
from ..echo_sources import ZONES
from .views import FARTHEST_EDGE, FARTHEST_SHIFT, VIEWS

DRAFTS = 2
_QUESTIONS, _QUESTION_WIDTH = 4, 16


def blend(weights: Tensor, values: Tensor) -> Tensor:
    """weights [batch, gap beats, blends, beats] over values [batch, beats, n]: [batch, gap beats, blends, n]"""
    return (weights.flatten(1, 2) @ values).view(*weights.shape[:3], -1)


def _trust(scores: Tensor, pairs: Tensor, given: Tensors) -> tuple[Tensor, Tensor]:
    """Weights over the known beats, and the state of the pairs that the first blend trusts."""
    mask = barred(given["beat_known"]) + barred(given["beat_present"])  # on an empty track, no beat is known
    weights = (scores.transpose(2, 3) + mask[:, None, None]).softmax(dim=-1)
    return weights, (weights[:, :, :1] @ pairs)[:, :, 0]


class FirstLook(nn.Module):
    """Judges a pair by how well the music around the gap matches the music that far away."""

    def __init__(self, beat_width: int, width: int) -> None:
        super().__init__()
        features = (VIEWS + 1) * (ZONES + 1)
        self.describe = nn.Sequential(nn.Linear(features, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
        self.shift = embedding(2 * FARTHEST_SHIFT + 1, width)
        self.compare = nn.Linear(width, width)
        self.edges = Fields([FARTHEST_EDGE + 1] * 2, width)
        self.source = nn.Linear(beat_width, width)
        self.trust_head = nn.Linear(width, DRAFTS)

    def forward(self, given: Tensors, beats: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        shifts = self.describe(given["shift_match"]) + self.shift(given["shift_quarters"])
        best = (relu(shifts) * given["shift_present"][..., None]).amax(dim=1, keepdim=True)
        pairs = rows(shifts + self.compare(best), given["gap_shifts"].flatten(1)).view(*given["gap_shifts"].shape, -1)
        pairs = relu(pairs + self.edges(given["gap_edges"])[:, :, None] + self.source(beats)[:, None])
        return pairs, *_trust(self.trust_head(pairs), pairs, given)


class SecondLook(nn.Module):
    """Judges it again, by whether the known beat agrees with the drafts and with what the encoder expects."""

    def __init__(self, beat_width: int, width: int, blends: int) -> None:
        super().__init__()
        self.question = nn.Linear(beat_width, _QUESTIONS * _QUESTION_WIDTH)
        self.answer = nn.Linear(2 * beat_width, _QUESTIONS * _QUESTION_WIDTH)
        self.agreement = nn.Linear(_QUESTIONS + DRAFTS, width)
        self.expected = nn.Linear(beat_width, width)
        self.refine = nn.Linear(width, width)
        self.trust_head = nn.Linear(width, blends)

    def forward(
        self, given: Tensors, pairs: Tensor, drafting: Tensor, expected: Tensor, beats: Tensor
    ) -> tuple[Tensor, Tensor]:
        cells, shape = given["cells"], (pairs.shape[0], -1, _QUESTIONS, _QUESTION_WIDTH)
        drafts = blend(drafting, cells)
        sizes = drafts.sum(dim=-1, keepdim=True) + cells.sum(dim=-1)[:, None, None] + 1
        overlap = 8 * blend(drafts, cells.transpose(1, 2)) / sizes
        fit = self.question(expected).view(shape).transpose(1, 2) @ self.answer(beats).view(shape).permute(0, 2, 3, 1)
        agreement = torch.cat([fit.permute(0, 2, 3, 1) * _QUESTION_WIDTH**-0.5, overlap.transpose(2, 3)], dim=-1)
        pairs = relu(self.refine(pairs) + self.agreement(agreement) + self.expected(expected)[:, :, None])
        return _trust(self.trust_head(pairs), pairs, given)

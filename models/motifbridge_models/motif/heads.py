"""The pitch output that the variant and phrase networks share."""

import torch
from torch import Tensor, nn

from ..music.encoded import DURATIONS, PITCHES
from .tokens import FARTHEST, PLACES

INTERVALS = 49
NOTE_SIZES = (PLACES, 16, PITCHES, len(DURATIONS), FARTHEST + 1, INTERVALS)  # the columns of tokens.note_fields


def interval(pitch: Tensor, reference: Tensor) -> Tensor:
    return (pitch - reference).clamp(-24, 24) + 24


class PitchScores(nn.Module):
    """A pitch is scored as itself, as a pitch class, and as an interval from each of some reference pitches."""

    pitches: Tensor

    def __init__(self, references: int) -> None:
        super().__init__()
        self.sizes = [PITCHES, 12, references * INTERVALS]
        self.register_buffer("pitches", torch.arange(PITCHES), persistent=False)

    def forward(self, scores: Tensor, references: Tensor, chroma_bonus: Tensor | float = 0.0) -> Tensor:
        """scores [batch, steps, sum(sizes)], references [batch, steps, references]"""
        absolute, chroma, relative = scores.float().split(self.sizes, dim=-1)
        relative = relative.reshape(scores.shape[0], -1, self.sizes[2] // INTERVALS, INTERVALS)
        by_interval = relative.gather(3, interval(self.pitches, references[..., None])).sum(dim=2)
        return absolute + (chroma + chroma_bonus).repeat(1, 1, 11)[..., :PITCHES] + by_interval

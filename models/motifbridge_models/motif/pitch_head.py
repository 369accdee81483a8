"""The pitch output that the variant and phrase networks share."""

import torch
from torch import Tensor, nn

from ..decoding.note_heads import by_interval, by_pitch_class, interval
from ..music.encoded import DURATIONS, INTERVALS, PITCHES
from .tokens import BAR_LENGTHS, FARTHEST, PLACES

NOTE_SIZES = (
    PLACES,
    BAR_LENGTHS,
    PITCHES,
    len(DURATIONS),
    FARTHEST + 1,
    INTERVALS,
)  # the columns of tokens.note_fields


class PitchScores(nn.Module):
    """A pitch is scored as itself, as a pitch class, and as an interval from each of some reference pitches."""

    pitches: Tensor

    def __init__(self, references: int) -> None:
        super().__init__()
        self.sizes = [PITCHES, 12, references * INTERVALS]
        self.register_buffer("pitches", torch.arange(PITCHES), persistent=False)

    def forward(self, scores: Tensor, references: Tensor, chroma_bonus: Tensor | float = 0.0) -> Tensor:
        """scores [batch, steps, sum(sizes)], references [batch, steps, references], to [batch, steps, PITCHES]"""
        absolute, chroma, relative = scores.float().split(self.sizes, dim=-1)
        intervals = interval(self.pitches, references[..., None])
        return absolute + by_pitch_class(chroma + chroma_bonus) + by_interval(relative, intervals)

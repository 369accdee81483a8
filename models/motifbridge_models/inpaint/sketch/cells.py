"""From what was borrowed to the odds of each cell."""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from ...decoding.blocks import Tensors, embedding
from .roll import ANCHORS, DEGREES, OCTAVES, ROWS, SLOTS

_SMALL_ODDS = 0.02


def in_registers() -> Tensor:
    """[ROWS, ROWS]: blurs a column of the roll over a few steps of the scale."""
    steps = torch.arange(ROWS)
    return (-((steps - steps[:, None]) ** 2) / 8).softmax(dim=0)


class CellBlock(nn.Module):
    """Mixes each cell with its neighbours, with its beat's harmony, and with what else starts with it."""

    def __init__(self, width: int, reach: int) -> None:
        super().__init__()
        self.near = nn.Conv2d(width, width, 3, padding=(reach, 1), dilation=(reach, 1))
        self.harmony = nn.Linear(DEGREES * width, DEGREES * width)
        self.chord = nn.Linear(OCTAVES * width, OCTAVES * width)
        self.merge = nn.Linear(width, width, bias=False)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        """x: [batch, beats * SLOTS, ROWS, width]"""
        batch, width, active = x.shape[0], x.shape[-1], relu(x)
        near = self.near((active * present).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        harmony = self.harmony(active.reshape(batch, -1, SLOTS * OCTAVES, DEGREES * width).mean(dim=2))
        chord = self.chord(active.reshape(batch, -1, OCTAVES, DEGREES, width).mean(dim=3).flatten(2))
        mixed = near.reshape(batch, -1, SLOTS, OCTAVES, DEGREES, width)
        mixed = mixed + harmony.view(batch, -1, 1, 1, DEGREES, width) + chord.view(batch, -1, SLOTS, OCTAVES, 1, width)
        return x + self.merge(relu(mixed)).view_as(x)


class Cells(nn.Module):
    registers: Tensor

    def __init__(self, blends: int, summary_width: int, width: int, layers: int) -> None:
        super().__init__()
        self.describe = nn.Linear(2 * blends + ANCHORS + 7, width)
        self.row = embedding(ROWS, width, 0.1)
        self.spread = nn.Linear(summary_width, (1 + DEGREES + SLOTS + OCTAVES) * width)
        self.blocks = nn.ModuleList(CellBlock(width, 1 + layer % 2) for layer in range(layers))
        self.note_head = nn.Linear(width, 1)
        nn.init.constant_(self.note_head.bias, -4)  # few cells hold a note
        self.register_buffer("registers", in_registers(), persistent=False)

    def forward(self, given: Tensors, blends: Tensor, bass: Tensor, summary: Tensor) -> Tensor:
        """`blends` is [batch, beats, blends, SLOTS, ROWS], and `summary` has a vector for each beat."""
        batch, beats = blends.shape[:2]
        x = self.describe(self._features(given, blends, bass).permute(0, 1, 3, 4, 2))
        spread = self.spread(summary).view(batch, beats, -1, x.shape[-1])
        beat, degree, slot, octave = spread.split([1, DEGREES, SLOTS, OCTAVES], dim=2)
        row = (octave[:, :, :, None] + degree[:, :, None]).flatten(2, 3) + self.row.weight
        x = (x + row[:, :, None] + (beat + slot)[:, :, :, None]).flatten(1, 2)
        present = given["gap_present"][..., None].expand(-1, -1, SLOTS).reshape(batch, -1, 1, 1)
        for block in self.blocks:
            x = block(x, present)
        return self.note_head(relu(x)).view(batch, beats, SLOTS, ROWS)

    def _features(self, given: Tensors, blends: Tensor, bass: Tensor) -> Tensor:
        """Odds also come as logarithms, so that a linear layer can multiply them."""
        batch, beats = blends.shape[:2]
        first, others = blends[:, :, :2], given["gap_others"][:, :, None]
        use = given["cells"].sum(dim=1) / (given["beat_known"].sum(dim=1, keepdim=True) + 1)
        use = use.view(batch, 1, 1, SLOTS, ROWS)
        use = torch.cat([use, use.mean(dim=3, keepdim=True).expand_as(use)], dim=2).expand_as(first)
        odds = torch.cat([blends, first @ self.registers, use], dim=2)
        octaves = others.view(batch, beats, 1, SLOTS, OCTAVES, DEGREES).amax(dim=4).repeat(1, 1, 1, 1, OCTAVES)
        basses = bass[:, :, :, None].expand(-1, -1, -1, SLOTS, -1)
        context = [others, octaves, others @ self.registers]
        return torch.cat([2 * blends, (odds / _SMALL_ODDS + 1).log() / 2, 2 * basses, *context], dim=2)

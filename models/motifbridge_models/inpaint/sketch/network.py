"""Each hidden beat borrows from the beats that it may repeat: whole, or as a figure over another bass."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from ...decoding.blocks import Block, Fields, Rotary, Tensors, barred, rows
from ..network import BEAT_PLACES, PERIODS_IN_BARS
from ..tokens import MARK_CLASSES
from .borrowing import DRAFTS, FirstLook, SecondLook, blend
from .cells import Cells, in_registers
from .roll import ANCHORS, DEGREES, OCTAVES, ROWS, SLOTS
from .views import BEAT_FEATURES, FIGURE_ROWS

_WHOLE_BLENDS = 6
_BASS_WEIGHT = 0.2


@dataclass(frozen=True)
class Config:
    width: int
    heads: int
    layers: int
    pair_width: int
    cell_width: int
    cell_layers: int


class Network(nn.Module):
    bass_under: Tensor
    registers: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, width, pair = config, config.width, config.pair_width
        self.beat = nn.Linear(BEAT_FEATURES, width)
        nn.init.normal_(self.beat.weight, std=0.15)
        self.first_look = FirstLook(width, pair)
        self.draft = nn.Linear(DRAFTS * width + pair, width, bias=False)
        self.marks, self.beat_place = Fields(MARK_CLASSES, width), Fields(BEAT_PLACES, width)
        self.rotary = Rotary(width // config.heads, PERIODS_IN_BARS[2:])
        self.encoder = nn.ModuleList(Block(width, config.heads, 2 * width) for _ in range(config.layers))
        self.norm = nn.LayerNorm(width)
        self.second_look = SecondLook(width, pair, _WHOLE_BLENDS + 2 * ANCHORS)
        self.bass_head = nn.Linear(width, ANCHORS * (ROWS + DEGREES + 2))
        self.cells = Cells(_WHOLE_BLENDS + ANCHORS, width + pair, config.cell_width, config.cell_layers)

        under = torch.arange(ROWS) - torch.arange(FIGURE_ROWS)[:, None]
        self.register_buffer("bass_under", torch.where(under >= 0, under, ROWS).flatten(), persistent=False)
        self.register_buffer("registers", in_registers(), persistent=False)

    def forward(self, given: Tensors) -> tuple[Tensor, Tensor]:
        """Logits of the gap's cells [batch, beats, SLOTS, ROWS], and of its basses [batch, beats, ANCHORS, ROWS]."""
        beats = self.beat(given["beats"])
        pairs, drafting, trusted = self.first_look(given, beats)
        hidden = self._encode(given, beats, self.draft(torch.cat([blend(drafting, beats).flatten(2), trusted], -1)))
        expected = rows(hidden, given["gap_beats"])
        weights, trusted = self.second_look(given, pairs, drafting, expected, torch.cat([hidden, beats], dim=-1))
        whole, for_figure, for_bass = weights.split([_WHOLE_BLENDS, ANCHORS, ANCHORS], dim=2)

        bass_logits = self._bass_logits(expected, _by_anchor(for_bass, given["basses"]))
        bass, shape = bass_logits.softmax(dim=-1), expected.shape[:2]
        figures = _by_anchor(for_figure, given["figures"]).reshape(*shape, ANCHORS, SLOTS, FIGURE_ROWS)
        moved = figures @ pad(bass, (0, 1))[..., self.bass_under].view(*shape, ANCHORS, FIGURE_ROWS, ROWS)
        blends = torch.cat([blend(whole, given["cells"]).view(*shape, _WHOLE_BLENDS, SLOTS, ROWS), moved], dim=2)
        return self.cells(given, blends, bass, torch.cat([expected, trusted], dim=-1)), bass_logits

    def _encode(self, given: Tensors, beats: Tensor, draft: Tensor) -> Tensor:
        x = beats + self.beat_place(given["beat_places"]) + self.marks(given["marks"])[:, None]
        x = x.scatter_add(1, given["gap_beats"][..., None].expand_as(draft), draft * given["gap_present"][..., None])
        turn, mask = self.rotary(given["beat_clock"]), barred(given["beat_present"])[:, None, None]
        for block in self.encoder:
            x, _ = block(x, turn, mask)
        return self.norm(x)

    def _bass_logits(self, expected: Tensor, borrowed: Tensor) -> Tensor:
        heads = self.bass_head(expected).view(*borrowed.shape[:3], -1)
        plain, degree, in_pitch, in_register = heads.split([ROWS, DEGREES, 1, 1], dim=-1)
        evidence = (1 + in_pitch) * (borrowed + 0.02).log() + in_register * (borrowed @ self.registers + 0.003).log()
        return plain + degree.repeat(1, 1, 1, OCTAVES) + evidence

    def loss(self, batch: Tensors) -> Tensor:
        """Nats over the count of notes and half beats, so that sparse lines do not rule. Training adds the basses."""
        cells, basses = self(batch)
        present, truth = batch["gap_present"] > 0, batch["true_cells"]
        total = binary_cross_entropy_with_logits(cells[present], truth[present], reduction="sum")
        if self.training:
            basses, true_basses = basses[present].flatten(0, 1), batch["true_basses"][present].flatten()
            total = total + _BASS_WEIGHT * cross_entropy(basses, true_basses, ignore_index=ROWS, reduction="sum")
        return total / (truth.sum() + 2 * present.sum())


def _by_anchor(weights: Tensor, values: Tensor) -> Tensor:
    """As `blend`, where each anchor has its own values [batch, beats, ANCHORS, n]."""
    return (weights.transpose(1, 2) @ values.transpose(1, 2)).transpose(1, 2)

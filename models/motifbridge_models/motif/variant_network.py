"""The variant model: one trunk, and a branch for each kind of variant.

A branch first scores where the variant has onsets, and then writes their pitches one by one.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, gelu

from ..decoding.blocks import Block, Fields, Heads, Memory, Rotary, Tensors, barred, embedding, rows
from ..decoding.note_heads import interval
from ..music.encoded import INTERVALS, PITCHES
from .labeller import KINDS
from .pitch_head import NOTE_SIZES, PitchScores
from .tokens import (
    BAR_LENGTHS,
    DISTANCE,
    FARTHEST,
    MOTIF_NOTE,
    MOTIF_PITCH_BEFORE,
    NOTE_PITCH,
    PLACES,
    SLOT_FIELDS,
    VARIANT_REACH,
)

_PERIODS_IN_BEATS = (0.5, 1, 2, 4, 8, 16, 32)


class VariantNetwork(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, encoder_layers: int, decoder_layers: int) -> None:
        super().__init__()
        self.rotary = Rotary(width // heads, _PERIODS_IN_BEATS)
        self.note = Fields(NOTE_SIZES, width)
        self.branch = embedding(len(KINDS), width)
        self.encoder = nn.ModuleList(Block(width, heads, inner) for _ in range(encoder_layers))
        self.decoder = nn.ModuleList(Block(width, heads, inner) for _ in range(decoder_layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.memory = Heads(width, heads, sets=2, turned=1)
        self.slot = Fields([PLACES, BAR_LENGTHS, FARTHEST + 1, FARTHEST + 1], width)
        self.rhythm = nn.Linear(width, width)
        self.rhythm_head = nn.Linear(width, len(KINDS))
        self.last = Fields([PITCHES, 12, INTERVALS, FARTHEST + 1], width)
        self.scores = PitchScores(references=3)
        self.pitch_head = nn.Linear(width, len(KINDS) * sum(self.scores.sizes))

    def encode(self, given: Tensors) -> Tensors:
        """From `motif` [batch, notes, 6] and `kind` [batch] to the memory, and `onset_logits` [batch, slots]."""
        x = self.note(given["motif"]) + self.branch(given["kind"])[:, None]
        turn, mask = self.rotary(given["motif_clock"]), barred(given["motif_present"])[:, None, None]
        for block in self.encoder:
            x, _ = block(x, turn, mask)
        x = self.encoder_norm(x)
        keys, values = self.memory(x, turn)
        onsets = self._of_branch(self.rhythm_head(gelu(self.rhythm(self._slots(x, given["slots"])))), given["kind"], 1)
        return {
            "encoded": x,
            "memory_keys": keys.transpose(2, 3),
            "memory_values": values,
            "memory_mask": mask,
            "onset_logits": onsets[..., 0].float(),
        }

    def _slots(self, encoded: Tensor, slots: Tensor) -> Tensor:
        return self.slot(slots[..., SLOT_FIELDS]) + rows(encoded, slots[..., MOTIF_NOTE])

    def _of_branch(self, outputs: Tensor, kind: Tensor, size: int) -> Tensor:
        """outputs [batch, positions, kinds * size] to [batch, positions, size]"""
        chosen = kind[:, None] == torch.arange(len(KINDS), device=kind.device)
        return (outputs.reshape(outputs.shape[0], -1, len(KINDS), size) * chosen[:, None, :, None]).sum(dim=2)

    def pitch_logits(
        self, given: Tensors, last_pitch: Tensor, own_mask: Tensor, caches: list[Memory] | None = None
    ) -> tuple[Tensor, list[Memory]]:
        """[batch, steps, PITCHES], from `given["notes"]` [batch, steps, 7], which `variant_notes` makes."""
        notes = given["notes"]
        distance, motif_before = notes[..., DISTANCE], notes[..., MOTIF_PITCH_BEFORE]
        motif_pitch = given["motif"][..., NOTE_PITCH].gather(1, notes[..., MOTIF_NOTE])
        last = torch.stack([last_pitch, last_pitch.fmod(12), interval(last_pitch, motif_before), distance], dim=-1)
        x = self._slots(given["encoded"], notes) + self.last(last) + self.branch(given["kind"])[:, None]
        turn, memory = self.rotary(given["clock"]), Memory(given["memory_keys"], given["memory_values"])
        mask = torch.cat([given["memory_mask"].expand(-1, -1, own_mask.shape[2], -1), own_mask], dim=-1)
        new_caches = []
        for layer, block in enumerate(self.decoder):
            x, cache = block(x, turn, mask, memory, caches[layer] if caches else None)
            new_caches.append(cache)
        scores = self._of_branch(self.pitch_head(self.decoder_norm(x)), given["kind"], sum(self.scores.sizes))
        references = torch.stack([last_pitch, motif_pitch, last_pitch + motif_pitch - motif_before], dim=-1)
        return self.scores(scores, references), new_caches

    def loss(self, batch: Tensors) -> Tensor:
        given, pitches = batch | self.encode(batch), batch["pitches"]
        index = torch.arange(pitches.shape[1], device=pitches.device)
        ages = index[:, None] - index
        last_pitch = torch.cat([batch["motif"][:, :1, NOTE_PITCH], pitches[:, :-1]], dim=1)
        logits, _ = self.pitch_logits(
            given, last_pitch, barred((ages >= 0) & (ages < VARIANT_REACH)).expand(len(pitches), 1, -1, -1)
        )
        present = batch["note_present"] > 0
        onsets = binary_cross_entropy_with_logits(
            given["onset_logits"], batch["onsets"], batch["slot_scored"], reduction="sum"
        )
        return (cross_entropy(logits[present], pitches[present], reduction="sum") + onsets) / present.sum()

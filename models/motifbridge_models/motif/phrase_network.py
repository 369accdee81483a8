"""The phrase model: an encoder over a motif and its variants, and a decoder that writes the melody around them.

The Region Mask gates each decoder layer after the first: inside a motif or variant it attends to the
encoder, and elsewhere to itself. With MVAPE a note there asks for its own kind's note of the same number.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, pad

from ..decoding.blocks import (
    Block,
    Fields,
    Heads,
    Memory,
    Rotary,
    Tensors,
    Turn,
    attend,
    barred,
    embedding,
    extended,
    rows,
)
from ..decoding.note_heads import interval, places_of
from ..music.encoded import DURATIONS, INTERVALS, PITCHES
from . import tokens
from .pitch_head import NOTE_SIZES, PitchScores
from .tokens import CELL, ECHO_BARS, FARTHEST, FREE, LONG_AGO, MASK_INDEX, PLACE, PLACES, REACH, REGION, REGIONS

_PERIODS_IN_BARS = (1 / 4, 1 / 2, 1, 2, 4, 8, 16, 64)
_PERIODS_IN_NOTES = (2.5, 4, 7, 13, 29, 64, 128, 256, 512)
_AGREEMENTS = 8  # three bits: an echo is on time, came after the same distance, and after the same pitch
_GAIN = 2  # on the few outputs that weigh chord tones and echoes, so that they learn as fast as the many beside them


class Step(NamedTuple):
    """Each [batch, steps]."""

    onset: Tensor
    last_onset: Tensor
    last_pitch: Tensor
    last_duration: Tensor


class Reading(NamedTuple):
    """The decoder's state at a note, from which its pitch, distance and duration follow in turn."""

    hidden: Tensor  # [batch, steps, width]
    pitch_logits: Tensor  # [batch, steps, PITCHES]
    echo_distances: Tensor  # [batch, steps, len(ECHO_BARS)]
    caches: list[Memory]


class GatedBlock(Block):
    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__(width, heads, inner, dropout)
        self.cross = Heads(width, heads, sets=1, turned=1)
        self.cross_merge = nn.Linear(width, width, bias=False)

    def gated(
        self, x: Tensor, turns: tuple[Turn, Turn], mask: Tensor, given: Tensors, region: Tensor, cache: Memory | None
    ) -> tuple[Tensor, Memory]:
        """x [batch, steps, width]; `region` [batch, steps, 1] is true inside a motif or variant."""
        normed = self.norm(x)
        queries, keys, values = self.heads(normed, turns[0])
        own = extended(cache, Memory(keys.transpose(2, 3), values))
        memory = Memory(given["memory_keys"], given["memory_values"])
        outside = self.merge(attend(queries * self.scale, own, mask))
        inside = self.cross_merge(attend(self.cross(normed, turns[1])[0] * self.scale, memory, given["memory_mask"]))
        x = x + self.dropout(torch.where(region, inside, outside))
        return x + self.dropout(self.feed_forward(x)), own


class PhraseNetwork(nn.Module):
    distances: Tensor

    def __init__(
        self, width: int, heads: int, inner: int, encoder_layers: int, decoder_layers: int, dropout: float
    ) -> None:
        super().__init__()
        self.time_rotary, self.index_rotary = (Rotary(width // heads, p) for p in (_PERIODS_IN_BARS, _PERIODS_IN_NOTES))
        self.source = Fields([*NOTE_SIZES, REGIONS], width)
        self.encoder = nn.ModuleList(Block(width, heads, inner) for _ in range(encoder_layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.memory = Heads(width, heads, sets=2, turned=1)
        self.marks = Fields([3, tokens.DENSITIES], width)
        times = [PLACES, tokens.BAR_LENGTHS, tokens.PHRASE_BARS, REGIONS, REGIONS, tokens.ENDINGS]
        echoes = [12] * len(ECHO_BARS) + [_AGREEMENTS] * len(ECHO_BARS)
        self.step = Fields([*times, PITCHES, 12, len(DURATIONS), FARTHEST + 1, *echoes], width)
        self.harmony = nn.Linear(24, width)
        self.dropout = nn.Dropout(dropout)
        self.first = Block(width, heads, inner, dropout)
        self.decoder = nn.ModuleList(GatedBlock(width, heads, inner, dropout) for _ in range(decoder_layers - 1))
        self.scores = PitchScores(references=1 + len(ECHO_BARS))
        self.pitch_head = nn.Linear(width, sum(self.scores.sizes) + 2)
        self.chosen_pitch = Fields([PITCHES, INTERVALS], width)
        self.after_pitch = nn.Linear(width, width)
        self.distance_head = nn.Linear(width, FARTHEST + PLACES + len(ECHO_BARS))
        self.chosen_distance = embedding(FARTHEST + 1, width)
        self.duration_head = nn.Linear(width, len(DURATIONS))
        self.register_buffer("distances", torch.arange(1, FARTHEST + 1), persistent=False)

    def encode(self, given: Tensors) -> Tensors:
        """From `sources` [batch, source notes, 7] to the memory that the decoder attends to."""
        x, present = self.source(given["sources"]), given["source_present"]
        turn, mask = self.index_rotary(given["source_index"].float()), barred(present)[:, None, None]
        for block in self.encoder:
            x, _ = block(x, turn, mask)
        keys, values = self.memory(self.encoder_norm(x), turn)
        return {"memory_keys": keys.transpose(2, 3), "memory_values": values, "memory_mask": mask}

    def _echoes(self, given: Tensors, step: Step, onsets: Tensor, pitches: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Pitch, distance to the next onset, and agreement so far, 2, 4 and 8 bars ago; each [batch, steps, 3]."""
        then = step.onset[..., None] - given["lags"][:, None]

        def at(history: Tensor, index: Tensor) -> Tensor:
            return history.gather(1, index.clamp(min=0).flatten(1)).view_as(index)

        held = (onsets[:, None, None] <= then[..., None]).sum(dim=-1) - 1
        on_time = at(onsets, held) == then
        before = held - on_time.long()
        same_rhythm = at(onsets, before) == step.last_onset[..., None] - given["lags"][:, None]
        same_pitch = at(pitches, before) == step.last_pitch[..., None]
        agreement = (on_time.long() + 2 * same_rhythm.long() + 4 * same_pitch.long()) * (then >= 0)
        return at(pitches, held) * (then >= 0), (at(onsets, held + 1) - then) * (then >= 0), agreement

    def read(
        self,
        given: Tensors,
        step: Step,
        onsets: Tensor,
        pitches: Tensor,
        mask: Tensor,
        caches: list[Memory] | None = None,
    ) -> Reading:
        """`onsets` and `pitches` [batch, notes] are the melody in order, from before its start up to this onset."""
        times, cell = rows(given["times"], step.onset), torch.div(step.onset, CELL, rounding_mode="trunc")
        echo_pitches, echo_distances, agreement = self._echoes(given, step, onsets, pitches)
        distance = (step.onset - step.last_onset).clamp(0, FARTHEST)
        last = torch.stack([step.last_pitch, step.last_pitch.fmod(12), step.last_duration, distance], dim=-1)
        chord, next_chord = rows(given["harmony"], cell), rows(given["harmony"], cell + tokens.HARMONY_AHEAD)
        x = self.step(torch.cat([times[..., :MASK_INDEX], last, echo_pitches.fmod(12), agreement], dim=-1))
        x = x + self.harmony(torch.cat([chord, next_chord], dim=-1)) + self.marks(given["marks"])[:, None]

        turns = (
            self.time_rotary(given["clock"].gather(1, step.onset)),
            self.index_rotary(times[..., MASK_INDEX].float()),
        )
        x, cache = self.first(self.dropout(x), turns[0], mask, None, caches[0] if caches else None)
        new_caches, region = [cache], times[..., REGION, None] != FREE
        for layer, block in enumerate(self.decoder, 1):
            assert isinstance(block, GatedBlock)
            x, cache = block.gated(x, turns, mask, given, region, caches[layer] if caches else None)
            new_caches.append(cache)
        hidden = self.dropout(self.decoder_norm(x))
        scores = self.pitch_head(hidden).float()
        references = torch.cat([step.last_pitch[..., None], echo_pitches], dim=-1)  # [batch, steps, 4]
        # The last two scores weigh the tones of this chord and of the next.
        in_chord = _GAIN * (scores[..., -2:-1] * chord + scores[..., -1:] * next_chord)
        return Reading(hidden, self.scores(scores[..., :-2], references, in_chord), echo_distances, new_caches)

    def distance_logits(self, given: Tensors, step: Step, reading: Reading, pitch: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, steps, FARTHEST], for distances from 1; and the state [batch, steps, width] for `duration_logits`."""
        chosen = torch.stack([pitch, interval(pitch, step.last_pitch)], dim=-1)
        hidden = self.after_pitch(reading.hidden) + self.chosen_pitch(chosen)
        plain, landing, echo = (
            self.distance_head(gelu(hidden)).float().split([FARTHEST, PLACES, len(ECHO_BARS)], dim=-1)
        )
        places = places_of(step.onset[..., None] + self.distances, given["times"][..., PLACE])
        echoed = (_GAIN * echo[..., None] * (reading.echo_distances[..., None] == self.distances)).sum(dim=2)
        return plain + landing.gather(2, places) + echoed, hidden

    def duration_logits(self, hidden: Tensor, distance: Tensor) -> Tensor:
        """[batch, steps, len(DURATIONS)]"""
        return self.duration_head(gelu(hidden + self.chosen_distance(distance))).float()

    def note_losses(self, batch: Tensors) -> tuple[Tensor, Tensor]:
        """The negative log-likelihood of each note's pitch, and of its timing; each [batch, notes]."""
        given = batch | self.encode(batch)
        onset, pitch, duration, distance = batch["melody"].unbind(dim=-1)
        index = torch.arange(onset.shape[1], device=onset.device)
        onsets = pad(torch.where(batch["melody_present"] > 0, onset, -LONG_AGO), (1, 0), value=LONG_AGO)
        pitches = pad(pitch, (1, 0))
        last_onset = pad(onset, (1, 0), value=LONG_AGO)[:, :-1]
        step = Step(onset, last_onset, pitches[:, :-1], pad(duration, (1, 0))[:, :-1])
        ages = index[:, None] - index
        reading = self.read(given, step, onsets, pitches, barred((ages >= 0) & (ages < REACH)))
        distance_logits, hidden = self.distance_logits(given, step, reading, pitch)

        def loss(logits: Tensor, target: Tensor) -> Tensor:
            return cross_entropy(logits.flatten(0, 1), target.flatten(), reduction="none").view_as(target)

        timing = loss(distance_logits, (distance - 1).clamp(min=0)) + loss(
            self.duration_logits(hidden, distance), duration
        )
        return loss(reading.pitch_logits, pitch), timing

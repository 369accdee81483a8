"""The encoder-decoder. The encoder reads the window beat by beat; the decoder writes a note a step."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, pad

from ..decoding.blocks import Block, Fields, Heads, Memory, Rotary, Tensors, barred, embedding, rows
from ..music.encoded import DURATIONS, PITCHES
from ..music.grid import STEPS
from . import echo_notes
from .echo_notes import Offer, Sequel, Step, whole_part
from .echo_sources import NO_SOURCE
from .echoes import Echoes
from .problem import BEAT_FEATURES, NEIGHBOURS
from .tokens import DISTANCES, END, MARK_CLASSES, NO_DURATION, NO_PITCH, REACH, WAIT

PERIODS_IN_BARS = (1 / 8, 1 / 4, 1 / 2, 1, 1, 2, 4, 8, 16, 64)
_PLACES = 4 * STEPS
BEAT_PLACES = (_PLACES, 16)


@dataclass(frozen=True)
class Config:
    width: int
    heads: int
    inner: int
    encoder_layers: int
    decoder_layers: int
    dropout: float = 0.0


class Reading(NamedTuple):
    """The decoder's view of a step, from which its pitch, distance and duration follow in turn."""

    hidden: Tensor
    echo_state: Tensor
    pitch_logits: Tensor
    caches: list[Memory]


class AfterPitch(NamedTuple):
    hidden: Tensor
    distance_logits: Tensor
    duration_bonus: Tensor


class Network(nn.Module):
    pitches: Tensor
    distances: Tensor
    legato: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.rotary = Rotary(width // config.heads, PERIODS_IN_BARS)
        self.echoes = Echoes(width)
        self.marks = Fields(MARK_CLASSES, width)
        self.beat = nn.Linear(BEAT_FEATURES, width)
        nn.init.normal_(self.beat.weight, std=0.15)
        self.beat_place = Fields(BEAT_PLACES, width)
        self.draft = nn.Linear(width, width, bias=False)
        self.neighbour = Fields([_PLACES, PITCHES, len(DURATIONS), 2 * NEIGHBOURS], width)
        self.encoder, self.decoder = (
            nn.ModuleList(Block(width, config.heads, config.inner, config.dropout) for _ in range(layers))
            for layers in (config.encoder_layers, config.decoder_layers)
        )
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.memory = Heads(width, config.heads, sets=2, turned=1)
        self.aligned = nn.Linear(width, width, bias=False)
        self.step = Fields([_PLACES, 33, 2, PITCHES + 1, 12, NO_DURATION + 1, DISTANCES], width)

        self._pitch_sizes = [
            PITCHES,
            12,
            49,
            4,
            2,
        ]  # absolute, class, interval, and weights for the context's use
        self.pitch_head = nn.Linear(width, sum(self._pitch_sizes))
        self.chosen_pitch = Fields([PITCHES + 1, 49], width)
        self.after_pitch = nn.Linear(width, width)
        self._distance_sizes = [
            DISTANCES,
            _PLACES,
            4,
        ]  # the distance, where it lands, the context's use of there
        self.distance_head = nn.Linear(width, sum(self._distance_sizes))
        self.chosen_distance = embedding(DISTANCES, width)
        self._duration_sizes = [
            len(DURATIONS),
            4,
            2,
        ]  # the duration, the context's use, legato and repetition
        self.duration_head = nn.Linear(width, sum(self._duration_sizes))

        self.register_buffer("pitches", torch.arange(PITCHES), persistent=False)
        self.register_buffer("distances", torch.arange(WAIT + 1), persistent=False)
        legato = torch.arange(DISTANCES)[:, None] == torch.tensor(DURATIONS)
        self.register_buffer("legato", legato.float(), persistent=False)

    def encode(self, problem: Tensors) -> Tensors:
        sources = self.echoes.sources(problem["echo_features"], problem["echo_bars"])
        marks = self.marks(problem["marks"])[:, None]
        beats = self.beat(problem["beats"])
        beats = beats + self.draft(self.echoes.draft(sources, problem["echo_beats"], beats))
        beats = beats + self.beat_place(problem["beat_places"])
        x = torch.cat([beats, self.neighbour(problem["neighbours"])], dim=1) + marks
        turn = self.rotary(torch.cat([problem["beat_clock"], problem["neighbour_clock"]], dim=1))
        mask = barred(torch.cat([problem["beat_present"], problem["neighbour_present"]], dim=1))[:, None, None]
        for block in self.encoder:
            x, _ = block(x, turn, mask)
        x = self.encoder_norm(x)
        keys, values = self.memory(x, turn)
        return {
            "sources": sources,
            "memory_keys": keys.transpose(2, 3),
            "memory_values": values,
            "memory_mask": mask,
            "aligned": self.aligned(x) + marks,
        }

    def read(
        self,
        given: Tensors,
        step: Step,
        offer: Offer,
        hits: Tensor,
        ages: Tensor,
        mask: Tensor,
        caches: list[Memory] | None = None,
    ) -> Reading:
        """`given` is the problem with its encoding; `mask` covers the encoder's positions and then our own."""
        place, beat = rows(given["gap_places"], step.onset).unbind(dim=-1)
        state = self.echoes.state(given["sources"], offer, step, rows(given["echo_open"], beat), hits, ages)
        hint, pooled = self.echoes.hint(offer, state)

        remaining = whole_part(step.remaining, 6).clamp(0, 32)
        last = [step.last_pitch, step.last_pitch.fmod(12), step.last_duration, step.last_distance]
        x = self.step(torch.stack([place, remaining, step.sounds.long(), *last], dim=-1))
        x = x + rows(given["aligned"], beat) + hint
        turn = self.rotary(given["gap_clock"].gather(1, step.onset))
        memory, new_caches = (given["memory_keys"], given["memory_values"]), []
        for layer, block in enumerate(self.decoder):
            x, cache = block(x, turn, mask, memory, caches[layer] if caches else None)
            new_caches.append(cache)
        hidden = self.decoder_norm(x)

        absolute, chroma, interval, pitch_use, chroma_use = self.pitch_head(hidden).float().split(self._pitch_sizes, -1)
        bonus, state = self.echoes.pitch_bonus(offer, state, hidden, pooled)
        chroma = chroma + bonus[..., PITCHES:] + chroma_use @ given["chroma_use"].transpose(1, 2)
        logits = absolute + bonus[..., :PITCHES] + chroma.repeat(1, 1, 11)[..., :PITCHES]
        logits = logits + interval.gather(2, _interval(self.pitches, step.last_pitch[..., None]))
        logits = logits + pitch_use @ given["pitch_use"].transpose(1, 2)
        return Reading(hidden, state, logits + barred(self.pitches >= step.floor[..., None]), new_caches)

    def after(
        self, given: Tensors, step: Step, offer: Offer, sequel: Sequel, reading: Reading, pitch: Tensor
    ) -> AfterPitch:
        bonus = self.echoes.time_bonus(offer, sequel, reading.echo_state)
        chosen = self.chosen_pitch(torch.stack([pitch, _interval(pitch, step.last_pitch)], dim=-1))
        hidden = self.after_pitch(reading.hidden) + chosen
        plain, landing, use = self.distance_head(gelu(hidden)).float().split(self._distance_sizes, dim=-1)

        landings = step.onset[..., None] + self.distances  # [batch, steps, WAIT + 1]
        flat = landings.flatten(1)
        places = given["gap_places"][..., 0].gather(1, flat).view_as(landings)
        used = (use @ given["onset_use"].transpose(1, 2)).gather(2, landings)
        moving = (landing.gather(2, places) + used) * (self.distances > 0)
        inside = barred(self.distances < step.remaining[..., None])
        logits = plain + bonus[..., :DISTANCES] + pad(moving + inside, (0, 1))
        return AfterPitch(hidden, logits, bonus[..., DISTANCES : DISTANCES + len(DURATIONS)])

    def duration_logits(self, given: Tensors, step: Step, after: AfterPitch, distance: Tensor) -> Tensor:
        hidden = gelu(after.hidden + self.chosen_distance(distance))
        plain, use, habits = self.duration_head(hidden).float().split(self._duration_sizes, dim=-1)
        same = self.pitches[: len(DURATIONS)] == step.last_duration[..., None]
        logits = plain + after.duration_bonus + use @ given["duration_use"].transpose(1, 2)
        return logits + 3 * (habits[..., :1] * self.legato[distance] + habits[..., 1:] * same)

    def logits(self, batch: Tensors) -> tuple[Tensor, Tensor, Tensor]:
        """Pitch, distance and duration logits for every step of `batch["steps"]` at once."""
        given = batch | self.encode(batch)
        onset, pitch, duration, distance = batch["steps"].unbind(dim=-1)
        index = torch.arange(onset.shape[1], device=onset.device)
        sounds = pitch != NO_PITCH
        latest = pad((index * sounds).cummax(dim=1).values, (1, 0))[:, :-1]  # step 0 stands for the opening
        last_pitch, last_duration = (
            torch.cat([batch["opening"][:, column, None], values[:, 1:]], dim=1).gather(1, latest)
            for column, values in enumerate((pitch, duration))
        )
        last_distance = pad(distance, (1, 0), value=END)[:, :-1]
        in_chord = (last_distance == 0) & pad(sounds, (1, 0))[:, :-1]
        remaining = batch["gap_length"][:, None] - onset
        step = Step(onset, remaining, sounds, last_pitch, last_duration, last_distance, in_chord * (last_pitch + 1))

        written = pad(echo_notes.pack(step, pitch, duration), (REACH, 0), value=-NO_SOURCE).unfold(1, REACH, 1)
        offer = echo_notes.offer(batch["echo_notes"], batch["echo_shifts"], written[:, :-1, -len(index) :], step)
        sequel = echo_notes.sequel(offer, step, pitch)
        hits = echo_notes.hits(offer, sequel, distance, duration)
        ages = index[:, None] - index
        own_mask = barred((ages >= 0) & (ages < REACH)).expand(len(onset), 1, -1, -1)
        mask = torch.cat([given["memory_mask"].expand(-1, -1, len(index), -1), own_mask], dim=-1)

        reading = self.read(given, step, offer, hits, ages * (ages <= REACH), mask)
        after = self.after(given, step, offer, sequel, reading, pitch)
        return reading.pitch_logits, after.distance_logits, self.duration_logits(given, step, after, distance)

    def loss(self, batch: Tensors) -> Tensor:
        """Negative log-likelihood per note. A comparison of models may name the steps that validation counts."""
        _, pitch, duration, distance = batch["steps"].unbind(dim=-1)
        present = batch["step_present" if self.training or "step_compared" not in batch else "step_compared"] > 0
        sounds = present & (pitch != NO_PITCH)
        pitch_logits, distance_logits, duration_logits = self.logits(batch)
        return (
            cross_entropy(pitch_logits[sounds], pitch[sounds], reduction="sum")
            + cross_entropy(distance_logits[present], distance[present], reduction="sum")
            + cross_entropy(duration_logits[sounds], duration[sounds], reduction="sum")
        ) / sounds.sum()


def _interval(pitch: Tensor, last_pitch: Tensor) -> Tensor:
    return (pitch - last_pitch).clamp(-24, 24) + 24

"""The encoder-decoder. The encoder reads the window beat by beat; the decoder writes a note a step."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, pad

from ..decoding.blocks import Block, Fields, Heads, Memory, Rotary, Tensors, barred, embedding, row_at
from ..decoding.note_heads import by_interval, by_pitch_class, interval, places_of
from ..music.encoded import DURATIONS, INTERVALS, PITCHES
from ..music.grid import STEPS
from ..runtime.batching import FORBIDDEN
from .company import BITS, MASKS, STRIKES, VOICES
from .echo_notes import Lookup, Offer, Sequel, Step, for_each_echo, whole_part
from .echo_sources import ECHOES, NO_SOURCE
from .echoes import Echoes
from .features import BEAT_FEATURES, NEIGHBOURS
from .marks import MARK_CLASSES
from .repertoire import REPERTOIRE_SHAPE
from .tokens import DISTANCES, END, NO_DURATION, NO_PITCH, RANKS, REACH, WAIT

PERIODS_IN_BARS = (1 / 8, 1 / 4, 1 / 2, 1, 1, 2, 4, 8, 16, 64)
_PLACES = 4 * STEPS
_AHEAD = 32  # sixteenths to the gap's end that are told apart
_HABIT_GAIN = 3  # so that the few weights for legato, repetition and rubbing learn as fast as the many others


@dataclass(frozen=True)
class Config:
    width: int
    heads: int
    inner: int
    encoder_layers: int
    decoder_layers: int
    dropout: float = 0.0


class Moment(NamedTuple):
    """Where a step stands, and what the band does there; each [batch, steps, ...]."""

    place: Tensor  # [1], in the bar
    beat: Tensor  # [1], of the window
    gap_beat: Tensor  # [1]
    last_pitches: Tensor  # [VOICES]
    classes: Tensor  # [MASKS, 12]: the chord's tones, what each voice holds, and so on; see `Company.moments`


class Reading(NamedTuple):
    """The decoder's view of a step, from which its pitch, distance and duration follow in turn."""

    hidden: Tensor  # [batch, steps, width]
    echo_state: Tensor  # [batch, steps, echoes, the echoes' width]
    pitch_logits: Tensor  # [batch, steps, PITCHES]
    caches: list[Memory]


class AfterPitch(NamedTuple):
    hidden: Tensor  # [batch, steps, width]
    distance_logits: Tensor  # [batch, steps, DISTANCES]
    duration_bonus: Tensor  # [batch, steps, durations]
    clear: Tensor  # [batch, steps, 2]: for how long the pitch rubs against nothing, and stays in the chord


class Network(nn.Module):
    pitches: Tensor
    distances: Tensor
    durations: Tensor
    legato: Tensor
    same_duration: Tensor
    intervals: Tensor
    bits: Tensor
    ways: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.rotary = Rotary(width // config.heads, PERIODS_IN_BARS)
        self.lookup, self.echoes = Lookup(), Echoes(width)
        self.marks = Fields(MARK_CLASSES, width)
        self.beat = nn.Linear(BEAT_FEATURES, width)
        nn.init.normal_(self.beat.weight, std=0.15)
        self.beat_place = Fields([_PLACES, 16], width)
        self.draft = nn.Linear(width, width, bias=False)
        self.neighbour = Fields([_PLACES, PITCHES, len(DURATIONS), 2 * NEIGHBOURS], width)
        self.encoder, self.decoder = (
            nn.ModuleList(Block(width, config.heads, config.inner, config.dropout) for _ in range(layers))
            for layers in (config.encoder_layers, config.decoder_layers)
        )
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.memory = Heads(width, config.heads, sets=2, turned=1)
        self.aligned = nn.Linear(width, width, bias=False)
        self.step = Fields([_PLACES, _AHEAD + 1, 2, PITCHES + 1, 12, NO_DURATION + 1, DISTANCES, RANKS], width)
        self.band = nn.Linear(MASKS * 12, width, bias=False)

        # The pitch, its class, its intervals from our last pitch and the other voices', and then weights for what
        # is known of each candidate: the context's use of the pitch, of its class, and the moment's masks.
        self._pitch_sizes = [PITCHES, 12, (1 + VOICES) * INTERVALS, 4, 2, MASKS]
        self.pitch_head = nn.Linear(width, sum(self._pitch_sizes))
        self.chosen_pitch = Fields([PITCHES + 1, INTERVALS], width)
        self.chosen_class = nn.Linear(MASKS, width, bias=False)
        self.after_pitch = nn.Linear(width, width)
        # The distance, where it lands, and weights for the part's use of that place and for who else strikes there.
        self._distance_sizes = [DISTANCES, _PLACES, 4 + STRIKES]
        self.distance_head = nn.Linear(width, sum(self._distance_sizes))
        self.chosen_distance = embedding(DISTANCES, width)
        # The duration, and weights for the context's use of it, legato, repetition, rubbing and leaving the chord.
        self._duration_sizes = [len(DURATIONS), 4, 4]
        self.duration_head = nn.Linear(width, sum(self._duration_sizes))

        pitches = torch.arange(PITCHES)
        constants = {
            "pitches": pitches,
            "distances": torch.arange(WAIT + 1),
            "durations": torch.tensor(DURATIONS),
            "legato": (torch.arange(DISTANCES)[:, None] == torch.tensor(DURATIONS)).float(),
            "same_duration": torch.eye(NO_DURATION + 1, len(DURATIONS)),
            "intervals": interval(pitches, torch.arange(PITCHES + 1)[:, None]),
            "bits": torch.tensor(BITS),
        }
        for name, constant in constants.items():
            self.register_buffer(name, constant, persistent=False)
        self.register_buffer("ways", torch.zeros(REPERTOIRE_SHAPE, dtype=torch.uint8))  # see repertoire.py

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
            "sources": sources[:, None],
            "memory_keys": keys.transpose(2, 3),
            "memory_values": values,
            "memory_mask": mask,
            "aligned": self.aligned(x) + marks,
        }

    def moment(self, given: Tensors, onset: Tensor) -> Moment:
        *place_and_beats, last_pitches, masks = (
            row_at(given["moments"], onset).long().split([1, 1, 1, VOICES, MASKS], 2)
        )
        return Moment._make([*place_and_beats, last_pitches, self.bits[masks]])

    def read(
        self,
        given: Tensors,
        step: Step,
        moment: Moment,
        offer: Offer,
        agreement: Tensor,
        mask: Tensor,
        caches: list[Memory] | None = None,
    ) -> Reading:
        """`given` is the problem with its encoding; `mask` covers the encoder's positions and then our own."""
        openness = row_at(given["echo_open"], moment.gap_beat).unflatten(2, (ECHOES, 2))
        state = self.echoes.state(given["sources"], offer, step, openness, agreement)
        hint, pooled = self.echoes.hint(offer, state)

        remaining = whole_part(step.remaining, STEPS // 4).clamp(0, _AHEAD)
        last = [step.last_pitch, step.last_pitch.fmod(12), step.last_duration, step.last_distance]
        x = self.step(torch.cat([moment.place, remaining, step.sounds.long(), *last, step.rank], dim=2))
        x = x + row_at(given["aligned"], moment.beat) + hint + self.band(moment.classes.flatten(2))
        turn = self.rotary(given["gap_clock"].gather(1, step.onset.flatten(1)))
        memory, new_caches = Memory(given["memory_keys"], given["memory_values"]), []
        for layer, block in enumerate(self.decoder):
            x, cache = block(x, turn, mask, memory, caches[layer] if caches else None)
            new_caches.append(cache)
        hidden = self.decoder_norm(x)

        heads = self.pitch_head(hidden).float().split(self._pitch_sizes, dim=-1)
        absolute, chroma, intervals, pitch_use, chroma_use, mask_weights = heads
        bonus, state = self.echoes.pitch_bonus(offer, state, hidden, pooled)
        chroma = chroma + bonus[..., PITCHES:] + chroma_use @ given["chroma_use"].transpose(1, 2)
        chroma = chroma + (mask_weights[..., None] * moment.classes).sum(dim=2)
        from_each = self.intervals[torch.cat([step.last_pitch, moment.last_pitches], dim=2)]
        logits = absolute + bonus[..., :PITCHES] + by_pitch_class(chroma) + by_interval(intervals, from_each)
        return Reading(hidden, state, logits + pitch_use @ given["pitch_use"].transpose(1, 2), new_caches)

    def after(
        self, given: Tensors, step: Step, moment: Moment, offer: Offer, sequel: Sequel, reading: Reading, pitch: Tensor
    ) -> AfterPitch:
        """`pitch` is [batch, steps, 1]."""
        bonus = self.echoes.time_bonus(offer, sequel, reading.echo_state)
        chosen = self.chosen_pitch(torch.cat([pitch, interval(pitch, step.last_pitch)], dim=2))
        pitch_class = pitch.fmod(12)
        standing = moment.classes.gather(3, for_each_echo(pitch_class).expand(-1, -1, MASKS, -1)).flatten(2)
        hidden = self.after_pitch(reading.hidden) + chosen + self.chosen_class(standing)
        plain, landing, use = self.distance_head(gelu(hidden)).float().split(self._distance_sizes, dim=-1)

        landings = step.onset + self.distances  # [batch, steps, WAIT + 1]
        used = (use @ given["onset_use"].transpose(1, 2)).gather(2, landings)
        moving = (landing.gather(2, places_of(landings, given["gap_places"])) + used) * (self.distances > 0)
        logits = plain + bonus[..., :DISTANCES] + pad(moving + (self.distances >= step.remaining) * FORBIDDEN, (0, 1))
        clear = row_at(given["clear"], step.onset * 12 + pitch_class).long()
        return AfterPitch(hidden, logits, bonus[..., DISTANCES : DISTANCES + len(DURATIONS)], clear)

    def duration_logits(self, given: Tensors, step: Step, after: AfterPitch, distance: Tensor) -> Tensor:
        """[batch, steps, durations], from `distance` [batch, steps, 1]."""
        hidden = gelu(after.hidden + self.chosen_distance(distance.flatten(1)))
        plain, use, habits = self.duration_head(hidden).float().split(self._duration_sizes, dim=-1)
        logits = plain + after.duration_bonus + use @ given["duration_use"].transpose(1, 2)
        traits = [
            self.legato[distance],
            self.same_duration[step.last_duration],
            self.durations > after.clear[..., None],
        ]
        return logits + _HABIT_GAIN * (habits[..., None] * torch.cat(traits, dim=2).float()).sum(dim=2)

    def logits(self, batch: Tensors) -> tuple[Tensor, Tensor, Tensor]:
        """Pitch, distance and duration logits for every step of `batch["steps"]` at once."""
        given, step = batch | self.encode(batch), _steps_of(batch)
        _, pitch, duration, distance = batch["steps"].split(1, dim=2)
        moment = self.moment(given, step.onset)
        packed = pad(self.lookup.pack(step, pitch, duration, distance), (0, 0, REACH, 0), value=-NO_SOURCE)
        offer = self.lookup.offer(given, packed.unfold(1, REACH, 1)[:, :-1, None], step, moment.gap_beat)
        sequel = self.lookup.sequel(offer, step, pitch)
        agreement = self.echoes.agreements(self.lookup.hits(offer, sequel, distance, duration))
        index = torch.arange(pitch.shape[1], device=pitch.device)
        ages = index[:, None] - index
        own_mask = barred((ages >= 0) & (ages < REACH)).expand(len(pitch), 1, -1, -1)
        mask = torch.cat([given["memory_mask"].expand(-1, -1, len(index), -1), own_mask], dim=-1)

        reading = self.read(given, step, moment, offer, agreement, mask)
        after = self.after(given, step, moment, offer, sequel, reading, pitch)
        pitch_logits = reading.pitch_logits + barred(self.pitches >= step.floor)
        return pitch_logits, after.distance_logits, self.duration_logits(given, step, after, distance)

    def loss(self, batch: Tensors) -> Tensor:
        """Negative log-likelihood per note. A comparison of models may name the steps that validation counts."""
        _, pitch, duration, distance = batch["steps"].unbind(dim=-1)
        present = batch["step_present" if self.training or "step_compared" not in batch else "step_compared"] > 0
        sounds = present & (pitch != NO_PITCH)
        heads = zip(self.logits(batch), (pitch, distance, duration), (sounds, present, sounds), strict=True)
        losses = [
            cross_entropy(
                logits.flatten(0, 1), torch.where(counts, truth, -1).flatten(), ignore_index=-1, reduction="sum"
            )
            for logits, truth, counts in heads
        ]
        return torch.stack(losses).sum() / sounds.sum()


def _steps_of(batch: Tensors) -> Step:
    """What is known before each step of a training example. graphs.py keeps the same as it goes."""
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
    remaining = batch["gap_length"][:, 0] - onset
    rank = (index - (index * ~in_chord).cummax(dim=1).values).clamp(max=RANKS - 1)
    fields = (onset, remaining, sounds, last_pitch, last_duration, last_distance, in_chord * (last_pitch + 1), rank)
    return Step._make(field[..., None] for field in fields)

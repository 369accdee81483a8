"""The pure functions that a runner executes: an encoder and a one-note step for each of the two models."""

from typing import Any

import torch
from torch import Tensor

from ..decoding.blocks import Tensors, barred, next_caches, read_caches, rows
from ..decoding.sampling import choose
from ..decoding.state import next_state, read_state
from ..runtime.batching import DISCOURAGED
from .network import Config, Network
from .phrase_network import Step
from .phrase_rules import Timetable
from .phrases import PhraseState
from .tokens import FARTHEST
from .variants import VariantState

_IS_OPEN = Timetable._fields.index("is_open")


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def _moving(pitches: Tensor, last_pitch: Tensor, moves: Tensor) -> Tensor:
    """The mask [takes, 1, PITCHES] for `moves` [takes, 1, (down, same, up)]."""
    return barred(moves.gather(2, (pitches - last_pitch[..., None]).clamp(-1, 1) + 1))


def variant_step(network: Network, given: Tensors) -> Tensors:
    """The pitch of each variant's next note, under `pitch_bias` [takes, 1, PITCHES] and `moves` [takes, 1, 3]."""
    model, state = network.variant, read_state(VariantState, given)
    seen, caches = read_caches(given, len(model.decoder))
    logits, caches = model.pitch_logits(given, state.last_pitch, seen, caches)
    rules = given["pitch_bias"] + _moving(model.scores.pitches, state.last_pitch, given["moves"])
    pitch = choose(logits + rules, given["noise"][:, None])  # [takes, 1]
    return {
        "token": pitch,
        "done": given["is_last"] > 0,
        **next_state(VariantState(pitch)),
        **next_caches(seen, caches),
    }


def phrase_step(network: Network, given: Tensors) -> Tensors:
    """One note of each take: its pitch, the distance to the next, and its duration. `phrase_rules` makes the masks."""
    model, state = network.phrase, read_state(PhraseState, given)
    onset = state.onset  # [takes, 1], like every choice below
    step = Step(onset, state.onsets[:, -1:], state.pitches[:, -1:], state.last_duration)
    onsets = torch.cat([state.onsets, onset], dim=1)
    seen, caches = read_caches(given, len(model.decoder) + 1)
    reading = model.read(given, step, onsets, state.pitches, seen, caches)

    now = Timetable(*rows(given["timetable"], onset).unbind(dim=-1))
    moves = _moving(model.scores.pitches, step.last_pitch, rows(given["moves"], now.row))
    pitch = choose(reading.pitch_logits + (rows(given["pitch_bias"], now.row) + moves), given["pitch_noise"][:, None])

    logits, hidden = model.distance_logits(given, step, reading, pitch)
    landings, wait = onset[..., None] + model.distances, (now.deadline - onset)[..., None]  # [takes, 1, FARTHEST or 1]
    is_open = (given["timetable"][..., _IS_OPEN].gather(1, landings[:, 0])[:, None] > 0) & (model.distances < wait)
    # The next set onset may be out of reach; the longest distance then stands for going there, as a last resort.
    arrives = model.distances == wait.clamp(1, FARTHEST)
    rules = barred(is_open | arrives) + (arrives & ~is_open & (wait > FARTHEST)) * DISCOURAGED
    choice = choose(logits + rules + given["distance_bias"][:, None], given["distance_noise"][:, None])
    distance, lands_open = choice + 1, is_open.long().gather(2, choice[..., None])[..., 0] > 0
    duration = choose(model.duration_logits(hidden, distance), given["duration_noise"][:, None])
    duration = torch.where(now.set_duration >= 0, now.set_duration, duration)
    after = PhraseState(
        onset=torch.where(lands_open, onset + distance, now.deadline),
        last_duration=duration,
        onsets=onsets[:, 1:],
        pitches=torch.cat([state.pitches[:, 1:], pitch], dim=1),
    )
    token = torch.cat([onset, pitch, duration], dim=1)
    return {"token": token, "done": now.deadline == onset, **next_state(after), **next_caches(seen, reading.caches)}


GRAPHS = {
    "encode_motif": lambda network, given: network.variant.encode(given),
    "variant_step": variant_step,
    "encode_sources": lambda network, given: network.phrase.encode(given),
    "phrase_step": phrase_step,
}
VARYING = {
    **dict.fromkeys(("motif", "motif_clock", "motif_present", "slots", "encoded"), (1,)),
    **dict.fromkeys(("sources", "source_index", "source_present", "times", "clock", "harmony", "timetable"), (1,)),
    **dict.fromkeys(("pitch_bias", "moves"), (1,)),
    **dict.fromkeys(("memory_keys", "memory_mask"), (3,)),
    "memory_values": (2,),
}

"""The pure functions that a runner executes: an encoder and a one-note step for each of the two models."""

from typing import Any

import torch
from torch import Tensor

from ..decoding.blocks import Tensors, barred, next_caches, read_caches, rows
from ..decoding.sampling import choose
from ..runtime.batching import DISCOURAGED
from .network import Config, Network
from .phrase_network import Step
from .tokens import FARTHEST


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def _moving(pitches: Tensor, last_pitch: Tensor, moves: Tensor) -> Tensor:
    """The mask for `moves` [batch, 1, (down, same, up)]."""
    return barred(moves.gather(2, (pitches - last_pitch[..., None]).clamp(-1, 1) + 1))


def variant_step(network: Network, given: Tensors) -> Tensors:
    model = network.variant
    seen, caches = read_caches(given, len(model.decoder))
    logits, caches = model.pitch_logits(given, given["last_pitch"], seen, caches)
    rules = given["pitch_bias"] + _moving(model.scores.pitches, given["last_pitch"], given["moves"])
    pitch = choose(logits + rules, given["noise"][:, None])
    return {"token": pitch, "done": given["is_last"] > 0, "next_last_pitch": pitch, **next_caches(seen, caches)}


def phrase_step(network: Network, given: Tensors) -> Tensors:
    """`given["rules"]` is indexed by time: the row of pitch rules, a set duration, the next set onset, and openness."""
    model = network.phrase
    number, onset, last_duration = given["cursor"][:, None].unbind(dim=-1)
    step = Step(number, onset, given["onsets"][:, -1:], given["pitches"][:, -1:], last_duration)
    onsets = torch.cat([given["onsets"], onset], dim=1)
    seen, caches = read_caches(given, len(model.decoder) + 1)
    reading = model.read(given, step, onsets, given["pitches"], seen, caches)

    row, set_duration, deadline, _ = rows(given["rules"], onset).unbind(dim=-1)
    rules = rows(given["pitch_bias"], row) + _moving(model.scores.pitches, step.last_pitch, rows(given["moves"], row))
    pitch = choose(reading.pitch_logits + rules, given["pitch_noise"][:, None])

    logits, hidden = model.distance_logits(given, step, reading, pitch)
    landings, wait = onset[..., None] + model.distances, (deadline - onset)[..., None]
    is_open = (given["rules"][..., 3].gather(1, landings[:, 0])[:, None] > 0) & (model.distances < wait)
    # The next set onset may be out of reach; the longest distance then stands for going there, as a last resort.
    arrives = model.distances == wait.clamp(1, FARTHEST)
    rules = barred(is_open | arrives) + (arrives & ~is_open & (wait > FARTHEST)) * DISCOURAGED
    choice = choose(logits + rules + given["distance_bias"][:, None], given["distance_noise"][:, None])
    lands_open = is_open.long().gather(2, choice[..., None])[..., 0] > 0
    duration = choose(model.duration_logits(hidden, choice + 1), given["duration_noise"][:, None])
    duration = torch.where(set_duration >= 0, set_duration, duration)
    return {
        "token": torch.cat([onset, pitch, duration], dim=1),
        "done": deadline == onset,
        "next_cursor": torch.cat([number + 1, torch.where(lands_open, onset + choice + 1, deadline), duration], dim=1),
        "next_onsets": onsets[:, 1:],
        "next_pitches": torch.cat([given["pitches"][:, 1:], pitch], dim=1),
        **next_caches(seen, reading.caches),
    }


GRAPHS = {
    "encode_motif": lambda network, given: network.variant.encode(given),
    "variant_step": variant_step,
    "encode_sources": lambda network, given: network.phrase.encode(given),
    "phrase_step": phrase_step,
}
VARYING = {
    **dict.fromkeys(("motif", "motif_clock", "motif_present", "slots", "encoded"), (1,)),
    **dict.fromkeys(("sources", "source_index", "source_present", "times", "clock", "harmony", "rules"), (1,)),
    **dict.fromkeys(("pitch_bias", "moves"), (1,)),
    **dict.fromkeys(("memory_keys", "memory_mask"), (3,)),
    "memory_values": (2,),
}

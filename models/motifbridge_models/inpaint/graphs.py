"""The pure functions that a runner executes: encode a window, and write one note of every take.

In a step, each value is [takes, 1, ...], as a training batch of one step would be. A step's time goes by its number
of operations, so the rules that few requests have are in a graph of their own; see `steering.py`.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..decoding.blocks import Tensors, next_caches, read_caches, row_at
from ..decoding.note_heads import by_pitch_class
from ..decoding.sampling import choose
from ..runtime.batching import DISCOURAGED, FORBIDDEN
from .company import HELD, RUBBING
from .echo_notes import Step
from .network import Config, Moment, Network
from .steering import MOST_LOST, Steering
from .tokens import END, NO_DURATION, NO_PITCH, RANKS, WAIT, Cursor


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def step(network: Network, given: Tensors) -> Tensors:
    """`given` holds the problem, its encoding, the tables of rules.py, the noise and the state."""
    cursor: Cursor[Tensor] = Cursor(*given["cursor"].split([1] * len(Cursor._fields), dim=2))
    sounds, remaining = cursor.last_distance < WAIT, given["gap_length"] - cursor.onset
    last = (cursor.last_pitch, cursor.last_duration, cursor.last_distance)
    now = Step(cursor.onset, remaining, sounds, *last, cursor.floor, cursor.stacked.clamp(max=RANKS - 1))
    stacked, written = cursor.stacked + sounds, cursor.written + sounds
    steering = Steering(network, given, now, written) if "script" in given else None

    moment = network.moment(given, now.onset)
    offer = network.lookup.offer(given, given["recent"], now, moment.gap_beat)
    seen, caches = read_caches(given, len(network.decoder))
    mask = torch.cat([given["memory_mask"], seen], dim=-1)
    reading = network.read(given, now, moment, offer, given["agreement"], mask, caches)

    rules = row_at(given["pitch_rules"], now.onset).float() * (network.pitches >= now.floor)
    logits = reading.pitch_logits - given["rub_cost"] * _rubbing(moment)
    if steering:
        rules, logits = steering.pitch_rules(rules), steering.pitch_logits(logits, rules)
    pitch = choose(logits + (rules < 1) * FORBIDDEN, given["pitch_noise"][:, None], keepdim=True)
    pitch = torch.where(sounds, pitch, NO_PITCH)

    sequel = network.lookup.sequel(offer, now, pitch)
    after = network.after(given, now, moment, offer, sequel, reading, pitch)
    above = (rules * (network.pitches > pitch)).amax(dim=2, keepdim=True)  # the strongest rule on a higher pitch
    logits = _ruled_distances(given, now, after.distance_logits, above, stacked, steering)
    distance = choose(logits, given["distance_noise"][:, None], keepdim=True)
    logits = network.duration_logits(given, now, after, distance)
    duration = choose(logits, given["duration_noise"][:, None], keepdim=True)
    duration = torch.where(sounds, steering.duration(duration) if steering else duration, NO_DURATION)

    in_chord = (distance == 0).long()
    following = Cursor(
        onset=torch.minimum(now.onset + distance, given["gap_length"] - 1),  # a take that is done marks time
        last_pitch=torch.where(sounds, pitch, now.last_pitch),
        last_duration=torch.where(sounds, duration, now.last_duration),
        last_distance=distance,
        floor=(pitch + 1) * in_chord * sounds,
        stacked=stacked * in_chord,
        written=written,
        done=cursor.done + (distance == END),
    )
    packed = network.lookup.pack(now, pitch, duration, distance).unflatten(2, (1, 2, 1))
    hits = network.lookup.hits(offer, sequel, distance, duration)
    return {
        "token": torch.cat([now.onset, pitch, duration, distance], dim=2).flatten(1),
        "done": following.done,
        "next_cursor": torch.cat(following, dim=2),
        "next_recent": torch.cat([given["recent"][..., 1:], packed], dim=-1),
        "next_agreement": network.echoes.next_agreement(given["agreement"], hits),
        **next_caches(seen, reading.caches),
        **(steering.next_state(pitch) if steering else {}),
    }


def _rubbing(moment: Moment) -> Tensor:
    """1 for each pitch that lies a semitone from another part's, unless some part holds that pitch too."""
    return by_pitch_class(moment.classes[:, :, RUBBING] * (1 - moment.classes[:, :, HELD].amax(dim=2)))


def _ruled_distances(
    given: Tensors, now: Step, logits: Tensor, above: Tensor, stacked: Tensor, steering: Steering | None
) -> Tensor:
    """Only to onsets that are open and in time, and only adding to a chord that has room."""
    distances = torch.arange(END + 1, device=logits.device)
    landings = torch.minimum(now.onset + distances + (distances == END) * 2**20, given["gap_length"])
    rules = given["shut_onsets"].gather(2, landings) * (distances < WAIT)
    deadline = row_at(given["deadlines"], now.onset).gather(2, (~now.sounds).long())
    is_late, is_full = landings > deadline, stacked >= given["largest_chord"]
    if steering:
        is_late, is_full = is_late | steering.is_untimely(landings, above), is_full & ~steering.owes_a_lock(above)
        rules = rules + steering.pacing(landings)
    ruled = logits + rules + is_late * DISCOURAGED
    # Rules on where the next onset falls leave the odds of adding to this chord alone, or notes would pile up.
    lost = ruled[..., 1:].amax(dim=2, keepdim=True) - logits[..., 1:].amax(dim=2, keepdim=True)
    adding = lost.clamp(min=-MOST_LOST) + (above < 1) * FORBIDDEN + is_full * DISCOURAGED
    return ruled + pad(adding * now.sounds, (0, END))


GRAPHS = {"encode": Network.encode, "step": step, "steered_step": step}
VARYING = {
    **dict.fromkeys(("beats", "beat_places", "beat_clock", "beat_present", "echo_beats", "echo_open"), (1,)),
    **dict.fromkeys(("neighbours", "neighbour_clock", "neighbour_present", "aligned"), (1,)),
    **dict.fromkeys(("script", "gap_places", "gap_clock", "onset_use", "pitch_rules", "deadlines"), (1,)),
    **dict.fromkeys(("moments", "clear", "echo_moves"), (1,)),
    **dict.fromkeys(("memory_values", "shut_onsets"), (2,)),
    **dict.fromkeys(("memory_keys", "memory_mask"), (3,)),
    "echo_notes": (4,),
}

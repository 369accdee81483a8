"""The two pure functions that a runner executes: encode a window, and write one note of every take."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..decoding.blocks import Tensors, barred, next_caches, read_caches, rows
from ..decoding.sampling import choose
from ..music.grid import STEPS
from ..runtime.batching import DISCOURAGED
from .company import HELD, RUBBING
from .echo_notes import Step, hits
from .network import Config, Network
from .tokens import END, NO_DURATION, NO_PITCH, RANKS, WAIT

_MOST_LOST = 50.0  # less than any rule
_PACE_PULL, _MOST_BEATS_BEHIND = 2.5, 3.0


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def step(network: Network, given: Tensors) -> Tensors:
    """`given` holds the problem, its encoding, the tables and script of rules.py, the noise and the state."""
    *place, row, done, count, stacked = given["cursor"][:, None].unbind(-1)
    onset, sounds, last_pitch, last_duration, last_distance, floor = place
    rank = stacked.clamp(max=RANKS - 1)
    count, stacked = count + sounds, stacked + sounds  # notes in all, and in this chord
    remaining = given["gap_length"][:, None] - onset
    now = Step(onset, remaining, sounds > 0, last_pitch, last_duration, last_distance, floor, rank)
    script = rows(given["script"], row).unbind(dim=-1)
    lowest, highest, _, _, _, _, kept_duration, sounds_until = script

    moment = network.moment(given, onset)
    offer = network.lookup.offer(given, given["written"][:, None], now, moment.gap_beat)
    seen, caches = read_caches(given, len(network.decoder))
    mask = torch.cat([given["memory_mask"], seen], dim=-1)
    reading = network.read(given, now, moment, offer, given["agreement"], mask, caches)

    pitches = network.pitches
    free = (pitches >= floor[..., None]) & (given["free_at"][:, None] <= onset[..., None])
    allowed = free & (rows(given["pitch_rules"], onset) > 0)
    locked = free & (rows(given["pitch_rules"], onset) > 1)
    # A chord is written upwards, so it may not pass a locked pitch.
    next_lock = torch.where(locked, pitches, NO_PITCH).amin(dim=-1)
    fits = (pitches >= lowest[..., None]) & (pitches <= torch.minimum(highest, next_lock)[..., None])
    preferred = reading.pitch_logits - given["repeat_cost"][:, None, None] * (pitches == last_pitch[..., None])
    held = moment.classes[:, :, HELD].amax(dim=2)
    rubbing = (moment.classes[:, :, RUBBING] * (1 - held)).index_select(2, pitches.fmod(12))
    preferred = preferred - given["rub_cost"][:, None, None] * rubbing
    pitch = choose(preferred + barred(allowed) + ~fits * DISCOURAGED, given["pitch_noise"][:, None])
    pitch = torch.where(now.sounds, pitch, NO_PITCH)

    sequel = network.lookup.sequel(offer, now, pitch)
    after = network.after(given, now, moment, offer, sequel, reading, pitch)
    above = pitches > pitch[..., None]
    is_full = (stacked >= given["largest_chord"][:, None])[..., None]
    rules = _distance_rules(network, given, now, script, _any(allowed & above), _any(locked & above), is_full)
    logits = _ruled(after.distance_logits, rules + _pacing(network, given, now, count), now.sounds)
    distance = choose(logits, given["distance_noise"][:, None])
    duration = choose(network.duration_logits(given, now, after, distance), given["duration_noise"][:, None])
    duration = torch.where(now.sounds, torch.where(kept_duration >= 0, kept_duration, duration), NO_DURATION)

    finished = (done > 0) | (distance == END)
    cursor = [
        torch.where(finished, onset, onset + distance),
        (distance < WAIT).long(),
        torch.where(now.sounds, pitch, last_pitch),
        torch.where(now.sounds, duration, last_duration),
        distance,
        torch.where(now.sounds & (distance == 0), pitch + 1, 0),
        torch.minimum(row + (distance < WAIT), given["last_row"][:, None]),
        finished.long(),
        count,
        stacked * (distance == 0),
    ]
    return {
        "token": torch.cat([onset, pitch, duration, distance], dim=1),
        "done": finished,
        "next_cursor": torch.cat(cursor, dim=1),
        "next_free_at": torch.where(pitches == pitch, sounds_until, given["free_at"]),
        "next_written": torch.cat(
            [given["written"][..., 1:], network.lookup.pack(now, pitch, duration, distance)], dim=2
        ),
        "next_agreement": network.echoes.next_agreement(given["agreement"], hits(offer, sequel, distance, duration)),
        **next_caches(seen, reading.caches),
    }


def _ruled(logits: Tensor, rules: Tensor, sounds: Tensor) -> Tensor:
    """Rules on where the next onset falls leave the odds of adding to this chord alone, or notes would pile up."""
    ruled = logits + rules
    lost = ruled[..., 1:].amax(dim=-1, keepdim=True) - logits[..., 1:].amax(dim=-1, keepdim=True)
    return ruled + pad(lost.clamp(min=-_MOST_LOST) * sounds[..., None], (0, END))


def _pacing(network: Network, given: Tensors, now: Step, written: Tensor) -> Tensor:
    """Draws the next onset towards when it is due at the pace asked for, and harder the further off the count is."""
    pace, steering = given["pace"][:, None].split(1, dim=-1)
    due = (written[..., None] / pace - now.onset[..., None] / STEPS).clamp(min=-_MOST_BEATS_BEHIND)
    beats = torch.cat([network.distances.expand(pace.shape[0], 1, -1), now.remaining[..., None]], dim=-1) / STEPS
    cost = _PACE_PULL * pace * (beats - due) ** 2
    cost = (cost - cost[..., 1:].amin(dim=-1, keepdim=True)).clamp(max=10 * _MOST_LOST)
    thicken = (0.5 - due).clamp(max=0.5)  # only a little, since busier should mean more onsets
    return steering * torch.cat([torch.where(now.sounds[..., None], thicken, -cost[..., :1]), -cost[..., 1:]], dim=-1)


def _any(flags: Tensor) -> Tensor:
    return flags.float().amax(dim=-1, keepdim=True) > 0


def _distance_rules(
    network: Network,
    given: Tensors,
    now: Step,
    script: tuple[Tensor, ...],
    has_room: Tensor,
    owes_lock: Tensor,
    is_full: Tensor,
) -> Tensor:
    _, _, shortest, longest, earliest, latest, _, _ = (column[..., None] for column in script)
    distances, sounds = network.distances, now.sounds[..., None]
    landings = now.onset[..., None] + distances
    open_onset = given["open_onsets"].gather(1, landings[:, 0])[:, None] > 0
    chord = (distances == 0) & sounds
    possible = torch.where(chord, has_room.float(), (open_onset | (distances == WAIT)).float())

    after_note, after_silence = rows(given["deadlines"], now.onset).split(1, dim=-1)
    deadline = torch.minimum(torch.where(sounds, after_note, after_silence), latest)
    deadline = torch.where(owes_lock, now.onset[..., None], deadline)
    every = torch.cat([distances.expand_as(landings), now.remaining[..., None]], dim=-1)  # END lands on the end
    ends = now.onset[..., None] + every
    waits = pad(distances == WAIT, (0, 1))
    timely = (ends <= deadline) & (every <= longest) & (every >= shortest * sounds) & ((ends >= earliest) | waits)
    unwanted = pad((chord & is_full & ~owes_lock).float(), (0, 1)) + (~timely).float()
    return pad(barred(possible), (0, 1)) + unwanted * DISCOURAGED


GRAPHS = {"encode": Network.encode, "step": step}
VARYING = {
    **dict.fromkeys(("beats", "beat_places", "beat_clock", "beat_present", "echo_beats", "echo_open"), (1,)),
    **dict.fromkeys(("neighbours", "neighbour_clock", "neighbour_present", "aligned"), (1,)),
    **dict.fromkeys(
        ("script", "gap_places", "gap_clock", "onset_use", "pitch_rules", "open_onsets", "deadlines"), (1,)
    ),
    **dict.fromkeys(("moments", "clear", "echo_moves"), (1,)),
    **dict.fromkeys(("memory_values",), (2,)),
    **dict.fromkeys(("echo_notes", "memory_keys", "memory_mask"), (3,)),
}

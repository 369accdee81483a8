"""Looks up what each echo's source plays at a step. There is nothing learned here."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..music.encoded import PITCHES
from .echo_sources import NO_SOURCE, ONSET_UNIT, PITCH_UNIT
from .tokens import END, NO_PITCH, WAIT


class Step(NamedTuple):
    """What is known as a step begins; each [batch, steps]."""

    onset: Tensor
    remaining: Tensor
    sounds: Tensor  # false on a step that only moves through silence
    last_pitch: Tensor
    last_duration: Tensor
    last_distance: Tensor
    floor: Tensor  # a chord is written upwards: one above its last pitch, or 0


class Offer(NamedTuple):
    """Each source's next note, before the step's pitch is known; each [batch, steps, echoes]."""

    pool: Tensor  # [..., notes]
    packed: Tensor
    delay: Tensor  # from the step's onset
    pitch: Tensor
    duration: Tensor
    held: Tensor  # the source's pitch before
    moved: Tensor  # the source's interval, taken from our own last pitch


class Sequel(NamedTuple):
    """What each source does next, once the pitch is known."""

    distances: Tensor  # [batch, steps, echoes, (after its own note, above our pitch, to its next onset)]
    matches: Tensor  # [batch, steps, echoes, 6]; the first three are hits


def whole_part(value: Tensor, unit: int) -> Tensor:
    return torch.div(value, unit, rounding_mode="trunc")


def flags(*conditions: Tensor) -> Tensor:
    return torch.stack(conditions, dim=-1).float()


def pack(step: Step, pitch: Tensor, duration: Tensor) -> Tensor:
    """Written notes in the form of the sources' notes. A step without a note lies before all time."""
    packed = step.onset * ONSET_UNIT + pitch * PITCH_UNIT + duration * 256 + step.last_pitch + 1
    return torch.where(pitch == NO_PITCH, -NO_SOURCE, packed)


def _first_from(pool: Tensor, bound: Tensor) -> Tensor:
    return torch.where(pool > bound[..., None], pool, NO_SOURCE).amin(dim=-1) - 1


def offer(notes: Tensor, shifts: Tensor, written: Tensor, step: Step) -> Offer:
    """`notes` [batch, echoes, n] come from the context, `written` [batch, steps, past] from the gap itself."""
    own = written[:, :, None] - (shifts * ONSET_UNIT)[:, None, :, None]
    pool = torch.cat([notes[:, None].expand(-1, written.shape[1], -1, -1), own], dim=-1)
    packed = _first_from(pool, (step.onset * ONSET_UNIT + step.floor * PITCH_UNIT)[..., None])
    pitch = whole_part(packed, PITCH_UNIT).fmod(PITCHES)
    held = packed.fmod(256).clamp(max=PITCHES - 1)
    moved = (step.last_pitch[..., None] + pitch - held).clamp(0, PITCHES - 1)
    delay = whole_part(packed, ONSET_UNIT) - step.onset[..., None]
    return Offer(pool, packed, delay, pitch, whole_part(packed, 256).fmod(32), held, moved)


def sequel(offered: Offer, step: Step, pitch: Tensor) -> Sequel:
    sounds, pitch, here = step.sounds[..., None], pitch[..., None], step.onset[..., None] * ONSET_UNIT
    on_time = (offered.delay == 0) & sounds
    bounds = (offered.packed + on_time, here + sounds * (pitch + 1) * PITCH_UNIT, here + ONSET_UNIT)
    following = torch.stack([_first_from(offered.pool, bound) for bound in bounds], dim=-1)
    delays = whole_part(following - here[..., None], ONSET_UNIT)
    distances = torch.where(delays >= step.remaining[..., None, None], END, delays.clamp(max=WAIT))
    same = offered.pitch == pitch
    pitches = flags(on_time, on_time & same, on_time & (offered.moved == pitch), same)
    return Sequel(distances, torch.cat([pitches, (distances[..., :2] == 0).float()], dim=-1))


def hits(offered: Offer, following: Sequel, distance: Tensor, duration: Tensor) -> Tensor:
    """[batch, steps, echoes * HITS]"""
    timing = flags(following.distances[..., 0] == distance[..., None], offered.duration == duration[..., None])
    return torch.cat([following.matches[..., :3], timing], dim=-1).flatten(2)

"""Looks up what each echo's source plays at a step. There is nothing learned here."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..decoding.blocks import rows
from ..music.encoded import PITCHES
from .echo_moves import MOVES
from .echo_sources import ECHOES, FIELD_SIZES, FIELD_UNITS, NO_SOURCE, ONSET_UNIT, ORDER_UNIT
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
    rank: Tensor  # how many notes the chord has so far


class Offer(NamedTuple):
    """Each source's next note, before the step's pitch is known; each [batch, steps, echoes, ...].

    A last axis of 2 holds the next note by pitch, and by rank in its chord.
    """

    pool: Tensor  # [notes], packed by pitch
    packed: Tensor  # [1]
    delays: Tensor  # [2], from the step's onset
    durations: Tensor  # [2]
    distance: Tensor  # [1], from the note by rank to the one after it
    held: Tensor  # [1], the source's pitch before
    # [PROPOSALS]: by pitch; its interval, taken from our own last pitch; by rank; and that under each move
    pitches: Tensor


class Sequel(NamedTuple):
    """What each source does next, once the pitch is known; each [batch, steps, echoes, ...]."""

    distances: Tensor  # [4]: after its own note, above our pitch, to its next onset, and after its note by rank
    right: Tensor  # [1 + PROPOSALS]: it is on time, and so is each proposal that is our pitch
    matches: Tensor  # [MATCHES]


PROPOSALS = 3 + MOVES
MATCHES = 12
_TIMED_BY = [0, 0, *[1] * (1 + MOVES)]  # which of the two notes each proposal comes from


def whole_part(value: Tensor, unit: int | Tensor) -> Tensor:
    return torch.div(value, unit, rounding_mode="trunc")


class Lookup(torch.nn.Module):
    """A module only so that its constants follow the network to its device."""

    units: Tensor
    sizes: Tensor
    timed_by: Tensor
    move_rows: Tensor

    def __init__(self) -> None:
        super().__init__()
        constants = {"units": FIELD_UNITS, "sizes": FIELD_SIZES, "timed_by": _TIMED_BY}
        for name, values in (constants | {"move_rows": range(0, 12 * ECHOES, 12)}).items():
            self.register_buffer(name, torch.tensor(values), persistent=False)

    def pack(self, step: Step, pitch: Tensor, duration: Tensor, distance: Tensor) -> Tensor:
        """[batch, 2, steps]: written notes in the form of the sources'. A step without a note lies before all time."""
        common = step.onset * ONSET_UNIT + distance.clamp(max=WAIT) * FIELD_UNITS[2] + duration * FIELD_UNITS[3] + 1
        both = torch.stack([pitch, step.rank], dim=1) * ORDER_UNIT + torch.stack([step.last_pitch, pitch], dim=1)
        return both + torch.where(pitch == NO_PITCH, -NO_SOURCE, common)[:, None]

    def offer(self, given: dict[str, Tensor], written: Tensor, step: Step, gap_beat: Tensor) -> Offer:
        """`written` [batch, steps, 2, past] holds the gap's own notes, which echo too."""
        own = written[:, :, None] - (given["echo_shifts"] * ONSET_UNIT)[:, None, :, None, None]
        pool = torch.cat([given["echo_notes"][:, None].expand(-1, written.shape[1], -1, -1, -1), own], dim=-1)
        bounds = step.onset[..., None] * ONSET_UNIT + torch.stack([step.floor, step.rank], dim=-1) * ORDER_UNIT
        packed = _first_from(pool, bounds[:, :, None])
        onsets, order, distances, durations, other = (
            whole_part(packed[..., None], self.units).fmod(self.sizes).unbind(-1)
        )

        pitch, (held, ranked) = order[..., :1], other.clamp(max=PITCHES - 1).split(1, dim=-1)
        move_row = gap_beat[..., None] * (12 * ECHOES) + self.move_rows + ranked[..., 0].fmod(12)
        moves = rows(given["echo_moves"], move_row.flatten(1)).reshape(*move_row.shape, MOVES)
        proposals = [pitch, step.last_pitch[..., None, None] + pitch - held, ranked, ranked + moves]
        pitches = torch.cat(proposals, dim=-1).clamp(0, PITCHES - 1)
        delays = onsets - step.onset[..., None, None]
        return Offer(pool[..., :1, :], packed[..., :1], delays, durations, distances[..., 1:], held, pitches)

    def sequel(self, offered: Offer, step: Step, pitch: Tensor) -> Sequel:
        sounds, pitch, here = (value[..., None, None] for value in (step.sounds, pitch, step.onset * ONSET_UNIT))
        on_time = (offered.delays == 0) & sounds
        later = torch.cat([here + sounds * (pitch + 1) * ORDER_UNIT, here + ONSET_UNIT], dim=-1)
        bounds = torch.cat([offered.packed + on_time[..., :1], later.expand(-1, -1, ECHOES, -1)], dim=-1)
        by_pitch = whole_part(_first_from(offered.pool, bounds) - here, ONSET_UNIT)
        delays = torch.cat([by_pitch, torch.where(on_time[..., 1:], offered.distance, offered.delays[..., 1:])], dim=-1)
        distances = torch.where(delays >= step.remaining[..., None, None], END, delays.clamp(max=WAIT))
        same = offered.pitches == pitch
        right = torch.cat([on_time[..., :1], same & on_time.index_select(-1, self.timed_by)], dim=-1)
        stays = distances == 0
        matches = [right[..., :3], same[..., :1], stays[..., :2], right[..., 3:], on_time[..., 1:], stays[..., 3:]]
        return Sequel(distances, right, torch.cat(matches, dim=-1).float())


def _first_from(pool: Tensor, bounds: Tensor) -> Tensor:
    return torch.where(pool > bounds[..., None], pool, NO_SOURCE).amin(dim=-1) - 1


def hits(offered: Offer, following: Sequel, distance: Tensor, duration: Tensor) -> Tensor:
    """[batch, steps, echoes, HITS]: whether each echo was right about the onset, pitch, distance and duration."""
    spaced, held = following.distances == distance[..., None, None], offered.durations == duration[..., None, None]
    right = following.right
    return torch.cat([right[..., :3], spaced[..., :1], held, spaced[..., 3:], right[..., 3:]], dim=-1).float()

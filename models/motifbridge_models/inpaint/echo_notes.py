"""Looks up what each echo's source plays at a step. There is nothing learned here."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..decoding.blocks import Tensors, row_at
from ..music.encoded import PITCHES
from .echo_moves import MOVES
from .echo_sources import DISTANCE_UNIT, DURATION_UNIT, ECHOES, NO_SOURCE, ONSET_UNIT, ORDER_UNIT
from .tokens import END, NO_PITCH, WAIT


class Step(NamedTuple):
    """What is known as a step begins; each [batch, steps, 1]."""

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

    pool: Tensor  # [1, notes], packed by pitch
    packed: Tensor  # [1]
    delays: Tensor  # [2], from the step's onset
    is_due: Tensor  # [2], where the delay is 0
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
_TIMED_BY = [0, 0, *[1] * (1 + MOVES)]  # which of the two notes each proposal comes from
_BY_PITCH, _BY_RANK = 0, 1
# What an Offer reads from the two packed notes: (which note, its unit, the size of the field, its highest value).
_FIELDS = [
    (_BY_PITCH, 1, NO_SOURCE, NO_SOURCE),  # the whole of it
    *((note, ONSET_UNIT, NO_SOURCE, NO_SOURCE) for note in (_BY_PITCH, _BY_RANK)),
    *((note, DURATION_UNIT, DISTANCE_UNIT // DURATION_UNIT, NO_SOURCE) for note in (_BY_PITCH, _BY_RANK)),
    (_BY_RANK, DISTANCE_UNIT, ORDER_UNIT // DISTANCE_UNIT, NO_SOURCE),
    (_BY_PITCH, ORDER_UNIT, ONSET_UNIT // ORDER_UNIT, NO_SOURCE),  # the pitch
    *((note, 1, DURATION_UNIT, PITCHES - 1) for note in (_BY_PITCH, _BY_RANK)),  # the pitch before; the pitch
]
# The networks read these columns of two tables, in the order in which they were learned.
_RIGHT, _SAME, _STAYS, _ON_TIME = 0, 1 + PROPOSALS, 1 + 2 * PROPOSALS, 5 + 2 * PROPOSALS
_MATCHES = [*range(3), _SAME, _STAYS, _STAYS + 1, *range(3, _SAME), _ON_TIME + 1, _STAYS + 3]
_SPACED, _HELD = 1 + PROPOSALS, 5 + PROPOSALS
_HITS = [*range(3), _SPACED, _HELD, _HELD + 1, _SPACED + 3, *range(3, _SPACED)]
MATCHES = len(_MATCHES)


def whole_part(value: Tensor, unit: int | Tensor) -> Tensor:
    return torch.div(value, unit, rounding_mode="trunc")


def for_each_echo(value: Tensor) -> Tensor:
    """[batch, steps, n] to [batch, steps, 1, n]"""
    return value.unsqueeze(2)


class Lookup(torch.nn.Module):
    """A module only so that its constants follow the network to its device."""

    notes: Tensor
    units: Tensor
    sizes: Tensor
    highest: Tensor
    timed_by: Tensor
    moves: Tensor
    match_columns: Tensor
    hit_columns: Tensor

    def __init__(self) -> None:
        super().__init__()
        constants = dict(zip(("notes", "units", "sizes", "highest"), zip(*_FIELDS, strict=True), strict=True))
        columns = {"timed_by": _TIMED_BY, "moves": range(MOVES), "match_columns": _MATCHES, "hit_columns": _HITS}
        for name, values in (*constants.items(), *columns.items()):
            self.register_buffer(name, torch.tensor(values), persistent=False)

    def pack(self, step: Step, pitch: Tensor, duration: Tensor, distance: Tensor) -> Tensor:
        """[batch, steps, 2]: written notes in the form of the sources'. A step without a note lies before all time."""
        common = step.onset * ONSET_UNIT + distance.clamp(max=WAIT) * DISTANCE_UNIT + duration * DURATION_UNIT + 1
        both = torch.cat([pitch, step.rank], dim=2) * ORDER_UNIT + torch.cat([step.last_pitch, pitch], dim=2)
        return both + torch.where(pitch == NO_PITCH, -NO_SOURCE, common)

    def offer(self, given: Tensors, written: Tensor, step: Step, gap_beat: Tensor) -> Offer:
        """`written` [batch, steps, 1, 2, past] holds the gap's own notes, which echo too."""
        sources = given["echo_notes"].expand(-1, int(written.shape[1]), -1, -1, -1)
        pool = torch.cat([sources, written - given["echo_shifts"]], dim=-1)  # [batch, steps, echoes, 2, notes]
        bounds = step.onset * ONSET_UNIT + torch.cat([step.floor, step.rank], dim=2) * ORDER_UNIT
        packed = _first_from(pool, for_each_echo(bounds)).index_select(3, self.notes)
        fields = torch.minimum(whole_part(packed, self.units).fmod(self.sizes), self.highest)
        packed, onsets, durations, distance, pitch, held, ranked = fields.split([1, 2, 2, 1, 1, 1, 1], dim=3)

        moves = row_at(given["echo_moves"], gap_beat).unflatten(2, (ECHOES, 12 * MOVES))
        moved = ranked + moves.gather(3, ranked.fmod(12) * MOVES + self.moves)
        proposals = [pitch, for_each_echo(step.last_pitch) + pitch - held, ranked, moved]
        pitches = torch.cat(proposals, dim=3).clamp(0, PITCHES - 1)
        delays = onsets - for_each_echo(step.onset)
        return Offer(pool[..., :1, :], packed, delays, delays == 0, durations, distance, held, pitches)

    def sequel(self, offered: Offer, step: Step, pitch: Tensor) -> Sequel:
        """`pitch` [batch, steps, 1] is NO_PITCH in silence."""
        on_time = offered.is_due & for_each_echo(step.sounds)
        on_time_by_pitch, on_time_by_rank = on_time.split([1, 1], dim=3)
        here = step.onset * ONSET_UNIT
        later = torch.cat([here + step.sounds * (pitch + 1) * ORDER_UNIT, here + ONSET_UNIT], dim=2)
        bounds = torch.cat([offered.packed + on_time_by_pitch, for_each_echo(later).expand(-1, -1, ECHOES, -1)], dim=3)
        by_pitch = whole_part(_first_from(offered.pool, bounds) - for_each_echo(here), ONSET_UNIT)
        delays = torch.cat([by_pitch, torch.where(on_time_by_rank, offered.distance, offered.delays[..., 1:])], dim=3)
        distances = torch.where(delays >= for_each_echo(step.remaining), END, delays.clamp(max=WAIT))
        same = offered.pitches == for_each_echo(pitch)
        right = torch.cat([on_time_by_pitch, same & on_time.index_select(3, self.timed_by)], dim=3)
        matches = torch.cat([right, same, distances == 0, on_time], dim=3).index_select(3, self.match_columns)
        return Sequel(distances, right, matches.float())

    def hits(self, offered: Offer, following: Sequel, distance: Tensor, duration: Tensor) -> Tensor:
        """[batch, steps, echoes, HITS]: whether each echo was right about the onset, pitch, distance and duration."""
        spaced, held = following.distances == for_each_echo(distance), offered.durations == for_each_echo(duration)
        return torch.cat([following.right, spaced, held], dim=3).index_select(3, self.hit_columns).float()


def _first_from(pool: Tensor, bounds: Tensor) -> Tensor:
    return torch.where(pool > bounds[..., None], pool, NO_SOURCE).amin(dim=-1) - 1

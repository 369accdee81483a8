"""How a network that writes a note a step scores its candidates: a pitch by class and interval, a time by its place."""

from torch import Tensor

from ..music.encoded import INTERVALS, PITCHES, WIDEST_INTERVAL

_OCTAVES = -(-PITCHES // 12)


def interval(pitch: Tensor, reference: Tensor) -> Tensor:
    """The class, below INTERVALS, of the step from `reference` to `pitch`."""
    return (pitch - reference).clamp(-WIDEST_INTERVAL, WIDEST_INTERVAL) + WIDEST_INTERVAL


def by_pitch_class(scores: Tensor) -> Tensor:
    """scores [batch, steps, 12] to [batch, steps, PITCHES]"""
    return scores.repeat(1, 1, _OCTAVES)[..., :PITCHES]


def by_interval(scores: Tensor, intervals: Tensor) -> Tensor:
    """[batch, steps, PITCHES]: each pitch's scores for its intervals from some reference pitches, added up.

    scores [batch, steps, references * INTERVALS], intervals [batch, steps, references, PITCHES]
    """
    return scores.reshape(*intervals.shape[:3], INTERVALS).gather(3, intervals).sum(dim=2)


def places_of(landings: Tensor, places: Tensor) -> Tensor:
    """The place in its bar of each possible next onset. landings [batch, steps, distances], places [batch, time]"""
    return places.gather(1, landings.flatten(1)).view_as(landings)

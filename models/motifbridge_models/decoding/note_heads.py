"""How a network that writes a note a step scores its candidates: a pitch by class and interval, a time by its place."""

import torch
from torch import Tensor

from ..music.encoded import INTERVALS, PITCHES, WIDEST_INTERVAL


def interval(pitch: Tensor, reference: Tensor) -> Tensor:
    """The class, below INTERVALS, of the step from `reference` to `pitch`."""
    return (pitch - reference).clamp(-WIDEST_INTERVAL, WIDEST_INTERVAL) + WIDEST_INTERVAL


def by_pitch_class(scores: Tensor) -> Tensor:
    """scores [batch, steps, 12] to [batch, steps, PITCHES]"""
    return scores.index_select(2, torch.arange(PITCHES, device=scores.device).fmod(12))


def by_interval(scores: Tensor, intervals: Tensor) -> Tensor:
    """[batch, steps, PITCHES]: each pitch's scores for its intervals from some reference pitches, added up.

    scores [batch, steps, references * INTERVALS], intervals [batch, steps, references, PITCHES]
    """
    return scores.unflatten(2, (-1, INTERVALS)).gather(3, intervals).sum(dim=2)


def places_of(landings: Tensor, places: Tensor) -> Tensor:
    """The place in its bar of each possible next onset. landings [batch, steps, distances], places [batch, time]"""
    return places.gather(1, landings.flatten(1)).unflatten(1, (-1, int(landings.shape[2])))

"""What makes a variant its kind, as masks: the pitches that each note may take, and which way it may move.

Algorithm 1 only looks at onsets, trends and equal pitches, so any line that obeys these rules gets that label.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from ..music.encoded import ONSET, PITCH, PITCHES
from .labeller import CLOSE, COMPRESSION, EXPANSION, FAR, INVERSION, PROGRESSION, REPETITION, TRANSFORMATION

_TRENDS = np.array([-1, 0, 1])
_ALL = np.arange(PITCHES)
_ROUNDING = 1e-9  # 0.6 * 5 must not round up to 4
# A progression moves by one scale step, and by each of three more with odds that grow with `amount`.
_FURTHER_STEPS, _FURTHER_ODDS, _FURTHER_BY_AMOUNT = 3, 0.15, 0.5
_MOST_CHANGED = 0.6  # notes added or removed at `amount` 1, as a share of the motif's; more would hide it


@dataclass(frozen=True)
class NoteRules:
    """For the notes of one variant, whose rhythm is settled."""

    onsets: np.ndarray  # [notes]
    pitches: np.ndarray  # [notes, PITCHES]; none of them leads to a dead end
    moves: np.ndarray  # [notes, (down, same, up)], from the note before
    guide: np.ndarray  # [notes]: the pitches of the plainest such variant; -1 for a note that is added

    @classmethod
    def fixed(cls, line: np.ndarray) -> NoteRules:
        """They allow this line and no other."""
        return cls(line[:, ONSET], line[:, PITCH, None] == _ALL, np.ones((len(line), 3), bool), line[:, PITCH])


def feasible(onsets: np.ndarray, pitches: np.ndarray, moves: np.ndarray, guide: np.ndarray) -> NoteRules | None:
    """Drops, from the last note backwards, each pitch that would leave the next note no choice."""
    pitches = pitches.copy()
    for note in range(len(onsets) - 1, 0, -1):
        if not len(following := np.flatnonzero(pitches[note])):
            return None
        down, same, up = moves[note]
        pitches[note - 1] &= down & (following[0] < _ALL) | same & pitches[note] | up & (following[-1] > _ALL)
    return NoteRules(onsets, pitches, moves, guide) if pitches[0].any() else None


def contour(line: np.ndarray) -> np.ndarray:
    """The moves that allow only this line's own trends."""
    moves = np.sign(np.diff(line[:, PITCH], prepend=0))[:, None] == _TRENDS
    moves[0] = True
    return moves


def may_differ(notes: int) -> int:
    """How many of a repetition's pitches may change."""
    return notes - ceil(CLOSE * notes - _ROUNDING)


def rules_of(
    kind: str, motif: np.ndarray, onsets: np.ndarray, allowed: np.ndarray, amount: float, rng: np.random.Generator
) -> NoteRules | None:
    """One draw among the ways to be that kind. `allowed` [notes, PITCHES] holds the key and range."""
    pitches, moves, count = motif[:, PITCH], contour(motif), len(motif)
    own = pitches[:, None] == _ALL
    scale = np.flatnonzero(allowed.any(axis=0))
    if not len(scale):
        return None
    degrees = np.abs(pitches[:, None] - scale).argmin(axis=1)

    def on_scale(steps: np.ndarray) -> np.ndarray:
        return scale[(steps - min(steps.min(), 0) - max(steps.max() + 1 - len(scale), 0)).clip(0, len(scale) - 1)]

    if kind == REPETITION:
        changed = ~allowed[own]
        wanted = min(ceil(amount * may_differ(count)), may_differ(count))
        changed[rng.permutation(np.flatnonzero(~changed))[: max(wanted - changed.sum(), 0)]] = True
        if changed.sum() > may_differ(count):
            return None
        loose = rng.permutation(np.flatnonzero(changed[1:] | changed[:-1]))[: may_differ(count - 1)]
        moves[loose + 1] = True
        return feasible(onsets, allowed & (own != changed[:, None]), moves, pitches)
    if kind == PROGRESSION:  # in the upper half of `amount`, some of its steps may also turn
        moves[1 + rng.permutation(count - 1)[: int(max(2 * amount - 1, 0) * may_differ(count - 1))]] = True
        distance = int(
            rng.choice([-1, 1]) * (1 + rng.binomial(_FURTHER_STEPS, _FURTHER_ODDS + _FURTHER_BY_AMOUNT * amount))
        )
        return feasible(onsets, allowed & ~own, moves, on_scale(degrees + distance))
    if kind == INVERSION:
        static = not moves[1:, [0, 2]].any()  # with no step to mirror, it is an inversion once every note moves
        moves[1:] = ~moves[1:] if static else moves[1:, ::-1]
        axis = 2 * degrees[0] if rng.random() > amount else degrees.min() + degrees.max() + int(rng.integers(-1, 2))
        return feasible(onsets, allowed, moves, on_scale(axis - degrees))
    if kind == TRANSFORMATION:
        fewest, most = ceil(FAR * (count - 1) - _ROUNDING), ceil(CLOSE * (count - 1) - _ROUNDING) - 1
        # A moving step comes first among those kept, or the rest might add up to a mirror.
        order = rng.permutation(count - 1) + 1
        order = np.roll(order, -int(np.argmin(moves[order, 1])))
        changed = order[most - rng.binomial(most - fewest, amount) :]
        moves[changed] = ~moves[changed]
        return feasible(onsets, allowed, moves, pitches)

    source = np.maximum(np.searchsorted(motif[:, ONSET], onsets, side="right") - 1, 0)
    new_moves = np.ones((len(onsets), 3), bool)
    if kind == EXPANSION:  # each of the motif's steps is made by the first or the last step that now stands for it
        places = np.searchsorted(onsets, motif[:, ONSET])
        new_moves[np.where(rng.random(count - 1) < 0.5, places[1:], places[:-1] + 1)] = moves[1:]
    else:  # each step goes the way of one that it stands for
        new_moves[1:] = [moves[before + 1 : after + 1].any(axis=0) for before, after in pairwise(source)]
    return feasible(onsets, allowed, new_moves, np.where(np.isin(onsets, motif[:, ONSET]), pitches[source], -1))


def rhythm_of(
    kind: str, motif: np.ndarray, slots: np.ndarray, logits: np.ndarray, amount: float, noise: np.ndarray
) -> np.ndarray:
    """Expansion adds, and compression removes, the onsets that the branch finds likeliest under this noise."""
    own = np.isin(slots, motif[:, ONSET])
    if kind == EXPANSION:
        count = 1 + round(amount * min(len(motif) * _MOST_CHANGED, (~own).sum() - 1))
        return np.union1d(motif[:, ONSET], slots[~own][np.argsort(-(logits + noise)[~own])[:count]])
    if kind == COMPRESSION:
        count = 1 + int(amount * min(len(motif) * _MOST_CHANGED, len(motif) - 3))
        return np.sort(slots[own][np.argsort((logits + noise)[own])[count:]])
    return motif[:, ONSET]

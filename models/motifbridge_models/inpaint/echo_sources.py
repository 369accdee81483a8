"""Finds where else in the window the gap's music may already stand: the sources of its echoes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH, PITCHES
from ..music.grid import STEPS
from .tokens import NO_PITCH

ECHOES = 12
HITS = 5  # an echo can be right about onset, pitch, interval, distance and duration
MAX_SHIFT_BARS = 17
# Stretches of beats that are compared separately, by distance before (-) or after the gap. 0 is the gap.
_ZONE_EDGES = np.array([-16, -8, -4, -1, 0, 1, 2, 5, 9, 17])
ZONES = len(_ZONE_EDGES) + 1
_VIEWS = 6
ECHO_FEATURES = (_VIEWS + 1) * (ZONES + 1) + 4

# A source note is one integer, ordered by onset and then pitch, so that "the next note" is a minimum.
PITCH_UNIT = 2**13  # below it: the duration class (5 bits), and the pitch before (8 bits)
ONSET_UNIT = PITCH_UNIT * PITCHES
NO_SOURCE = 2**40


@dataclass(frozen=True)
class Beats:
    """The window cut into quarter notes, afresh at each bar line."""

    starts: np.ndarray
    ends: np.ndarray
    hidden: np.ndarray
    in_gap: np.ndarray

    @classmethod
    def of(cls, bar_lines: np.ndarray, hidden: np.ndarray, gap_start: int, gap_end: int) -> Beats:
        counts = -(-np.diff(bar_lines) // STEPS)
        bar = np.repeat(np.arange(len(counts)), counts)
        starts = bar_lines[bar] + (np.arange(len(bar)) - (counts.cumsum() - counts)[bar]) * STEPS
        ends = np.append(starts[1:], bar_lines[-1])
        return cls(starts, ends, hidden[bar], (starts >= gap_start) & (starts < gap_end))

    @property
    def count(self) -> int:
        return len(self.starts)

    def at(self, steps: np.ndarray) -> np.ndarray:
        return np.maximum(np.searchsorted(self.starts, steps, side="right") - 1, 0)

    def within(self, notes: np.ndarray) -> np.ndarray:
        return notes[:, ONSET] - self.starts[self.at(notes[:, ONSET])]

    def tally(self, notes: np.ndarray, classes: np.ndarray, size: int) -> np.ndarray:
        """[beats, size]: how many notes of each class start in each beat."""
        counts = np.bincount(self.at(notes[:, ONSET]) * size + classes, minlength=self.count * size)
        return counts.reshape(self.count, size).astype(np.float32)

    def sounding(self, notes: np.ndarray) -> np.ndarray:
        """[beats, 12]: for how many beats each pitch class sounds."""
        onsets = notes[:, ONSET]
        ends = np.minimum(onsets + DURATIONS[notes[:, DURATION]], self.ends[-1])
        size = (self.ends[-1] + 1) * 12
        changes = np.bincount(onsets * 12 + notes[:, PITCH] % 12, minlength=size)
        changes -= np.bincount(ends * 12 + notes[:, PITCH] % 12, minlength=size)
        return np.add.reduceat(changes.reshape(-1, 12).cumsum(0), self.starts).astype(np.float32) / STEPS

    def overlaps(
        self, own: list[np.ndarray], others: list[np.ndarray], source: np.ndarray, known: np.ndarray, there: np.ndarray
    ) -> np.ndarray:
        """[shifts, views + 1, zones + 1]: the overlap of each zone with its shifted self, and how much was compared.

        `own` and `others` are views [beats, any]. The rest are [shifts, beats]: the beat that each is compared with,
        whether both are known, and whether it exists at all, which is enough for the context parts.
        """
        gap, beat = np.flatnonzero(self.in_gap), np.arange(self.count)
        zone = np.searchsorted(_ZONE_EDGES, beat - np.clip(beat, gap[0], gap[-1]), side="right")
        zones = np.column_stack([np.eye(ZONES)[zone], np.ones(self.count)]).astype(np.float32)
        products = np.stack([view @ view.T for view in own + others])
        valid = np.stack([known] * len(own) + [there] * len(others))
        sizes = products.diagonal(axis1=1, axis2=2)
        shared = (products.reshape(len(valid), -1).take(beat * self.count + source, axis=1) * valid) @ zones
        overlap = 2 * shared / (((sizes[:, None] + sizes.take(source, axis=1)) * valid) @ zones + 1)
        return np.concatenate([overlap, known[None] @ zones / np.maximum(zones.sum(axis=0), 1)]).swapaxes(0, 1)


def echo_sources(
    own: np.ndarray,
    others: np.ndarray,
    own_sound: np.ndarray,
    other_sound: np.ndarray,
    beats: Beats,
    bar_lines: np.ndarray,
    first: int,
) -> dict[str, np.ndarray]:
    """The most promising shifts in time, how well the music matches under each, and what each would play."""
    start, bar = bar_lines[first], bar_lines[first + 1] - bar_lines[first]
    bars = np.array([b for b in range(-first, len(bar_lines) - 1 - first) if b not in (0, -1)], dtype=np.int64)
    # A bar and half a bar back are always offered, since the new notes can echo themselves.
    shifts = np.concatenate([[-bar, -max(bar // 2 // STEPS, 1) * STEPS], bar_lines[first + bars] - start])
    bars = np.concatenate([[-1, 0], bars])

    source = beats.at(beats.starts + shifts[:, None])  # [shifts, beats]
    aligned = beats.starts[source] == beats.starts + shifts[:, None]
    known = aligned & ~beats.hidden[source]
    match = _match(own, others, own_sound, other_sound, beats, source, aligned, known & ~beats.hidden)

    offered = known[:, beats.in_gap].mean(axis=1)
    onsets = np.bincount(beats.at(own[:, ONSET]), minlength=beats.count)
    density = np.log1p(onsets[source[:, beats.in_gap]].mean(axis=1))
    near = match[:, :_VIEWS, 2 : ZONES - 2].mean(axis=(1, 2))
    promise = near + 0.08 * np.isin(np.abs(bars), (1, 2, 4, 8)) + 0.05 * (bars % 2 == 0) + (density > 0)
    promise[:2] = np.inf
    best = np.resize(np.argsort(-promise, kind="stable"), ECHOES)
    real = np.arange(ECHOES) < len(shifts)

    extras = np.stack([offered, density, density - np.log1p(onsets.sum() / max((~beats.hidden).sum(), 1))], 1)
    features = np.column_stack([match.reshape(len(shifts), -1)[best], extras[best], real])
    written_by_then = aligned & beats.in_gap[source] & (shifts[:, None] < 0)
    return {
        "echo_shifts": shifts[best],
        "echo_bars": np.clip(bars[best], -MAX_SHIFT_BARS, MAX_SHIFT_BARS) + MAX_SHIFT_BARS,
        "echo_features": features.astype(np.float32),
        "echo_beats": np.where(known[best] & real[:, None], source[best], -1).T,
        "echo_open": ((known | written_by_then)[best] & real[:, None]).T.astype(np.float32),
        "echo_notes": _shifted_notes(own, start + shifts[best], int((beats.ends - beats.starts) @ beats.in_gap)),
    }


def _match(
    own: np.ndarray,
    others: np.ndarray,
    own_sound: np.ndarray,
    other_sound: np.ndarray,
    beats: Beats,
    source: np.ndarray,
    aligned: np.ndarray,
    both_known: np.ndarray,
) -> np.ndarray:
    def table(notes: np.ndarray, values: np.ndarray | int) -> np.ndarray:
        used, classes = np.unique(beats.within(notes) * 256 + values, return_inverse=True)
        return np.minimum(beats.tally(notes, classes, len(used)), 1)

    intervals = np.diff(own[:, PITCH], prepend=0) + 128
    own_views = [table(own, own[:, PITCH]), table(own, 0), table(own, intervals), np.sqrt(own_sound)]
    other_views = [table(others, others[:, PITCH]), np.sqrt(other_sound)]

    return beats.overlaps(own_views, other_views, source, both_known, aligned)


def _shifted_notes(own: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    """[echoes, notes]: what each source plays, moved into the gap. Zero pads: no query is below it."""
    before = np.concatenate([[NO_PITCH], own[:-1, PITCH]])[: len(own)]
    packed = np.append(own[:, ONSET] * ONSET_UNIT + own[:, PITCH] * PITCH_UNIT + own[:, DURATION] * 256 + before, 0)
    first, last = np.searchsorted(own[:, ONSET], [starts, starts + length])
    index = first[:, None] + np.arange((last - first).max() + 1)
    shifted = packed[np.minimum(index, len(own))] - starts[:, None] * ONSET_UNIT
    return np.where(index < last[:, None], shifted + 1, 0)

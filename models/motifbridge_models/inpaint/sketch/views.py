"""What the sketcher reads: each beat of the roll described, and compared with the beats at every distance."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...runtime.batching import Arrays
from ..echo_sources import Beats
from ..problem import Problem
from .roll import ANCHORS, DEGREES, OCTAVES, ROWS, SLOTS, Roll

FIGURE_ROWS = 21  # how far above its bass an accompanying figure is followed
BEAT_FEATURES = ROWS + (SLOTS + ANCHORS + 2) * DEGREES + 2 * 12 + 3 * SLOTS + 3
VIEWS = 13
FARTHEST_SHIFT = 68  # in quarters of a bar
FARTHEST_EDGE = 15  # in beats from an end of the gap
_LOWER_SHARE = 0.6  # of the notes; the rest stand for the right hand or the tune


def arrays(roll: Roll, problem: Problem) -> Arrays:
    beats, own, others = roll.beats, roll.cells(problem.own), roll.cells(problem.others)
    anchors = roll.anchors(problem, own)
    basses = np.eye(ROWS + 1, ROWS, dtype=np.float32)[anchors]
    above = sliding_window_view(np.pad(own, ((0, 0), (0, 0), (0, FIGURE_ROWS))), FIGURE_ROWS, axis=2)
    figures = above[np.arange(beats.count)[:, None], :, anchors]
    own_sound, other_sound = (
        np.sqrt(np.roll(beats.sounding(notes), -roll.pitches[0], axis=1)) for notes in (problem.own, problem.others)
    )

    use = own.sum(axis=(0, 1)).cumsum()
    upper = own * (use > _LOWER_SHARE * use[-1])
    lower, top = own - upper, upper * (upper[..., ::-1].cumsum(axis=2)[..., ::-1] == 1)
    rhythms = [part.max(axis=2) for part in (upper, lower, others)]
    own_views = [own, top, lower, own.max(axis=1), top.max(axis=1), _degrees(lower.max(axis=1)), own_sound]
    own_views += [*rhythms[:2], _degrees(basses[:, 0]), figures[:, 1]]
    flags = problem.beat_flags(problem.others)
    folded = [_degrees(part) for part in (own, basses, top.sum(axis=1), others[:, 0])]
    described = _by_beat([own.sum(axis=1), *folded, own_sound, other_sound, *rhythms, flags])

    gap = np.flatnonzero(beats.in_gap)
    return {
        **problem.frame(),
        "cells": own.reshape(beats.count, -1),
        "figures": figures.reshape(beats.count, ANCHORS, -1),
        "basses": basses,
        "beats": np.concatenate(described, axis=1, dtype=np.float32),
        "beat_known": (~beats.hidden).astype(np.float32),
        "gap_beats": gap,
        "gap_present": np.ones(len(gap), np.float32),
        "gap_edges": np.minimum(np.stack([gap - gap[0], gap[-1] - gap], axis=1), FARTHEST_EDGE),
        "gap_others": others[gap],
        **_shifts(beats, problem.last - problem.first, _by_beat(own_views), _by_beat([others, other_sound])),
    }


def _shifts(beats: Beats, gap_bars: int, own_views: list[np.ndarray], other_views: list[np.ndarray]) -> Arrays:
    """Every distance in beats from a beat of the gap to a beat of the window."""
    gap, beat = np.flatnonzero(beats.in_gap), np.arange(beats.count)
    shifts = np.arange(-gap[-1], beats.count - gap[0])
    source = (beat + shifts[:, None]).clip(0, beats.count - 1)
    there = source == beat + shifts[:, None]
    known = there & ~beats.hidden[source] & ~beats.hidden
    match = beats.overlaps(own_views, other_views, source, known, there)
    quarters = np.rint(4 * shifts * gap_bars / len(gap)).astype(np.int64)
    return {
        "shift_match": match.reshape(len(shifts), -1),
        "shift_quarters": quarters.clip(-FARTHEST_SHIFT, FARTHEST_SHIFT) + FARTHEST_SHIFT,
        "shift_present": np.ones(len(shifts), np.float32),
        "gap_shifts": beat - gap[:, None] - shifts[0],  # [gap beats, beats], as indices of shifts
    }


def _degrees(rows: np.ndarray) -> np.ndarray:
    """Folds the last axis into one octave."""
    return rows.reshape(*rows.shape[:-1], OCTAVES, DEGREES).sum(axis=-2)


def _by_beat(tables: list[np.ndarray]) -> list[np.ndarray]:
    return [table.reshape(len(table), -1) for table in tables]

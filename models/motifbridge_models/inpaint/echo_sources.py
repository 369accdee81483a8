"""Finds where else in the window the gap's music may already stand: the sources of its echoes."""

from __future__ import annotations

import numpy as np

from ..music.encoded import DURATION, ONSET, PITCH
from ..music.grid import STEPS
from ..music.kit import PIECE_OF_PITCH
from ..music.progression import BASS, TONES
from ..runtime.batching import Arrays
from .beats import Beats, Placed
from .company import BITS, ROLE, Company
from .echo_moves import MOVES, echo_moves
from .tokens import NO_PITCH, RANKS, WAIT

ECHOES = 12
HITS = 11  # the ways in which an echo can be right; see `Lookup.hits`
DECAYS = (0.0, 0.6, 0.92)  # of the running shares of those hits
MAX_SHIFT_BARS = 17
# Stretches of beats that are compared separately, by distance before (-) or after the gap. 0 is the gap.
_ZONE_EDGES = np.array([-16, -8, -4, -1, 0, 1, 2, 5, 9, 17])
ZONES = len(_ZONE_EDGES) + 1
_COMPARISONS = 10
ECHO_FEATURES = (_COMPARISONS + 1) * (ZONES + 1) + 5

# A source note is one integer, with its onset and then its order uppermost, so that "the next note" is a minimum.
# Each is packed twice. By pitch: the order is its pitch, and `other` the pitch before it. By rank: the order is
# its place in its chord, which still holds when the chord is moved, and `other` is its pitch.
ONSET_UNIT, ORDER_UNIT, DISTANCE_UNIT, DURATION_UNIT = 2**27, 2**20, 2**13, 2**8  # `other` has the lowest bits
NO_SOURCE = 2**47


def echo_sources(
    own: Placed,
    own_sound: np.ndarray,
    others: Placed,
    other_sound: np.ndarray,
    band: Company,
    bar_lines: np.ndarray,
    first: int,
    drums: bool,
) -> Arrays:
    """The most promising shifts in time, how well the music matches under each, and what each would play."""
    beats, gap = own.beats, own.beats.gap
    start, bar = bar_lines[first], bar_lines[first + 1] - bar_lines[first]
    bars = np.array([b for b in range(-first, len(bar_lines) - 1 - first) if not -2 <= b <= 0], dtype=np.int64)
    # These are always offered, since the new notes can echo themselves: a bar back, half a bar, two bars and a beat.
    usual = [-bar, -max(bar // 2 // STEPS, 1) * STEPS, -2 * bar, -STEPS]
    shifts = np.concatenate([usual, bar_lines[first + bars] - start])
    bars = np.concatenate([[-1, 0, -2, 0], bars])

    source = beats.at(beats.starts + shifts[:, None])  # [shifts, beats]
    aligned = beats.starts[source] == beats.starts + shifts[:, None]
    known = aligned & ~beats.hidden[source]
    both_known = known & ~beats.hidden
    comparisons = _comparisons(own, own_sound, others, other_sound, band)
    match = _overlaps(beats, [(table, both_known if is_own else aligned) for table, is_own in comparisons], source)

    offered = known[:, gap].mean(axis=1)
    onsets = np.bincount(own.beat, minlength=beats.count)
    density = np.log1p(onsets[source[:, gap]].mean(axis=1))
    near = match[:, :_COMPARISONS, 2 : ZONES - 2].mean(axis=(1, 2))
    promise = 1.5 * near + 0.08 * np.isin(np.abs(bars), (1, 2, 4, 8)) + 0.05 * (bars % 2 == 0) + (density > 0)
    promise[: len(usual)] = np.inf
    best = np.resize(np.argsort(-promise, kind="stable"), ECHOES)
    real = np.arange(ECHOES) < len(shifts)

    extras = np.stack([offered, density, density - np.log1p(onsets.sum() / max((~beats.hidden).sum(), 1))], 1)
    features = [match.reshape(len(shifts), -1)[best], extras[best], real, shifts[best] == -STEPS]
    shifts, source, known = shifts[best], source[best], known[best] & real[:, None]
    written_by_then = aligned[best] & beats.in_gap[source] & ((shifts < 0) & real)[:, None]
    echoed = source[:, gap].T  # [gap beats, echoes]
    same_chord = (band.chords[echoed] == band.chords[gap, None]).all(axis=-1) & (band.chords[gap, TONES, None] > 0)
    moves = np.zeros((len(echoed), ECHOES * 12 * MOVES), np.int16)
    if band.chords.any() and not drums:
        moves = echo_moves(band.chords, np.arange(gap.start, gap.stop), echoed)
    return {
        "echo_shifts": shifts.reshape(1, ECHOES, 1, 1) * ONSET_UNIT,
        "echo_bars": np.clip(bars[best], -MAX_SHIFT_BARS, MAX_SHIFT_BARS) + MAX_SHIFT_BARS,
        "echo_features": np.column_stack(features).astype(np.float32),
        "echo_beats": np.where(known, source, -1).T,
        "echo_open": np.stack([(known | written_by_then)[:, gap].T, same_chord], axis=-1, dtype=np.float32).reshape(
            len(echoed), -1
        ),
        "echo_moves": moves,
        "echo_notes": _shifted_notes(own.notes, start + shifts, int(beats.lines[gap.stop] - start))[None],
    }


def _comparisons(
    own: Placed, own_sound: np.ndarray, others: Placed, other_sound: np.ndarray, band: Company
) -> list[tuple[np.ndarray, bool]]:
    """Each way of comparing beats, [beats, any], and whether it is of the part itself."""
    pitches, drums = own.notes[:, PITCH], own.beats.place(band.drums)
    chords = BITS[band.chord_masks[:, :2]].reshape(own.beats.count, -1)
    return [
        (own.pattern(pitches), True),
        (own.pattern(0), True),
        (own.pattern(np.diff(pitches, prepend=0) + 128), True),
        (np.sqrt(own_sound), True),
        (others.pattern(others.notes[:, PITCH]), False),
        (np.sqrt(other_sound), False),
        (own.pattern((pitches - band.chords[own.beat, BASS]) % 12), True),
        (chords, False),
        (others.pattern(others.notes[:, ROLE]), False),
        (drums.pattern(PIECE_OF_PITCH[band.drums[:, PITCH]]), False),
    ]


def _overlaps(beats: Beats, comparisons: list[tuple[np.ndarray, np.ndarray]], source: np.ndarray) -> np.ndarray:
    """[shifts, comparisons + 1, zones + 1]: the overlap of each zone with its shifted self, and how much was compared.

    `source` [shifts, beats] is the beat that each is compared with, and each table comes with where that is valid.
    """
    beat = np.arange(beats.count)
    zone = np.searchsorted(_ZONE_EDGES, beat - np.clip(beat, beats.gap.start, beats.gap.stop - 1), side="right")
    zones = np.column_stack([np.eye(ZONES)[zone], np.ones(beats.count)]).astype(np.float32)
    products, valid = (
        np.stack([table @ table.T for table, _ in comparisons]),
        np.stack([valid for _, valid in comparisons]),
    )
    sizes = products.diagonal(axis1=1, axis2=2)
    shared = (products.reshape(len(valid), -1).take(beat * beats.count + source, axis=1) * valid) @ zones
    overlap = 2 * shared / (((sizes[:, None] + sizes.take(source, axis=1)) * valid) @ zones + 1)
    return np.concatenate([overlap, valid[:1] @ zones / np.maximum(zones.sum(axis=0), 1)]).swapaxes(0, 1)


def _shifted_notes(own: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    """[echoes, (by pitch, by rank), notes]: what each source plays, moved into the gap. Zeros pad it."""
    onsets, pitches = own[:, ONSET], own[:, PITCH]
    rank = np.minimum(np.arange(len(own)) - np.searchsorted(onsets, onsets), RANKS - 1)
    distance = np.minimum(np.diff(onsets, append=NO_SOURCE), WAIT)
    common = onsets * ONSET_UNIT + distance * DISTANCE_UNIT + own[:, DURATION] * DURATION_UNIT
    packed = np.zeros((2, len(own) + 1), np.int64)
    packed[0, :-1] = common + pitches * ORDER_UNIT + np.append(NO_PITCH, pitches)[:-1]
    packed[1, :-1] = common + rank * ORDER_UNIT + pitches
    first, last = np.searchsorted(onsets, [starts, starts + length])
    index = first[:, None] + np.arange((last - first).max() + 1)
    shifted = packed[:, np.minimum(index, len(own))] - starts[:, None] * ONSET_UNIT
    return np.where(index < last[:, None], shifted + 1, 0).swapaxes(0, 1)

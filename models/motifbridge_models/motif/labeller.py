"""Algorithm 1 of MeloTrans: which variant of a motif some bars are.

Two slips are corrected. Expansion and compression are tested when the rhythms differ, and a mirror
is recognised before its repeated pitches can count as matching trends.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..music.encoded import between, shifted

KINDS = ("repetition", "progression", "transformation", "expansion", "compression", "inversion")
REPETITION, PROGRESSION, TRANSFORMATION, EXPANSION, COMPRESSION, INVERSION = KINDS
CLOSE, FAR = 0.6, 0.2  # the paper's thresholds on the shares of matching pitches and trends
SCANNED_BARS = 16


def trends(pitches: Sequence[int]) -> list[int]:
    return [(after > before) - (after < before) for before, after in pairwise(pitches)]


def _is_subsequence(short: Sequence[int], long: Sequence[int]) -> bool:
    remaining = iter(long)
    return all(item in remaining for item in short)


def _share(first: Sequence[int], second: Sequence[int]) -> float:
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)


def label(motif: np.ndarray, candidate: np.ndarray) -> str | None:
    """Both are encoded lines, each timed from its own first bar line."""
    if min(len(motif), len(candidate)) < 2:
        return None
    (onsets, pitches), (other_onsets, other_pitches) = motif.T[:2].tolist(), candidate.T[:2].tolist()
    moves, other_moves = trends(pitches), trends(other_pitches)
    if onsets != other_onsets:
        if set(onsets) < set(other_onsets) and _is_subsequence(moves, other_moves):
            return EXPANSION
        return COMPRESSION if set(other_onsets) < set(onsets) and _is_subsequence(other_moves, moves) else None
    if any(moves) and all(other == -move for move, other in zip(moves, other_moves, strict=True) if move):
        return INVERSION
    if (matching := _share(moves, other_moves)) >= CLOSE:
        return REPETITION if _share(pitches, other_pitches) >= CLOSE else PROGRESSION
    return TRANSFORMATION if matching >= FAR else INVERSION


def cut(line: np.ndarray, bar_lines: np.ndarray, first: int, bars: int) -> np.ndarray:
    """The notes of some bars (by index), timed from the first."""
    return shifted(between(line, bar_lines[first], bar_lines[first + bars]), -bar_lines[first])


def variants_after(line: np.ndarray, bar_lines: np.ndarray, first: int, bars: int) -> Iterator[tuple[int, str]]:
    """(bar index, kind) for each variant of the motif at `first`. The window moves by bars; variants do not overlap."""
    motif, lengths = cut(line, bar_lines, first, bars), np.diff(bar_lines).tolist()
    bar = first + bars
    while bar + bars < len(bar_lines):
        same_meter = lengths[bar : bar + bars] == lengths[first : first + bars]
        if kind := same_meter and label(motif, cut(line, bar_lines, bar, bars)):
            yield bar, kind
        bar += bars if kind else 1


def described(found: Sequence[tuple[int, str]], bars: int) -> str:
    """From bar numbers: "1-2 motif, 5-6 inversion"."""
    return ", ".join(f"{bar}{f'-{bar + bars - 1}' if bars > 1 else ''} {kind}" for bar, kind in found)

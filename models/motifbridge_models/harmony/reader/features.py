"""What the reader hears: how much each pitch class sounds in each half of each beat, and in what way."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...music.grid import bar_index
from ...music.meter import EARLY
from ...music.track import Role

# The rows of `Heard.chroma` for the first half of a beat. The second half's follow, and then the key's.
CHORDS, BASS_LINE, TUNE, STRUCK, LOWEST, FLOOR = range(6)
PER_HALF = 6
CHANNELS = 2 * PER_HALF + 1
PLACES = 3  # opens a bar, opens its second half, closes it

_LAYER = {"chords": CHORDS, "bass": BASS_LINE, "melody": TUNE, "counter": TUNE}
_SILENT = 200  # above every pitch
_KEY_BEATS = 24  # on each side
_FLOOR_HALVES = 4  # on each side: how far a low note puts the others in its shade
_HEARD = 0.2  # the share of half a beat below which a note is only the tail of an earlier one


class Heard(NamedTuple):
    chroma: np.ndarray  # [beats, CHANNELS, 12]
    places: np.ndarray  # [beats, PLACES]


def hear(parts: Sequence[np.ndarray], roles: Sequence[Role], bar_lines: np.ndarray, lines: np.ndarray) -> Heard:
    """`lines` are the beat lines of `bar_lines`, in ticks."""
    beats = len(lines) - 1
    halves = np.zeros((2 * beats, PER_HALF, 12), np.float32)
    pitched = [(part, _LAYER[role]) for part, role in zip(parts, roles, strict=True) if role != "drums" and len(part)]
    if pitched:
        layer = np.repeat([layer for _, layer in pitched], [len(part) for part, _ in pitched])
        _fill(halves, np.concatenate([part for part, _ in pitched]), layer, lines)
    chroma = np.empty((beats, CHANNELS, 12), np.float32)
    chroma[:, :-1] = halves.reshape(beats, 2 * PER_HALF, 12)
    so_far = np.zeros((beats + 1, 12), np.float32)
    np.cumsum(halves[:, :STRUCK].reshape(beats, -1, 12).sum(axis=1), axis=0, out=so_far[1:])
    beat = np.arange(beats)
    around = so_far[np.minimum(beat + _KEY_BEATS, beats)] - so_far[np.maximum(beat - _KEY_BEATS, 0)]
    chroma[:, -1] = np.sqrt(np.maximum(around, 0) / (around.max(axis=1, keepdims=True) + 1e-3))
    return Heard(chroma, bar_places(bar_lines, lines))


def bar_places(bar_lines: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """[beats, PLACES]"""
    bar = bar_index(bar_lines, lines[:-1])
    opens, closes = bar_lines[bar], bar_lines[bar + 1]
    places = [lines[:-1] == opens, 2 * lines[:-1] == opens + closes, lines[1:] == closes]
    return np.array(places, np.float32).T


def sounding(edges: np.ndarray, column: np.ndarray, cells: int, columns: int) -> np.ndarray:
    """[cells, columns]: how much of each cell notes cover. `edges` is [2, notes]: starts and ends, in cells."""
    cell = edges.astype(np.int64)
    late, sign = edges - cell, np.array([[1], [-1]])
    index = (cell * columns + column).ravel()
    weights = np.concatenate([(sign * (1 - late)).ravel(), (sign * late).ravel()])
    changes = np.bincount(np.concatenate([index, index + columns]), weights, (cells + 2) * columns)
    return np.maximum(changes.reshape(-1, columns)[:cells].cumsum(axis=0), 0)


def _fill(halves: np.ndarray, notes: np.ndarray, layer: np.ndarray, lines: np.ndarray) -> None:
    cells = len(halves)
    pitch, start, end = notes[:, 0], notes[:, 1], notes[:, 1] + notes[:, 2]
    # A stab names its chord as surely as a held one does, so no note counts for less than a sixteenth.
    ticks = np.array([start, np.maximum(end, start + 2 * EARLY), start + EARLY])
    at = np.interp(ticks, lines, np.arange(0, cells + 1, 2))
    layers = sounding(at[:2], layer * 12 + pitch % 12, cells, STRUCK * 12).reshape(cells, STRUCK, 12)
    halves[:, :STRUCK] = np.sqrt(np.minimum(layers, 2).round(4))

    backing = np.flatnonzero((layer != TUNE) & (at[1] > at[0]))
    pitch, at = pitch[backing], at[:, backing]
    struck = np.minimum(at[2].astype(np.int64), cells - 1)
    halves[struck, STRUCK, pitch % 12] = 1
    counts = np.maximum(np.ceil(at[1] - _HEARD).astype(np.int64) - struck, 1)
    covered = np.arange(counts.sum()) + np.repeat(struck - counts.cumsum() + counts, counts)
    padded = np.full(cells + 2 * _FLOOR_HALVES, _SILENT)
    lowest = padded[_FLOOR_HALVES:-_FLOOR_HALVES]
    np.minimum.at(lowest, covered, np.repeat(pitch.astype(np.int64), counts))
    cell = np.flatnonzero(lowest < _SILENT)
    floor = padded[np.arange(2 * _FLOOR_HALVES + 1)[:, None] + cell].min(axis=0)
    halves[cell, LOWEST, lowest[cell] % 12] = 1
    halves[cell, FLOOR, lowest[cell] % 12] = np.exp((floor - lowest[cell]) / 6)

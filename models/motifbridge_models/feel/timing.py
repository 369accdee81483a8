"""When notes start and end: as the model says, within what keeps a part whole and a band together."""

from collections.abc import Sequence

import numpy as np

from ..music.kit import KICKS
from ..music.meter import QUARTER
from .part import EXACT_TICKS, Part

_MOST_MS = 35.0  # further from its place, a note sounds wrong rather than played
_TOGETHER_MS = 7.0  # from the moment that a chord or a band agrees on; twice this is still heard as one stroke
_OWN_WAY = 0.3  # of its own timing, what a part keeps where it follows another
_LOOSE_MS = 12.0  # a part that strays this far from the grid has a player's timing already
_LOOSE_SHARE = 0.25
_FLOOR_SHARE = 0.25  # four on the floor is the pulse that the rest is heard against
_SHORTEST = 0.6  # of a note's length
_FAR = 1 << 62


def limited(values: np.ndarray, most: np.ndarray | float) -> np.ndarray:
    return most * np.tanh(values / most)


def offsets(part: Part, drawn_ms: np.ndarray, ticks_in_ms: float, drums: bool) -> np.ndarray:
    """[notes]: the part's own timing in ticks. On average it is none, since a part that is all late only lags."""
    looseness = (part.struck - part.onsets).std() / ticks_in_ms / _LOOSE_MS
    share = max(1 - looseness, _LOOSE_SHARE) * np.where(drums and _on_the_floor(part), _FLOOR_SHARE, 1)
    return limited((drawn_ms - drawn_ms.mean()) * share, _MOST_MS) * ticks_in_ms


def _on_the_floor(part: Part) -> np.ndarray:
    """[notes]: whether each is struck with a kick that is one of three on successive beats."""
    pitch, start, _ = part.written.T
    kicks = start[np.isin(pitch, KICKS)]
    near = np.isin(start[:, None] + QUARTER * np.arange(-2, 3), kicks)  # [notes, beats around]
    return (near[:, :-2] & near[:, 1:-1] & near[:, 2:]).sum(axis=1) > 0


def together(
    parts: Sequence[Part], own: Sequence[np.ndarray], swung: Sequence[np.ndarray], pull: float, ticks_in_ms: float
) -> list[np.ndarray]:
    """Each part's shifts [notes], once it follows the first of `parts` that strikes at the same written place.

    `own` holds their offsets [notes] and `swung` their delays [gestures]. A note that sits on the grid also moves,
    by the share `pull`, to where its leader had already strayed.
    """
    chords = [part.by_gesture(offsets) for part, offsets in zip(parts, own, strict=True)]
    places, leaders = np.unique(np.concatenate([part.onsets for part in parts]), return_index=True)
    leads, strayed = np.concatenate(chords), np.concatenate([part.struck - part.onsets for part in parts])
    shifts, seen = [], 0
    for part, offsets, chord, delay in zip(parts, own, chords, swung, strict=True):
        leader = leaders[np.searchsorted(places, part.onsets)]
        follows, seen = leader < seen, seen + len(chord)
        on_grid = (np.abs(part.struck - part.onsets) <= EXACT_TICKS) & (delay == 0)
        agreed = np.where(follows, leads[leader] + pull * strayed[leader] * on_grid, chord)
        is_block = part.ended == part.struck  # a strum or a flam keeps its shape
        apart = (_OWN_WAY * chord * follows)[part.gesture] + (offsets - chord[part.gesture]) * is_block[part.gesture]
        shifts.append(agreed[part.gesture] + limited(apart, _TOGETHER_MS * ticks_in_ms))
    return shifts


def possible(part: Part, delays: np.ndarray) -> np.ndarray:
    """[gestures]: swing's delays, short of the gesture that follows."""
    return np.minimum(delays, np.append((part.struck[1:] - part.ended[:-1]) / 2, np.inf))


def starts(part: Part, delays: np.ndarray, shifts: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """[notes]: swung and shifted, with the gestures in their order and every note on its own side of each edge."""
    start, delays = part.notes[:, 1], possible(part, delays)
    room = np.pad((part.struck[1:] - part.ended[:-1] + np.diff(delays)) / 3, 1, constant_values=np.inf)
    moves = delays[part.gesture] + shifts.clip(-room[part.gesture], room[part.gesture + 1])
    return _beside(start + moves.round().astype(np.int64), start, edges, edges)


def released(part: Part, new_starts: np.ndarray, releases: np.ndarray) -> np.ndarray:
    """[notes]: each end moves with the notes around it, and then by its release."""
    _, start, duration, _ = part.notes.T
    carried = start + duration + np.interp(start + duration, part.struck, part.by_gesture(new_starts - start))
    # A length that is not a whole note value was chosen, so it only varies.
    is_chosen = np.abs(duration - part.written[:, 2]) > EXACT_TICKS
    releases = releases - is_chosen * (releases[is_chosen].mean() if is_chosen.any() else 0)
    held = np.maximum(carried - new_starts, _SHORTEST * duration)
    return new_starts + np.round(held + limited(releases, (1 - _SHORTEST) * held)).astype(np.int64)


def caught_as_before(part: Part, ends: np.ndarray, downs: np.ndarray, new_downs: np.ndarray) -> np.ndarray:
    """[notes]: the pedal must catch the notes that it caught, and no others."""
    return _beside(ends, part.notes[:, 1] + part.notes[:, 2], downs + 1, new_downs + 1)


def without_overlaps(part: Part, new_starts: np.ndarray, ends: np.ndarray, is_line: bool, length: int) -> np.ndarray:
    """[notes]: ends by which no pitch is struck while it sounds, a line stays single, and a loop keeps its length."""
    pitch, start, duration, _ = part.notes.T
    if is_line:  # an overlap makes a synthesiser glide, so each stays as it is, and none is added
        overlap, following = (start + duration)[:-1] - start[1:], new_starts[1:]
        kept = np.minimum(overlap, following - new_starts[:-1])
        ends = np.append(np.where(overlap > 0, following + kept, np.minimum(ends[:-1], following)), ends[-1])
    ends = np.minimum(ends, np.minimum(_struck_again(pitch, new_starts), np.maximum(start + duration, length)))
    return np.maximum(ends, new_starts + 1)


def _beside(moved: np.ndarray, ticks: np.ndarray, edges: np.ndarray, moved_edges: np.ndarray) -> np.ndarray:
    """Each of `moved`, kept between the two edges that its tick lay between."""
    bounds, after = np.concatenate([[-_FAR], moved_edges, [_FAR]]), np.searchsorted(edges, ticks, side="right")
    return moved.clip(bounds[after], bounds[after + 1] - 1)


def _struck_again(pitch: np.ndarray, start: np.ndarray) -> np.ndarray:
    """[notes]: when each note's pitch is next struck; far in the future if never."""
    keys = (pitch << 32) + start
    in_order = np.append(np.sort(keys), _FAR)
    return in_order[np.searchsorted(in_order, keys, side="right")] - (pitch << 32)

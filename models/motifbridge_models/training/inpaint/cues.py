"""Labels a song's drum fills and the bars where sections open, by rule."""

from collections.abc import Sequence

import numpy as np

from ...inpaint.features import CLOSES_SECTION, FILL, NO_FILL, OPENS_SECTION
from ...music.encoded import ONSET, PITCH
from ...music.grid import bar_index
from ...music.kit import CRASH, PIECE_OF_PITCH, SNARE, TOM
from ...music.track import Role

_FILL_HITS = 3  # of snare and toms, that the bars around do not have
_SHORTEST_SECTION = 4  # bars


def bar_cues(parts: Sequence[tuple[np.ndarray, Role]], bar_lines: np.ndarray) -> np.ndarray:
    """[bars] of the bits that a Problem has."""
    bars = len(bar_lines) - 1
    parts = [(notes[(notes[:, ONSET] >= bar_lines[0]) & (notes[:, ONSET] < bar_lines[-1])], r) for notes, r in parts]
    bar_of = [bar_index(bar_lines, notes[:, ONSET]) for notes, _ in parts]
    fills, crashes = np.zeros(bars, bool), np.zeros(bars, bool)
    for (notes, role), bar in zip(parts, bar_of, strict=True):
        if role == "drums":
            piece, place = PIECE_OF_PITCH[notes[:, PITCH]], notes[:, ONSET] - bar_lines[bar]
            fills |= _fills(piece, bar, place, bars)
            crashes[bar[(piece == CRASH) & (place == 0)]] = True

    plays = np.pad(np.array([np.bincount(bar, minlength=bars) > 0 for bar in bar_of]), ((0, 0), (2, 1)))
    before, after = plays[:, :-3] | plays[:, 1:-2], plays[:, 2:-1] | plays[:, 3:]
    enter, leave = ~before & plays[:, 2:-1] & plays[:, 3:], plays[:, :-3] & plays[:, 1:-2] & ~after
    evidence = (enter | leave).sum(axis=0) + crashes + 0.5 * np.roll(fills, 1)
    opens = np.zeros(bars + 1, bool)
    for bar in np.argsort(-evidence, kind="stable")[: np.count_nonzero(evidence >= 2)]:
        opens[bar] = not opens[max(bar + 1 - _SHORTEST_SECTION, 0) : bar + _SHORTEST_SECTION].any()
    return (np.where(fills, FILL, NO_FILL) + OPENS_SECTION * opens[:-1] + CLOSES_SECTION * opens[1:]).astype(np.uint8)


def _fills(piece: np.ndarray, bar: np.ndarray, place: np.ndarray, bars: int) -> np.ndarray:
    hits = np.zeros((bars + 4, 2, place.max(initial=0) + 1), bool)
    for kind, drum in enumerate((SNARE, TOM)):
        hits[bar[piece == drum] + 2, kind, place[piece == drum]] = True
    usual = hits[:-4].astype(int) + hits[1:-3] + hits[3:-1] + hits[4:] >= 2
    new = (hits[2:-2] & ~usual).sum(axis=2)  # [bars, (snare, toms)]
    return (new.sum(axis=1) >= _FILL_HITS) & ((new[:, 1] > 0) | (new[:, 0] > _FILL_HITS))

"""Lays chords out as a keyboard player would: clear in the low register, and moving as little as possible."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from ..music.chord import Chord

Voicing = tuple[int, ...]  # pitches, rising

_MOST_VOICES = 5
_SPARED_FIRST = (7, 5, 2, 9)  # above the root: a chord with too many tones loses its fifth, then its eleventh, ...
_REACH = 14  # how far from the centre a voice may lie
_CENTRE_PULL = 1.5  # against a semitone's movement in one voice; it keeps a long progression from drifting


def voicings(chords: Sequence[Chord], centre: int, low: int, highs: Sequence[int]) -> list[Voicing]:
    """One for each chord, from `low` up to its own limit. A chord that returns is voiced as before."""
    chosen: dict[Chord, Voicing] = {}
    result: list[Voicing] = []
    for chord, high in zip(chords, highs, strict=True):
        if chord not in chosen or max(chosen[chord], default=0) > high:
            middle = max(min(centre, high - 5), low + 5)
            options, faults = _options(chord, max(low, middle - _REACH), min(high, middle + _REACH))
            if not options.size:
                result.append(())
                continue
            costs = faults + _CENTRE_PULL * np.abs(options.mean(axis=1) - middle)
            if result and result[-1]:
                moves = np.abs(options[:, :, None] - np.array(result[-1]))  # [options, voices, voices before]
                costs = costs + (moves.min(axis=1).sum(axis=1) + moves.min(axis=2).sum(axis=1) + moves[:, -1, -1]) / 2
            chosen[chord] = tuple(options[costs.argmin()].tolist())
        result.append(chosen[chord])
    return result


@lru_cache(maxsize=1024)
def _options(chord: Chord, low: int, high: int) -> tuple[np.ndarray, np.ndarray]:
    """[options, voices]: every way to place each tone once. [options]: how bad each sounds in itself."""
    spare = [tone for step in _SPARED_FIRST if (tone := (chord.root + step) % 12) in chord.pitch_classes]
    tones = sorted(chord.pitch_classes - set(spare[: max(len(chord.pitch_classes) - _MOST_VOICES, 0)]))
    places = [place for tone in tones if (place := range(low + (tone - low) % 12, high + 1, 12))]
    options = np.sort(np.array(list(product(*places)), np.int64), axis=1)
    if len(places) < 2:
        return options, np.zeros(len(options))
    steps = np.diff(options, axis=1)
    muddy = steps < np.select([options[:, :-1] < 46, options[:, :-1] < 50, options[:, :-1] < 55], [7, 4, 3], 0)
    minor_ninths = options[:, :, None] - options[:, None, :] == 13
    faults = (
        8 * muddy.sum(axis=1)
        + 10 * minor_ninths.sum(axis=(1, 2))
        + 8 * (steps[:, -1] == 1)
        + 2 * (steps == 1).sum(axis=1)
        + 6 * ((steps[:, 1:] + steps[:, :-1]) <= 4).sum(axis=1)  # clusters
        + 2 * np.maximum(steps - 7, 0).sum(axis=1)  # holes
        + np.maximum(options[:, -1] - options[:, 0] - 15, 0)  # wider than a hand and a half
        + 4 * np.isin((options[:, 0] - chord.root) % 12, (1, 2, 5))  # a ninth or an eleventh at the bottom
    )
    return options, faults

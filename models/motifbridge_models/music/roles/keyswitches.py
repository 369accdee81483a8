"""Finds keyswitches: notes far outside a sampled instrument's range, which choose how it plays."""

import numpy as np

from ..meter import QUARTER

_PIANO = range(21, 109)
_MUSIC = range(48, 84)  # no library puts its switches here
_APART, _APART_OFF_THE_PIANO = 16, 7  # semitones between the switches and the nearest music
_SELDOM_PLAYED = 96  # below this, a high figure needs to be two octaves off to count
_WIDEST = 14  # semitones that the switches span
_TAPPED = QUARTER // 8
_LINE_SHARE = 0.9  # in a single line, nearly every note has an onset of its own


def keyswitches(notes: np.ndarray) -> np.ndarray:
    """[notes]: whether each of a pitched part's [notes, (pitch, start, duration, velocity)] is one."""
    found, pitches = np.zeros(len(notes), bool), np.flatnonzero(np.bincount(notes[:, 0]))
    gaps = np.flatnonzero(np.diff(pitches) >= _APART_OFF_THE_PIANO)
    for gap in gaps.tolist():
        for group in (pitches[: gap + 1], pitches[gap + 1 :]):
            if group[-1] - group[0] <= _WIDEST and (group[-1] < _MUSIC.start or group[0] >= _MUSIC.stop):
                is_in = (notes[:, 0] >= group[0]) & (notes[:, 0] <= group[-1])
                if _are_switches(notes[is_in], notes[~is_in], group, int(pitches[gap + 1] - pitches[gap])):
                    found |= is_in
    return found & (not found.all())


def _are_switches(notes: np.ndarray, music: np.ndarray, pitches: np.ndarray, apart: int) -> bool:
    if len(notes) > len(music):
        return False
    if pitches[-1] < _PIANO.start or pitches[0] >= _PIANO.stop:
        return True
    length, is_chromatic = (
        np.median(notes[:, 2]),
        1 in np.diff(pitches) and pitches[-1] - pitches[0] <= len(pitches) + 1,
    )
    is_short = length <= 2 * _TAPPED and 2 * length <= np.median(music[:, 2])
    # A left hand's low notes are as far off, but they are held, and move by more than semitones.
    is_line = len(np.unique(music[:, 1] // _TAPPED)) > _LINE_SHARE * len(music)
    is_sparse = 3 * len(notes) <= len(music)
    is_tapped = length <= _TAPPED and (is_sparse or is_short)
    least = _APART if pitches[0] < _MUSIC.start or pitches[0] >= _SELDOM_PLAYED else _APART + 8
    return apart >= least and bool(is_tapped or (is_short and (is_line or is_chromatic)) or (is_chromatic and is_line))

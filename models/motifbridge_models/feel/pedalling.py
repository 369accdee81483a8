"""Which parts a pianist would pedal, and when. These are rules: the network gives no pedal."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..music.clip import Clip
from ..music.meter import EARLY, QUARTER
from ..music.pedal import Habit, pedalled
from ..music.track import Role, Track
from .dynamics import is_played
from .part import Part

_PIANOS = range(6)  # General MIDI's acoustic and electric ones
_PIANO_NAME = re.compile(r"piano|klavier|rhodes|wurl|\b(keys|pno|grand)\b|钢琴|鋼琴|ピアノ|피아노", re.IGNORECASE)
_OTHER_NAME = re.compile(
    r"guitar|gtr|synth|organ|string|brass|horn|harp|pluck|choir|stab|\b(pad|arp|lead|bass)", re.IGNORECASE
)
_SOUNDING = 0.7  # of the time between onsets: chords that sound for less are stabs, whose gaps are the point
_REST = QUARTER + EARLY  # a silence longer than this is meant
_TWO_HANDS, _LEFT_HAND = 24, 48  # semitones that two hands span, and the pitch under which the left one reaches
_BROKEN = 0.4  # the share of onsets with one or two notes, in chords that are broken


def wants_pedal(track: Track, role: Role, part: Part) -> bool:
    """A piano's flowing chords, unless a player has decided. A part of no known instrument must look like them."""
    if track.pedal or role != "chords" or len(part.firsts) < 2 or track.instrument not in (None, *_PIANOS):
        return False
    is_named = bool(_PIANO_NAME.search(track.name))
    if (not is_named and _OTHER_NAME.search(track.name)) or is_played(part.notes[:, 3]):
        return False
    pitch, start, duration, _ = part.notes.T
    gaps = np.diff(part.struck).clip(max=2 * QUARTER)
    sounding = (np.maximum.accumulate(start + duration)[part.firsts[1:] - 1] - part.struck[:-1]).clip(max=gaps)
    is_broken = (np.bincount(part.gesture) <= 2).mean() >= _BROKEN
    is_two_handed = np.ptp(pitch) >= _TWO_HANDS and pitch.min() < _LEFT_HAND and len(part.firsts) < len(pitch)
    is_piano = is_named or track.instrument is not None or (is_broken and is_two_handed)
    return bool(is_piano and sounding.sum() >= _SOUNDING * gaps.sum())


def with_pedal(track: Track, clip: Clip, chord_changes: Sequence[int]) -> Track:
    """Up as each new chord or bar is struck, down once the old notes are damped, and up again for a rest."""
    habit, end = Habit(0, EARLY, clip.meter.signature(1).ticks), clip.meter.start(clip.bars + 1)
    presses = np.array(pedalled(track, track.notes, 0, end, clip.meter, chord_changes, habit), np.int64).reshape(-1, 2)
    starts, held = track.array[:, 1], np.maximum.accumulate(track.array[:, 1] + track.array[:, 2])
    rests = np.append(held[np.append(starts[1:], end) - held > _REST], end)
    following = rests[np.searchsorted(rests, presses[:, 0]).clip(max=len(rests) - 1)]
    presses[:, 1] = np.minimum(presses[:, 1], following)
    return replace(track, pedal=tuple((down, up) for down, up in presses.tolist() if down < up))

"""Which parts a pianist would pedal."""

import re

import numpy as np

from ..music.meter import QUARTER
from ..music.track import Role, Track
from .part import Part

_PIANOS = range(6)  # General MIDI's acoustic and electric ones
_PIANO_NAME = re.compile(r"piano|klavier|rhodes|wurl|\b(keys|pno|grand)\b|钢琴|鋼琴|ピアノ|피아노", re.IGNORECASE)
_OTHER_NAME = re.compile(
    r"guitar|gtr|synth|organ|string|brass|horn|harp|pluck|choir|stab|\b(pad|arp|lead|bass)", re.IGNORECASE
)
_SOUNDING = 0.7  # of the time between onsets: chords that sound for less are stabs, whose gaps are the point
_TWO_HANDS, _LEFT_HAND = 24, 48  # semitones that two hands span, and the pitch under which the left one reaches
_BROKEN = 0.4  # the share of onsets with one or two notes, in chords that are broken


def wants_pedal(track: Track, role: Role, part: Part) -> bool:
    """A piano's flowing chords, unless they have a pedal already. A part of no known instrument must look like them."""
    if track.pedal or role != "chords" or len(part.firsts) < 2 or track.instrument not in (None, *_PIANOS):
        return False
    is_named = bool(_PIANO_NAME.search(track.name))
    if not is_named and _OTHER_NAME.search(track.name):
        return False
    pitch, start, duration, _ = part.notes.T
    gaps = np.diff(part.struck).clip(max=2 * QUARTER)
    sounding = (np.maximum.accumulate(start + duration)[part.firsts[1:] - 1] - part.struck[:-1]).clip(max=gaps)
    is_broken = (np.bincount(part.gesture) <= 2).mean() >= _BROKEN
    is_two_handed = np.ptp(pitch) >= _TWO_HANDS and pitch.min() < _LEFT_HAND and len(part.firsts) < len(pitch)
    is_piano = is_named or track.instrument is not None or (is_broken and is_two_handed)
    return bool(is_piano and sounding.sum() >= _SOUNDING * gaps.sum())

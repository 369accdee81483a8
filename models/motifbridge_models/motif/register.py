"""The models write on the white keys, in a singer's register. This leads there and back."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import median

import numpy as np

from ..music.encoded import PITCHES, to_notes
from ..music.key import Key
from ..music.note import Note
from ..music.take import Ask, octaves_towards

MIDDLE = 69  # the pitch around which the models are trained
_ROOM = 9  # semitones beyond the motif's own range


@dataclass(frozen=True)
class Register:
    """Between the pitches that the user hears and the ones that the models write."""

    pitches: list[int]  # all that the hard rules allow
    shift: int  # added to the motif for the models
    lift: int  # whole octaves by which new notes lie from the motif, to reach a range that was asked for

    @classmethod
    def around(cls, ask: Ask, key: Key, pitches: list[int]) -> Register:
        middle, low, high = median(pitches), min(pitches) - _ROOM, max(pitches) + _ROOM
        if ask.low is not None and ask.high is not None and ask.low <= middle <= ask.high:
            low, high = max(low, ask.low), min(high, ask.high)
        else:
            span = Ask(low=ask.low, high=ask.high).allowed(low, high)
            low, high = span[0], span[-1]
        allowed = list(range(max(low, 0), min(high, 127) + 1))
        shift = key.to_white_keys_near(middle, MIDDLE)
        return cls(allowed, shift, octaves_towards(middle, allowed))

    def heard(self, line: np.ndarray, origin: int = 0) -> list[Note]:
        return to_notes(line, origin, self.lift - self.shift)

    def mask(self, pitch_classes: frozenset[int]) -> np.ndarray:
        """[PITCHES], as the models count them."""
        heard = np.arange(PITCHES) - self.shift + self.lift
        return (heard >= self.pitches[0]) & (heard <= self.pitches[-1]) & np.isin(heard % 12, list(pitch_classes))

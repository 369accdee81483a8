"""The likeliest take, from the odds of each note. The likeliest choice at each step makes a less likely whole."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..music.encoded import ONSET, PITCH, PITCHES
from ..music.grid import STEPS
from .rules import LOCKED, Rules

_SKETCH_SHARE = 0.75
_LINE_BELOW = 1.1  # notes to an onset
# What is left of a note's odds for each note that its chord already has, and beside one so many semitones away.
# Both are set so that chords are about as thick, and seconds about as common, as in real music.
_CROWDING = 0.93
_CLASHES = {-2: 0.7, -1: 0.4, 1: 0.4, 2: 0.7}
# In the bass a second is mud even between notes that start apart, since they ring on.
_BASS_BELOW, _BASS_RINGS, _BASS_CLASH = 53, 3 * STEPS // 2, 0.2


class Consensus:
    """Pools the decoder's draws with the sketch, which is [step, pitch], with NaN where it has no view."""

    def __init__(self, draws: Sequence[np.ndarray], sketch: np.ndarray | None, rules: Rules) -> None:
        self.draws, self.bar_lines, self.table = draws, rules.bar_lines, rules.pitch_table()[: rules.length]
        rolls = np.zeros((len(draws), rules.length, PITCHES), np.float32)
        for roll, draw in zip(rolls, draws, strict=True):
            roll[draw[:, ONSET], draw[:, PITCH]] = 1
        self.chord_sizes, odds = rolls.sum(axis=2), rolls.mean(axis=0)
        if sketch is not None:
            odds += _SKETCH_SHARE * np.nan_to_num(sketch - odds)
        self.odds = odds * (self.table > 0)

    @property
    def is_a_line(self) -> bool:
        return bool(self.chord_sizes.sum() <= _LINE_BELOW * np.count_nonzero(self.chord_sizes))

    def best_draw(self) -> np.ndarray:
        """The one with the highest expected F1."""
        usual = self.chord_sizes.sum() / len(self.draws)
        return max(self.draws, key=lambda d: self.odds[d[:, ONSET], d[:, PITCH]].sum() / max(len(d) + usual, 1))

    def best_notes(self) -> np.ndarray:
        """[notes, (onset, pitch)]: the likeliest, as many in each bar as the draws have.

        Two notes that are each likely are often alternatives, so a chosen note counts against its neighbours.
        """
        chosen, left = np.zeros_like(self.odds, bool), self.odds.copy()
        largest_chord = self.chord_sizes.max()

        def choose(onset: int, pitch: int) -> None:
            chosen[onset, pitch], left[onset, pitch] = True, 0
            left[onset] *= _CROWDING * (chosen[onset].sum() < largest_chord)
            for interval, share in _CLASHES.items():
                near = pitch + interval
                if 0 <= min(pitch, near) < _BASS_BELOW:
                    span = slice(max(onset - _BASS_RINGS, 0), onset + _BASS_RINGS + 1)
                    left[span, near] *= np.maximum(_BASS_CLASH, self.odds[span, near])
                elif 0 <= near < PITCHES:
                    left[onset, near] *= max(share, self.odds[onset, near])

        for onset, pitch in np.argwhere(self.table == LOCKED):
            choose(onset, pitch)
        # Where every draw strikes, a rule may be the reason, as at a cadence.
        for onset in np.flatnonzero(self.chord_sizes.all(axis=0) & ~chosen.any(axis=1)).tolist():
            choose(onset, int(left[onset].argmax()))
        for start, end in pairwise(self.bar_lines.tolist()):
            usual = round(float(self.chord_sizes[:, start:end].sum()) / len(self.draws))
            for _ in range(usual - chosen[start:end].sum()):
                step, pitch = divmod(int(left[start:end].argmax()), PITCHES)
                if left[start + step, pitch] > 0:
                    choose(start + step, pitch)
        return np.argwhere(chosen)

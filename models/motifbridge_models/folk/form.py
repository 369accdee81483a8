"""A song's form, as what each frame may be: the motif and its returns, a breath after each phrase, and the final."""

from dataclasses import dataclass

import numpy as np

from ..music.meter import Meter
from .coding import ACTIONS, BEAT_FRAMES, FRAME, HOLD, SOME_STRIKE, UNKNOWN, strike

_LATER_RETURN = 0.7  # how often the motif first returns in the third phrase, not the second
_PHRASES_APART = (3, 4)


@dataclass(frozen=True)
class Form:
    meter: Meter
    bars: int

    @property
    def phrase(self) -> int:
        """In bars: four short ones or two long, and fewer in a short song."""
        return min(4 if self.line(1) < 4 * BEAT_FRAMES else 2, max(self.bars // 2, 2))

    @property
    def motif(self) -> int:
        return max(self.phrase // 2, 1)

    def line(self, bars: int) -> int:
        """The frame at which this many bars are over."""
        return self.meter.start(bars + 1) // FRAME

    @property
    def breaths(self) -> list[int]:
        """The frames at which phrases end, the last apart."""
        return [self.line(bar) for bar in range(self.phrase, self.bars - 1, self.phrase)]

    def returns(self, opening_bars: int, rng: np.random.Generator) -> list[int]:
        """The bars (from 0) where the motif comes back: soon, and then every three or four phrases."""
        starts = [bar for bar in range(self.phrase, self.bars - 1, self.phrase) if bar >= opening_bars]
        first = int(len(starts) > 1 and rng.random() < _LATER_RETURN)
        return starts[first :: int(rng.integers(*_PHRASES_APART, endpoint=True))]

    def rules(
        self, opening: np.ndarray, scale: np.ndarray, final: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """What the backward GRU is told [frames], and what is allowed [frames, ACTIONS]. `opening` holds actions."""
        frames = self.line(self.bars)
        known, allowed = np.full(frames, UNKNOWN), np.zeros((frames, ACTIONS), bool)
        allowed[:, [HOLD, *strike(scale)]] = True
        lines = np.array([self.line(bar) for bar in range(self.bars + 1)])
        allowed[lines[:-1], HOLD] = False  # or a low temperature holds one note for ever

        def fix(first: int, actions: np.ndarray) -> None:
            known[first : first + len(actions)] = actions
            allowed[first : first + len(actions)] = actions[:, None] == np.arange(ACTIONS)

        for end in self.breaths:
            held = min(BEAT_FRAMES + 1, end - lines[lines < end][-1] - 1)
            fix(end - held, np.full(held, HOLD))
        last_beats = (frames - lines[-2]) // BEAT_FRAMES
        arrival = lines[-2] + BEAT_FRAMES * int(rng.integers(last_beats // 2 + 1) if last_beats > 2 else 0)
        fix(arrival + 1, np.full(frames - arrival - 1, HOLD))
        known[arrival], allowed[arrival] = SOME_STRIKE, np.isin(np.arange(ACTIONS), strike(scale[scale % 12 == final]))

        opening_bars = int(np.searchsorted(lines, len(opening)))
        sounding = np.flatnonzero(opening > HOLD)[0]
        head = int(np.searchsorted(lines, sounding, side="right")) - 1  # the motif's first bar that has a note
        for bar in self.returns(opening_bars, rng):
            length = lines[min(bar + self.motif, self.bars - 1)] - lines[bar]
            again = opening[lines[head] : lines[head] + length]
            nearest = strike(scale)[np.abs(again[:, None] - strike(scale)).argmin(axis=1)]
            fix(lines[bar], np.where(again > HOLD, nearest, again))
        fix(0, opening)
        return known, allowed

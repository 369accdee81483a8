"""Runs the network over a part of any length, and draws performances from what it says."""

from dataclasses import dataclass

import numpy as np

from ..music.meter import QUARTER, Meter
from ..runtime.runner import Runner
from .features import DRIFT, DRIFT_QUARTERS, FIRST_HABIT, HABITS, MEAN, OWN, SHARED, VELOCITY, WINDOW, Player, describe

_OVERLAP = 32  # notes, at least, over which one window fades into the next
_WINDOWS_AT_ONCE = 16
_WAVES = 12  # slow waves whose sum is a drift

# At temperature 1, the share of real players' variation that a take has, in velocity, timing and release. What the
# notes cannot explain includes slips, which nobody asks for; so the less of a pattern it has, the less is drawn.
_DRAWN = {
    OWN: np.array([0.16, 0.4, 0.4]),
    SHARED: np.array([0.22, 0.55, 0.5]),
    DRIFT: np.array([0.35, 0.8, 0.6]),
    FIRST_HABIT: np.array([0.33, 0.7, 0.6]),
}

# An average over many players is flatter than any of them, so its dynamics are widened towards this share of theirs.
_DEPTH, _MOST_WIDENING = 0.72, 2.0


@dataclass(frozen=True)
class Tendencies:
    playing: np.ndarray  # [notes, (velocity, timing, release), mean and variations]
    spread: float  # the standard deviation that a player's velocities would have
    quarters: np.ndarray  # [notes]: the written starts

    @classmethod
    def of(cls, runner: Runner, written: np.ndarray, meter: Meter, player: Player) -> "Tendencies":
        """For [notes, (pitch, start, duration)] with starts on the grid, in any order."""
        order = np.lexsort((written[:, 0], written[:, 1]))
        fields, quarters = describe(written[order], meter, player).astype(np.int64), written[order, 1] / QUARTER
        count, size = len(order), min(len(order), WINDOW)
        windows = 1 + -(-(count - size) // (WINDOW - _OVERLAP))
        rows = np.linspace(0, count - size, windows).round().astype(int)[:, None] + np.arange(size)
        fade = np.minimum(np.minimum(np.arange(size), np.arange(size)[::-1]) + 1, _OVERLAP)
        summed, weights, spreads = np.zeros((count, 3, FIRST_HABIT + HABITS)), np.zeros(count), []
        for first in range(0, windows, _WINDOWS_AT_ONCE):
            runner.checkpoint()
            batch = rows[first : first + _WINDOWS_AT_ONCE]
            clock = (quarters[batch] - quarters[batch[:, :1]]).astype(np.float32)
            said = runner.run("play", {"fields": fields[batch], "quarters": clock, "present": np.ones_like(clock)})
            spreads.append(said["spread"])
            for notes, playing in zip(order[batch], said["playing"], strict=True):
                summed[notes] += playing * fade[:, None, None]
                weights[notes] += fade
        return cls(summed / weights[:, None, None], float(np.concatenate(spreads).mean()), written[:, 1] / QUARTER)

    @property
    def velocity_unit(self) -> float:
        """What a drawn velocity of 1 stands for."""
        return self.spread * _DEPTH / max(float(self.playing[:, VELOCITY, MEAN].std()), _DEPTH / _MOST_WIDENING)

    def draw(self, rng: np.random.Generator, temperature: float) -> np.ndarray:
        """[notes, (velocity, timing, release)]: one player's performance. Temperature 0 gives the average one."""
        onsets, onset = np.unique(self.quarters, return_inverse=True)
        speeds, phases = rng.normal(0, 1 / DRIFT_QUARTERS, (3, _WAVES)), rng.uniform(0, 2 * np.pi, (3, _WAVES))
        drift = np.cos(onsets[:, None, None] * speeds + phases).sum(axis=-1) * np.sqrt(2 / _WAVES)
        variations = {
            FIRST_HABIT: (self.playing[..., FIRST_HABIT:] * rng.standard_normal((3, HABITS))).sum(axis=-1),
            DRIFT: self.playing[..., DRIFT] * drift[onset],
            SHARED: self.playing[..., SHARED] * rng.standard_normal((len(onsets), 3))[onset],
            OWN: self.playing[..., OWN] * rng.standard_normal((len(onset), 3)),
        }
        return self.playing[..., MEAN] + temperature * sum(_DRAWN[kind] * each for kind, each in variations.items())

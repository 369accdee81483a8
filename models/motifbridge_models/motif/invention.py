"""From valence and arousal to a motif: Algorithm 2 of MeloTrans, and the best of several draws.

Two slips are corrected: high valence is major, and density counts notes a bar.
"""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED
from ..music.encoded import ONSET, PITCH, duration_class
from ..music.grid import STEP, STEPS
from ..runtime.runner import Runner
from .fitting import ends_of
from .ground import Ground
from .melody import write_melodies
from .score import tables
from .shapes import Shape
from .tokens import Phrase

_DENSITY_MARGINS = (2, 3.5, 5, 8)  # notes in a bar of four beats; the paper's lowest margin is raised to its least, 2
_DURATION_MARGINS = (2, 1.2, 0.8, 0.3)  # beats
_DRAWS = 6


@dataclass(frozen=True)
class Features:
    density: float
    duration: float

    @classmethod
    def of(cls, arousal: float, rng: np.random.Generator) -> "Features":
        """The paper draws evenly within one of three bands; we also lean on where in its band the arousal lies."""
        band = min(max(ceil(arousal / 3), 1), 3)
        within = np.clip(arousal / 3 - (band - 1) + rng.uniform(-0.15, 0.15), 0, 1)
        return cls(*(float(np.interp(band - 1 + within, range(4), m)) for m in (_DENSITY_MARGINS, _DURATION_MARGINS)))


def _rhythm(features: Features, bar: int, pulse: int, rng: np.random.Generator) -> np.ndarray:
    """[notes, (onset, pitch to come, duration)]. Beats are likelier than off-beats, and those than sixteenths."""
    places = np.arange(0, bar, STEPS // 4)
    count = int(np.clip(round(features.density * bar / (4 * STEPS)), min(3, len(places)), len(places)))
    weight = (
        2.0 * (places % pulse == 0)
        + 3.5 * (places % (STEPS // 2) == 0)
        + 99 * (places == 0)
        - 1.5 * (places >= bar - pulse)
    )
    onsets = np.sort(places[np.argsort(-(weight + rng.gumbel(size=len(places))))[:count]])
    room = np.diff(onsets, append=bar)
    lengths = np.minimum(room, max(round(2 * features.duration * 2) * STEPS // 2, STEPS // 2))
    return np.column_stack([onsets, np.zeros(count, np.int64), duration_class(lengths * STEP)])


def worth(motif: np.ndarray, ground: Ground, height: float) -> float:
    """A good motif moves, mostly by step, says which mode it is in, and leans on stable tones, about `height`."""
    pitches = motif[:, PITCH]
    steps, degrees = np.abs(np.diff(pitches)), (pitches - ground.tonic) % 12
    third, chord = 3 if ground.minor else 4, ground.chord_tones(motif[:, ONSET])
    stable = chord[np.arange(len(motif)), pitches] if chord.any() else np.isin(degrees, (0, third, 7))
    return float(
        min(len(set(pitches.tolist())), 4) * 0.6
        - (steps == 0).mean()
        - (steps > 7).sum()
        - max(np.ptp(pitches) - 12, 0) / 3
        + 0.8 * (third in degrees)
        + 0.5 * (0 in degrees)
        + stable[0]
        + stable.mean()
        - abs(pitches.mean() - height) / 6
    )


def invent(
    runner: Runner, ground: Ground, pulse: int, features: Features, temperature: float, rng: np.random.Generator
) -> np.ndarray:
    """One bar, encoded. The rhythm is Algorithm 2's; the phrase model gives it pitches, where the paper rolls dice."""
    bar = int(ground.bar_lines[1])
    ground = replace(ground, bar_lines=ground.bar_lines[:2], grid=ground.grid[:0])
    phrase = Phrase(
        ground.bar_lines, ground.harmony, {}, 0, [], ground.minor, features.density / 4, closes=False
    ).arrays()
    scores = []
    for _ in range(_DRAWS):
        line = _rhythm(features, bar, pulse, rng)
        allowed = ground.allowed(line[:, ONSET], ends_of(line))
        shape = Shape(line[:, ONSET], allowed, np.ones((len(line), 3), bool), line[:, PITCH])
        scores.append(phrase | tables(ground, [(0, bar, shape, line)], None, 0))
    seeds = rng.integers(FIRST_DEPARTING_SEED, size=_DRAWS).tolist()
    motifs, middle = write_melodies(runner, scores, seeds, max(temperature, 0.9)), np.flatnonzero(ground.scale).mean()
    return max(motifs, key=lambda motif: worth(motif, ground, middle))

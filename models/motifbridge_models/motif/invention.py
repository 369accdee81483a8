"""From valence and arousal to a motif: Algorithm 2 of MeloTrans, and the best of several draws.

Two slips are corrected: high valence is major, and density counts notes a bar.
"""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED
from ..music.encoded import DURATION, ONSET, PITCH, duration_class
from ..music.grid import STEP, STEPS
from ..runtime.runner import Runner
from .chord_chart import ChordChart
from .fitting import ends_of
from .phrase_rules import Region, rule_tables
from .phrases import write_phrases
from .tokens import SIXTEENTH, Phrase
from .variant_rules import NoteRules

_DENSITY_MARGINS = (2, 3.5, 5, 8)  # notes in a bar of four beats; the paper's lowest margin is raised to its least, 2
_DURATION_MARGINS = (2, 1.2, 0.8, 0.3)  # beats
_JITTER = 0.15  # of a band of arousal, so that one mood gives more than one density
# Log odds of an onset on a beat, on an eighth, and in the bar's last beat, which is left for a breath.
_ON_BEAT, _ON_EIGHTH, _IN_LAST_BEAT = 2.0, 3.5, -1.5
_SURELY = 99  # a motif opens on its downbeat
_FEWEST_NOTES = 3  # a motif of two has no transformation or compression
_DRAWS = 6
_LEAST_TEMPERATURE = 0.9  # cooler draws would be too alike to choose among

# What makes a good motif, against 1 for opening on a stable tone.
_EACH_PITCH, _ENOUGH_PITCHES = 0.6, 4
_HAS_THIRD, _HAS_TONIC = 0.8, 0.5
_LEAP = 7  # semitones; each wider step costs 1
_WIDE, _OFF_HEIGHT = 3, 6  # the semitones of range beyond an octave, and from the wanted height, that cost 1


@dataclass(frozen=True)
class Features:
    """The paper's two features of a motif."""

    density: float  # notes in four beats
    duration: float  # a note's mean, in beats

    @classmethod
    def of(cls, arousal: float, rng: np.random.Generator) -> "Features":
        """The paper draws evenly within one of three bands; we also lean on where in its band the arousal lies."""
        band = min(max(ceil(arousal / 3), 1), 3)
        within = np.clip(arousal / 3 - (band - 1) + rng.uniform(-_JITTER, _JITTER), 0, 1)
        return cls(*(float(np.interp(band - 1 + within, range(4), m)) for m in (_DENSITY_MARGINS, _DURATION_MARGINS)))


def _rhythm(features: Features, bar: int, pulse: int, rng: np.random.Generator) -> np.ndarray:
    """[notes, (onset, pitch to come, duration)]. Beats are likelier than off-beats, and those than sixteenths."""
    places = np.arange(0, bar, SIXTEENTH)
    count = int(np.clip(round(features.density * bar / (4 * STEPS)), min(_FEWEST_NOTES, len(places)), len(places)))
    weight = (
        _ON_BEAT * (places % pulse == 0)
        + _ON_EIGHTH * (places % (STEPS // 2) == 0)
        + _SURELY * (places == 0)
        + _IN_LAST_BEAT * (places >= bar - pulse)
    )
    onsets = np.sort(places[np.argsort(-(weight + rng.gumbel(size=len(places))))[:count]])
    room = np.diff(onsets, append=bar)
    longest = max(round(4 * features.duration), 1) * STEPS // 2  # twice the mean duration, in whole eighths
    lengths = np.minimum(room, longest)
    return np.column_stack([onsets, np.zeros(count, np.int64), duration_class(lengths * STEP)])


def motif_quality(motif: np.ndarray, chart: ChordChart, height: float) -> float:
    """A good motif moves, mostly by step, says which mode it is in, and leans on stable tones, about `height`."""
    pitches = motif[:, PITCH]
    steps, degrees = np.abs(np.diff(pitches)), (pitches - chart.tonic) % 12
    third, chord = 3 if chart.minor else 4, chart.chord_tones(motif[:, ONSET])
    stable = chord[np.arange(len(motif)), pitches] if chord.any() else np.isin(degrees, (0, third, 7))
    return float(
        min(len(set(pitches.tolist())), _ENOUGH_PITCHES) * _EACH_PITCH
        - (steps == 0).mean()
        - (steps > _LEAP).sum()
        - max(np.ptp(pitches) - 12, 0) / _WIDE
        + _HAS_THIRD * (third in degrees)
        + _HAS_TONIC * (0 in degrees)
        + stable[0]
        + stable.mean()
        - abs(pitches.mean() - height) / _OFF_HEIGHT
    )


def invent(
    runner: Runner, chart: ChordChart, pulse: int, features: Features, temperature: float, rng: np.random.Generator
) -> np.ndarray:
    """One bar, encoded. The rhythm is Algorithm 2's; the phrase model gives it pitches, where the paper rolls dice."""
    bar = int(chart.bar_lines[1])
    chart = replace(chart, bar_lines=chart.bar_lines[:2], grid=chart.grid[:0])
    phrase = Phrase(chart.bar_lines, chart.harmony, {}, 0, [], chart.minor, features.density / 4, closes=False).arrays()
    inputs = []
    for _ in range(_DRAWS):
        line = _rhythm(features, bar, pulse, rng)
        allowed = chart.allowed(line[:, ONSET], ends_of(line))
        rules = NoteRules(line[:, ONSET], allowed, np.ones((len(line), 3), bool), line[:, PITCH])
        inputs.append(phrase | rule_tables(chart, [Region(0, bar, rules, line[:, DURATION])], None, 0))
    seeds = rng.integers(FIRST_DEPARTING_SEED, size=_DRAWS).tolist()
    motifs, middle = (
        write_phrases(runner, inputs, seeds, max(temperature, _LEAST_TEMPERATURE)),
        np.flatnonzero(chart.scale).mean(),
    )
    return max(motifs, key=lambda motif: motif_quality(motif, chart, middle))

"""The second voice: a curve fitted to the tune and turned against it, then corrected to pitches that sound well."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..decoding.cheapest_path import cheapest_path
from ..music.grid import STEP, STEPS
from ..music.line import legato_limited
from ..music.meter import Meter
from ..music.note import Note
from .coding import SILENCE, upsample

Basis = Callable[[np.ndarray], np.ndarray]  # times from -1 to 1, to [times, terms]

DEGREE = 8  # of the fitted polynomial, which scored best in `evaluate folk`
LOWEST_UNDER, HIGHEST_OVER = 19, 4  # the voice's usual range, in semitones from the tune's middle
DISSONANT = np.isin(np.arange(12), (1, 2, 6, 10, 11))
_PHRASE_STEPS = 8 * STEPS
_BELOW, _MIRROR = 8, 0.6  # semitones under the tune's mean, and how much of its contour is turned round
# For a beat in which the tune has 0, 1 or more onsets: the odds that we hold on, strike once, or move.
_ODDS = np.array([[0.05, 0.25, 0.70], [0.35, 0.35, 0.30], [0.50, 0.45, 0.05]]).cumsum(axis=1)
_SIXTEENTH = STEPS // 4
_MARGIN = 6  # semitones between the curve's middle and either end of the range, so that it can move both ways
_NOTES_AT_ONCE = 256  # between two chances to cancel

# The costs of pitch correction. A clash on a downbeat or on the last note outweighs everything else.
_OFF_CURVE = 0.22  # a semitone
_CLASH, _DOWNBEAT_CLASH, _HELD_CLASH = 1.5, 12, 2  # the last is for a note's whole length
_OCTAVE, _DOWNBEAT_OCTAVE = 0.6, 1.2  # in unison or octaves, the two voices sound like one
_CROSSING = 2.0
_ENDS_ON_FIFTH, _ENDS_ELSEWHERE = 3, 6
_REPEAT, _LEAP, _EASY_STEP = 0.9, 0.3, 3  # a leap costs for each semitone beyond an easy step
_PARALLEL, _CONTRARY = 1.5, -0.3  # parallel fifths or octaves; motion against the tune's
_NOISE = 0.3  # on each cost, at temperature 1


def polynomial(times: np.ndarray, degree: int = DEGREE) -> np.ndarray:
    return times[:, None] ** np.arange(degree + 1)


def _fitted(pitches: np.ndarray, basis: Basis) -> np.ndarray:
    """The least-squares curve through evenly spaced pitches."""
    terms = basis(np.linspace(-1, 1, len(pitches)))
    return terms @ np.linalg.lstsq(terms, pitches, rcond=None)[0]


@dataclass(frozen=True)
class SecondVoice:
    tune: Sequence[Note]  # one line, at written positions
    meter: Meter
    scale: np.ndarray  # the pitches that it may use
    final: int
    basis: Basis = polynomial
    checkpoint: Callable[[], None] = lambda: None  # called often, so that a long tune can be cancelled

    @cached_property
    def _heard(self) -> np.ndarray:
        """The tune's pitch at each grid step."""
        bar_line = self.meter.start(self.meter.bar_at(self.tune[-1].end - 1) + 1)
        return upsample(self.tune, bar_line, STEP)[:, 0]

    @cached_property
    def _contour(self) -> np.ndarray:
        """The same, with each rest filled by the note before it."""
        sounding = np.flatnonzero(self._heard != SILENCE)
        return self._heard[sounding[np.maximum(np.searchsorted(sounding, np.arange(len(self._heard)), "right") - 1, 0)]]

    @cached_property
    def curve(self) -> np.ndarray:
        """Where the voice would like to be at each grid step."""
        phrases = np.split(self._contour, range(_PHRASE_STEPS, len(self._contour), _PHRASE_STEPS))
        middle = self._contour.mean()
        mirrored = [
            (phrase.mean() + middle) / 2 - _MIRROR * (_fitted(phrase, self.basis) - phrase.mean()) for phrase in phrases
        ]
        margin = min((self.scale[-1] - self.scale[0]) / 2, _MARGIN)
        return (
            np.concatenate(mirrored)
            - middle
            + np.clip(middle - _BELOW, self.scale[0] + margin, self.scale[-1] - margin)
        )

    def write(self, seed: int, temperature: float) -> list[Note]:
        rng = np.random.default_rng([seed if temperature else 0, 2])
        rhythm = self._rhythm(rng)
        costs = self._costs(rhythm) - _NOISE * temperature * rng.gumbel(size=(len(rhythm), len(self.scale)))
        tune_pitches = self._contour[[note.start // STEP for note in rhythm]]
        path = cheapest_path(costs, self._moves(tune_pitches))
        return [note._replace(pitch=int(self.scale[index])) for note, index in zip(rhythm, path, strict=True)]

    def _rhythm(self, rng: np.random.Generator) -> list[Note]:
        """It moves where the tune holds, holds where the tune moves, and rests where the tune does."""
        starts, last = np.array([note.start for note in self.tune]), self.tune[-1]
        notes = []
        for bar in range(1, self.meter.bar_at(last.start) + 1):
            self.checkpoint()
            line, end, pulse = self.meter.start(bar), self.meter.start(bar + 1), self.meter.signature(bar).pulse
            sounding = np.flatnonzero(self._heard[line // STEP : end // STEP] != SILENCE)
            if not len(sounding):
                continue
            end = min(line + -(-(sounding[-1] + 1) // _SIXTEENTH) * _SIXTEENTH * STEP, end)
            for beat in range(line, min(end, last.start), pulse):
                busy = min(np.diff(np.searchsorted(starts, [beat, beat + pulse]))[0], 2)
                choice = max(int(np.searchsorted(_ODDS[busy, :2], rng.random())), beat == line)
                later = pulse * 2 // 3 if pulse % 9 == 0 else pulse // 2  # a compound beat divides in three
                offsets = (0, later)[: min(choice, 1 + (later >= _SIXTEENTH * STEP))]
                notes += [
                    Note(0, start, int(end - start))
                    for start in (beat + o for o in offsets)
                    if start < min(end, last.start)
                ]
        return legato_limited([*notes, Note(0, last.start, last.duration)])

    def _costs(self, rhythm: list[Note]) -> np.ndarray:
        """[notes, scale]: for straying from the curve, and for how each pitch sounds against the tune."""
        self.checkpoint()
        starts = np.array([note.start // STEP for note in rhythm])
        lengths = np.array([max(note.duration // STEP, 1) for note in rhythm])
        gaps = self._contour[:, None].astype(np.int16) - self.scale.astype(np.int16)
        clash = DISSONANT[np.abs(gaps) % 12] & (self._heard != SILENCE)[:, None]
        clash_sum = np.concatenate([np.zeros((1, len(self.scale)), np.int32), clash.cumsum(axis=0, dtype=np.int32)])
        self.checkpoint()
        downbeat = np.array([self.meter.start(self.meter.bar_at(note.start)) == note.start for note in rhythm])[:, None]
        underneath = self.curve.mean() < self._contour.mean()
        costs = (
            _OFF_CURVE * np.abs(self.scale - self.curve[starts, None])
            + clash[starts] * np.where(downbeat, _DOWNBEAT_CLASH, _CLASH)
            + _HELD_CLASH * (clash_sum[starts + lengths] - clash_sum[starts]) / lengths[:, None]
            + (gaps[starts] % 12 == 0) * np.where(downbeat, _DOWNBEAT_OCTAVE, _OCTAVE)
            + _CROSSING * (gaps[starts] <= 0 if underneath else gaps[starts] >= 0)
        )
        above_final = (self.scale - self.final) % 12
        ending = np.select([above_final == 0, above_final == 7], [0, _ENDS_ON_FIFTH], _ENDS_ELSEWHERE)
        costs[-1] += _DOWNBEAT_CLASH * clash[starts[-1]] + ending
        return costs

    def _moves(self, tune_pitches: np.ndarray) -> Iterator[np.ndarray]:
        """[from, to] between each two notes: for leaps, and for how the voice moves against the tune."""
        motion = self.scale[None, :] - self.scale[:, None]
        leaps = np.where(motion == 0, _REPEAT, _LEAP * np.maximum(np.abs(motion) - _EASY_STEP, 0))
        is_perfect = np.isin(np.arange(12), (0, 7))
        for number, (before, now) in enumerate(pairwise(tune_pitches)):
            if not number % _NOTES_AT_ONCE:
                self.checkpoint()
            parallel = (motion == now - before) & (motion != 0) & is_perfect[(now - self.scale) % 12]
            yield leaps + _PARALLEL * parallel + _CONTRARY * (motion * (now - before) < 0)

"""One gap and the music around it, as the arrays that the network reads in training and in use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH, PITCHES, between
from ..music.grid import STEPS
from ..music.key import Key
from ..music.progression import TONES
from ..runtime.batching import Arrays
from . import company
from .beats import Beats, Placed
from .company import BITS, Company
from .echo_sources import echo_sources
from .marks import Marks
from .tokens import NO_DURATION, NO_PITCH, WAIT

MAX_GAP_BARS = 4  # a wider gap is written in turns
MAX_WINDOW_STEPS = 112 * STEPS
NEIGHBOURS = 8  # notes on each side of the gap that the encoder reads one by one
# What a bar can be known for, as bits. A bar that has neither of the first two is left to the model.
FILL, NO_FILL, OPENS_SECTION, CLOSES_SECTION = 1, 2, 4, 8
BEAT_FEATURES = 2 * (PITCHES + 48 + 24 + 12) + len(DURATIONS) + 3 + company.BEAT_FEATURES + 4


@dataclass(frozen=True)
class Problem:
    """A window of whole bars. Times are grid steps from the window's first bar line."""

    own: np.ndarray  # the encoded part that has the gap, without its hidden notes
    company: Company
    bar_lines: np.ndarray  # [bars + 1]
    hidden: np.ndarray  # [bars], true for this gap and for any still to be filled
    cues: np.ndarray  # [bars] of the bits above
    first: int  # the gap's bars, as indices: first <= bar < last
    last: int
    marks: Marks

    @property
    def start(self) -> int:
        return int(self.bar_lines[self.first])

    @property
    def end(self) -> int:
        return int(self.bar_lines[self.last])

    @property
    def drums(self) -> bool:
        return self.marks.role == "drums"

    @property
    def leads_somewhere(self) -> bool:
        """Whether the part has music after the gap."""
        return bool((self.own[:, ONSET] >= self.end).any())

    @cached_property
    def beats(self) -> Beats:
        return Beats.of(self.bar_lines, self.hidden, self.first, self.last)

    def detected_key(self) -> Key | None:
        notes = np.concatenate([self.own[: 0 if self.drums else None], self.company.pitched[:, :3]])
        weights = np.minimum(DURATIONS[notes[:, DURATION]], 2 * STEPS) + STEPS / 4
        chroma = np.bincount(notes[:, PITCH] % 12, weights, 12) + STEPS * BITS[self.company.chords[:, TONES]].sum(0)
        return Key.from_chroma(chroma.tolist()) if chroma.any() else None

    def arrays(self, transposition: int) -> Arrays:
        """Drums are never transposed."""
        own, band = transposed(self.own, 0 if self.drums else transposition), self.company.transposed(transposition)
        beats = self.beats
        placed, others = beats.place(own), beats.place(band.pitched)
        own_sound, other_sound = (part.sounding(part.notes[:, PITCH] % 12, 12) for part in (placed, others))
        cues = BITS[self.cues[beats.bar], :4]
        features = [
            *(*_onsets(placed), own_sound, *_onsets(others), other_sound),
            placed.tally(own[:, DURATION], len(DURATIONS)),
            np.stack([beats.hidden, beats.in_gap, np.full(beats.count, len(band.pitched) > 0)], axis=1),
            *(*band.beat_features(beats), cues),
        ]

        before, after = own[own[:, ONSET] < self.start], own[own[:, ONSET] >= self.end]
        neighbours = np.concatenate([before[-NEIGHBOURS:], after[:NEIGHBOURS]])
        rank = np.arange(len(neighbours)) + NEIGHBOURS - len(before[-NEIGHBOURS:])
        nearby = between(own, self.start - 16 * STEPS, self.end + 16 * STEPS)
        ahead, length = np.arange(self.start, self.end + WAIT + 1), self.end - self.start  # past any distance
        places, beat = self._places[ahead], beats.at(ahead[:length])
        strikes = band.strikes(beats, ahead, cues[:, 0])
        moments, clear = band.moments(beats, self.start, self.end, strikes)
        return {
            "marks": self.marks.classes(own),
            "beats": np.sqrt(np.concatenate(features, axis=1, dtype=np.float32)),
            "beat_places": np.stack([self._places[beats.starts], self._eighths[beats.bar]], axis=1),
            "beat_clock": self._clock[beats.starts],
            "beat_present": np.ones(beats.count, np.float32),
            "neighbours": np.column_stack([self._places[neighbours[:, ONSET]], neighbours[:, 1:], rank]),
            "neighbour_clock": self._clock[neighbours[:, ONSET]],
            "neighbour_present": np.ones(len(neighbours), np.float32),
            "gap_places": places,
            "gap_clock": self._clock[ahead[:length]],
            "gap_length": np.array([[length]]),
            "moments": np.column_stack([places[:length], beat, beat - beats.gap.start, moments]).astype(np.int16),
            "clear": clear,
            "opening": before[-1, 1:] if len(before) else np.array([NO_PITCH, NO_DURATION]),
            "pitch_use": _use([own[:, PITCH], nearby[:, PITCH]], PITCHES),
            "chroma_use": _use([np.concatenate([own[:, PITCH], band.pitched[:, PITCH]]) % 12], 12),
            "duration_use": _use([own[:, DURATION], nearby[:, DURATION]], len(DURATIONS)),
            "onset_use": np.concatenate([*self._onset_use(own, places), strikes], axis=1),
            **echo_sources(placed, own_sound, others, other_sound, band, self.bar_lines, self.first, self.drums),
        }

    @cached_property
    def _bar_of_step(self) -> np.ndarray:
        """The last bar goes on for as far as a distance can reach."""
        lengths = np.diff(self.bar_lines)
        lengths[-1] += WAIT + 1
        return np.repeat(np.arange(len(lengths)), lengths)

    @cached_property
    def _into_bar(self) -> np.ndarray:
        return np.arange(len(self._bar_of_step)) - self.bar_lines[self._bar_of_step]

    @cached_property
    def _places(self) -> np.ndarray:
        """Each step's place in its bar, or in a whole note of a longer bar."""
        return self._into_bar % np.diff(self.bar_lines)[self._bar_of_step] % (4 * STEPS)

    @cached_property
    def _clock(self) -> np.ndarray:
        """Each step's time in bars from the gap, which is what attention measures distance in."""
        bar = self._bar_of_step
        return (bar - self.first + self._into_bar / np.diff(self.bar_lines)[bar]).astype(np.float32)

    @property
    def _eighths(self) -> np.ndarray:
        return np.minimum(np.diff(self.bar_lines) // (STEPS // 2), 15)

    def _onset_use(self, own: np.ndarray, places: np.ndarray) -> list[np.ndarray]:
        """How often the part strikes at each of those places in the bar, and in the beat."""
        struck = self._places[np.unique(own[:, ONSET])]
        return [_use([struck], 4 * STEPS)[places], _use([struck % STEPS], STEPS)[places % STEPS]]


def transposed(notes: np.ndarray, semitones: int) -> np.ndarray:
    moved = notes + np.array([0, semitones, 0])
    return moved[(moved[:, PITCH] >= 0) & (moved[:, PITCH] < PITCHES)]


def _onsets(part: Placed) -> list[np.ndarray]:
    pitches = part.notes[:, PITCH]
    return [
        part.tally(pitches, PITCHES),
        part.tally(part.within // 6 * 12 + pitches % 12, 48),
        part.tally(part.within, STEPS),
    ]


def _use(samples: Sequence[np.ndarray], classes: int) -> np.ndarray:
    """[classes, 2 a sample]: each class's log count, and whether it occurs."""
    counts = np.stack([np.bincount(sample, minlength=classes) for sample in samples], axis=1)
    return np.concatenate([np.log1p(counts), counts > 0], axis=1, dtype=np.float32)

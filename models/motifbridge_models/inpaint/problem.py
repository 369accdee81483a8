"""One gap and the music around it, as the arrays that the network reads in training and in use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH, PITCHES, between
from ..music.grid import STEPS
from ..music.key import Key
from ..runtime.batching import Arrays
from .echo_sources import Beats, echo_sources
from .tokens import NO_DURATION, NO_PITCH, WAIT, Marks

MAX_GAP_BARS = 4  # a wider gap is written in turns
MAX_WINDOW_STEPS = 112 * STEPS
NEIGHBOURS = 8  # notes on each side of the gap that the encoder reads one by one
BEAT_FEATURES = 2 * (PITCHES + 48 + 24 + 12) + len(DURATIONS) + 3


@dataclass(frozen=True)
class Problem:
    """A window of whole bars. Times are grid steps from the window's first bar line."""

    own: np.ndarray  # the encoded part that has the gap, without its hidden notes
    others: np.ndarray  # the context parts, merged
    bar_lines: np.ndarray  # [bars + 1]
    hidden: np.ndarray  # [bars], true for this gap and for any still to be filled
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
    def leads_somewhere(self) -> bool:
        """Whether the part has music after the gap."""
        return bool((self.own[:, ONSET] >= self.end).any())

    @cached_property
    def beats(self) -> Beats:
        return Beats.of(self.bar_lines, self.hidden, self.start, self.end)

    def beat_flags(self, others: np.ndarray) -> np.ndarray:
        """[beats, (hidden, in the gap, has context parts)]"""
        return np.stack([self.beats.hidden, self.beats.in_gap, np.full(self.beats.count, len(others) > 0)], 1)

    def frame(self) -> Arrays:
        """The marks and where each beat lies, which the encoder and the sketcher read alike."""
        return {
            "marks": self.marks.classes(),
            "beat_places": self._places(self.beats.starts),
            "beat_clock": self.clock(self.beats.starts),
            "beat_present": np.ones(self.beats.count, np.float32),
        }

    def detected_key(self) -> Key:
        notes = np.concatenate([self.own, self.others])
        weights = np.minimum(DURATIONS[notes[:, DURATION]], 2 * STEPS) + STEPS / 4
        return Key.from_chroma(np.bincount(notes[:, PITCH] % 12, weights, 12).tolist())

    def arrays(self, transposition: int) -> Arrays:
        own, others = transposed(self.own, transposition), transposed(self.others, transposition)
        beats = self.beats
        own_sound, other_sound = beats.sounding(own), beats.sounding(others)
        durations, flags = beats.tally(own, own[:, DURATION], len(DURATIONS)), self.beat_flags(others)
        features = [*_onsets(own, beats), own_sound, *_onsets(others, beats), other_sound, durations, flags]

        before, after = own[own[:, ONSET] < self.start], own[own[:, ONSET] >= self.end]
        neighbours = np.concatenate([before[-NEIGHBOURS:], after[:NEIGHBOURS]])
        rank = np.arange(len(neighbours)) + NEIGHBOURS - len(before[-NEIGHBOURS:])
        ahead = np.arange(self.start, self.end + WAIT + 1)
        nearby = between(own, self.start - 16 * STEPS, self.end + 16 * STEPS)
        return {
            **self.frame(),
            "beats": np.sqrt(np.concatenate(features, axis=1, dtype=np.float32)),
            "neighbours": np.column_stack([self._places(neighbours[:, ONSET])[:, 0], neighbours[:, 1:], rank]),
            "neighbour_clock": self.clock(neighbours[:, ONSET]),
            "neighbour_present": np.ones(len(neighbours), np.float32),
            # For each step of the gap, and far enough past it for any distance: its place in the bar, and its beat.
            "gap_places": np.column_stack([self._places(ahead)[:, 0], beats.at(ahead)]),
            "gap_clock": self.clock(ahead),
            "gap_length": np.array(self.end - self.start),
            "opening": before[-1, 1:] if len(before) else np.array([NO_PITCH, NO_DURATION]),
            "pitch_use": _use([own[:, PITCH], nearby[:, PITCH]], PITCHES),
            "chroma_use": _use([np.concatenate([own, others])[:, PITCH] % 12], 12),
            "duration_use": _use([own[:, DURATION], nearby[:, DURATION]], len(DURATIONS)),
            "onset_use": self._onset_use(own, ahead),
            **echo_sources(own, others, own_sound, other_sound, beats, self.bar_lines, self.first),
        }

    def _bar(self, steps: np.ndarray) -> np.ndarray:
        return np.clip(np.searchsorted(self.bar_lines, steps, side="right") - 1, 0, len(self.hidden) - 1)

    def _places(self, steps: np.ndarray) -> np.ndarray:
        """[steps, (step within its bar, the bar's length in eighths)]"""
        bar = self._bar(steps)
        length = self.bar_lines[bar + 1] - self.bar_lines[bar]
        return np.stack([(steps - self.bar_lines[bar]) % length % (4 * STEPS), np.minimum(length // 12, 15)], 1)

    def clock(self, steps: np.ndarray) -> np.ndarray:
        """Time in bars from the gap, which is what attention measures distance in."""
        bar = self._bar(steps)
        within = (steps - self.bar_lines[bar]) / (self.bar_lines[bar + 1] - self.bar_lines[bar])
        return (bar - self.first + within).astype(np.float32)

    def _onset_use(self, own: np.ndarray, ahead: np.ndarray) -> np.ndarray:
        """How often the part strikes at each step's place in the bar, and in the beat."""
        struck = self._places(np.unique(own[:, ONSET]))[:, 0]
        place = self._places(ahead)[:, 0]
        in_bar, in_beat = _use([struck], 4 * STEPS), _use([struck % STEPS], STEPS)
        return np.concatenate([in_bar[place], in_beat[place % STEPS]], axis=1)


def transposed(notes: np.ndarray, semitones: int) -> np.ndarray:
    moved = notes + np.array([0, semitones, 0])
    return moved[(moved[:, PITCH] >= 0) & (moved[:, PITCH] < PITCHES)]


def _onsets(notes: np.ndarray, beats: Beats) -> list[np.ndarray]:
    within = beats.within(notes)
    return [
        beats.tally(notes, notes[:, PITCH], PITCHES),
        beats.tally(notes, within // 6 * 12 + notes[:, PITCH] % 12, 48),
        beats.tally(notes, within, STEPS),
    ]


def _use(samples: Sequence[np.ndarray], classes: int) -> np.ndarray:
    """[classes, 2 a sample]: each class's log count, and whether it occurs."""
    counts = np.stack([np.bincount(sample, minlength=classes) for sample in samples], axis=1)
    return np.concatenate([np.log1p(counts), counts > 0], axis=1, dtype=np.float32)

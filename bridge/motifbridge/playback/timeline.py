"""Beats against seconds, and following a DAW's position. Beats are quarter notes."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from math import ceil
from statistics import median

from motifbridge_models.music.clip import DEFAULT_TEMPO
from motifbridge_models.music.meter import QUARTER, Signature

_JITTER_SECONDS = 0.09  # a report further off than this is a jump, or one that was held up
_SURE_JUMP_SECONDS = 0.6
_REPORTS = 40
_TEMPO_CHANGE = 0.005  # a smaller share is a clock's own unsteadiness
_ROUND_JUMP = 2 / 3  # of the jitter: a jump this near to a half beat is taken to be one
HAIR_BEATS = 1e-6  # beats pass through seconds, so none is exact


@dataclass(frozen=True)
class Timeline:
    tempo: float = DEFAULT_TEMPO
    anchor_beat: float = 0.0
    anchor_seconds: float = 0.0

    def beats(self, seconds: float) -> float:
        return seconds * self.tempo / 60

    def beat_at(self, seconds: float) -> float:
        return self.anchor_beat + self.beats(seconds - self.anchor_seconds)

    def seconds_at(self, beat: float) -> float:
        return self.anchor_seconds + (beat - self.anchor_beat) * 60 / self.tempo

    def changed(self, now: float, tempo: float | None = None, nudge: float = 0.0) -> Timeline:
        return Timeline(tempo or self.tempo, self.beat_at(now) + nudge, now)


class Transport:
    """Our own beat count never jumps or stops, so every note can be ended; the song's is ours plus `offset`."""

    def __init__(self) -> None:
        self.timeline = Timeline()
        self.running = False
        self.offset = 0.0
        self.signature = Signature(4, 4)
        self.bar_line = 0.0  # any one, in song beats
        self._errors: deque[float] = deque(maxlen=_REPORTS)
        self._doubted: float | None = None

    @property
    def bar(self) -> float:
        return self.signature.ticks / QUARTER

    def next_line(self, beat: float, spacing: float) -> float:
        """The first grid line at or after one of our beats."""
        origin = self.bar_line - self.offset
        return origin + ceil((beat - origin) / spacing - HAIR_BEATS) * spacing

    def set_tempo(self, now: float, tempo: float) -> None:
        if abs(tempo / self.timeline.tempo - 1) > _TEMPO_CHANGE:
            self._errors.clear()  # they were measured against the old tempo
        self.timeline = self.timeline.changed(now, tempo)

    def locate(self, now: float, song_beat: float) -> float:
        """Takes one report of the position, and returns by how many beats the song jumped."""
        error = song_beat - self.timeline.beat_at(now) - self.offset
        jitter, jump = self.timeline.beats(_JITTER_SECONDS), 0.0
        if not self.running:
            jump = error
            self._errors.clear()
        elif abs(error) > jitter:
            confirmed = self._doubted is not None and abs(error - self._doubted) < jitter
            if not confirmed and abs(error) < self.timeline.beats(_SURE_JUMP_SECONDS):
                self._doubted = error
                return 0.0
            # A loop's jump is a round number of beats, and then what has been smoothed so far still holds.
            jump = round(error * 2) / 2
            if abs(error - jump) > jitter * _ROUND_JUMP:
                jump = error
                self._errors.clear()
        self._doubted, self.offset = None, self.offset + jump
        self._errors.append(error - jump)
        nudge = median(self._errors)
        self._errors = deque((error - nudge for error in self._errors), _REPORTS)
        self.timeline = self.timeline.changed(now, nudge=nudge)
        return jump

"""Follows MIDI clock and song position."""

from collections import deque
from math import inf
from statistics import median

from ..playback.player import Player

SONG_POSITION, CLOCK, START, CONTINUE, STOP = 0xF2, 0xF8, 0xFA, 0xFB, 0xFC
CLOCKS_PER_BEAT = 24
_SILENCE_SECONDS = 0.6  # longer than any clock's gap
_DISAGREEMENTS = 4
_OTHER_TEMPO = 0.02  # a report that differs from the clock by this share disagrees with it
_LEAST_STRAY, _STRAY_JITTERS = 0.004, 4  # a gap strays when off by this share of itself, and so many usual errors
_FASTEST_TEMPO = 999
CLOCKS_PER_SIXTEENTH = CLOCKS_PER_BEAT // 4


class MidiClock:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.clocks_per_position = CLOCKS_PER_SIXTEENTH  # the standard counts sixteenths; Ardour 7 counts clocks
        self._rolling = False
        self._clocks = 0  # the song position of the next clock
        self._times: deque[float] = deque(maxlen=2 * CLOCKS_PER_BEAT + 1)
        self._deviations: deque[float] = deque([0.0], maxlen=CLOCKS_PER_BEAT)
        self._stray = 0.0
        self._estimate: float | None = None
        self._disagreements, self._overruled_until = 0, -inf

    def compare(self, now: float, tempo: float) -> None:
        """A DAW whose own reports keep naming another tempo has a wrong clock: Ardour 7's ignores tempo markers."""
        differs = self._estimate is not None and abs(self._estimate / tempo - 1) > _OTHER_TEMPO
        self._disagreements = self._disagreements + 1 if differs else 0
        if self._disagreements >= _DISAGREEMENTS or now < self._overruled_until:
            self._overruled_until = now + _SILENCE_SECONDS

    def is_leading(self, now: float) -> bool:
        recent = bool(self._times) and now - self._times[-1] < _SILENCE_SECONDS
        return self._rolling and recent and now >= self._overruled_until

    def receive(self, seconds: float, message: bytes) -> None:
        status = message[0]
        if status == SONG_POSITION and len(message) == 3:
            self._clocks = (message[1] | message[2] << 7) * self.clocks_per_position
        elif status in (START, CONTINUE):
            self._rolling, self._clocks = True, 0 if status == START else self._clocks
        elif status == STOP:
            self._rolling = False
            self._times.clear()
            self._estimate, self._overruled_until = None, -inf
            self.player.follow(seconds, playing=False)
        elif status == CLOCK:
            self._estimate = self._tempo(seconds)
            if self.is_leading(seconds):
                self.player.follow(seconds, True, self._estimate, self._clocks / CLOCKS_PER_BEAT)
            self._clocks += self._rolling

    def _tempo(self, seconds: float) -> float | None:
        """The mean over two beats, or since the last change: two gaps in a row that stray the same way."""
        times = self._times
        if times and not 0 < seconds - times[-1] < _SILENCE_SECONDS:
            times.clear()
        if len(times) > 1:
            period = (times[-1] - times[0]) / (len(times) - 1)
            deviation = seconds - times[-1] - period
            allowed = max(_LEAST_STRAY * period, _STRAY_JITTERS * median(self._deviations))
            stray = deviation if abs(deviation) > allowed else 0.0
            self._deviations.append(abs(deviation))
            while stray * self._stray > 0 and len(times) > 1:
                times.popleft()
            self._stray = stray
        times.append(seconds)
        if len(times) < 2:
            return None
        return min(60 * (len(times) - 1) / CLOCKS_PER_BEAT / (times[-1] - times[0]), _FASTEST_TEMPO)

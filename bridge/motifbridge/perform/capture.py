"""Remembers what is played into `in`, so that its last bars can be a clip."""

from collections import deque
from dataclasses import dataclass

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.meter import EARLY, QUARTER, Meter
from motifbridge_models.music.note import Note

from ..playback.player import Player

_NOTES = 8192
_PAUSE_SECONDS = 2.5  # with no grid to go by, a note after this much silence is a downbeat
_SHORTEST_TICKS = 30  # a drum pad may release at once
EARLY_BEATS = EARLY / QUARTER


@dataclass
class Played:
    pitch: int
    velocity: int
    beat: float
    end: float | None = None


class Capture:
    """Call with the player's lock held."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.notes: deque[Played] = deque(maxlen=_NOTES)
        self._held: dict[tuple[int, int], Played] = {}
        self._last_seconds = -_PAUSE_SECONDS

    @property
    def is_held(self) -> bool:
        return bool(self._held)

    def receive(self, seconds: float, channel: int, pitch: int, velocity: int) -> None:
        """A velocity of 0 is a release."""
        transport = self.player.transport
        beat = transport.timeline.beat_at(seconds - self.player.latency_seconds * transport.running)
        paused = not self._held and seconds - self._last_seconds >= _PAUSE_SECONDS
        if held := self._held.pop((channel, pitch), None):
            held.end, self._last_seconds = beat, seconds
        if velocity:
            if (paused or not self.notes) and not self.player.has_grid and self.player.is_idle:
                transport.offset, transport.bar_line = -beat, 0
                self.notes.clear()
            self._held[channel, pitch], self._last_seconds = Played(pitch, velocity, beat), seconds
            self.notes.append(self._held[channel, pitch])

    def bar_of(self, beat: float) -> float:
        """The bar line that a note played at `beat` belongs after."""
        transport = self.player.transport
        return transport.next_line(beat + EARLY_BEATS, transport.bar) - transport.bar

    def last_bars(self, now: float, bars: int, end: float | None = None) -> Clip:
        """Up to `bars` bars, to `end` or to the bar line after the last note, without silent ones in front."""
        if not self.notes:
            raise MotifbridgeError(
                "nothing has been played into the MIDI port `in` yet, so there is nothing to capture"
            )
        transport = self.player.transport
        end = self.bar_of(self.notes[-1].beat) + transport.bar if end is None else end
        played = [note for note in self.notes if end - bars * transport.bar <= note.beat + EARLY_BEATS < end]
        bars = round((end - self.bar_of(played[0].beat)) / transport.bar) if played else bars
        start, still_held = end - bars * transport.bar, max(transport.timeline.beat_at(now), end)
        notes = []
        for note in played:
            beats = min(still_held if note.end is None else note.end, end) - note.beat
            ticks = round((note.beat - start) * QUARTER), max(round(beats * QUARTER), _SHORTEST_TICKS)
            notes.append(Note(note.pitch, *ticks, note.velocity))
        meter = Meter((transport.signature,))
        return Clip(notes, meter=meter, length=meter.start(bars + 1), tempo=round(transport.timeline.tempo, 2))

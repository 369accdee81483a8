"""The notes that are sounding. Every note-on leaves here, and so does its note-off."""

from collections import deque
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from .pattern import PORTS, Strike

NOTE_OFF, NOTE_ON, CONTROL = 0x80, 0x90, 0xB0
_SUSTAIN, _ALL_NOTES_OFF = 64, 123
_ECHO_SECONDS = 0.12
_MOST_ECHOES = 512  # more notes than are struck in that time


class Sounding(NamedTuple):
    end: float
    slot: int


class Voices:
    def __init__(self) -> None:
        self._sounding: dict[tuple[int, int, int], Sounding] = {}  # by port, channel and pitch
        self._recent: deque[tuple[float, bytes]] = deque(maxlen=_MOST_ECHOES)

    def __bool__(self) -> bool:
        return bool(self._sounding)

    def strike(self, strike: Strike, slot: int, end: float, seconds: float) -> Iterator[tuple[int, bytes]]:
        key = (strike.port, strike.channel, strike.pitch)
        if key in self._sounding:
            yield strike.port, bytes((NOTE_OFF | strike.channel, strike.pitch, 0))
        self._sounding[key] = Sounding(end, slot)
        message = bytes((NOTE_ON | strike.channel, strike.pitch, strike.velocity))
        self._recent.append((seconds, message[1:]))
        yield strike.port, message

    def due(self, beat: float) -> Iterator[tuple[float, int, bytes]]:
        for end, key in sorted((held.end, key) for key, held in self._sounding.items() if held.end <= beat):
            del self._sounding[key]
            yield end, key[0], bytes((NOTE_OFF | key[1], key[2], 0))

    def end_by(self, slot: int | None, beat: float = -inf) -> None:
        for key, held in self._sounding.items():
            if slot in (None, held.slot):
                self._sounding[key] = Sounding(min(held.end, beat), held.slot)

    def is_echo(self, seconds: float, message: bytes) -> bool:
        """Whether an incoming note-on is one of ours come back, on any channel."""
        return any(data == message[1:] and abs(seconds - sent) <= _ECHO_SECONDS for sent, data in self._recent)


def panic_messages() -> list[tuple[int, bytes]]:
    return [
        (port, bytes((CONTROL | channel, control, 0)))
        for port in range(len(PORTS))
        for channel in range(16)
        for control in (_SUSTAIN, _ALL_NOTES_OFF)
    ]

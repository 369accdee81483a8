"""Finds the events in a MIDI file's bytes, as mido messages.

mido's own reader gives up on whole files over things that real ones hold: a RIFF wrapper, an unknown
chunk, an odd key signature, running status after a sysex. Events that we never read stay raw bytes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import mido
from mido.midifiles.meta import build_meta_message

from .errors import MotifbridgeError

_META, _END_OF_TRACK = 0xFF, 0x2F
_READ_METAS = {0x03: 0, 0x06: 0, _END_OF_TRACK: 0, 0x51: 3, 0x58: 4}  # name, marker, end, tempo, meter: least size


class Event(NamedTuple):
    time: int  # in the file's own ticks, from its start
    message: mido.Message


class Chunks(NamedTuple):
    type: int
    division: int  # ticks a quarter note; if negative, it holds SMPTE frames and their subdivision
    tracks: list[list[Event]]


class Raw(mido.UnknownMetaMessage):
    """Any event, written back byte for byte."""

    def bytes(self) -> list[int]:
        return list(self.data)


def read_chunks(data: bytes) -> Chunks:
    if not data:
        raise MotifbridgeError("the file is empty")
    if data[:4] == b"RIFF" and data[8:12] == b"RMID":
        data = data[max(data.find(b"MThd"), 0) :]
    if not data.startswith(b"MThd"):
        raise MotifbridgeError("it is not a MIDI file (it does not start with MThd)")
    if len(data) < 14:
        raise MotifbridgeError("the file is cut short in its header")
    kind, count, division = (int.from_bytes(data[at : at + 2], signed=at == 12) for at in (8, 10, 12))
    if not division or (division < 0 and not division & 0xFF):
        raise MotifbridgeError("its header gives no ticks to a beat")
    tracks: list[list[Event]] = []
    position = 8 + int.from_bytes(data[4:8])
    while position + 8 <= len(data):
        name, start = data[position : position + 4], position + 8
        position = start + int.from_bytes(data[start - 4 : start])
        if name == b"MTrk":
            tracks.append(_track(data[start:position], len(tracks) + 1, is_cut=position > len(data)))
    # A header may promise too many tracks; but a file that stops inside one has lost notes.
    if len(tracks) < count and (position != len(data) or not tracks):
        raise MotifbridgeError(f"the file is cut short after {len(tracks)} of its {count} tracks")
    return Chunks(kind, division, tracks)


def _track(data: bytes, number: int, is_cut: bool) -> list[Event]:
    try:
        events = list(_events(data))
    except IndexError:
        raise MotifbridgeError(f"track {number} is cut short") from None
    except ValueError as error:
        raise MotifbridgeError(f"track {number} is damaged: {error}") from None
    if is_cut and not (events and events[-1].message.type == "end_of_track"):
        raise MotifbridgeError(f"track {number} is cut short")
    return events


def _events(data: bytes) -> Iterator[Event]:
    position = time = running = 0

    def quantity() -> int:
        nonlocal position
        value = 0
        for position in range(position + 1, position + 5):  # noqa: B020
            value = value << 7 | data[position - 1] & 0x7F
            if data[position - 1] < 0x80:
                return value
        raise ValueError(f"a length at byte {position} has over four bytes")

    while position < len(data):
        time += quantity()
        first, status = position, data[position]
        if status in (_META, 0xF0, 0xF7):
            position += 1 + (status == _META)
            size = quantity()
            position += size
            if position > len(data):
                raise IndexError
            kind, body = data[first + 1], data[position - size : position]
            is_read = status == _META and size >= _READ_METAS.get(kind, size + 1)
            yield Event(time, build_meta_message(kind, list(body)) if is_read else Raw(0, data[first:position]))
            if is_read and kind == _END_OF_TRACK and not any(data[position:]):
                return
            continue
        if status >= 0xF0 or not (status & 0x80 or running):
            raise ValueError(f"byte {position} starts no event that a file may hold")
        running, position = (status, position + 1) if status & 0x80 else (running, position)
        size = 1 if running & 0xE0 == 0xC0 else 2
        values = [data[position + index] for index in range(size)]
        if values[0] > 127 and running & 0xE0 == 0x80:
            raise ValueError(f"a note at byte {position} has pitch {values[0]}")
        yield Event(time, mido.Message.from_bytes([running, *(min(value, 127) for value in values)]))
        position += size

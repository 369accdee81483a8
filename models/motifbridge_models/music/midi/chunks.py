"""A MIDI file's bytes to events, and back.

General readers give up on whole files over things that real ones hold: a RIFF wrapper, an unknown chunk,
an odd key signature, running status after a sysex. Events that we never read are written back as they came.
"""

from array import array
from dataclasses import replace

import numpy as np

from ..errors import MotifbridgeError
from ..meter import QUARTER
from .events import BAR_ONE, END_OF_TRACK, MARKER, META, NOTE_OFF, PROGRAM, ROW, SYSEX, Events

_ESCAPE = 0xF7
_LONGEST_WAIT = 2**28 - 1  # four bytes of seven bits


def parse(data: bytes) -> Events:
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
    reader = _Reader()
    position = 8 + int.from_bytes(data[4:8])
    while position + 8 <= len(data):
        name, start = data[position : position + 4], position + 8
        position = start + int.from_bytes(data[start - 4 : start])
        if name == b"MTrk":  # in type 2, tracks play one after another
            reader.add(data[start:position], reader.ends[-1] if kind == 2 and reader.ends else 0, position > len(data))
    # A header may promise too many tracks; but a file that stops inside one has lost notes.
    if len(reader.ends) < count and (position != len(data) or not reader.ends):
        raise MotifbridgeError(f"the file is cut short after {len(reader.ends)} of its {count} tracks")
    events = Events(division, reader.rows(), reader.bodies, reader.ends)
    events = events if division > 0 else _in_beats(events)
    return replace(events, origin=next((time for time, text in events.metas(MARKER) if text == BAR_ONE), 0))


class _Reader:
    def __init__(self) -> None:
        self.times, self.messages = array("q"), array("i")  # a message is its status and two data bytes
        self.bodies: list[bytes] = []
        self.ends: list[int] = []
        self.totals = [0]  # of events, after each track

    def add(self, data: bytes, start: int, is_cut: bool) -> None:
        try:
            end, is_closed = self._read(data, start)
        except IndexError:
            end, is_closed, is_cut = 0, False, True
        except ValueError as error:
            raise MotifbridgeError(f"track {len(self.ends) + 1} is damaged: {error}") from None
        if is_cut and not is_closed:
            raise MotifbridgeError(f"track {len(self.ends) + 1} is cut short")
        self.ends.append(end)
        self.totals.append(len(self.times))

    def _read(self, data: bytes, time: int) -> tuple[int, bool]:
        """The track's last time, and whether it closes with an end of track."""
        add_time, add_message = self.times.append, self.messages.append
        position, running, size, before_padding = 0, 0, len(data), len(data.rstrip(b"\0"))
        while position < size:
            if (wait := data[position]) < 0x80:
                position += 1
            else:
                wait, position = _quantity(data, position)
            time += wait
            first = data[position]
            if first in (META, SYSEX, _ESCAPE):
                kind = data[position + 1] if first == META else 0
                length, position = _quantity(data, position + 1 + (first == META))
                position += length
                if position > size:
                    raise IndexError
                if kind != END_OF_TRACK:
                    add_time(time)
                    add_message(first << 16 | kind << 8)
                    self.bodies.append(data[position - length : position])
                elif position >= before_padding:
                    return time, True
                continue
            if first >= SYSEX or not (first & 0x80 or running):
                raise ValueError(f"byte {position} starts no event that a file may hold")
            if first & 0x80:
                running, position = first, position + 1
                first = data[position]
                if first > 127 and running & 0xE0 == NOTE_OFF:
                    raise ValueError(f"a note at byte {position} has pitch {first}")
            add_time(time)
            if running & 0xE0 == PROGRAM:
                add_message(running << 16 | first << 8)
                position += 1
            else:
                add_message(running << 16 | first << 8 | data[position + 1])
                position += 2
        return time, False

    def rows(self) -> np.ndarray:
        rows, messages = np.zeros(len(self.times), ROW), np.asarray(self.messages)
        rows["track"] = np.repeat(np.arange(len(self.ends), dtype=np.int32), np.diff(self.totals))
        rows["time"], rows["status"] = self.times, messages >> 16
        has_body = rows["status"] >= SYSEX
        rows["first"] = np.where(has_body, messages >> 8 & 0xFF, np.minimum(messages >> 8 & 0xFF, 127))
        rows["second"] = np.minimum(messages & 0xFF, 127)
        rows["body"][has_body] = np.arange(len(self.bodies))
        return rows


def _quantity(data: bytes, position: int) -> tuple[int, int]:
    """A number of up to four bytes, and the position after it."""
    value = 0
    for at in range(position, position + 4):
        value = value << 7 | data[at] & 0x7F
        if data[at] < 0x80:
            return value, at + 1
    raise ValueError(f"a length at byte {position} has over four bytes")


def _in_beats(events: Events) -> Events:
    """From SMPTE time, by the file's own tempos."""
    frames = -(events.resolution >> 8)
    per_second = (29.97 if frames == 29 else frames) * (events.resolution & 0xFF)
    changes, tempos = np.array([(0, 500_000), *events.tempos]).T
    speeds = 1e6 / tempos * QUARTER / per_second
    starts = np.concatenate(([0], np.cumsum(np.diff(changes) * speeds[:-1])))

    def ticks(times: np.ndarray) -> np.ndarray:
        change = np.searchsorted(changes, times, side="right") - 1
        return (starts[change] + (times - changes[change]) * speeds[change]).round().clip(max=2**48).astype(np.int64)

    return events.retimed(ticks(events.rows["time"]), ticks(np.array(events.ends)).tolist(), QUARTER)


def to_bytes(events: Events) -> bytes:
    """Type 0 for one track, and type 1 for more."""
    count = len(events.ends)
    if count > 0xFFFF:
        raise MotifbridgeError(f"a MIDI file cannot hold {count} tracks", "limit")
    chunks = [b"MThd\0\0\0\6", int(count > 1).to_bytes(2), count.to_bytes(2), events.resolution.to_bytes(2)]
    edges = np.searchsorted(events.rows["track"], np.arange(count + 1))
    for first, last, end in zip(edges[:-1], edges[1:], events.ends, strict=True):
        rows = events.rows[first:last]
        rest = max(end - int(rows["time"][-1] if len(rows) else 0), 0)
        data = _track_bytes(rows, events.bodies) + _quantity_bytes(min(rest, _LONGEST_WAIT)) + b"\xff\x2f\0"
        chunks += [b"MTrk", len(data).to_bytes(4), data]
    return b"".join(chunks)


def _track_bytes(rows: np.ndarray, bodies: list[bytes]) -> bytes:
    waits, status = np.diff(rows["time"], prepend=0), rows["status"]
    if waits.max(initial=0) > _LONGEST_WAIT:
        raise MotifbridgeError("two events lie further apart than a MIDI file can hold", "limit")
    cells = np.empty((len(rows), 7), np.uint8)  # four bytes of waiting, the status, and two of data
    is_used = np.ones(cells.shape, bool)
    for column, shift in enumerate((21, 14, 7)):
        cells[:, column], is_used[:, column] = waits >> shift & 0x7F | 0x80, waits >> shift > 0
    cells[:, 3], cells[:, 4], cells[:, 5], cells[:, 6] = waits & 0x7F, status, rows["first"], rows["second"]
    has_body = status >= SYSEX
    is_used[1:, 4] = has_body[1:] | (status[1:] != status[:-1])  # running status
    is_used[:, 5] = ~has_body | (status == META)
    is_used[:, 6] = ~has_body & (status & 0xE0 != PROGRAM)
    plain, data, done = cells[is_used].tobytes(), bytearray(), 0
    ends = is_used.sum(axis=1, dtype=np.int32).cumsum(dtype=np.int32)
    for end, body in zip(ends[has_body].tolist(), rows["body"][has_body].tolist(), strict=True):
        data += plain[done:end] + _quantity_bytes(len(bodies[body])) + bodies[body]
        done = end
    return bytes(data + plain[done:])


def _quantity_bytes(value: int) -> bytes:
    return bytes([*(value >> shift & 0x7F | 0x80 for shift in (21, 14, 7) if value >> shift), value & 0x7F])

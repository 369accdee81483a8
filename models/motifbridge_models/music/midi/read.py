"""From a MIDI file's bytes to its tracks, meter, tempo, sections and key signature."""

from dataclasses import replace
from pathlib import Path

from ..errors import MotifbridgeError
from ..key import Key
from ..length import file_length
from ..meter import MAX_TICK, Meter, Signature, meter_of
from ..section import Section
from .chunks import parse
from .contents import Contents
from .events import BAR_ONE, KEY_SIGNATURE, MARKER, TIME_SIGNATURE, Events, text_of
from .lanes import lanes_of
from .source import Source, Wanted

MAX_FILE_BYTES = 4 * 2**20
_FIFTHS = "Cb Gb Db Ab Eb Bb F C G D A E B F# C# G# D# A#".split()  # the tonics, from seven flats up


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise MotifbridgeError(str(error.strerror)) from None
    if len(data) > MAX_FILE_BYTES:
        raise MotifbridgeError(f"it is over the limit of {MAX_FILE_BYTES // 2**20} MiB", "limit")
    return data


def read_contents(data: bytes, track: Wanted) -> Contents:
    events = parse(data)
    meter = read_meter(events)
    source = Source(events, tuple(lanes_of(events, meter)), 0).choosing(track)
    tracks = source.tracks
    ends = [events.tick(events.ends[lane.track]) for lane in source.lanes] or [*map(events.tick, events.ends)]
    length = file_length(tracks, meter, ends)
    starts = [start for start in read_markers(events) if start[1] < length]
    sections = map(Section, *zip(*starts, strict=True), [*(tick for _, tick in starts[1:]), length]) if starts else ()
    first_note = min((track.notes[0].start for track in tracks if track.notes), default=0)
    tempo, key = read_tempo(events), _key_signature(events, first_note)
    return Contents(tracks, meter, length, tempo, tuple(sections), replace(source, length=length), key)


def read_tempo(events: Events) -> float | None:
    """The tempo in force at bar 1, or failing that the first."""
    opening = [tempo for time, tempo in events.tempos if time <= events.tempos[0][0]]
    return round(60e6 / opening[-1], 3) if opening else None


def read_meter(events: Events) -> Meter:
    changes = events.metas(TIME_SIGNATURE, 4)
    return meter_of((events.tick(time), Signature(body[0], 2 ** min(body[1], 10))) for time, body in changes)


def read_markers(events: Events) -> list[tuple[str, int]]:
    """The names and ticks of those from bar 1 on. Of several at one tick, the last counts."""
    named = {events.tick(time): text_of(text) for time, text in events.metas(MARKER, 1) if text != BAR_ONE}
    return [(name, tick) for tick, name in named.items() if 0 <= tick <= MAX_TICK]


def _key_signature(events: Events, first_note: int) -> Key | None:
    """The one in force at the first note, or failing that the first."""
    signatures = events.metas(KEY_SIGNATURE, 2)
    if not signatures:
        return None
    body = [body for time, body in signatures if time <= max(events.time(first_note), signatures[0][0])][-1]
    sharps, is_minor = int.from_bytes(body[:1], signed=True), body[1]
    if abs(sharps) > 7 or is_minor > 1:
        return None
    return Key.parse(f"{_FIFTHS[sharps + 7 + 3 * is_minor]} {'minor' if is_minor else 'major'}")

"""Clip to MIDI file. A clip that came from a file changes only the events that differ."""

import io
from collections import Counter
from collections.abc import Iterable
from math import lcm

import mido

from .clip import Clip
from .meter import QUARTER
from .midi_chunks import Event
from .midi_file import BAR_ONE, DRUM_CHANNEL, Events, Lane, Placed, parse
from .midi_read import read_meter, read_tempo
from .note import Note

_MAX_RESOLUTION = 2**15 - 1


def file_bytes(clip: Clip) -> bytes:
    events = parse(clip.source.data) if clip.source else Events(QUARTER, [])
    events.tracks = events.tracks or [[]]
    known = dict(enumerate(clip.source.lanes if clip.source else ()))
    placed = events.lanes()
    lanes: list[Lane] = []
    for part in range(len(clip.parts)):
        lanes.append(known.get(part) or _add_lane(events, clip, part, [*lanes, *placed]))

    added = _remove_replaced(events, placed, dict(zip(lanes, clip.parts, strict=False)))
    _refine(events, [note for notes in added.values() for note in notes])
    _make_room_for_pickup(events, clip)
    origin = events.origin

    def time(tick: int) -> int:
        return origin + round(tick * events.resolution / QUARTER)

    for (track, channel), notes in added.items():
        events.tracks[track] = _merged(events.tracks[track], channel, [(n, time(n.start), time(n.end)) for n in notes])
    if not clip.source or clip.meter != read_meter(events):
        _replace(events, "time_signature", [Event(time(t) if t else 0, m) for t, m in _signatures(clip)])
    if clip.tempo and clip.tempo != read_tempo(events):  # only the opening one: later changes are the user's
        opening = Event(0, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(clip.tempo)))
        _replace(events, "set_tempo", [opening, *(event for event in events.of_type("set_tempo") if event.time)])
    events.tracks[lanes[0][0]].append(Event(time(clip.length), mido.MetaMessage("end_of_track")))
    return _saved(events)


def _add_lane(events: Events, clip: Clip, part: int, taken: list[Lane]) -> Lane:
    used = {channel for _, channel in taken} | {DRUM_CHANNEL}
    channel = DRUM_CHANNEL if clip.drums and part == 0 else min(set(range(16)) - used, default=15)
    events.tracks.append([Event(0, mido.MetaMessage("track_name", name=f"Part {part + 1}"))])
    return len(events.tracks) - 1, channel


def _remove_replaced(
    events: Events, placed: dict[Lane, list[Placed]], wanted: dict[Lane, tuple[Note, ...]]
) -> dict[Lane, list[Note]]:
    """Drops the events of notes that are gone, and returns the notes that the file lacks."""
    dropped: set[tuple[int, int | None]] = set()
    added, releases = {}, []
    for (track, channel), notes in wanted.items():
        missing = Counter(notes)
        for note, on, off in placed.get((track, channel), []):
            if not missing[note]:
                dropped |= {(track, on), (track, off)}
                continue
            missing[note] -= 1
            if off is None:  # or it would take the release of a new note
                release = mido.Message("note_off", channel=events.tracks[track][on].message.channel, note=note.pitch)
                releases.append((track, Event(events.tracks[track][-1].time, release)))
        added[track, channel] = list(missing.elements())
    events.tracks = [
        [event for index, event in enumerate(track) if (number, index) not in dropped]
        for number, track in enumerate(events.tracks)
    ]
    for track, event in releases:
        events.tracks[track].append(event)
    return added


def _refine(events: Events, notes: list[Note]) -> None:
    """Multiplies the file's resolution, if it is too coarse to hold these notes."""

    def fits(tick: int) -> bool:
        return events.ticks(round(tick * events.resolution / QUARTER)) == tick

    if not all(fits(note.start) and fits(note.end) for note in notes):
        factor = min(lcm(events.resolution, QUARTER), _MAX_RESOLUTION) // events.resolution
        events.resolution *= factor
        events.tracks = [[Event(time * factor, message) for time, message in t] for t in events.tracks]


def _make_room_for_pickup(events: Events, clip: Clip) -> None:
    first = min((part[0].start for part in clip.parts if part), default=0)
    needed = round(-clip.meter.start(clip.meter.bar_at(first)) * events.resolution / QUARTER)
    if (delay := needed - events.origin) > 0:
        events.tracks = [
            [Event(time + delay if time or hasattr(m, "note") else 0, m) for time, m in track]
            for track in events.tracks
        ]
        events.tracks = [[e for e in t if getattr(e.message, "text", "") != BAR_ONE] for t in events.tracks]
        events.tracks[0].append(Event(needed, mido.MetaMessage("marker", text=BAR_ONE)))


def _merged(track: list[Event], channel: int, notes: list[tuple[Note, int, int]]) -> list[Event]:
    """Among events at one time, new releases come first and new strikes last; the rest keep their order."""
    releases = [Event(end, mido.Message("note_off", channel=channel, note=n.pitch)) for n, _, end in notes]
    strikes = [
        Event(start, mido.Message("note_on", channel=channel, note=n.pitch, velocity=n.velocity))
        for n, start, _ in notes
    ]
    return [*releases, *track, *strikes]


def _signatures(clip: Clip) -> Iterable[tuple[int, mido.MetaMessage]]:
    for bar, signature in enumerate(clip.meter.signatures, 1):
        if bar == 1 or signature != clip.meter.signature(bar - 1):
            message = mido.MetaMessage("time_signature", numerator=signature.beats, denominator=signature.unit)
            yield clip.meter.start(bar), message


def _replace(events: Events, kind: str, new: list[Event]) -> None:
    events.tracks = [[event for event in track if event.message.type != kind] for track in events.tracks]
    events.tracks[0] = new + events.tracks[0]


def _saved(events: Events) -> bytes:
    file = mido.MidiFile(type=0 if len(events.tracks) == 1 else 1, ticks_per_beat=events.resolution)
    for track in events.tracks:
        messages, before = file.add_track(), 0
        for time, message in sorted(track, key=lambda event: event.time):
            message.time, before = time - before, time
            messages.append(message)
    buffer = io.BytesIO()
    file.save(file=buffer)
    return buffer.getvalue()

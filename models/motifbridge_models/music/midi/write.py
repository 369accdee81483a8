"""From a clip's contents to a MIDI file's bytes. A clip that came from a file changes only the events that differ."""

from collections import Counter
from dataclasses import replace
from math import lcm

import numpy as np

from ..grid import note_array
from ..meter import QUARTER
from ..note import Note, in_order
from ..track import Track
from .channels import free_channel
from .chunks import to_bytes
from .contents import Contents
from .controllers import originals, restore_usual_sound
from .edit import Edit
from .events import (
    BAR_ONE,
    DRUM_CHANNEL,
    MARKER,
    NOTE_OFF,
    NOTE_ON,
    PROGRAM,
    ROW,
    TEMPO,
    TIME_SIGNATURE,
    TRACK_NAME,
    Events,
)
from .lanes import Lane
from .read import read_markers, read_meter, read_tempo
from .source import Source
from .sustain import write_pedal

_MAX_RESOLUTION = 2**15 - 1
_SLOWEST = 2**24 - 1  # microseconds a quarter note


def file_bytes(clip: Contents) -> bytes:
    source = clip.source or Source(Events(QUARTER, np.zeros(0, ROW), [], []), (), -1)
    known = [source.lane(part) for part in range(len(clip.tracks))]
    added = [
        _lacking(track.notes, lane.part.notes if lane else ()) for track, lane in zip(clip.tracks, known, strict=True)
    ]
    edit = _with_room_for_pickup(_refined(source.events, [note for notes in added for note in notes]), clip)
    _write_timing(edit, clip)
    _write_sections(edit, clip)

    lanes, taken = [lane for lane in source.lanes if lane.part.notes], source.order
    for part, (track, lane, notes) in enumerate(zip(clip.tracks, known, added, strict=True)):
        if not lane or not lane.part.notes:
            if clip.source and not track.notes:
                continue
            if not lane and (vacant := source.vacant(track.role, taken)) is not None:
                lane, taken = source.lanes[vacant], (*taken, vacant)
            lane = _opened(edit, lane, track, part, lanes)
            lanes.append(lane)
        _write_part(edit, lane, track, notes)
        if clip.length > source.length and (notes or not part):  # the end of the track keeps a closing rest
            edit.ends[lane.track] = max(edit.ends[lane.track], edit.events.time(clip.length))
    return to_bytes(edit.applied())


def _lacking(notes: tuple[Note, ...], others: tuple[Note, ...]) -> tuple[Note, ...]:
    return () if notes is others else in_order((Counter(notes) - Counter(others)).elements())


def _opened(edit: Edit, empty: Lane | None, track: Track, part: int, others: list[Lane]) -> Lane:
    """A lane for a part that has no notes in the file, with a name, a channel and a program."""
    lane = empty or Lane(Track(), edit.new_track(), None)
    if not empty:
        name = track.name or (track.role or f"part {part + 1}").capitalize()
        edit.add_meta(lane.track, 0, TRACK_NAME, name.encode(errors="replace"))
    taken = [other.channel for other in others if other.channel is not None]
    channel = lane.channel
    if channel is None:
        channel = DRUM_CHANNEL if track.role == "drums" else free_channel(edit.events, taken)
    if channel is None:  # all are in use, so it shares the one whose sound is nearest
        pitched = (other for other in others if other.channel != DRUM_CHANNEL)
        channel = (
            min(pitched, key=lambda other: abs((other.part.instrument or 0) - (track.instrument or 0))).channel or 0
        )
    if track.instrument is not None and lane.part.instrument is None and channel not in taken:
        edit.add(lane.track, 0, PROGRAM | channel, track.instrument)
    return replace(lane, channel=channel, part=replace(lane.part, instrument=track.instrument))


def _write_part(edit: Edit, lane: Lane, track: Track, added: tuple[Note, ...]) -> None:
    """Among events at one time, new releases come first and new strikes last; the rest keep their order."""
    assert lane.channel is not None
    events, removed = edit.events, _lacking(lane.part.notes, track.notes)
    channels = []  # of the removed notes
    if added or removed:
        to_drop = Counter(removed)
        for note, (on, off) in zip(lane.part.notes, lane.strikes.tolist(), strict=True):
            if to_drop[note]:
                to_drop[note] -= 1
                edit.drop(np.array([on, max(off, on)]))
                channels.append(int(events.rows["status"][on]) & 15)
            elif off < 0:  # or it would take the release of a new note
                status = NOTE_OFF | int(events.rows["status"][on]) & 15
                edit.add(lane.track, events.time(note.end), status, note.pitch, 64)
    write_pedal(edit, lane, track.pedal, added)
    restore_usual_sound(edit, lane, added, removed)
    # A nudged note stays on its channel, which in MPE holds its expression.
    for note, original in zip(added, originals(note_array(added), note_array(removed)).tolist(), strict=True):
        start, channel = events.time(note.start), channels[original] if original >= 0 else lane.channel
        edit.add(lane.track, start, NOTE_ON | channel, note.pitch, note.velocity)
        edit.add(lane.track, max(events.time(note.end), start + 1), NOTE_OFF | channel, note.pitch, 64, early=True)


def _refined(events: Events, notes: list[Note]) -> Events:
    """Multiplies the file's resolution, if it is too coarse to hold these notes."""
    ticks = note_array(notes)[:, 1:3].cumsum(axis=1)
    if (events.tick(events.time(ticks)) == ticks).all():
        return events
    factor = min(lcm(events.resolution, QUARTER), _MAX_RESOLUTION) // events.resolution
    finer = events.retimed(
        events.rows["time"] * factor, (end * factor for end in events.ends), events.resolution * factor
    )
    return replace(finer, origin=events.origin * factor)


def _with_room_for_pickup(events: Events, clip: Contents) -> Edit:
    first = min((track.notes[0].start for track in clip.tracks if track.notes), default=0)
    needed = round(-clip.meter.start(clip.meter.bar_at(first)) * events.resolution / QUARTER)
    if (delay := needed - events.origin) <= 0:
        return Edit(events)
    rows = events.rows.copy()
    rows["time"] += delay * (
        (rows["time"] > 0) | (events.kinds & 0xE0 == NOTE_OFF)
    )  # what sets the song up stays first
    markers = events.meta_rows(MARKER)
    rows["time"][markers] = events.rows["time"][markers] + delay
    edit = Edit(replace(events, rows=rows, ends=[end + delay for end in events.ends], origin=needed))
    edit.drop(markers[_is_bar_one(events, markers)])
    edit.add_meta(0, needed, MARKER, BAR_ONE)
    return edit


def _is_bar_one(events: Events, markers: np.ndarray) -> np.ndarray:
    return np.array([events.bodies[body] == BAR_ONE for body in events.rows["body"][markers]], bool)


def _write_timing(edit: Edit, clip: Contents) -> None:
    events = edit.events
    if not clip.source or clip.meter != read_meter(clip.source.events):
        edit.drop(events.meta_rows(TIME_SIGNATURE))
        for bar, signature in enumerate(clip.meter.signatures, 1):
            if bar == 1 or signature != clip.meter.signature(bar - 1):
                body = bytes([signature.beats, signature.unit.bit_length() - 1, 24, 8])
                edit.add_meta(0, events.time(clip.meter.start(bar)) if bar > 1 else 0, TIME_SIGNATURE, body)
    if clip.tempo and clip.tempo != read_tempo(events):  # only the opening one: later changes are the user's
        tempos = events.meta_rows(TEMPO)
        edit.drop(tempos[events.rows["time"][tempos] == 0])
        edit.add_meta(0, 0, TEMPO, min(round(60e6 / clip.tempo), _SLOWEST).to_bytes(3))


def _write_sections(edit: Edit, clip: Contents) -> None:
    """As markers. One of the file's own gives way only to a section that covers its place."""
    events, wanted = edit.events, {(section.name, section.start) for section in clip.sections}
    present = set(read_markers(clip.source.events)) if clip.source else set()
    if not wanted - present:
        return
    stale = [tick for _, tick in present - wanted if clip.sections[0].start <= tick < clip.sections[-1].end]
    markers = events.meta_rows(MARKER)
    edit.drop(markers[np.isin(events.tick(events.rows["time"][markers]), stale) & ~_is_bar_one(events, markers)])
    for name, tick in sorted(wanted - present):
        edit.add_meta(0, events.time(tick), MARKER, name.encode(errors="replace"))

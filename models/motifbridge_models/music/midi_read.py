"""MIDI file to Clip."""

import re
from pathlib import Path

import mido

from .clip import MAX_TICK, Clip, Source, closing_bar_line
from .errors import MotifbridgeError, quoted
from .meter import Meter, Signature, meter_of, signature_lasting  # noqa: F401
from .midi_file import DRUM_CHANNEL, Events, Lane, parse

MAX_FILE_BYTES = 4 * 2**20


def read_clip(path: Path, track: int | str | None) -> Clip:
    try:
        return clip_of(read_bytes(path), track)
    except MotifbridgeError as error:
        raise MotifbridgeError(f"cannot read {path}: {error}", error.code) from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise MotifbridgeError(str(error.strerror)) from None
    if len(data) > MAX_FILE_BYTES:
        raise MotifbridgeError(f"it is over the limit of {MAX_FILE_BYTES // 2**20} MiB", "limit")
    return data


def clip_of(data: bytes, track: int | str | None) -> Clip:
    events = parse(data)
    placed = events.lanes() or {(max(len(events.tracks) - 1, 0), 0): []}
    lanes = list(placed)
    names = tuple(_name(events, lane) for lane in lanes)
    chosen = _choose(lanes, names, track)
    # Drums are no guide to harmony, so they are not context for another part.
    order = [lanes[chosen], *(lane for lane in lanes if lane != lanes[chosen] and lane[1] != DRUM_CHANNEL)]
    parts = [[note for note, _, _ in placed[lane]] for lane in order]
    meter = read_meter(events)
    length = closing_bar_line((note for notes in placed.values() for note, _, _ in notes), meter)
    # A DAW ends the track where the clip ends, which keeps closing bars of rest.
    own_track = events.tracks[order[0][0]] if events.tracks else []
    track_end = events.ticks(own_track[-1].time - events.origin) if own_track else 0
    if track_end <= MAX_TICK and meter.start(meter.bar_at(track_end)) == track_end:
        length = max(length, track_end)
    return Clip(
        parts[0],
        others=parts[1:],
        meter=meter,
        length=length,
        tempo=read_tempo(events),
        drums=order[0][1] == DRUM_CHANNEL,
        source=Source(data, tuple(order), names, chosen),
    )


def _name(events: Events, lane: Lane) -> str:
    track = events.tracks[lane[0]] if events.tracks else []
    name = next((message.name for _, message in track if message.type == "track_name"), "")
    # mido hands text over as Latin-1, which keeps its bytes. A name in another encoding is only shown oddly.
    return name.encode("latin-1").decode(errors="replace").strip(" \0") or f"channel {lane[1] + 1}"


def _choose(lanes: list[Lane], names: tuple[str, ...], track: int | str | None) -> int:
    if track is None:
        pitched = [index for index, lane in enumerate(lanes) if lane[1] != DRUM_CHANNEL]
        tunes = [index for index in pitched if re.search("melod|lead|voc|voice", names[index], re.I)]
        return (tunes or pitched or [0])[0]
    wanted = str(track).strip().casefold()
    for labels in ([str(number + 1) for number in range(len(names))], [name.casefold() for name in names]):
        if wanted in labels:
            return labels.index(wanted)
    listing = ", ".join(f"{number} {name!r}" for number, name in enumerate(names, 1))
    raise MotifbridgeError(f"it has no track {quoted(track)}; its tracks with notes are {listing}")


def read_tempo(events: Events) -> float | None:
    """The tempo in force at bar 1, or failing that the first."""
    tempos = [(time, message.tempo) for time, message in events.of_type("set_tempo") if message.tempo]
    opening = [tempo for time, tempo in tempos if time <= tempos[0][0]]
    return round(mido.tempo2bpm(opening[-1]), 3) if opening else None


def read_meter(events: Events) -> Meter:
    origin, changes = events.origin, events.of_type("time_signature")
    return meter_of((events.ticks(time - origin), Signature(m.numerator, m.denominator)) for time, m in changes)

"""What a DAW's selection means, for every template: which bars, which parts, and what is only listened to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from motifbridge_models.inpaint.gap import parse_bars
from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.meter import EARLY, MAX_TICK, Meter
from motifbridge_models.music.note import Note
from motifbridge_models.music.track import Role, Track

from ..job import Job
from ..operations import GAP, OPERATIONS, PARTS, Operation
from ..parameters import read_values
from ..parts import parse_roles
from .lanes import RULED, SELECTION, TRACKS, Lane, Selection, nearest_bar, read_lanes
from .packets import Value

_CONTEXT_BARS_AHEAD = 16  # of the clip, where a take may run past it and `bars` does not say how far
_EDITS_WHOLE_CLIP = ("gap", "prompt", "fill", "octave", "swing")  # with any of these, no selection is needed
_TUNES: tuple[Role, ...] = ("melody", "counter", "chords", "bass", "drums")  # the likeliest to hold a tune first


@dataclass(frozen=True)
class Placement:
    """Where a clip lies among a DAW's tracks."""

    lanes: tuple[Lane, ...] = (Lane(),)
    order: tuple[int, ...] = (0,)  # the lane of each of the clip's parts
    meter: Meter = field(default_factory=Meter)  # the request's own, like the next two
    bars: range = range(1, 2)  # those of the clip
    start: int = 0  # where it starts, with any pickup

    @property
    def origin(self) -> int:
        return self.meter.start(self.bars.start)

    def gap(self, selection: str) -> str | None:
        return Selection.read(selection, self.meter).gap(self.bars)


def place(
    operation: Operation, parts: Sequence[Sequence[Sequence[float]]], sent: Mapping[str, Value]
) -> tuple[Placement, Clip, dict[str, Any]]:
    """The clip that a template's request is about, and the operation's own parameters for it."""
    given: dict[str, Any] = {name: value for name, value in sent.items() if value != ""}
    lanes, selected = read_lanes(str(given.pop(TRACKS.name, "")), parts), given.pop(SELECTION.name, None)
    has_gap = any(parameter.name == GAP.name for parameter in operation.own)
    is_ruled = RULED.read(given.pop(RULED.name, 0)) and has_gap and operation.name in OPERATIONS
    values = read_values(operation.name, operation.parameters, given)
    meter = Meter.parse(values.get("meter", "4/4"))
    selection = Selection.read(selected, meter) if selected else None

    start, end = _window(lanes, selection, meter, has_gap)
    first = 1 if is_ruled else _first_bar(meter, start, end)
    start = min(start, 0) if is_ruled else start
    bars = range(first, max(meter.bar_at(end - EARLY - 1), first) + 1)
    end, origin = min(end, meter.start(bars.stop)), meter.start(first)
    looks_ahead = not (has_gap or operation.whole_band) or "bars" in values
    horizon = meter.start(bars.stop + values.get("bars", _CONTEXT_BARS_AHEAD)) if looks_ahead or start >= end else end
    stated = _stated_roles(lanes, given.pop("roles", ""), values["drums"] if "drums" in given else None)
    given.pop("drums", None)
    tracks = {
        number: _track(lane, stated[number], start, end if lane.chosen else horizon, origin)
        for number, lane in enumerate(lanes)
    }
    order, chosen = _order(operation, lanes, tracks)
    if operation.clip == "context":
        tracks[order[0]] = Track()
    clip = Clip.of([tracks[number] for number in order], meter=meter.from_bar(first))
    has_notes = any(clip.parts[:chosen])

    if "meter" in given:
        given["meter"] = str(clip.meter)
    if end > origin and (has_notes or operation.clip == "needed" or operation.whole_band):
        given["length"] = min(end - origin, MAX_TICK)
    if selection and has_gap and "gap" not in given and not given.get("type"):
        given["gap"] = selection.gap(bars)
    if selection and not has_notes and any(p.name == "bars" and p.default is None for p in operation.own):
        given.setdefault("bars", len(bars) if end > origin else None)
    if PARTS in operation.own:
        given.setdefault("parts", " ".join(map(str, _in_gap(given.get("gap"), order[:chosen], lanes, clip, origin))))
    if "lock" in values:
        given["lock"] = _places(values["lock"], lanes[0], clip, origin) if order[0] == 0 else None
    if GAP in operation.own and has_notes and not given.get("gap") and not any(map(values.get, _EDITS_WHOLE_CLIP)):
        raise MotifbridgeError('select the bars to rewrite, or type them, as in "5-6"')
    return Placement(lanes, tuple(order), meter, bars, start), clip, given


def job_for(operation: Operation, clip: Clip, given: Mapping[str, object]) -> Job:
    """Of several chosen tracks, a prompt such as "busier drums" is about those that it names."""
    job = Job.of(operation, clip, given)
    named = job.prompted.reading.parts if job.prompted else ()
    parts = [part for part in job.own.get("parts", ()) if clip.roles[part] in named] if named else []
    return replace(job, own={**job.own, "parts": tuple(parts)}) if parts else job


def _window(lanes: Sequence[Lane], selection: Selection | None, meter: Meter, has_gap: bool) -> tuple[int, int]:
    """A range is the gap of an operation that has one, and otherwise the stretch to work on."""
    edges = [edge for lane in lanes if lane.chosen and lane.end > lane.start for edge in (lane.start, lane.end)]
    if selection and (selection.kind == "range" or not edges):
        edges = [*edges * has_gap, meter.start(selection.bars.start), meter.start(selection.bars.stop)]
    return min(edges, default=lanes[0].start), max(edges, default=lanes[0].start)


def _first_bar(meter: Meter, start: int, end: int) -> int:
    """Music that starts in the second half of a bar, and goes on past it, starts with a pickup."""
    bar = nearest_bar(meter, start)
    return max(bar if end > meter.start(bar) + EARLY else meter.bar_at(start), 1)


def _stated_roles(lanes: Sequence[Lane], text: str, drums: bool | None) -> list[Role | None]:
    """What the user says wins over what the DAW shows."""
    typed = parse_roles(str(text))
    if len(typed) > len(lanes):
        raise MotifbridgeError(f"roles has {len(typed)} words, but there are {len(lanes)} tracks; give one each")
    are_drums = [lanes[0].drums if drums is None else drums, *(lane.drums for lane in lanes[1:])]
    return [
        dict(enumerate(typed)).get(number) or ("drums" if is_so else None) for number, is_so in enumerate(are_drums)
    ]


def _track(lane: Lane, role: Role | None, start: int, end: int, origin: int) -> Track:
    """Where the window cuts a clip, a note played just before a bar line goes with the bar after it."""
    if lane.chosen:
        end = end - EARLY if lane.end > end + EARLY else min(end, lane.end)
    notes = (note._replace(start=note.start - origin) for note in lane.sounding if start - EARLY <= note.start < end)
    pedal = ((p.start - origin, p.end - origin) for p in lane.presses if p.start < end and p.end > start)
    return Track(tuple(notes), role, name=lane.name, pedal=tuple(pedal))


def _order(operation: Operation, lanes: Sequence[Lane], tracks: Mapping[int, Track]) -> tuple[list[int], int]:
    """The lanes that become parts, and how many of the first are worked on."""
    chosen = [number for number, lane in enumerate(lanes) if lane.chosen]
    context = [number for number, lane in enumerate(lanes) if not lane.chosen and tracks[number].notes]
    played = [number for number in chosen if tracks[number].notes]
    if operation.whole_band:  # a song rewrites every part that it is given
        return played + context * (operation.clip != "needed"), len(played)
    if PARTS in operation.own:
        return chosen + context, len(chosen)
    if operation.clip == "context" or len(played) < 2:
        first = [n for n in chosen if (n in played) != (operation.clip == "context")] or chosen
    else:
        roles = dict(zip(played, Clip.of(tracks[number] for number in played).roles, strict=True))
        first = sorted(played, key=lambda number: _TUNES.index(roles[number]))
    return [first[0], *(number for number in played if number != first[0]), *context], 1


def _in_gap(gap: str | None, chosen: Sequence[int], lanes: Sequence[Lane], clip: Clip, origin: int) -> Sequence[int]:
    """Of several chosen parts, one whose clip lies wholly elsewhere is left alone."""
    runs = parse_bars(GAP.read(gap)) if gap and len(chosen) > 1 else []
    spans = [(origin + clip.meter.start(run.start), origin + clip.meter.start(run.stop)) for run in runs]
    there = [
        part
        for part, lane in enumerate(lanes[number] for number in chosen)
        if lane.start >= lane.end or any(lane.start + EARLY < end and start < lane.end - EARLY for start, end in spans)
    ]
    return there if spans and there else range(len(chosen))


def _places(indices: Sequence[int], lane: Lane, clip: Clip, origin: int) -> list[int]:
    """Where the lane's notes, counted in the order sent, stand in the clip."""
    places: dict[Note, int] = {note._replace(start=note.start + origin): at for at, note in enumerate(clip.notes)}
    return [places[lane.notes[i]] for i in indices if 0 <= i < len(lane.notes) and lane.notes[i] in places]

"""The `inpaint` and `extend` operations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from ..decoding.takes import distinct_takes
from ..harmony.reading import read_chords
from ..inpaint.filling import Controls, Filling
from ..inpaint.gap import Gap, parse_bars
from ..inpaint.kept import Inside
from ..inpaint.performance import perform
from ..inpaint.surroundings import Surroundings
from ..music.clip import MAX_TICK, Clip
from ..music.ending import last_bar
from ..music.errors import MotifbridgeError
from ..music.feel import Feel
from ..music.key import Key
from ..music.line import is_monophonic
from ..music.meter import EARLY
from ..music.note import Note, in_order, pitch_name
from ..music.pedal import is_unplayed, pedalled
from ..music.pushes import starting_between
from ..music.take import Ask, Take, octaves_towards
from ..runtime.runner import Runners

_GENERAL_MIDI_KIT = (36, 38, 42, 43, 45, 46, 48, 49, 51)
_ORDER = ("chords", "bass", "melody", "counter", "drums")  # the harmony first, for the rest to follow
_ROLE_RANGES = {"melody": (55, 86), "bass": (26, 57), "chords": (41, 81)}  # where the clip shows none


def inpaint(
    runners: Runners, clip: Clip, ask: Ask, gap: str | None = None, parts: Sequence[int] = (0,), **controls: Any
) -> list[Take]:
    has_notes = any(clip.parts[part] for part in parts)
    if gap is None and has_notes:
        raise MotifbridgeError(f'gap is missing; say which of the {clip.bars} bars to rewrite, as in "5-6"')
    runs = parse_bars(gap) if gap else [range(1, (clip.bars or 4) + 1)]
    if runs[-1][-1] > clip.bars:
        is_in_file = clip.source and clip.meter.start(runs[-1][-1]) < clip.source.end(parts[0])
        if has_notes and not is_in_file:
            raise MotifbridgeError(
                f"gap reaches bar {runs[-1][-1]}, but the clip has {clip.bars} bars; "
                "use extend, or give a length if it ends in silence"
            )
        clip = _lengthened(clip, runs[-1].stop)
    return _fill(runners, clip, ask, runs, parts, Controls(**controls), "inpaint")


def extend(
    runners: Runners, clip: Clip, ask: Ask, bars: int = 4, parts: Sequence[int] = (0,), **controls: Any
) -> list[Take]:
    """The new bars follow the last of these parts to end; any note already there is kept, and written around."""
    first = max(last_bar(clip, part) for part in parts) + 1
    clip = _lengthened(clip, first + bars)
    return _fill(runners, clip, ask, [range(first, first + bars)], parts, Controls(**controls), "extend")


def _lengthened(clip: Clip, until_bar: int) -> Clip:
    if (length := clip.meter.start(until_bar)) > MAX_TICK:
        raise MotifbridgeError(f"bar {until_bar - 1} lies past the limit of {MAX_TICK} ticks", "limit")
    return clip.changed(length=max(length, clip.length), open_ended=clip.open_ended)


def _fill(
    runners: Runners, clip: Clip, ask: Ask, runs: list[range], parts: Sequence[int], controls: Controls, name: str
) -> list[Take]:
    """One part after another. Each take's later parts hear its earlier ones."""
    clip = clip.with_roles([role if part in parts else None for part, role in enumerate(clip.roles)])
    first, *later = sorted(parts, key=lambda part: _ORDER.index(clip.roles[part]))
    takes = _fill_part(runners, clip, ask, runs, first, controls, name)
    for part in later:
        takes = [
            take.then(
                _fill_part(runners, take.clip, replace(ask, takes=1, seed=take.seed), runs, part, controls, name)[0]
            )
            for take in takes
        ]
    ignored = _without_effect(ask, controls, parts, all(clip.roles[part] == "drums" for part in parts))
    for run in runs:
        takes = list(_with_pedal(runners, takes, run))
    return [take.noting(ignored) for take in takes]


def _without_effect(ask: Ask, controls: Controls, parts: Sequence[int], are_drums: bool) -> list[str]:
    idle = {
        "key": ask.key and are_drums,
        "role": controls.role and are_drums,
        "ending": controls.ending and (are_drums or controls.keep),
        "lock": controls.lock and 0 not in parts,
    }
    return [name for name, is_idle in idle.items() if is_idle]


def _with_pedal(runners: Runners, takes: list[Take], run: range) -> Iterator[Take]:
    """New bars are pedalled as the old ones are. Over rewritten notes, the user's pedalling stays."""
    clip = takes[0].base
    start, end = clip.meter.start(run.start), clip.meter.start(run.stop)
    parts = [p for p in takes[0].parts if clip.tracks[p].pedal and is_unplayed(clip.tracks[p], start, end)]
    if not parts:
        yield from takes
        return
    bars = clip.excerpt(run.start, len(run))
    for take in takes:
        runners.checkpoint()
        new = {part: starting_between(notes, start - EARLY, end - EARLY) for part, notes in take.parts.items()}
        moved = {part: tuple(n._replace(start=n.start - start) for n in notes) for part, notes in new.items()}
        heard = bars.changed(parts=[moved.get(part, notes) for part, notes in enumerate(bars.parts)])
        changes = [start + span.start for span in read_chords(heard)]
        tracks = list(take.base.tracks)
        for part in parts:
            tracks[part] = replace(
                tracks[part], pedal=pedalled(tracks[part], new[part], start, end, clip.meter, changes)
            )
        yield replace(take, base=take.base.changed(tracks=tuple(tracks)))


def _fill_part(
    runners: Runners, whole: Clip, ask: Ask, runs: list[range], part: int, controls: Controls, name: str
) -> list[Take]:
    company = (track for index, track in enumerate(whole.tracks) if index != part and whole.roles[index] != "drums")
    clip = whole.changed(tracks=(whole.tracks[part], *company))
    gap = Gap.of(runs, clip)
    label, details = f"{name} {gap}", {}
    held = gap.held_through([note for note in clip.notes if not gap.replaces(note)])
    if held and not clip.drums and is_monophonic(clip.notes):
        details["note"] = f"a held note fills bars {Gap.of(held, clip)}; to replace it, rewrite the bar where it starts"
        if held == runs:
            key, parts = ask.key or Key.detect(clip.pitched_notes()), {part: tuple(filter(gap.covers, clip.notes))}
            label += " (a held note fills the gap)"
            return [
                Take(whole, parts, gap.edges[0][0], gap.edges[-1][1], gap.spans, ask.seed, key, label, details)
            ] * ask.takes
        gap = Gap.of([run for run in runs if run not in held], clip)

    outside = [note for note in clip.notes if not gap.replaces(note)]
    there = [index for index, note in enumerate(clip.notes) if gap.replaces(note)]
    controls = replace(controls, lock=there if name == "extend" else controls.lock if part == 0 else ())
    filling = _plan(clip, ask, gap, outside, controls)
    donors = [*outside, *filling.inside.notes] or [note for notes in clip.parts[1:] for note in notes]
    feel = Feel(in_order(donors), clip.meter, clip.drums)
    in_spans, replaced = list(filter(gap.covers, outside)), tuple(clip.notes[index] for index in there)

    heard = Key.detect(clip.pitched_notes()) if clip.drums else filling.around.key
    takes = []
    for seed, written in distinct_takes(
        ask, lambda seeds: filling.write(runners, seeds), lambda notes: notes[:, :2].tobytes()
    ):
        runners.checkpoint()
        notes = perform(filling, feel, written, seed)
        key = ask.key or heard or Key.detect(notes)
        parts = {part: in_order([*in_spans, *notes])}
        named = f"{label} (identical to what was there)" if in_order(notes) == replaced else label
        takes.append(Take(whole, parts, gap.edges[0][0], gap.edges[-1][1], gap.spans, seed, key, named, details))
    return takes


def _plan(clip: Clip, ask: Ask, gap: Gap, outside: list[Note], controls: Controls) -> Filling:
    inside = Inside.of(clip, gap, controls.lock, wanted=bool(controls.keep) or controls.amount < 1)
    if controls.keep and not inside.notes:
        raise MotifbridgeError(f"keep is {controls.keep}, but bars {gap} hold no notes to keep")
    known = in_order([*outside, *inside.notes])
    stated = clip.tracks[0].role
    role = controls.role or (None if known else stated if stated in _ROLE_RANGES else "melody")
    controls = replace(controls, drums=clip.drums, role=role)

    if clip.drums:
        kit = {note.pitch for note in known or clip.notes} or set(_GENERAL_MIDI_KIT)
        pitches = [pitch for pitch in replace(ask, key=None).allowed() if pitch in kit]
    else:
        pitches = ask.allowed(*_ROLE_RANGES[role]) if role and not known else ask.allowed()
    if not pitches:
        raise MotifbridgeError(f"low and high leave no {'drum of this clip' if clip.drums else f'note of {ask.key}'}")
    if controls.keep == "pitches" and (stray := {note.pitch for note in inside.notes} - set(pitches)):
        raise MotifbridgeError(f"keep is pitches, but {pitch_name(min(stray))} is outside the key or range given")

    monophonic = role in ("melody", "bass") if role else is_monophonic(known)
    lift = (
        0 if clip.drums or inside.notes or not outside else octaves_towards(median(n.pitch for n in outside), pitches)
    )
    around = Surroundings(clip, gap, outside, lift)
    return Filling(
        ask, controls, around, inside, pitches, monophonic and not gap.held_through(outside) and not clip.drums
    )

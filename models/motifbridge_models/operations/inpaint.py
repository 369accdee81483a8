"""The `inpaint` and `extend` operations."""

from __future__ import annotations

from dataclasses import replace
from statistics import median
from typing import Any

from ..decoding.takes import distinct_takes
from ..inpaint.filling import Controls, Filling
from ..inpaint.gap import Gap, parse_bars
from ..inpaint.kept import Inside
from ..inpaint.performance import perform
from ..inpaint.surroundings import Surroundings
from ..music.clip import MAX_TICK, Clip
from ..music.errors import MotifbridgeError
from ..music.feel import Feel
from ..music.key import Key
from ..music.line import is_monophonic
from ..music.meter import QUARTER
from ..music.note import Note, in_order, pitch_name
from ..music.take import Ask, Take, octaves_towards
from ..runtime.runner import Runners

_GENERAL_MIDI_KIT = (36, 38, 42, 43, 45, 46, 48, 49, 51)
_ROLE_RANGES = {"melody": (55, 86), "bass": (26, 57), "chords": (41, 81)}  # where the clip shows none


def inpaint(runners: Runners, clip: Clip, ask: Ask, gap: str | None = None, **controls: Any) -> list[Take]:
    if gap is None and clip.notes:
        raise MotifbridgeError(f'gap is missing; say which of the {clip.bars} bars to rewrite, as in "5-6"')
    runs = parse_bars(gap) if gap else [range(1, (clip.bars or 4) + 1)]
    if runs[-1][-1] > clip.bars:
        if clip.notes:
            raise MotifbridgeError(
                f"gap reaches bar {runs[-1][-1]}, but the clip has {clip.bars} bars; "
                "use extend, or give a length if it ends in silence"
            )
        clip = _lengthened(clip, runs[-1].stop)
    bars = Gap.of(runs, clip)
    outside = [note for note in clip.notes if not bars.replaces(note)]
    return _fill(runners, clip, ask, bars, outside, Controls(**controls), f"inpaint {bars}")


def extend(runners: Runners, clip: Clip, ask: Ask, bars: int = 4, **controls: Any) -> list[Take]:
    """The new bars follow the clip's length; any note already there is kept, and written around."""
    run = range(clip.bars + 1, clip.bars + 1 + bars)
    clip = _lengthened(clip, run.stop)
    gap = Gap.of([run], clip)
    there = [index for index, note in enumerate(clip.notes) if gap.replaces(note)]
    outside = [note for note in clip.notes if not gap.replaces(note)]
    chosen = replace(Controls(**controls), lock=there)
    return _fill(runners, clip, ask, gap, outside, chosen, f"extend {gap}")


def _lengthened(clip: Clip, until_bar: int) -> Clip:
    if (length := clip.meter.start(until_bar)) > MAX_TICK:
        raise MotifbridgeError(f"bar {until_bar - 1} lies past the limit of {MAX_TICK} ticks", "limit")
    return clip.changed(length=length)


def _fill(
    runners: Runners, clip: Clip, ask: Ask, gap: Gap, outside: list[Note], controls: Controls, label: str
) -> list[Take]:
    clip = clip.with_roles(["drums"]) if controls.drums else clip
    filling = _plan(clip, ask, gap, outside, controls)
    donors = [*outside, *filling.inside.notes] or [note for part in clip.parts[1:] for note in part]
    feel = Feel(in_order(donors), clip.meter, clip.drums)
    in_spans = [note for note in outside if gap.run_of(note) is not None]

    replaced = tuple(note for note in clip.notes if gap.replaces(note))
    takes = []
    for seed, written in distinct_takes(
        ask, lambda seeds: filling.write(runners, seeds), lambda notes: notes[:, :2].tobytes()
    ):
        notes = perform(filling, feel, written, seed)
        key = ask.key or filling.around.key or Key.detect(notes)
        parts = {0: in_order([*in_spans, *notes])}
        named = f"{label} (identical to what was there)" if in_order(notes) == replaced else label
        takes.append(Take(clip, parts, gap.edges[0][0], gap.edges[-1][1], gap.spans, seed, key, named))
    return takes


def _plan(clip: Clip, ask: Ask, gap: Gap, outside: list[Note], controls: Controls) -> Filling:
    inside = Inside.of(clip, gap, controls.lock, wanted=bool(controls.keep) or controls.amount < 1)
    if controls.keep and not inside.notes:
        raise MotifbridgeError(f"keep is {controls.keep}, but bars {gap} hold no notes to keep")
    known = in_order([*outside, *inside.notes])
    role = controls.role or (None if known else "melody")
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

    # A note that sounds through a whole gap would leave one voice nothing to play.
    held = [note for note in outside if note.duration > QUARTER // 2 and note.end > gap.edges[0][0]]
    smothered = any(
        n.start < start and n.end > max(end - QUARTER // 2, start) for start, end in gap.edges for n in held
    )
    monophonic = role in ("melody", "bass") if role else is_monophonic(known)
    lift = (
        0 if clip.drums or inside.notes or not outside else octaves_towards(median(n.pitch for n in outside), pitches)
    )
    around = Surroundings(clip, gap, outside, lift)
    return Filling(ask, controls, around, inside, pitches, monophonic and not smothered and not clip.drums)

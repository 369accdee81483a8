"""The `inpaint` and `extend` operations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..inpaint.gap import Gap, parse_bars
from ..music.clip import MAX_TICK, Clip
from ..music.ending import last_bar
from ..music.errors import MotifbridgeError
from ..music.feel import without_clashes
from ..music.note import in_order, pitch_name
from ..music.progression import bars_in
from ..music.take import Ask, Take
from ..runtime.runners import Runners
from .band.band_writer import BandWriter
from .band.direction import Direction
from .band.harmony import keyed, with_given_chords
from .band.takes import chosen, identity, joined, landing_span, take_of


def inpaint(
    runners: Runners, clip: Clip, ask: Ask, gap: str | None = None, parts: Sequence[int] = (0,), **parameters: Any
) -> list[Take]:
    """Without a gap, words that edit a clip, such as "busier", are about all of it."""
    clip, ask, direction = _directed(clip, ask, parts, parameters)
    has_notes = any(clip.parts[part] for part in parts)
    if gap is None and has_notes and not (direction.mood or direction.only_moves_notes):
        raise MotifbridgeError(f'gap is missing; say which of the {clip.bars} bars to rewrite, as in "5-6"')
    runs = parse_bars(gap) if gap else [range(1, (clip.bars or 4) + 1)]
    if gap is None and has_notes and direction.fill and not direction.reshapes:
        runs = [runs[0][-1:]]
    if runs[-1][-1] > clip.bars:
        is_in_file = clip.source and clip.meter.start(runs[-1][-1]) < clip.source.end(parts[0])
        if has_notes and not is_in_file:
            raise MotifbridgeError(
                f"gap reaches bar {runs[-1][-1]}, but the clip has {clip.bars} bars; "
                "use extend, or give a length if it ends in silence"
            )
        clip = _lengthened(clip, runs[-1].stop)
    # More chords than the gap has bars are the whole clip's.
    bars = range(runs[0].start, runs[-1].stop)
    bars = range(1, clip.bars + 1) if direction.chords and bars_in(direction.chords) > len(bars) else bars
    clip = with_given_chords(clip, bars, direction.chords, ask.key)
    return _takes(BandWriter(runners, clip, ask, direction, runs, parts), "inpaint")


def extend(
    runners: Runners, clip: Clip, ask: Ask, bars: int = 4, parts: Sequence[int] = (0,), **parameters: Any
) -> list[Take]:
    """The new bars follow the last of these parts to end; any note already there is kept, and written around."""
    clip, ask, direction = _directed(clip, ask, parts, parameters)
    first = max(last_bar(clip, part) for part in parts) + 1
    run = range(first, first + bars)
    clip = with_given_chords(_lengthened(clip, run.stop), run, direction.chords, ask.key)
    return _takes(BandWriter(runners, clip, ask, direction, [run], parts, keeps_what_is_there=True), "extend")


def _directed(clip: Clip, ask: Ask, parts: Sequence[int], parameters: dict[str, Any]) -> tuple[Clip, Ask, Direction]:
    parameters.pop("role", None)  # the clip states it by now
    clip = clip.with_roles(clip.roles)
    direction = Direction.of([clip.roles[part] for part in parts], parameters)
    return clip, keyed(ask, clip, direction.mood), direction


def _lengthened(clip: Clip, until_bar: int) -> Clip:
    if (length := clip.meter.start(until_bar)) > MAX_TICK:
        raise MotifbridgeError(f"bar {until_bar - 1} lies past the limit of {MAX_TICK} ticks", "limit")
    return clip.changed(length=max(length, clip.length), open_ended=clip.open_ended)


def _takes(band: BandWriter, name: str) -> list[Take]:
    clip, ask, parts, runs = band.clip, band.ask, band.parts, band.runs
    has_drums = any(clip.roles[part] == "drums" for part in parts)
    spans = joined([*(span for w in band.writers for span in w.gap.spans), *landing_span(band.landing) * has_drums])
    label, notes = f"{name} {band.writers[0].gap}", {}
    for writer in (writer for writer in band.writers if writer.held):
        bars = Gap.of(writer.held, clip)
        notes = {"note": f"a held note fills bars {bars}; to replace it, rewrite the bar where it starts"}
    if is_held := all(writer.held == list(runs) for writer in band.writers):
        label += " (a held note fills the gap)"

    if name == "inpaint" and band.direction.only_moves_notes and any(clip.parts[part] for part in parts):
        written = [(ask.seed, _moved(band))] * ask.takes
    else:
        is_fixed = band.direction.controls.amount == 0  # nothing is left to write, so there is nothing to try again
        written = chosen(replace(ask, takes=1) if is_fixed else ask, band.write, clip, parts, spans, not is_fixed)
        written *= ask.takes // len(written)
    takes, was = [], identity(clip, parts, spans)
    for seed, after in written:
        band.runners.checkpoint()
        after = band.played(after, seed if ask.temperature else 0)
        is_same = not is_held and identity(after, parts, spans) == was and not band.direction.swing
        named = f"{label} (identical to what was there)" if is_same else label
        take = take_of(clip, after, parts, range(runs[0].start, runs[-1].stop), spans, band.key, seed, named)
        take = replace(take, details={**take.details, **notes})
        takes.append(take.noting(band.direction.without_effect(ask, clip, parts)))
    return takes


def _moved(band: BandWriter) -> Clip:
    """The same notes, by whole octaves."""
    parts, allowed = list(band.clip.parts), band.ask.allowed()
    for writer in (writer for writer in band.writers if not writer.alone.drums):
        shift, (staying, moving) = 12 * band.direction.octave, writer.gap.split(writer.alone.notes)
        if stray := [note.pitch for note in moving if shift and note.pitch + shift not in allowed]:
            raise MotifbridgeError(f"{pitch_name(stray[0])} cannot move by {shift} semitones within the key and range")
        moved = [note._replace(pitch=note.pitch + shift) for note in moving]
        parts[writer.part] = in_order([*staying, *without_clashes(moved, staying, monophonic=False)])
    return band.clip.changed(parts=parts)

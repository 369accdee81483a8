"""Chooses among written clips, and turns the chosen ones into takes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...decoding.takes import check_size, distinct_takes, note_f1
from ...harmony.keys import read_key
from ...music.clip import Clip
from ...music.encoded import PITCHES
from ...music.grid import note_array, snap
from ...music.key import Key
from ...music.meter import EARLY, MAX_TICK
from ...music.progression import progression_text
from ...music.pushes import starting_between
from ...music.take import Ask, Span, Take
from .harmony import heard_chords

_DRAWS = 16  # at temperature 0

Identity = frozenset[int]  # each note's part, written start and pitch, as one number


def identity(clip: Clip, parts: Iterable[int], spans: Sequence[Span]) -> Identity:
    notes: list[int] = []
    for part in parts:
        played = note_array([note for span in spans for note in starting_between(clip.parts[part], *span)])
        notes += ((snap(played[:, 1], clip.meter) + part * 4 * MAX_TICK) * PITCHES + played[:, 0]).tolist()
    return frozenset(notes)


def chosen(
    ask: Ask,
    write: Callable[[Sequence[int]], list[Clip]],
    before: Clip,
    parts: Sequence[int],
    spans: Sequence[Span],
    must_differ: bool = True,
) -> list[tuple[int, Clip]]:
    """Above temperature 0, none is what was there and no two are twins. At 0, the one most like the rest of a batch."""
    # A part from nothing is held twice: as it is written, and as it is played.
    check_size(ask, sum(end - start for start, end in spans), sum(1 if before.parts[part] else 2 for part in parts))
    if ask.temperature:
        was = (identity(before, parts, spans) or None) if must_differ else None
        return distinct_takes(ask, write, lambda clip: identity(clip, parts, spans), note_f1, was)
    clips = write(range(_DRAWS))
    notes = [identity(clip, parts, spans) for clip in clips]
    return [(ask.seed, clips[np.argmax([sum(note_f1(one, other) for other in notes) for one in notes])])] * ask.takes


def joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(result[-1][1], end)
        else:
            result.append((start, end))
    return tuple(result)


def take_of(
    before: Clip,
    after: Clip,
    parts: Sequence[int],
    bars: range,
    spans: Sequence[Span],
    key: Key | None,
    seed: int,
    label: str,
) -> Take:
    """`before` has as many tracks as `after`."""
    notes = {
        p: tuple(note for span in spans for note in starting_between(after.parts[p], *span)) for p in sorted(parts)
    }
    tracks = tuple(
        replace(new, notes=old.notes) if new is not old else old
        for old, new in zip(before.tracks, after.tracks, strict=True)
    )
    key, chords = key or read_key(after) or Key(0), after.progression
    if not chords and any(track.pedal or (track.notes and track.role in ("chords", "bass")) for track in after.tracks):
        chords = heard_chords(after, [bars], range(len(after.tracks)), margin=2)
    details = {"chords": progression_text(chords, after.meter, bars.start, len(bars), key)} if chords else {}
    base = after.changed(tracks=tracks, progression=chords)
    start, end = after.meter.start(bars.start), after.meter.start(bars.stop)
    return Take(base, notes, start, end, tuple(spans), seed, key, label, details)


def landing_span(tick: int | None) -> list[Span]:
    return [] if tick is None else [(max(tick - EARLY, 0), tick + EARLY)]

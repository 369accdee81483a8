"""Moves stretches of a clip about: every part, with its pedal and the chords."""

from collections.abc import Container, Sequence
from dataclasses import replace

from ...music.clip import Clip
from ...music.feel import without_clashes
from ...music.line import is_monophonic
from ...music.meter import EARLY
from ...music.note import Note, in_order
from ...music.progression import Progression


def cut(clip: Clip, first_bar: int, bars: int) -> Clip:
    """Those bars, from tick 0. No note rings past their end."""
    start, end = clip.meter.start(first_bar), clip.meter.start(first_bar + bars)
    excerpt = clip.excerpt(first_bar, bars)
    parts = [tuple(n._replace(duration=min(n.duration, end - start - n.start)) for n in p) for p in excerpt.parts]
    chords = tuple(
        span._replace(start=max(span.start, start) - start, end=min(span.end, end) - start)
        for span in clip.progression
        if span.end > start and span.start < end
    )
    return excerpt.changed(parts=parts, progression=chords)


def chained(clips: Sequence[Clip], first: int = 0) -> Clip:
    """One after another; all have the same tracks. Where notes meet, those of `clips[first]` stay as they are."""
    offsets = [sum(clip.length for clip in clips[:index]) for index in range(len(clips) + 1)]
    tracks = []
    for part, track in enumerate(clips[0].tracks):
        moved = [[n._replace(start=n.start + at) for n in c.parts[part]] for c, at in zip(clips, offsets, strict=False)]
        fixed = moved.pop(first)
        rest = [note._replace(start=max(note.start, 0)) for notes in moved for note in notes if note.start >= -EARLY]
        pedal = [(d + at, u + at) for c, at in zip(clips, offsets, strict=False) for d, u in c.tracks[part].pedal]
        pedal = [
            (down, min(up, later)) for (down, up), (later, _) in zip(pedal, [*pedal[1:], (2**31, 0)], strict=False)
        ]
        is_line = track.role != "drums" and all(is_monophonic(clip.parts[part]) for clip in clips)
        notes = in_order([*fixed, *without_clashes(rest, fixed, is_line)])
        tracks.append(replace(track, notes=notes, pedal=tuple(press for press in pedal if press[0] < press[1])))
    chords: Progression = tuple(
        span._replace(start=span.start + at, end=span.end + at)
        for clip, at in zip(clips, offsets, strict=False)
        for span in clip.progression
    )
    return clips[0].changed(tracks=tuple(tracks), length=offsets[-1], progression=chords)


def repeated(loop: Clip, bars: int) -> Clip:
    """For that many bars, the last pass cut short."""
    passes, left = divmod(bars, loop.bars)
    return chained([loop] * passes + ([cut(loop, 1, left)] if left else []))


def only(clip: Clip, parts: Container[int]) -> Clip:
    tracks = (t if part in parts else replace(t, notes=(), pedal=()) for part, t in enumerate(clip.tracks))
    return clip.changed(tracks=tuple(tracks))


def louder(notes: Sequence[Note], velocity: int) -> tuple[Note, ...]:
    return tuple(note._replace(velocity=min(max(note.velocity + velocity, 1), 127)) for note in notes)

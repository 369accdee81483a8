"""The `arrange` operation: new parts for whatever is there."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ..music.clip import Clip
from ..music.errors import MotifbridgeError, quoted
from ..music.instruments import USUAL_PROGRAMS
from ..music.note import Note
from ..music.progression import bars_in
from ..music.take import Ask, Take
from ..music.track import ROLES, Role, Track
from ..runtime.runners import Runners
from .band.band_writer import BandWriter, write_together
from .band.direction import Direction
from .band.harmony import keyed, with_given_chords
from .band.takes import chosen, take_of

BACKING: tuple[Role, ...] = ("chords", "bass", "drums")
MAX_BARS = 256
_USUAL_BARS = 8

Tunes = Callable[[Sequence[int]], list[tuple[Note, ...]]]  # a melody for each seed


def arrange(
    runners: Runners, clip: Clip, ask: Ask, add: str | None = None, bars: int | None = None, **parameters: Any
) -> list[Take]:
    """New parts are numbered after the last one sent, or from 0 if none was."""
    mood = parameters.get("mood")
    roles = parse_added(add) if add else missing_roles(clip, mood.reading.without if mood else ())
    if not roles:
        raise MotifbridgeError('the clip has chords, bass and drums already; say what to add, as in add "counter"')
    direction = Direction.of(roles, parameters)
    bars = bars or clip.bars or bars_for(direction.chords)
    if bars > MAX_BARS:
        raise MotifbridgeError(f"the clip has {bars} bars; arrange writes up to {MAX_BARS}, so give bars", "limit")
    sent = clip.tracks if any(clip.parts) or len(clip.tracks) > 1 else ()
    clip = with_new_tracks(clip.changed(tracks=sent, source=clip.source if sent else None), roles, direction)
    return arranged(runners, clip, keyed(ask, clip, mood), range(len(sent), len(clip.tracks)), bars, direction)


def arranged(
    runners: Runners,
    clip: Clip,
    ask: Ask,
    parts: Sequence[int],
    bars: int,
    direction: Direction,
    tunes: Tunes | None = None,
) -> list[Take]:
    """Those parts, which are empty, written from bar 1. `tunes` write the first, a melody."""
    run, end = range(1, bars + 1), clip.meter.start(bars + 1)
    clip = with_given_chords(clip.changed(length=max(clip.length, end)), run, direction.chords, ask.key)
    spans = [(0, end)]
    band = BandWriter(runners, clip, ask, direction, [run], parts[1:] if tunes else parts)

    def write(seeds: Sequence[int]) -> list[Clip]:
        if not tunes:
            return band.write(seeds)
        bands = [replace(band, clip=clip.with_part(parts[0], tune)) for tune in tunes(seeds)]
        clips = [each.planned([seed])[0] for each, seed in zip(bands, seeds, strict=True)]
        return write_together(bands, clips, seeds)

    label = f"{', '.join(clip.roles[part] for part in parts)} for {bars} bars"
    takes = []
    for seed, written in chosen(ask, write, clip, parts, spans):
        runners.checkpoint()
        take = take_of(
            clip, band.played(written, seed if ask.temperature else 0), parts, run, spans, band.key, seed, label
        )
        tempo = {"tempo": clip.tempo} if clip.tempo and len(parts) == len(clip.tracks) else {}
        takes.append(
            replace(take, details={**take.details, **tempo}).noting(direction.without_effect(ask, clip, parts))
        )
    return takes


def parse_added(text: str) -> list[Role]:
    words = [word for word in re.findall(r"[^\s,;+&]+", text.lower()) if word != "and"]
    roles = [next((role for role in ROLES if role.rstrip("s") == word.rstrip("s")), None) for word in words]
    if not words or None in roles:
        raise MotifbridgeError(f"add is {quoted(text)}; use any of {', '.join(ROLES)}")
    return [role for role in dict.fromkeys(roles) if role]


def missing_roles(clip: Clip, unwanted: Sequence[str] = ()) -> list[Role]:
    there = {role for role, notes in zip(clip.roles, clip.parts, strict=True) if notes}
    return [role for role in BACKING if role not in there and role not in unwanted]


def with_new_tracks(clip: Clip, roles: Sequence[Role], direction: Direction) -> Clip:
    """Music from nothing takes its genre's tempo."""
    genre, tracks = direction.genre, list(clip.with_roles(clip.roles).tracks) if clip.tracks else []
    for role in roles:
        program = direction.programs.get(role, genre.program(role) if genre else USUAL_PROGRAMS[role])
        tracks.append(Track(role=role, instrument=program, name=role.capitalize()))
    tempo = clip.tempo or (genre.tempo if genre and not any(clip.parts) else None)
    return clip.changed(tracks=tuple(tracks), tempo=tempo)


def bars_for(chords: str | None) -> int:
    """Whole rounds of the chords, up to the usual length if they are shorter."""
    spelt = bars_in(chords) if chords else _USUAL_BARS
    return spelt * max(_USUAL_BARS // spelt, 1)

"""The `song` operation: a loop or a hook, grown into sections."""

from dataclasses import replace
from typing import Any

from ...music.clip import Clip
from ...music.errors import MotifbridgeError
from ...music.meter import EARLY
from ...music.take import Ask, Take, whole_span
from ...music.track import Role, Track
from ...runtime.runners import Runners
from ..arrange import missing_roles, with_new_tracks
from ..band.direction import Direction
from ..band.harmony import keyed
from ..band.takes import chosen, take_of
from .form import KINDS, LIFT, MAX_SECTION_BARS, home_of, parse_form, usual_form
from .writing import Songwriter


def song(runners: Runners, clip: Clip, ask: Ask, form: str | None = None, **parameters: Any) -> list[Take]:
    """Every part is written from tick 0. The band is completed, and one more part joins for a chorus or a drop."""
    if not any(clip.parts) or not clip.bars:
        raise MotifbridgeError("song grows a loop or a hook, and the clip has no notes; arrange starts from nothing")
    if clip.bars > MAX_SECTION_BARS:
        raise MotifbridgeError(f"the clip has {clip.bars} bars; song grows a loop of up to {MAX_SECTION_BARS}", "limit")
    if len({clip.meter.signature(bar) for bar in range(1, clip.bars + 1)}) > 1:
        raise MotifbridgeError(f"meter is {clip.meter}; song needs a loop in one meter")
    entries = parse_form(form) if form else usual_form(clip.bars)
    home, mood, sent = home_of(entries, clip.bars), parameters.get("mood"), len(clip.tracks)
    missing = missing_roles(clip, mood.reading.without if mood else ())
    lifts = any(LIFT in KINDS[name].plays for name, _ in entries if name != entries[home].name)
    lift: list[Role] = ["counter" if "melody" in clip.roles else "melody"] if lifts else []
    direction = Direction.of([*missing, *lift], parameters)

    # The file's other events would no longer stand beside their notes, so a song is a file of its own.
    meter = replace(clip.meter, signatures=clip.meter.signatures[:1])
    loop = clip.changed(meter=meter, length=meter.start(clip.bars + 1), source=None, sections=())
    loop = with_new_tracks(loop, [*missing, *lift], direction)
    fills = -1
    if "drums" in clip.roles and "drums" not in missing and len(entries) > 1:
        fills, kit = len(loop.tracks), clip.tracks[clip.roles.index("drums")].instrument
        loop = loop.changed(tracks=(*loop.tracks, Track(role="drums", instrument=kit, name="Fills")))
    added, ask = range(sent, sent + len(missing)), keyed(ask, clip, mood)
    writer = Songwriter(runners, loop, ask, direction, entries, home, added, added.stop if lifts else None, fills)

    bars = range(1, sum(entry.bars for entry in entries) + 1)
    parts, end = range(len(loop.tracks)), meter.start(bars.stop)
    ignored = ["fill"] * (direction.fill and len(entries) == 1)
    ignored += ["chords"] * bool(direction.chords and not {"chords", "bass"} <= set(missing))
    takes = []
    for seed, written in chosen(ask, writer.write, loop, parts, [(-EARLY, end)]):
        if fills >= 0 and not written.parts[fills]:
            written = written.changed(tracks=written.tracks[:-1])
        spans = [whole_span(notes, end) for notes in (*written.parts, *clip.parts)]
        span, count = (min(start for start, _ in spans), max(stop for _, stop in spans)), len(written.tracks)
        before = loop.changed(tracks=loop.tracks[:count])
        take = take_of(before, written, parts[:count], bars, [span], writer.key, seed, f"song of {len(bars)} bars")
        takes.append(take.noting([*ignored, *direction.unused]))
    return takes

"""A clip's pedal and sections as the text that a take's details, and OSC, carry."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from .clip import Clip
from .errors import MotifbridgeError, quoted
from .meter import MAX_TICK, Meter
from .section import Section
from .take import Take
from .track import Presses, are_in_order


def pedal_text(pedals: Mapping[int, Presses]) -> str:
    """As in "0: 96-3792 3936-7632; 2: 0-960"."""
    return "; ".join(" ".join([f"{part}:", *(f"{d}-{u}" for d, u in presses)]) for part, presses in pedals.items())


def parse_pedal(text: str) -> dict[int, Presses]:
    pedals = {}
    for group in filter(str.strip, text.split(";")):
        part, _, listed = group.rpartition(":")
        matches = [re.fullmatch(r"(-?\d{1,8})-(-?\d{1,8})", word) for word in listed.replace(",", " ").split()]
        presses = tuple((int(match[1]), int(match[2])) for match in matches if match)
        is_ordered = are_in_order(presses) and all(down >= -MAX_TICK and up <= MAX_TICK for down, up in presses)
        if not (all(matches) and is_ordered and re.fullmatch(r"\d{0,4}", part.strip())):
            raise MotifbridgeError(
                f'pedal is {quoted(text)}; use each part\'s presses in order: "0: 96-3792 3936-7632"'
            )
        pedals[int(part.strip() or 0)] = presses
    return pedals


def with_pedal(clip: Clip, pedals: Mapping[int, Presses], start: int = -MAX_TICK, end: int = MAX_TICK) -> Clip:
    """In those parts, these presses replace the ones that touch the stretch from `start` to `end`."""
    if pedals and max(pedals) >= len(clip.tracks):
        raise MotifbridgeError(f"pedal names part {max(pedals)}, but the last part sent is {len(clip.tracks) - 1}")
    tracks = list(clip.tracks)
    for part, presses in pedals.items():
        staying = set(tracks[part].pedal) - set(_touching(tracks[part].pedal, start, end))
        tracks[part] = replace(tracks[part], pedal=tuple(sorted({*staying, *presses})))
    return clip.changed(tracks=tuple(tracks)) if pedals else clip


def pedal_of(take: Take) -> dict[int, Presses]:
    """For each part written that has a pedal, the presses that touch the take."""
    tracks = {part: take.base.tracks[part] for part in take.parts if part < len(take.base.tracks)}
    return {part: _touching(track.pedal, *pedal_reach(take)) for part, track in tracks.items() if track.pedal}


def pedal_reach(take: Take) -> tuple[int, int]:
    return min([take.start, *(start for start, _ in take.spans[:1])]), take.end


def _touching(presses: Presses, start: int, end: int) -> Presses:
    return tuple((down, up) for down, up in presses if down <= end and up >= start)


def sections_text(sections: Sequence[Section], meter: Meter) -> str:
    """As in "intro 4, verse 8": names, and lengths in bars."""
    return ", ".join(f"{name} {meter.bar_at(end) - meter.bar_at(start)}" for name, start, end in sections)


def parse_sections(text: str, meter: Meter) -> tuple[Section, ...]:
    """The reverse, for sections that run on from bar 1."""
    sections, bar = [], 1
    for name, bars in re.findall(r"(.+?) (\d+)(?:, |$)", text):
        sections.append(Section(name, meter.start(bar), meter.start(bar + int(bars))))
        bar += int(bars)
    return tuple(sections)

"""Which parts a request is about, and what each of them plays: `roles`, `parts` and `role`."""

import re
from dataclasses import replace

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError, quoted
from motifbridge_models.music.track import ROLES, Role

_SPELLINGS: dict[str, Role | None] = {
    **{role: role for role in ROLES},
    **dict.fromkeys(("lead", "tune", "vocal"), "melody"),
    **dict.fromkeys(("chord", "pad", "arp", "arpeggio", "piano", "keys"), "chords"),
    "drum": "drums",
    **dict.fromkeys(("auto", "none")),
}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text.lower())


def parse_roles(text: str) -> list[Role | None]:
    for word in _words(text):
        if word not in _SPELLINGS:
            raise MotifbridgeError(f"roles has {quoted(word)}; use {', '.join(ROLES)} or auto, one for each part")
    return [_SPELLINGS[word] for word in _words(text)]


def with_stated_roles(clip: Clip, text: str, drums: bool) -> Clip:
    roles = parse_roles(text)
    if len(roles) > len(clip.tracks):
        raise MotifbridgeError(f"roles has {len(roles)} words, but there are {len(clip.tracks)} parts; give one each")
    if drums and roles and roles[0] not in (None, "drums"):
        raise MotifbridgeError(f"drums is on, but roles says that part 0 is {roles[0]}")
    return clip.with_roles(["drums", *roles[1:]] if drums else roles) if roles or drums else clip


def parse_parts(text: str | None, clip: Clip) -> tuple[int, ...]:
    """By default part 0, or the tracks that were asked for when the file was read."""
    if text is None:
        return tuple(range(max(clip.source.chosen if clip.source else 1, 1)))
    if _words(text) == ["all"]:
        return tuple(part for part, track in enumerate(clip.tracks) if track.notes or track.role) or (0,)
    matches = [re.fullmatch(r"(\d{1,4})(?:\.0)?(?:-(\d{1,4}))?", word) for word in _words(text)]
    parts = {part for match in matches if match for part in range(int(match[1]), int(match[2] or match[1]) + 1)}
    if not all(matches) or not parts:
        raise MotifbridgeError(f'parts is {quoted(text)}; use numbers from 0, as in "0 2", or "all"')
    if max(parts) >= len(clip.tracks):
        raise MotifbridgeError(f"parts has {max(parts)}, but the clip has {len(clip.tracks)}, counted from 0")
    return tuple(sorted(parts))


def part_for_role(clip: Clip, role: Role) -> Clip:
    """With the file's part of that role first, or else an empty one, so that no other is replaced unasked."""
    if role in clip.roles and clip.parts[clip.roles.index(role)]:
        return clip.with_first(clip.roles.index(role))
    if (role, clip.roles[0]) == ("melody", "counter"):
        return clip
    clip = clip.with_empty_part(0, role)
    if (source := clip.source) and (lane := source.vacant(role, source.order)) is not None:
        tracks = (source.lanes[lane].part, *clip.tracks[1:])
        return clip.changed(tracks=tracks, source=replace(source, order=(lane, *source.order[1:])))
    return clip


def pinned(clip: Clip) -> Clip:
    """States every role that can be told, so that none changes as the notes do."""
    from motifbridge_models.music.roles.names import hint_of

    pairs = zip(clip.tracks, clip.roles, strict=True)
    return clip.with_roles([role if track.notes or hint_of(track.name) else None for track, role in pairs])


def guesses(clip: Clip, reads_first_part: bool) -> list[str]:
    """What was not said, and had to be told from the notes and names."""
    source, found = clip.source, []
    if source and reads_first_part and not source.chosen and sum(map(bool, clip.parts)) > bool(clip.notes):
        first = source.order[0]
        found.append("the part is a new track" if first is None else f"the part is track {source.title(first)}")
    drums = [part for part, track in enumerate(clip.tracks) if not track.role and clip.roles[part] == "drums"]
    lanes = [
        lane + 1 for part in drums if source and part < len(source.order) and (lane := source.order[part]) is not None
    ]
    noun, numbers = ("track", lanes) if lanes else ("part", drums)
    if numbers:
        found.append(
            f"{noun}s {' '.join(map(str, numbers))} are drums" if numbers[1:] else f"{noun} {numbers[0]} is drums"
        )
    return found

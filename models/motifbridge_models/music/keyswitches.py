"""Keyswitches are not music, so an operation works without them, and its takes get them back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .clip import Clip
from .note import Note, in_order
from .roles.keyswitches import keyswitches
from .take import Take
from .track import Track


def set_aside(clip: Clip) -> Clip:
    """The clip as music, with each track's switches in its `keyswitches`."""
    tracks = tuple(
        track if role == "drums" else _without(track, keyswitches(track.array))
        for track, role in zip(clip.tracks, clip.roles, strict=True)
    )
    return clip.changed(tracks=tracks) if any(track.keyswitches for track in tracks) else clip


def _without(track: Track, is_switch: np.ndarray) -> Track:
    if not is_switch.any():
        return track
    music: list[Note] = []
    switches: list[Note] = []
    for note, is_one in zip(track.notes, is_switch.tolist(), strict=True):
        (switches if is_one else music).append(note)
    return replace(track, notes=tuple(music), keyswitches=tuple(switches))


def put_back(takes: Sequence[Take]) -> list[Take]:
    """Takes of a clip whose switches were set aside, as takes of the clip itself."""
    whole: dict[int, tuple[Note, ...]] = {}  # by the identity of a part's notes, which takes share

    def restored(track: Track) -> Track:
        if id(track.notes) not in whole:
            whole[id(track.notes)] = in_order([*track.notes, *track.keyswitches])
        return replace(track, notes=whole[id(track.notes)], keyswitches=())

    def with_switches(take: Take) -> Take:
        switches = {part: track.keyswitches for part, track in enumerate(take.base.tracks) if track.keyswitches}
        if not switches:
            return take
        parts = {p: in_order([*notes, *filter(take.covers, switches.get(p, ()))]) for p, notes in take.parts.items()}
        tracks = tuple(restored(track) if track.keyswitches else track for track in take.base.tracks)
        return replace(take, base=take.base.changed(tracks=tracks), parts=parts)

    return list(map(with_switches, takes))

"""Keyswitches are not music, so an operation works without them, and its takes get them back."""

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


def put_back(take: Take) -> Take:
    """A take of a clip whose switches were set aside, as a take of the clip itself."""
    tracks = take.base.tracks
    if not any(track.keyswitches for track in tracks):
        return take
    parts = {
        part: in_order([*notes, *filter(take.covers, tracks[part].keyswitches)]) if part < len(tracks) else notes
        for part, notes in take.parts.items()
    }
    whole = (
        replace(t, notes=in_order([*t.notes, *t.keyswitches]), keyswitches=()) if t.keyswitches else t for t in tracks
    )
    return replace(take, base=take.base.changed(tracks=tuple(whole)), parts=parts)

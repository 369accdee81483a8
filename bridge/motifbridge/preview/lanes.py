"""A take sorted by role, as the picture and the terminal both show it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from motifbridge_models.music.take import Take
from motifbridge_models.music.track import ROLES, Role

COLOURS: dict[Role, str] = {
    "melody": "#0891b2",
    "counter": "#c026d3",
    "chords": "#16a34a",
    "bass": "#4f46e5",
    "drums": "#ea580c",
}


@dataclass(frozen=True)
class Lane:
    role: Role
    names: tuple[str, ...]  # of the tracks that have one
    notes: np.ndarray  # [notes, (pitch, start, duration, velocity)]
    is_new: np.ndarray  # [notes]
    pedal: tuple[tuple[int, int], ...]

    @property
    def colour(self) -> str:
        return COLOURS[self.role]


def lanes_of(take: Take, parts: Iterable[int]) -> list[Lane]:
    """One for each role that has notes among these parts, from the tune down to the drums."""
    clip, before, lanes = take.clip, dict(enumerate(take.base.parts)), []
    shown = [part for part in parts if clip.parts[part]]
    for role in ROLES:
        if tracks := {part: clip.tracks[part] for part in shown if clip.roles[part] == role}:
            old = {part: set(before.get(part, ())) for part in tracks}
            is_new = [note not in old[part] for part, track in tracks.items() for note in track.notes]
            names = tuple(dict.fromkeys(track.name for track in tracks.values() if track.name))
            notes = np.concatenate([track.array for track in tracks.values()])
            pedal = tuple(press for track in tracks.values() for press in track.pedal)
            lanes.append(Lane(role, names, notes, np.array(is_new), pedal))
    return lanes


def captions(take: Take) -> list[list[tuple[int, str]]]:
    """Rows of words above the notes, each at its tick: sections, variants and chords, where the take has them."""
    clip = take.clip
    variants = re.findall(r"(\d+)(?:-\d+)? (\w+)", str(take.details.get("variants", "")))
    rows = (
        [(section.start, section.name) for section in clip.sections],
        [(clip.meter.start(int(bar)), name) for bar, name in variants],
        [(span.start, span.chord.name(take.key)) for span in clip.progression],
    )
    return [row for row in rows if row]

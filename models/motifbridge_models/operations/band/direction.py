"""What the band is asked for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...inpaint.constraints import Controls
from ...music.clip import Clip
from ...music.genre import Genre, genre_named
from ...music.instruments import programs_for
from ...music.playing import WAYS, ways_for
from ...music.take import Ask
from ...music.track import Role
from ...text.mood import Mood

_CONTROLS = ("keep", "lock", "amount", "density", "ending")


@dataclass(frozen=True)
class Direction:
    controls: Controls = field(default_factory=Controls)
    chords: str | None = None
    colour: float | None = None
    genre: Genre | None = None
    energy: float | None = None
    fill: bool = False
    swing: float | None = None
    octave: int = 0
    ways: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)  # names from music.playing
    programs: Mapping[Role, int] = field(default_factory=dict)
    mood: Mood | None = None
    unused: tuple[str, ...] = ()  # words that suit none of the parts
    section: str | None = None  # its kind, in a song
    follows_chords: bool = False  # the clip's chords bind the parts, as given ones do

    @classmethod
    def of(cls, roles: Sequence[Role], parameters: Mapping[str, Any]) -> Direction:
        """From an operation's parameters, for parts with these roles."""
        given = dict(parameters)
        controls = Controls(**{name: given.pop(name) for name in _CONTROLS if name in given})
        ways, unplayed = ways_for(given.pop("playing", None), roles)
        programs, unheard = programs_for(given.pop("instrument", None), roles)
        genre = genre_named(given.pop("genre")) if "genre" in given else None
        if mood := given.get("mood"):
            given.setdefault("energy", mood.energy)
        return cls(controls, genre=genre, ways=ways, programs=programs, unused=(*unplayed, *unheard), **given)

    @property
    def binds(self) -> bool:
        """Whether the chords are the user's word, and so may take a part out of a given key."""
        return bool(self.chords or self.follows_chords)

    def figures_asked(self, role: Role) -> bool:
        """Whether a way of playing is named, rather than a manner such as "syncopated"."""
        return any(not WAYS[name].manner for name in self.ways.get(role, ()))

    def without_effect(self, ask: Ask, clip: Clip, parts: Sequence[int]) -> list[str]:
        """The parameters and words that mean nothing to those parts."""
        controls, roles = self.controls, {clip.roles[part] for part in parts}
        are_drums = roles == {"drums"}
        idle = {
            "key": ask.key and are_drums,
            "octave": self.octave and (are_drums or controls.keep == "pitches"),
            "colour": self.colour is not None and (are_drums or self.chords),
            "ending": controls.ending and (are_drums or controls.keep),
            "density": controls.density and controls.keep,
            "fill": self.fill and ("drums" not in roles or controls.keep),
            "lock": controls.lock and 0 not in parts,
        }
        return [*(name for name, is_idle in idle.items() if is_idle), *self.unused]

    @property
    def reshapes(self) -> bool:
        """Whether the request changes how a part plays, and so leaves its chords as they are."""
        controls = self.controls
        edits = (controls.density, self.energy, self.octave, self.swing, self.genre, any(self.ways.values()))
        return any(edits) or self.colour is not None or controls.keep == "pitches" or controls.amount < 1

    @property
    def only_moves_notes(self) -> bool:
        """ "An octave lower" and "with swing" ask for the same notes, not for new ones."""
        rest = Direction(octave=self.octave, swing=self.swing, ways=self.ways, mood=self.mood, unused=self.unused)
        return bool(self.octave or self.swing) and not any(self.ways.values()) and self == rest

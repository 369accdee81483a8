"""Plays parts together: the model's dynamics, timing and lengths, with swing, for one seed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..music.line import is_monophonic
from ..music.meter import QUARTER, Meter
from ..music.note import Note
from ..music.track import Role, Track
from ..runtime.runner import Runner
from . import swing, timing
from .dynamics import shaped
from .features import RELEASE, RELEASE_TICKS, TIMING, TIMING_MS, VELOCITY, Player
from .part import Part
from .tendencies import Tendencies

USUAL_AMOUNT = 0.5  # a player's usual depth; 1 is twice that
_LEADERS: tuple[Role, ...] = ("drums", "bass", "chords", "melody", "counter")  # who keeps time for whom


@dataclass(frozen=True)
class Manner:
    temperature: float = 0.8
    amount: float = USUAL_AMOUNT
    swing: float = 0.0
    swung_unit: int | None = None  # in ticks; by default, whichever the music moves in
    keep_timing: bool = False  # starts move for swing alone


@dataclass(frozen=True, eq=False)
class Musician:
    """A track with notes, and who plays it. One with no tendencies plays it as it stands, and the others listen."""

    track: Track
    part: Part
    player: Player
    tendencies: Tendencies | None
    loudness: np.ndarray | float = 0  # added to each note's velocity

    @classmethod
    def of(cls, runner: Runner | None, track: Track, meter: Meter, player: Player) -> "Musician":
        part = Part(track.array, meter)
        return cls(track, part, player, Tendencies.of(runner, part.written, meter, player) if runner else None)

    @cached_property
    def is_line(self) -> bool:
        return self.player.role != "drums" and is_monophonic(self.track.notes)


def play(band: Sequence[Musician], seed: int, manner: Manner, edges: Sequence[int]) -> list[Track]:
    """Each musician's track as played. No start crosses one of `edges`, of which the last is the clip's end."""
    depth, ticks_in_ms = manner.amount / USUAL_AMOUNT, band[0].player.tempo * QUARTER / 60_000
    unit = (manner.swung_unit or swing.swung_unit([one.part for one in band])) if manner.swing else 0
    order = sorted(
        range(len(band)), key=lambda index: (bool(band[index].tendencies), _LEADERS.index(band[index].player.role))
    )
    drawn, own, swung = [], [], []
    for index in order:
        part, tendencies = band[index].part, band[index].tendencies
        rng = np.random.default_rng([seed, index])
        drawn.append(depth * tendencies.draw(rng, manner.temperature) if tendencies else np.zeros((len(part.notes), 3)))
        drawn_ms = drawn[-1][:, TIMING] * TIMING_MS * (not manner.keep_timing)
        own.append(timing.offsets(part, drawn_ms, ticks_in_ms, band[index].player.role == "drums"))
        swung.append(swing.delays(part, unit, manner.swing) if unit and tendencies else np.zeros(len(part.onsets)))
    pull = 0 if manner.keep_timing else min(depth, 1)
    shifts = timing.together([band[index].part for index in order], own, swung, pull, ticks_in_ms)
    places = np.argsort(order)
    return [_played(one, drawn[n], swung[n], shifts[n], edges) for one, n in zip(band, places, strict=True)]


def _played(one: Musician, drawn: np.ndarray, delays: np.ndarray, shifts: np.ndarray, edges: Sequence[int]) -> Track:
    track, part = one.track, one.part
    if not one.tendencies:
        return track
    pitch, _, _, velocity = part.notes.T
    # A note on the other side of a keyswitch would get another articulation.
    starts = timing.starts(part, delays, shifts, np.unique([*edges, *(note.start for note in track.keyswitches)]))
    pedal = np.array(track.pedal, np.int64).reshape(-1, 2)
    swung_pedal = pedal + np.interp(pedal, part.struck, timing.possible(part, delays)).round().astype(np.int64)
    if one.player.role == "drums":
        ends = starts + part.notes[:, 2]
    else:
        ends = timing.released(part, starts, drawn[:, RELEASE] * RELEASE_TICKS)
        ends = timing.caught_as_before(part, ends, pedal[:, 0], swung_pedal[:, 0])
    ends = timing.without_overlaps(part, starts, ends, one.is_line, edges[-1])
    swell = drawn[:, VELOCITY] * one.tendencies.velocity_unit
    velocities = shaped(velocity, swell, one.loudness, pitch if one.player.role == "drums" else None)
    notes = np.stack([pitch, starts, ends - starts, velocities], axis=1)[np.lexsort((velocities, ends, pitch, starts))]
    presses = tuple((down, up) for down, up in swung_pedal.tolist() if down < up)
    return replace(track, notes=tuple(map(Note._make, notes.tolist())), pedal=presses)

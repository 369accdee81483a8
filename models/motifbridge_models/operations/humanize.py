"""The `humanize` operation, and `perform`, which plays the parts that other operations write from nothing."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ..decoding.takes import distinct_takes
from ..feel.band import USUAL_AMOUNT, Manner, Musician, play
from ..feel.features import Player
from ..feel.pedalling import wants_pedal, with_pedal
from ..feel.swing import EIGHTH, delays, swung_unit
from ..harmony.keys import read_key
from ..harmony.reading import read_chords
from ..music.clip import DEFAULT_TEMPO, Clip
from ..music.errors import MotifbridgeError
from ..music.genre import Genre
from ..music.grid import bar_index
from ..music.key import Key
from ..music.meter import QUARTER
from ..music.take import Ask, Take, whole_span
from ..music.track import Role, Track
from ..runtime.runners import Runners

MAX_NOTES_IN_TAKES = 1_000_000

# Each role's mean velocity at a middling energy, and how far all move between no energy and the most.
_LEVELS: dict[Role, float] = {"melody": 92, "counter": 78, "chords": 76, "bass": 94, "drums": 88}
_ENERGY_RANGE = 44
_SWELL = 0.15  # a change of energy up to this, from one bar to the next, is gradual


def humanize(
    runners: Runners, clip: Clip, ask: Ask, parts: Sequence[int] = (0,), amount: float = USUAL_AMOUNT, swing: float = 0
) -> list[Take]:
    chosen = [part for part in parts if clip.parts[part]]
    if not chosen:
        raise MotifbridgeError(f"part {' '.join(map(str, parts))} has no notes to humanize")
    if (count := sum(len(clip.parts[part]) for part in chosen)) * ask.takes > MAX_NOTES_IN_TAKES:
        most = MAX_NOTES_IN_TAKES // count
        raise MotifbridgeError(f"takes is {ask.takes}; for {count} notes the limit is {most}", "limit")
    runner = runners.get("feel")
    band = {
        part: Musician.of(runner if part in chosen else None, track, clip.meter, _player(clip, part))
        for part, track in enumerate(clip.tracks)
        if track.notes
    }
    unit = swung_unit([one.part for one in band.values()])
    swings = any(delays(band[part].part, unit, swing).any() for part in chosen)
    pedals = [part for part in chosen if amount and wants_pedal(clip.tracks[part], clip.roles[part], band[part].part)]
    changes = _chord_changes(clip) if pedals else []
    manner = Manner(ask.temperature, amount, swing, unit)

    def write(seed: int) -> tuple[Track, ...]:
        runners.checkpoint()
        return _played(clip, band, seed, manner, pedals, changes) if amount or swings else clip.tracks

    label = f"humanize, with swung {'eighths' if unit == EIGHTH else 'sixteenths'}" if swings else "humanize"
    label += ", with pedal" * bool(pedals)
    ignored = ["swing"] if swing and not swings else []
    key, takes = ask.key or read_key(clip) or Key(0), []
    draws = ask if amount else replace(ask, temperature=0)
    for seed, tracks in distinct_takes(draws, lambda seeds: list(map(write, seeds)), lambda tracks: tracks):
        base = clip.changed(
            tracks=tuple(replace(old, pedal=new.pedal) for old, new in zip(clip.tracks, tracks, strict=True))
        )
        spans = [whole_span(each[part].notes, clip.length) for part in chosen for each in (clip.tracks, tracks)]
        span = (min(start for start, _ in spans), max(end for _, end in spans))
        named = label if tracks != clip.tracks else f"humanize (amount {amount:g} changed nothing)"
        notes = {part: tracks[part].notes for part in chosen}
        takes.append(Take(base, notes, 0, clip.length, (span,), seed, key, named).noting(ignored=ignored))
    return takes


def perform(
    runners: Runners,
    clips: Sequence[Clip],
    parts: Container[int],
    seeds: Sequence[int],
    *,
    temperature: float = Ask.temperature,
    amount: float = USUAL_AMOUNT,
    swing: float = 0,
    energy: float | Sequence[float] | None = 0.5,
    genre: Genre | None = None,
    keep_timing: bool = False,
    pedal: bool = True,
) -> list[Clip]:
    """Each clip with those parts played, by its own seed alone. The other parts stay, and are kept time with.

    `energy`, from 0 to 1, sets the parts' loudness: for the whole clip, or for each bar from bar 1, with the last
    repeating. None leaves them as loud as they are. Accents that they have are kept. No note crosses into another
    section. `keep_timing` moves starts for swing alone.
    """
    runner, reading = runners.get("feel"), cache(Musician.of)
    manner = Manner(temperature, amount, swing, genre and 4 * QUARTER // genre.swung, keep_timing)
    performed = []
    for clip, seed in zip(clips, seeds, strict=True):
        band = {
            part: reading(runner if part in parts else None, track, clip.meter, _player(clip, part, genre))
            for part, track in enumerate(clip.tracks)
            if track.notes
        }
        new = {part: one for part, one in band.items() if part in parts}
        if energy is not None:
            band |= {part: replace(one, loudness=_loudness(one, np.atleast_1d(energy))) for part, one in new.items()}
        pedals = [part for part, one in new.items() if pedal and wants_pedal(one.track, one.player.role, one.part)]
        tracks = (
            _played(clip, band, seed, manner, pedals, _chord_changes(clip) if pedals else []) if new else clip.tracks
        )
        performed.append(clip.changed(tracks=tracks))
    return performed


def _player(clip: Clip, part: int, genre: Genre | None = None) -> Player:
    return Player(clip.roles[part], clip.tracks[part].instrument, genre and genre.learned, clip.tempo or DEFAULT_TEMPO)


def _loudness(one: Musician, energies: np.ndarray) -> np.ndarray:
    """[notes]: what takes the part from its own mean velocity to its role's at that energy."""
    lines = np.array([one.part.meter.start(bar) for bar in range(1, len(energies) + 2)])
    steps = np.diff(energies, append=energies[-1])
    starts = one.part.written[:, 1].clip(0, lines[-1] - 1)
    bar = bar_index(lines, starts)
    energy = energies[bar] + (steps * (np.abs(steps) <= _SWELL))[bar] * (starts - lines[bar]) / np.diff(lines)[bar]
    return _LEVELS[one.player.role] + _ENERGY_RANGE * (energy - 0.5) - one.part.notes[:, 3].mean()


def _chord_changes(clip: Clip) -> list[int]:
    return [span.start for span in clip.progression or read_chords(clip)]


def _played(
    clip: Clip, band: dict[int, Musician], seed: int, manner: Manner, pedals: list[int], changes: list[int]
) -> tuple[Track, ...]:
    edges = [0, *(section.start for section in clip.sections), clip.length]
    tracks = dict(enumerate(clip.tracks)) | dict(zip(band, play(list(band.values()), seed, manner, edges), strict=True))
    return tuple(with_pedal(track, clip, changes) if part in pedals else track for part, track in tracks.items())

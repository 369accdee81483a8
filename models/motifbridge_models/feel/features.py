"""What the feel model knows of each written note: its place in the bar, in its chord and among its neighbours."""

from typing import NamedTuple

import numpy as np

from ..music.genre import LEARNED_GENRES
from ..music.grid import STEP
from ..music.meter import QUARTER, Meter
from ..music.track import ROLES, Role

WINDOW = 192  # notes that the network reads at once

# What it gives each note, and in which units. Velocity is in spreads: standard deviations of the part's velocities.
VELOCITY, TIMING, RELEASE = range(3)
TIMING_MS, RELEASE_TICKS = 20.0, 80.0

# How each of the three varies: around a mean, from note to note, from chord to chord, slowly, and by player.
MEAN, OWN, SHARED, DRIFT, FIRST_HABIT = range(5)
HABITS = 6
DRIFT_QUARTERS = 3.0  # a drift has mostly changed after this long

_SPAN_EDGES = np.array([100, 140, 200, 280, 400, 560, 680, 840, 1080, 1320, 1680, 2400, 3360, 5760, 11520])
_LEAP_EDGES = np.array([-12, -11, -7, -4, -2, 0, 1, 3, 5, 8, 12, 13])
_TEMPO_EDGES = np.array([62, 72, 82, 92, 102, 112, 122, 132, 145, 165, 190])
_FAR = 10**6  # ticks to a neighbour that is not there
_SPANS, _LEAPS = len(_SPAN_EDGES) + 1, len(_LEAP_EDGES) + 1

FIELDS = {
    "key": 256,  # a pitch, or 128 + a drum's key
    "instrument": 17,  # General MIDI's families, after 0 for unknown
    "genre": 32,  # likewise, with room for more
    "role": len(ROLES),
    "tempo": len(_TEMPO_EDGES) + 1,
    "in_beat": 72,  # grid steps, from 36 in compound time
    "beat": 8 * 8,  # which beat of how many
    "in_bar": 64,  # sixteenths
    "length": _SPANS,
    "since_onset": _SPANS,
    "until_onset": _SPANS,
    "since_same_key": _SPANS,
    "until_same_key": _SPANS,
    "notes_below": 6,
    "notes_above": 6,
    "leap_in": _LEAPS,  # from the top of the chord before
    "leap_out": _LEAPS,
    "height": 13,  # against the notes around
}
KEY, INSTRUMENT, GENRE = range(3)
_HEIGHT_STEP = 2.5  # semitones to a class of `height`


class Player(NamedTuple):
    role: Role
    instrument: int | None
    genre: str | None
    tempo: float


def bar_places(ticks: np.ndarray, meter: Meter) -> np.ndarray:
    """[(ticks since the bar line, ticks in that bar, ticks in its beat), notes]"""
    bars = range(meter.bar_at(int(ticks.min())), meter.bar_at(int(ticks.max())) + 1)
    table = np.array([(meter.start(bar), meter.signature(bar).ticks, meter.signature(bar).pulse) for bar in bars])
    line, length, pulse = table[np.searchsorted(table[:, 0], ticks, side="right") - 1].T
    return np.stack([ticks - line, length, pulse])


def describe(written: np.ndarray, meter: Meter, player: Player) -> np.ndarray:
    """[notes, FIELDS] from [notes, (pitch, start, duration)], which are on the grid, by start and then pitch."""
    pitch, start, duration = written[:, :3].T
    drums = player.role == "drums"
    in_bar, bar, pulse = bar_places(start, meter)
    compound = pulse % 9 == 0
    beat = np.where(compound, pulse, QUARTER)

    onsets, first, onset, size = np.unique(start, return_index=True, return_inverse=True, return_counts=True)
    gaps = np.diff(onsets, prepend=onsets[0] - _FAR, append=onsets[-1] + _FAR)
    below = np.arange(len(pitch)) - first[onset]
    tops = np.pad(pitch[first + size - 1], 1, mode="edge")
    by_key = np.argsort(pitch, kind="stable")
    repeats = np.pad(np.where(np.diff(pitch[by_key]), _FAR, np.diff(start[by_key])), 1, constant_values=_FAR)
    rank = np.argsort(by_key)
    around = np.convolve(np.pad(pitch, 8, mode="reflect"), np.full(17, 1 / 17), mode="valid")

    def span(ticks: np.ndarray) -> np.ndarray:
        return np.searchsorted(_SPAN_EDGES, ticks)

    def pitched(values: np.ndarray | int) -> np.ndarray | int:
        return 0 if drums else values

    fields = {
        "key": pitch + 128 * drums,
        "instrument": pitched(0 if player.instrument is None else 1 + player.instrument // 8),
        "genre": 1 + LEARNED_GENRES.index(player.genre) if player.genre in LEARNED_GENRES else 0,
        "role": ROLES.index(player.role),
        "tempo": np.searchsorted(_TEMPO_EDGES, player.tempo),
        "in_beat": in_bar % beat * np.where(compound, 36, QUARTER // STEP) // beat + 36 * compound,
        "beat": in_bar // beat % 8 + 8 * ((bar - 1) // beat).clip(0, 7),
        "in_bar": in_bar // (QUARTER // 4) % 32 + 32 * (bar != 4 * QUARTER),
        "length": pitched(span(duration)),
        "since_onset": span(gaps[onset]),
        "until_onset": span(gaps[onset + 1]),
        "since_same_key": span(repeats[rank]),
        "until_same_key": span(repeats[rank + 1]),
        "notes_below": below.clip(0, 5),
        "notes_above": (size[onset] - 1 - below).clip(0, 5),
        "leap_in": pitched(np.searchsorted(_LEAP_EDGES, pitch - tops[onset], side="right")),
        "leap_out": pitched(np.searchsorted(_LEAP_EDGES, tops[onset + 2] - pitch, side="right")),
        "height": pitched(((pitch - around) / _HEIGHT_STEP).round().clip(-6, 6) + 6),
    }
    described = np.empty((len(pitch), len(FIELDS)), np.uint8)
    for column, name in enumerate(FIELDS):
        described[:, column] = fields[name]
    return described

"""Settles the chords that the parts of a request are written to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...decoding.takes import FIRST_DEPARTING_SEED
from ...harmony.keys import read_key
from ...harmony.reading import read_chord_track
from ...inpaint.context import MAX_WINDOW_BARS
from ...music.chord import ChordSpan
from ...music.clip import Clip
from ...music.key import Key
from ...music.meter import EARLY, Meter
from ...music.progression import Progression, beat_lines, from_chord_track, overlaid, parse_progression
from ...music.pushes import starting_between
from ...music.take import Ask
from ...runtime.runners import Runners
from ...text.mood import Mood
from ..chord_plan import coloured, notes_that_stay, plan_chords
from .direction import Direction

_MOST_BARS = 0.7  # of a gap, in which a part plays if it carries the harmony there


def keyed(ask: Ask, clip: Clip, mood: Mood | None) -> Ask:
    """With the key that a prompt half names, as in "sad, in G" or "dorian"."""
    if ask.key or not (mood and (mood.reading.tonic or mood.reading.mode)):
        return ask
    return replace(ask, key=mood.key(read_key(clip)))


def with_given_chords(clip: Clip, bars: range, text: str | None, key: Key | None) -> Clip:
    """The symbols repeat over those bars."""
    if not text:
        return clip
    key = key or read_key(clip)
    spans = parse_progression(text, clip.meter, bars.start, len(bars), key)
    return clip.changed(progression=overlaid(clip.progression, spans))


def plans(
    runners: Runners,
    clip: Clip,
    ask: Ask,
    runs: Sequence[range],
    parts: Sequence[int],
    direction: Direction,
    seeds: Sequence[int],
) -> list[Progression]:
    """For each seed, the chords that all its parts follow; or none, where each part goes by what it hears."""
    pitched = [part for part in parts if clip.roles[part] != "drums"]
    if not pitched or not _needs_a_plan(clip, runs, pitched, direction):
        return [clip.progression] * len(seeds)
    # A lone part with music on both sides finds its own way between them better than by a plan. Only a take that
    # would otherwise be a twin is given other chords.
    is_lone = len(pitched) == 1 and not (direction.reshapes or clip.progression or direction.controls.ending)
    if is_lone and starting_between(clip.parts[pitched[0]], clip.meter.start(runs[-1].stop), clip.length):
        departing = [seed for seed in seeds if seed >= FIRST_DEPARTING_SEED]
        planned = _written(runners, clip, ask, runs, pitched, direction, departing) if departing else []
        return [planned.pop(0) if seed in departing else () for seed in seeds]
    return _written(runners, clip, ask, runs, pitched, direction, seeds)


def _written(
    runners: Runners,
    clip: Clip,
    ask: Ask,
    runs: Sequence[range],
    pitched: Sequence[int],
    direction: Direction,
    seeds: Sequence[int],
) -> list[Progression]:
    staying = notes_that_stay(clip, runs, pitched)
    backing = [part for part in pitched if clip.roles[part] in ("chords", "bass")]
    if direction.reshapes and any(_plays_in(clip, part, runs) for part in backing):
        clip = clip.changed(progression=overlaid(heard_chords(clip, runs, range(len(clip.tracks))), clip.progression))
        if direction.colour is not None and not direction.chords:
            return [_recoloured(clip, runs, direction.colour, ask.key)] * len(seeds)
    mood, genre, is_new = direction.mood, direction.genre, not any(clip.parts[part] for part in backing)
    written = plan_chords(
        runners,
        clip,
        runs,
        staying,
        seeds,
        ask.temperature,
        key=ask.key or (mood.key() if mood and not clip.pitched_notes() else None),
        key_is_rule=bool(ask.key),
        genre=genre and genre.name,
        mood=mood.emotion[:2] if mood and mood.emotion.understood else None,
        colour=genre.colour if genre and direction.colour is None and is_new else direction.colour,
        ending=direction.controls.ending,
        section=direction.section,
    )
    closes = direction.controls.ending and not direction.chords and len(runs[-1]) > 1
    return [_held_from(chords, clip.meter, runs[-1][-1]) for chords in written] if closes else written


def _held_from(chords: Progression, meter: Meter, bar: int) -> Progression:
    """With the chord that closes that bar in all of it, since an ending rests there."""
    start, end = meter.start(bar), meter.start(bar + 1)
    return overlaid(chords, tuple(ChordSpan(start, end, s.chord) for s in chords if s.start < end <= s.end))


def _needs_a_plan(clip: Clip, runs: Sequence[range], pitched: Sequence[int], direction: Direction) -> bool:
    """Not where a part that stays carries the harmony, nor for a lone line, which implies its own."""
    if direction.chords or direction.colour is not None or clip.progression:
        return True
    backing = [part for part, role in enumerate(clip.roles) if role in ("chords", "bass")]
    if any(part not in pitched and _plays_in(clip, part, runs) for part in backing):
        return False
    return len(pitched) > 1 or any(part in pitched or clip.parts[part] for part in backing)


def _plays_in(clip: Clip, part: int, runs: Sequence[range]) -> bool:
    notes = clip.tracks[part].array
    starts, ends = (np.array([clip.meter.start(bar + n) for run in runs for bar in run]) for n in (0, 1))
    until = np.append(0, np.maximum.accumulate(notes[:, 1] + notes[:, 2]))[np.searchsorted(notes[:, 1], ends - EARLY)]
    return bool(np.mean(until > starts + (ends - starts) // 8) >= _MOST_BARS)


def _recoloured(clip: Clip, runs: Sequence[range], colour: float, key: Key | None) -> Progression:

    tune = [track.array for track, role in zip(clip.tracks, clip.roles, strict=True) if role == "melody"]
    return coloured(clip.progression, colour, key, np.concatenate([clip.tracks[0].array[:0], *tune]))


def heard_chords(clip: Clip, runs: Sequence[range], parts: Sequence[int], margin: int = MAX_WINDOW_BARS) -> Progression:
    """What those parts play, as far around the gap as the model listens."""
    bars = range(max(runs[0].start - margin, 1), min(runs[-1].stop + margin, clip.bars + 1) + 1)
    lines = np.array([clip.meter.start(bar) for bar in bars])
    track = read_chord_track([clip.tracks[part].array for part in parts], [clip.roles[part] for part in parts], lines)
    return from_chord_track(track, beat_lines(lines))

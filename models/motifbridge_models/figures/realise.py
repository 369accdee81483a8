"""Plays a figure for some bars, over their chords. The notes are on the grid, with accents but no swing."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..music.feel import without_clashes
from ..music.grid import note_array
from ..music.key import Key
from ..music.meter import QUARTER, Meter
from ..music.note import Note, in_order
from ..music.progression import Progression
from .notation import DRUMS, Figure, Stroke
from .pitches import approach, bass_notes, bass_pitch, chord_pitches
from .voicing import voicings

_BASS_CENTRE, _CHORD_CENTRE = 35, 62
_LOWEST_CEILING = 60  # under a lower tune, chords would be mud, so they share its register
_PUSH = QUARTER // 2  # a note struck this close before a chord, and held into it, already plays that chord
_STRUM_TICKS = 10  # from string to string
_DRUM_TICKS = QUARTER // 8
_DRUM_VELOCITIES = {"X": 110, "x": 90, "o": 52}
_QUIET_DRUMS = ("hat", "pedal", "open", "ride", "shaker", "tambourine", "cowbell")
_QUIET = 0.82  # their velocity, beside the other drums'
_FILL_FROM, _BUILD_FROM, _FILL_TO = 0.85, 0.45, 1.15  # a fill's swell, as shares of its written velocities


class Room(NamedTuple):
    """Where a pitched part may play. `low`, `high` and `key` are hard rules, though any chord's tones are allowed."""

    low: int | None = None
    high: int | None = None
    key: Key | None = None
    shift: int = 0  # semitones from the usual register; a few give another inversion
    under: Sequence[Note] = ()  # a tune that chords stay below


_ANYWHERE = Room()


def realise(
    figure: Figure, meter: Meter, first_bar: int, bars: int, progression: Progression = (), room: Room = _ANYWHERE
) -> tuple[Note, ...]:
    """Bass and chords rest where there is no chord. Drums need none."""
    strokes = list(_laid_out(figure, meter, first_bar, bars))
    if figure.kind == "drums":
        return in_order(_drum(stroke) for stroke in strokes)
    start, end = meter.start(first_bar), meter.start(first_bar + bars)
    # The chord after the last bar is kept, as the bass leads to it.
    spans = tuple(span for span in progression if span.end > start and span.start <= end)
    placed = list(_over_chords(strokes, spans))
    if not placed:
        return ()
    low, high = room.low or 0, 127 if room.high is None else room.high
    play = _bass if figure.kind == "bass" else _chords
    notes = {}
    for (stroke, _), pitches in zip(placed, play(placed, spans, room, low, high), strict=True):
        velocity = _velocity(stroke, figure, meter)
        for string, pitch in enumerate(pitches):
            pitch += 12 * (max(-((pitch - low) // 12), 0) + min((high - pitch) // 12, 0))
            late = string * _STRUM_TICKS * (stroke.sign in "DdUu")
            if low <= pitch <= high and late < stroke.duration:
                notes[pitch, stroke.start] = Note(pitch, stroke.start + late, stroke.duration - late, velocity)
    return tuple(without_clashes(list(notes.values()), (), figure.kind == "bass"))


def realise_fill(fill: Figure, meter: Meter, last_bar: int) -> tuple[int, tuple[Note, ...]]:
    """The tick from which the fill replaces the groove, and its notes, which grow louder to the end of that bar."""
    end = meter.start(last_bar + 1)
    start, softest = max(end - fill.ticks, meter.start(last_bar + 1 - fill.bars)), _FILL_FROM
    if "build" in fill.ways:
        softest = _BUILD_FROM
    notes = []
    for stroke in fill.strokes:
        note = _drum(stroke._replace(start=end - fill.ticks + stroke.start))
        swell = 1 if stroke.line == "kick" else softest + (_FILL_TO - softest) * stroke.start / fill.ticks
        notes.append(note._replace(velocity=min(round(note.velocity * swell), 127)))
    return start, in_order(note for note in notes if note.start >= start)


def landing(tick: int) -> tuple[Note, ...]:
    """The kick and crash that a fill lands on."""
    return tuple(Note(DRUMS[name], tick, _DRUM_TICKS, _DRUM_VELOCITIES["X"]) for name in ("kick", "crash"))


def _laid_out(figure: Figure, meter: Meter, first_bar: int, bars: int) -> Iterator[Stroke]:
    """The figure's bars in turn, each repeated or cut short where the meter is not the figure's own."""
    size, last = figure.signature.ticks, meter.start(first_bar + bars)
    for offset in range(bars):
        start, end = meter.start(first_bar + offset), meter.start(first_bar + offset + 1)
        own = [stroke for stroke in figure.strokes if stroke.start // size == offset % figure.bars]
        for origin in range(start, end, size):
            for stroke in own:
                if (tick := origin + stroke.start % size) < end:
                    tied_over = max(stroke.start % size + stroke.duration - size, 0)
                    stop = min(min(origin + size, end) + tied_over, tick + stroke.duration, last)
                    yield stroke._replace(start=tick, duration=stop - tick)


def _over_chords(strokes: Sequence[Stroke], spans: Progression) -> Iterator[tuple[Stroke, int]]:
    """Each stroke with the index of its chord. One that is held through a change is struck again there."""
    ends = [span.end for span in spans]
    for stroke in strokes:
        start, end = stroke.start, stroke.start + stroke.duration
        for index in range(bisect_right(ends, start), len(spans)):
            span = spans[index]
            if span.start >= end:
                break
            follows = index + 1 < len(spans) and spans[index + 1].start == span.end < end
            is_push = follows and start == stroke.start and span.end - start <= _PUSH < span.end - span.start
            if is_push or (follows and spans[index + 1].chord == span.chord):
                continue
            start = start if index and spans[index - 1].end == span.start else max(start, span.start)
            yield stroke._replace(start=start, duration=min(end, span.end) - start), index
            start = span.end


Placed = Sequence[tuple[Stroke, int]]


def _bass(placed: Placed, spans: Progression, room: Room, low: int, high: int) -> Iterator[Sequence[int]]:
    chords = [span.chord for span in spans]
    roots = bass_notes(chords, max(min(_BASS_CENTRE + room.shift, high - 12), low + 5))
    chroma = [sum(tone in chord.pitch_classes for chord in chords) for tone in range(12)]
    scale = (room.key or Key.from_chroma(chroma)).pitch_classes
    pitch, before = roots[0], None
    for place, (stroke, index) in enumerate(placed):
        chord = chords[index]
        if chord != before and stroke.sign not in "Oo":  # a new chord is announced by its bass note
            pitch = roots[index]
        elif stroke.sign == "a":
            following = placed[place + 1][1] if place + 1 < len(placed) else (index + 1) % len(spans)
            # A scale's tone a semitone from one of the chord's that is outside the scale has been displaced by it.
            displaced = {(tone + step) % 12 for tone in chord.pitch_classes - scale for step in (-1, 1)}
            pitch = approach(roots[following], pitch, (scale - displaced) | chord.pitch_classes)
        else:
            pitch = bass_pitch(stroke.sign, chord, roots[index], scale)
        before = chord
        yield (pitch,)


def _chords(placed: Placed, spans: Progression, room: Room, low: int, high: int) -> Iterator[Sequence[int]]:
    tune = note_array(room.under)
    centre, highs = _CHORD_CENTRE + room.shift, []
    for span in spans:
        above = tune[(tune[:, 1] < span.end) & (tune[:, 1] + tune[:, 2] > span.start), 0]
        ceiling = max(int(np.min(above, initial=128)) - 1, _LOWEST_CEILING + room.shift, low + 11)
        highs.append(min(high, ceiling))
    voiced = voicings([span.chord for span in spans], centre, low, highs)
    voices = max((int(stroke.sign) for stroke, _ in placed if stroke.sign.isdigit()), default=0)
    for stroke, index in placed:
        yield chord_pitches(stroke.sign, spans[index].chord, voiced[index], voices, highs[index])


def _drum(stroke: Stroke) -> Note:
    velocity = _DRUM_VELOCITIES[stroke.sign] * (_QUIET if stroke.line in _QUIET_DRUMS else 1)
    return Note(DRUMS[stroke.line], stroke.start, min(stroke.duration, _DRUM_TICKS), round(velocity))


def _velocity(stroke: Stroke, figure: Figure, meter: Meter) -> int:
    """Louder with the figure's energy, on the first beat, and on the beats."""
    bar = meter.bar_at(stroke.start)
    place = stroke.start - meter.start(bar)
    accent = 6 * (place == 0) + 5 * (place % meter.signature(bar).pulse == 0) - 14 * (stroke.sign in "rocdup")
    return round((78 if figure.kind == "bass" else 60) + 28 * figure.energy + accent)

"""Makes chords richer or plainer. Roots, thirds and bass notes stay, and so does the moment of each change."""

import numpy as np

from ..music.chord import Chord
from ..music.key import Key
from ..music.meter import QUARTER
from ..music.progression import Progression
from .qualities import HAS_TONE, POWER_SHAPE, QUALITY_OF, SHAPES, TRIAD_OF
from .sheet import move_to_white_keys

_SEVENTHS, _NINTHS, _THIRTEENTHS = 0.25, 0.65, 0.9  # the colour from which each is added
_HELD = QUARTER  # a tune's note this long would rub against a colour a semitone away
_DETACHED = 0.8  # the share of its written length that such a note may be played for


def coloured(
    progression: Progression, colour: float, key: Key | None = None, tune: np.ndarray | None = None
) -> Progression:
    """From triads at 0, through sevenths and ninths, to elevenths and thirteenths at 1.

    What is added comes from `key`, or else from the scale that the chords suggest, and keeps clear of the long notes of
    `tune` [notes, (pitch, start, duration, velocity)].
    """
    if key is None:
        chroma = np.zeros(12)
        for start, end, chord in progression:
            chroma[list(chord.pitch_classes)] += end - start
        key = Key(-int(move_to_white_keys(chroma)) % 12)
    held = np.zeros((0, 4), int) if tune is None else tune[tune[:, 2] >= _DETACHED * _HELD]
    spans = []
    for span in progression:
        over = np.minimum(held[:, 1] + held[:, 2], span.end) - np.maximum(held[:, 1], span.start) > _HELD / 2
        rubbing = {(pitch + side) % 12 for pitch in held[over, 0].tolist() for side in (-1, 1)}
        spans.append(span._replace(chord=_coloured(span.chord, colour, key.pitch_classes, rubbing)))
    return tuple(spans)


def _coloured(chord: Chord, colour: float, scale: frozenset[int], rubbing: set[int]) -> Chord:
    tones = {(tone - chord.root) % 12 for tone in chord.pitch_classes}
    shape = sum(1 << tone for tone in tones)
    triad = set(np.flatnonzero(HAS_TONE[SHAPES[TRIAD_OF[QUALITY_OF[shape]]]]).tolist())
    if colour < _SEVENTHS:
        return Chord.on(chord.root, frozenset(tones & triad), chord.bass)

    def add_first(*choices: int) -> None:
        fitting = [tone for tone in choices if (chord.root + tone) % 12 in scale]
        if fitting and not tones & {*choices} and (chord.root + fitting[0]) % 12 not in rubbing:
            tones.add(fitting[0])

    if shape == POWER_SHAPE:
        add_first(3, 4)
    # A major seventh would rub against a minor chord's root, and a sixth has taken the seventh's place.
    if 9 not in tones and 11 not in tones:
        add_first(*((10, 11) if {4, 7} <= tones else (10,)))
    if colour >= _NINTHS and 7 in tones and not tones & {1, 2} and not {3, 4} <= tones:
        add_first(2)
    if colour >= _THIRTEENTHS and 10 in tones:
        add_first(*((5,) if 3 in triad else () if tones & {8, 9} else (9,) if 2 in tones else (1,)))
    return Chord.on(chord.root, frozenset(tones), chord.bass)

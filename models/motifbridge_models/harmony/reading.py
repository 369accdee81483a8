"""Names the chords that parts play.

A small network says where chords change, and how likely each root, quality and bass note is on each beat. Each stretch
between changes takes its likeliest chord. Ninths and other colours are then read straight from the notes.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..music.clip import Clip
from ..music.progression import Progression, beat_lines, from_chord_track
from ..music.track import Role
from .qualities import HAS_TONE, POWER_SHAPE, SHAPES, TONE_BITS, TRIAD_OF, TRIADS, rotated
from .reader.features import BASS_LINE, CHORDS, LOWEST, PER_HALF, STRUCK, TUNE, hear
from .reader.odds import odds

_POSSIBLE_CHANGE, _SURE_CHANGE = -1.0, 1.0  # logits; a change between them is believed if the triad changes too
_SOUNDS = 0.5  # less is the tail of a note
_COLOUR_SHARE = 0.8  # a colour sounds this much, beside the chord's own tones; a passing note sounds less
_POWER_REACH = 3  # chords on each side, most of which lack a third where power chords are the way of playing
_BY_TRIAD = np.eye(TRIADS, dtype=np.float32)[TRIAD_OF]  # [qualities, triads]

# The colours that each quality can take, as semitones above its root.
_COLOURS = ((2,), (2,), (2,), (), (), (), (1, 2, 3, 6, 8, 9), (2, 6, 9), (2, 5), (5,), (), (2, 9), (2,), (2,))
_COLOUR_BITS = np.array([sum(1 << tone for tone in tones) for tones in _COLOURS])
_ONE_BASS = 0.8  # the share of the time that a note must be the lowest, to be the one bass note
# A power chord's third is this faint beside its root; root and fifth are this much of it; and so many nearby are alike.
_FAINT_THIRD, _BARE_SHARE, _POWER_SHARE = 0.1, 0.85, 0.75


def clip_bar_lines(clip: Clip, bars: int = 1) -> np.ndarray:
    """In ticks, from bar 1 to the end of the clip or of so many bars, whichever is later."""
    return np.array([clip.meter.start(bar) for bar in range(1, max(clip.bars, bars, 1) + 2)])


def read_chords(clip: Clip, parts: Iterable[int] | None = None) -> Progression:
    """The chords that these parts play together; by default, all."""
    chosen = list(range(len(clip.tracks)) if parts is None else parts)
    bar_lines = clip_bar_lines(clip)
    track = read_chord_track([clip.tracks[n].array for n in chosen], [clip.roles[n] for n in chosen], bar_lines)
    return from_chord_track(track, beat_lines(bar_lines))


def read_chord_track(
    parts: Sequence[np.ndarray], roles: Sequence[Role], bar_lines: np.ndarray, weights: Path | None = None
) -> np.ndarray:
    """[beats, (root, tones, bass)], for the beats of `beat_lines(bar_lines)`.

    Each part is [notes, (pitch, start, duration, velocity)] in ticks. Drums are ignored. A long silence has no chord.
    """
    lines = beat_lines(bar_lines)
    beats = len(lines) - 1
    if not beats:
        return np.zeros((0, 3), np.int64)
    heard = hear(parts, roles, bar_lines, lines)
    layers = heard.chroma[:, :PER_HALF] + heard.chroma[:, PER_HALF:-1]  # [beats, PER_HALF, 12]
    sounds = layers[:, :STRUCK].reshape(beats, -1).max(axis=1) > _SOUNDS
    in_force = _in_force(sounds, heard.places[:, 0] > 0)
    if not in_force.any():
        return np.zeros((beats, 3), np.int64)

    logits = odds(heard, weights)
    # A tune alone gets one chord a bar, which both suits it as a tune and is outlined by it.
    if lone_tune := not layers[:, :TUNE].any():
        outlined = hear(parts, [role if role == "drums" else "chords" for role in roles], bar_lines, lines)
        logits = logits._replace(chord=(logits.chord + odds(outlined, weights).chord) / 2)
    chances = np.exp(logits.chord - logits.chord.max(axis=(1, 2), keepdims=True))  # [beats, 12, qualities]
    chances /= chances.sum(axis=(1, 2), keepdims=True)
    # Where a bar opens with a rest, as an off-beat bass line's does, the chord that follows has begun already.
    rests = np.flatnonzero((heard.places[:-1, 0] > 0) & (heard.chroma[:-1, :TUNE].max(axis=(1, 2)) < _SOUNDS))
    rests = rests[heard.places[rests, 2] == 0]
    chances[rests], logits.bass[rests] = chances[rests + 1], logits.bass[rests + 1]
    change = np.where(lone_tune, -np.inf, logits.change)
    opens = (change > _SURE_CHANGE) | (heard.places[:, 0] > 0)
    cuts = np.flatnonzero(opens | (change > _POSSIBLE_CHANGE))
    triads = (np.add.reduceat(chances, cuts) @ _BY_TRIAD).reshape(len(cuts), -1).argmax(axis=1)
    opens[cuts[1:][triads[1:] != triads[:-1]]] = True
    starts, (root, triad) = np.flatnonzero(opens), np.divmod(triads[opens[cuts]], TRIADS)
    stretch = np.arange(len(starts))
    quality = (np.add.reduceat(chances, starts)[stretch, root] * _BY_TRIAD.T[triad]).argmax(axis=1)

    above_root = (root[:, None] + np.arange(12)) % 12
    played = np.add.reduceat(layers, starts)[stretch[:, None], :, above_root]  # [stretches, 12, PER_HALF]
    shape = SHAPES[triad] if lone_tune else _coloured(quality, played)
    bass_logits = np.add.reduceat(logits.bass, starts)[stretch[:, None], above_root]
    # A bass note from outside the chord is believed only where it is the one lowest note, as in F/G.
    alone = played[..., LOWEST] > _ONE_BASS * played[..., LOWEST].sum(axis=1, keepdims=True)
    bass = np.where(HAS_TONE[shape] | alone, bass_logits, -np.inf).argmax(axis=1)
    bass *= played[stretch, bass, LOWEST] > 0
    shape = np.where((bass > 0) & (quality >= TRIADS), SHAPES[quality], shape)  # over another bass, colours mislead
    chords = np.array([root, rotated(shape | 1 << bass, root), (root + bass) % 12]).T
    return chords[opens.cumsum() - 1] * in_force[:, None]


def _in_force(sounds: np.ndarray, opens_bar: np.ndarray) -> np.ndarray:
    """[beats]: in a bar where anything sounds, or in one silent bar between two such."""
    bars = np.logical_or.reduceat(sounds, np.flatnonzero(opens_bar))
    bars[1:-1] |= bars[:-2] & bars[2:]
    return bars[opens_bar.cumsum() - 1]


def _coloured(quality: np.ndarray, played: np.ndarray) -> np.ndarray:
    """[stretches]: each chord's tones as bits above its root, with the colours that the chord parts hold."""
    shape, held = SHAPES[quality], played[..., CHORDS]
    own = HAS_TONE[shape] & (held > 0)
    usual = (held * own).sum(axis=1) / np.maximum(own.sum(axis=1), 1)
    strong = (held > _COLOUR_SHARE * usual[:, None]) @ TONE_BITS * (own.sum(axis=1) >= 2)
    colours = strong & _COLOUR_BITS[quality]
    shape = shape | colours * (colours & colours >> 1 == 0)  # two a semitone apart are a run, not a chord

    loud = held + played[..., BASS_LINE]
    bare = (held[:, 0] > 0) & (held[:, 7] > 0) & (loud[:, 3] + loud[:, 4] < _FAINT_THIRD * loud[:, 0])
    bare &= held[:, 0] + held[:, 7] > _BARE_SHARE * held.sum(axis=1)
    if not bare.any():
        return shape
    window = np.ones(2 * _POWER_REACH + 1)
    nearby, playing = (np.convolve(x, window)[_POWER_REACH:-_POWER_REACH] for x in (bare, held.any(axis=1)))
    return np.where(bare & (nearby > _POWER_SHARE * playing), POWER_SHAPE, shape)

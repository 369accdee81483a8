"""Labelled chords played in other ways than a pop pianist's, so that the reader also knows bands, riffs and jazz."""

from itertools import pairwise

import numpy as np

from ...harmony.qualities import HAS_TONE, QUALITIES, QUALITY_OF, SHAPES, rotated
from ...music.meter import QUARTER
from ...music.progression import BASS, ROOT, TONES
from ...music.track import Role

Parts = list[tuple[np.ndarray, Role]]

_EIGHTH = QUARTER // 2
_NAMES = list(QUALITIES)
_SEVENTH_CHORDS = [_NAMES.index(name) for name in ("7", "major 7", "minor 7", "7 sus4", "minor 7 flat 5")]
_QUALITY_ODDS = np.array([16, 14, 2, 1, 1, 1, 16, 7, 10, 3, 2, 2, 2, 2]) / 79
# How often each thing is drawn. They need not match real music, only show the reader enough of each.
_PIANO_WAYS = (0.56, 0.08, 0.08, 0.06, 0.11, 0.08, 0.03)  # in the order of `piano_parts`
_BLUES, _INVERSION = 0.15, 0.25
_HAS_BASS, _BASS_IN_KEYS = 0.7, 0.25
_RANDOM_STRIKES = 0.35  # of the sixteenths, in a pattern of no style
_KEYS_ON_CHANGE, _POWER_CHORDS, _ROOTLESS, _INVERTED_ALONE = 0.7, 0.1, 0.5, 0.35
_COLOURED_TRIAD, _NO_FIFTH = 0.3, 0.25
_BASS_ON_CHANGE, _WALKS, _APPROACHES = 0.85, 0.25, 0.6
# One of each is drawn for a player: the share of its length that a note sounds, and how often to colour or roam.
_KEYS_GATES, _COLOURS = (0.3, 0.9, 1), (0, 0, 0.4, 0.9)
_BASS_GATES, _ROAMS = (0.5, 0.95), (0, 0.3, 0.6)


def piano_parts(tune: np.ndarray, backing: np.ndarray, rng: np.random.Generator) -> Parts:
    """A piano arrangement whole, or shared out among a band of which some may be missing."""
    way = rng.choice(7, p=_PIANO_WAYS)
    if way < 4:
        ways: list[Parts] = [
            [(np.concatenate([tune, backing]), "chords")],
            [(tune, "melody"), (backing, "chords")],
            [(backing, "chords")],
            [(tune, "melody")],
        ]
        return ways[way]
    near = np.abs(backing[:, 1] - backing[:, 1, None]) < QUARTER
    low = backing[:, 0] <= np.where(near, backing[:, 0], 127).min(axis=1, initial=55)
    band: Parts = [(backing[low], "bass"), (tune, "melody"), (backing[~low], "chords")]
    return band[: 7 - way]


def reharmonised(chords: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Chords from outside the key, of every quality, that change when these do."""
    changes = np.count_nonzero(np.diff(chords, axis=0, prepend=-1), axis=1) > 0
    changes[1:] &= rng.random(len(chords) - 1) < rng.choice([0.5, 1])
    count = changes.sum()
    root = rng.choice([5, 5, 5, 7, 7, 2, 10, 9, 3, 8, 1, 11, 4], count).cumsum() % 12
    quality = rng.choice(len(SHAPES), count, p=_QUALITY_ODDS)
    if rng.random() < _BLUES:
        root, quality = (root[0] + rng.choice([0, 0, 5, 7], count)) % 12, np.full(count, _NAMES.index("7"))
    above = np.where((quality == 0) & (rng.random(count) < _INVERSION), rng.choice([4, 4, 7], count), 0)
    return np.stack([root, rotated(SHAPES[quality], root), (root + above) % 12], axis=1)[changes.cumsum() - 1]


def with_sevenths(chords: np.ndarray) -> np.ndarray:
    """Each major and minor triad in root position takes the seventh that the other chords suggest."""
    heard = HAS_TONE[chords[:, TONES]].sum(axis=0)
    root, quality = chords[:, ROOT], QUALITY_OF[rotated(chords[:, TONES], -chords[:, ROOT])]
    seventh = np.where((quality == 0) & (heard[(root + 11) % 12] > heard[(root + 10) % 12]), 11, 10)
    richer = chords.copy()
    richer[:, TONES] |= ((quality < 2) & (chords[:, BASS] == root) & (chords[:, TONES] > 0)) << (root + seventh) % 12
    return richer


def band_parts(chords: np.ndarray, lines: np.ndarray, rng: np.random.Generator) -> Parts:
    """A chord part and a bass line for a chord track, each in one way of playing that is drawn at random."""
    edges = [*np.flatnonzero(np.diff(chords, axis=0, prepend=-1).any(axis=1)), len(chords)]
    push = rng.choice([0, 0, 0, _EIGHTH, _EIGHTH // 2])
    ticks = lines[edges] - push * (rng.random(len(edges)) < rng.choice([0.5, 1]))
    has_bass = rng.random() < _HAS_BASS
    keys, bassist = _Keys(rng, has_bass), _Bassist(rng)
    upper: list[tuple[int, int, int]] = []
    lower: list[tuple[int, int, int]] = []
    for number, (start, end) in enumerate(pairwise(ticks.tolist())):
        root, tones, bass = chords[edges[number]].tolist()
        if tones and end > start:
            shape = int(rotated(np.array(tones), -root))
            upper += keys.play(root, shape, bass, start, end)
            goal = chords[min(edges[number + 1], len(chords) - 1), BASS]
            lower += bassist.play(root, shape, bass, goal, start, end)
    keys_part, bass_part = (np.array([(*n, 90) for n in part], np.int64).reshape(-1, 4) for part in (upper, lower))
    if not has_bass:
        return [(keys_part, "chords")]
    if rng.random() < _BASS_IN_KEYS:
        return [(np.concatenate([keys_part, bass_part]), "chords")]
    return [(keys_part, "chords"), (bass_part, "bass")]


def _strikes(pattern: np.ndarray, start: int, end: int, at_once: bool) -> list[tuple[int, int]]:
    """The stretches between the strikes of a bar-long pattern of sixteenths."""
    sixteenths = np.arange(-(-start // 240), end // 240)
    ticks = (sixteenths[pattern[sixteenths % 16]] * 240).tolist()
    return list(pairwise(sorted({*ticks, *[start] * (at_once or not ticks), end})))


def _pattern(rng: np.random.Generator) -> np.ndarray:
    step = np.arange(16)
    patterns = [step < 0, step == 0, step % 4 == 0, step % 2 == 0, step % 4 == 2, step % 8 % 3 == 0]
    return [*patterns, rng.random(16) < _RANDOM_STRIKES][rng.integers(7)]


class _Keys:
    def __init__(self, rng: np.random.Generator, has_bass: bool) -> None:
        self.rng, self.pattern, self.low = rng, _pattern(rng), int(rng.integers(48, 62))
        self.gate, self.at_once = rng.choice(_KEYS_GATES), rng.random() < _KEYS_ON_CHANGE
        self.arpeggio = int(rng.choice([0, 0, 0, 0, 0, 240, 480, 480]))
        self.colours = rng.choice(_COLOURS)
        self.power = rng.random() < _POWER_CHORDS
        self.rootless = has_bass and rng.random() < _ROOTLESS
        self.inverted = has_bass or rng.random() < _INVERTED_ALONE

    def play(self, root: int, shape: int, bass: int, start: int, end: int) -> list[tuple[int, int, int]]:
        rng, quality = self.rng, QUALITY_OF[shape]
        tones, seventh = set(np.flatnonzero(HAS_TONE[shape]).tolist()), quality in _SEVENTH_CHORDS
        if rng.random() < self.colours * (1 if quality in _SEVENTH_CHORDS[:4] else _COLOURED_TRIAD * (quality < 2)):
            altered = {"7": [2, 2, 2, 9, 9, 1, 3, 8], "minor 7": [2, 2, 2, 5]}.get(_NAMES[quality], [2])
            tones |= set(rng.choice(altered, rng.integers(1, 3)).tolist())
        if seventh and rng.random() < _NO_FIFTH:
            tones -= {7}
        if seventh and self.rootless and bass == root:
            tones -= {0}
        if self.power and quality < 2:
            tones = {0, 7}
        pitches = sorted(self.low + (root + tone - self.low) % 12 for tone in tones)
        if not self.inverted or (not self.rootless and (quality > 1 or bass != root or len(tones) != 3)):
            pitches.insert(0, self.low - 12 + (bass - self.low) % 12)
        if self.arpeggio and (end - start) // self.arpeggio >= len(pitches):
            order = pitches + pitches[-2:0:-1] * self.at_once
            ticks = range(start, end, self.arpeggio)
            return [(order[n % len(order)], tick, self.arpeggio) for n, tick in enumerate(ticks)]
        strikes = _strikes(self.pattern, start, end, self.at_once)
        return [(pitch, on, int((off - on) * self.gate)) for on, off in strikes for pitch in pitches]


class _Bassist:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng, self.walks = rng, rng.random() < _WALKS
        self.pattern = np.arange(16) % 4 == 0 if self.walks else _pattern(rng)
        self.roams = 1 if self.walks else rng.choice(_ROAMS)
        self.gate, self.at_once = rng.choice(_BASS_GATES), rng.random() < _BASS_ON_CHANGE

    def play(self, root: int, shape: int, bass: int, goal: int, start: int, end: int) -> list[tuple[int, int, int]]:
        rng, notes = self.rng, []
        nearby = [*np.flatnonzero(HAS_TONE[shape]), 0, 7 if shape >> 7 & 1 else 0, *[2, 5, 9] * self.walks]
        for number, (on, off) in enumerate(_strikes(self.pattern, start, end, self.at_once)):
            tone = bass
            if number and rng.random() < self.roams:
                approaches = off == end and off - on <= QUARTER and rng.random() < _APPROACHES
                tone = goal + rng.choice([-2, -1, 1, 2]) if approaches else root + rng.choice(nearby)
            notes.append((31 + (tone - 31) % 12, on, int((off - on) * self.gate)))
        return notes

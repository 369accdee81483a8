"""The opening of a song's section: the hook itself over the section's chords, or a new theme grown from it."""

from typing import NamedTuple

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED
from ..music.encoded import ONSET, PITCH
from .fitting import fitted
from .ground import Ground
from .invention import worth
from .labeller import COMPRESSION, EXPANSION, INVERSION, TRANSFORMATION
from .shapes import why_impossible
from .variants import Variants


class Character(NamedTuple):
    lift: int | None  # semitones from the hook to the section's own theme; None opens with the hook
    rhythms: tuple[str, ...]  # how the theme's rhythm may come from the hook's
    plans: tuple[str, ...]  # what may follow the opening, in stretches of its length, over and over


_VERSE = Character(None, (), ("free repetition free repetition", "progression repetition free repetition"))
_CHORUS = Character(
    5,
    (COMPRESSION, EXPANSION),
    (
        "progression repetition free repetition",
        "free repetition free repetition",
        "repetition progression free repetition",
    ),
)
_RISE = Character(2, (COMPRESSION, EXPANSION), ("progression progression free progression",))
_BRIDGE = Character(2, (COMPRESSION,), ("progression free free repetition", "free progression free repetition"))
_CHARACTERS = {"chorus": _CHORUS, "drop": _CHORUS, "pre-chorus": _RISE, "build": _RISE, "bridge": _BRIDGE}

_DRAWS, _FREEDOM, _CHORD_PULL = 8, 0.6, 1.2


def character_of(section: str) -> Character:
    return _CHARACTERS.get(section, _VERSE)


def theme(hook: Variants, character: Character, ground: Ground, rng: np.random.Generator) -> np.ndarray:
    """The hook with another contour and then another rhythm, lifted, and fitted to the chords. The best of a few."""
    if character.lift is None:
        return fitted(hook.motif, ground)
    height = hook.motif[:, PITCH].mean() + character.lift

    def best(source: Variants, kinds: tuple[str, ...]) -> np.ndarray:
        lines = [
            fitted(line, ground, _CHORD_PULL, height - line[:, PITCH].mean())
            for line in _drawn(source, kinds, ground, rng)
        ]
        return max(lines, key=lambda line: worth(line, ground, height) - 3 * _likeness(line, hook.motif) - _leaps(line))

    turned = best(hook, (INVERSION, TRANSFORMATION))
    return best(Variants(hook.runner, turned, hook.bar_lines), character.rhythms)


def _drawn(source: Variants, kinds: tuple[str, ...], ground: Ground, rng: np.random.Generator) -> list[np.ndarray]:
    """Variants of those kinds, or the motif itself where it has none."""
    motif, shapes = source.motif, []
    # A theme of four notes cannot spare any.
    kinds = tuple(EXPANSION if kind == COMPRESSION and len(motif) <= 4 else kind for kind in kinds)
    possible = [kind for kind in kinds if not why_impossible(kind, motif, len(source.slots) - len(motif))]
    for kind in rng.choice(possible, _DRAWS).tolist() if possible else ():
        amount = _FREEDOM if kind in (INVERSION, TRANSFORMATION) else _FREEDOM / 2
        if shape := source.shape(kind, [ground.in_scale], amount, 1, rng):
            shapes.append((kind, shape))
    seeds = rng.integers(FIRST_DEPARTING_SEED, size=len(shapes)).tolist()
    return source.write(shapes, _FREEDOM, seeds, 1) if shapes else [motif]


def _leaps(line: np.ndarray) -> float:
    """How hard a line is to sing: its steps beyond a third, and its range beyond a sixth."""
    pitches = line[:, PITCH]
    return float(np.maximum(np.abs(np.diff(pitches)) - 4, 0).sum() + max(np.ptp(pitches) - 9, 0)) / 3


def _likeness(line: np.ndarray, hook: np.ndarray) -> float:
    """The share of the hook's steps that the line takes too, at the same place and the same way."""

    def steps(notes: np.ndarray) -> set[tuple[int, int]]:
        return set(zip(notes[1:, ONSET].tolist(), np.sign(np.diff(notes[:, PITCH])).tolist(), strict=True))

    return len(steps(line) & steps(hook)) / len(steps(hook))

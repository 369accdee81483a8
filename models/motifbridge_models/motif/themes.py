"""The opening of a song's section: the hook itself over the section's chords, or a new theme grown from it."""

from typing import NamedTuple

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED
from ..music.encoded import ONSET, PITCH
from .chord_chart import ChordChart
from .fitting import fitted
from .invention import motif_quality
from .labeller import COMPRESSION, EXPANSION, INVERSION, TRANSFORMATION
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

_DRAWS = 8
_FREEDOM = 0.6  # the `amount` of a new contour; a new rhythm gets half, so that the hook is still heard in it
_CHORD_PULL = 1.2  # a strong note moves by a tone to reach the chord, but not by a third
_LIKENESS_COST = 3  # against `motif_quality`, for a theme that takes every step of the hook's
_EASY_STEP, _EASY_RANGE, _HARD = 4, 9, 3  # semitones; each `_HARD` beyond the first two costs 1
_FEWEST_TO_COMPRESS = 5


def character_of(section: str) -> Character:
    return _CHARACTERS.get(section, _VERSE)


def theme(hook: Variants, character: Character, chart: ChordChart, rng: np.random.Generator) -> np.ndarray:
    """The hook with another contour and then another rhythm, lifted, and fitted to the chords. The best of a few."""
    if character.lift is None:
        return fitted(hook.motif, chart)
    height = hook.motif[:, PITCH].mean() + character.lift

    def best(source: Variants, kinds: tuple[str, ...]) -> np.ndarray:
        lines = [
            fitted(line, chart, _CHORD_PULL, height - line[:, PITCH].mean())
            for line in _drawn(source, kinds, chart, rng)
        ]
        return max(
            lines,
            key=lambda line: (
                motif_quality(line, chart, height) - _LIKENESS_COST * _likeness(line, hook.motif) - _leaps(line)
            ),
        )

    turned = best(hook, (INVERSION, TRANSFORMATION))
    return best(Variants(hook.runner, turned, hook.bar_lines), character.rhythms)


def _drawn(source: Variants, kinds: tuple[str, ...], chart: ChordChart, rng: np.random.Generator) -> list[np.ndarray]:
    """Variants of those kinds, or the motif itself where it has none."""
    motif, wanted = source.motif, []
    kinds = tuple(EXPANSION if kind == COMPRESSION and len(motif) < _FEWEST_TO_COMPRESS else kind for kind in kinds)
    possible = [kind for kind in kinds if not source.why_impossible(kind)]
    for kind in rng.choice(possible, _DRAWS).tolist() if possible else ():
        amount = _FREEDOM if kind in (INVERSION, TRANSFORMATION) else _FREEDOM / 2
        if rules := source.draw_rules(kind, [chart.in_scale], amount, 1, rng):
            wanted.append((kind, rules))
    seeds = rng.integers(FIRST_DEPARTING_SEED, size=len(wanted)).tolist()
    return source.write(wanted, _FREEDOM, seeds, 1) if wanted else [motif]


def _leaps(line: np.ndarray) -> float:
    """How hard a line is to sing: its steps beyond a third, and its range beyond a sixth."""
    pitches = line[:, PITCH]
    wide_steps = np.maximum(np.abs(np.diff(pitches)) - _EASY_STEP, 0).sum()
    return float(wide_steps + max(np.ptp(pitches) - _EASY_RANGE, 0)) / _HARD


def _likeness(line: np.ndarray, hook: np.ndarray) -> float:
    """The share of the hook's steps that the line takes too, at the same place and the same way."""

    def steps(notes: np.ndarray) -> set[tuple[int, int]]:
        return set(zip(notes[1:, ONSET].tolist(), np.sign(np.diff(notes[:, PITCH])).tolist(), strict=True))

    return len(steps(line) & steps(hook)) / len(steps(hook))

"""How the sketcher is trained: on the inpainter's exercises, less the drums, and then mostly on those with chords."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...inpaint.sketch.network import Config, Network
from ...inpaint.sketch.roll import Roll
from ...inpaint.sketch.views import arrays
from ...runtime.batching import Arrays, stack
from ..recipe import Recipe
from .corpus import Piece, pieces, role_of
from .examples import Exercise, exercises, in_groups


def with_answer(exercise: Exercise) -> Arrays:
    problem, target, transposition = exercise
    roll = Roll.of(problem, transposition)
    cells, gap = roll.cells(target), roll.beats.in_gap
    answer = {"true_cells": cells[gap], "true_basses": roll.anchors(problem, cells)[gap]}
    return arrays(roll, problem) | answer


def batches(pieces: Sequence[Piece], rng: np.random.Generator, other_share: float = 1.0) -> Iterator[list[Arrays]]:
    """Of lines and open ends, where the sketch only ranks the decoder's draws, `other_share` are kept."""

    def is_kept(exercise: Exercise) -> bool:
        problem, target, _ = exercise
        is_chordal = problem.leads_somewhere and role_of(target if len(target) else problem.own) in ("piano", "chords")
        return problem.marks.role != "drums" and (is_chordal or other_share == 1 or rng.random() < other_share)

    for drawn in exercises(pieces, rng, is_kept=is_kept):
        yield [stack(group) for group in in_groups(list(map(with_answer, drawn)), "gap_beats")]


RECIPE = Recipe(
    presets={"compact": Config(width=128, heads=4, layers=2, pair_width=32, cell_width=16, cell_layers=3)},
    network=Network,
    pieces=pieces,
    batches=batches,
    learning_rate=3e-3,
    validation_updates=60,
    half_precision=False,
)
CHORDS = replace(RECIPE, batches=partial(batches, other_share=0.2), learning_rate=2e-3)

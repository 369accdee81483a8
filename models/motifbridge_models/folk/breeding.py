"""The genetic algorithm that breeds an opening motif: selection, crossover and mutation.

A motif is one gene a beat: a rhythm cell, and a scale step for each of the beat's four frames.
"""

from dataclasses import dataclass

import numpy as np

POPULATION, GENERATIONS, ELITE = 40, 14, 2
_MUTATION_RATE = 0.12
# Where a beat has onsets, and how welcome that rhythm is: from plain quarters and eighths down to sixteenths.
_CELLS = np.array(
    [[1, 0, 0, 0], [1, 0, 1, 0], [1, 0, 1, 1], [1, 1, 1, 0], [1, 0, 0, 1], [0, 0, 1, 0], [0, 0, 0, 0], [1, 1, 1, 1]],
    bool,
)
_CELL_ODDS = np.array([0.22, 0.32, 0.12, 0.07, 0.07, 0.07, 0.08, 0.05])


@dataclass(frozen=True)
class Goal:
    """Drawn afresh for each take, so that the fittest motif is not always the same one."""

    scale: np.ndarray  # the pitches that may be used, ascending
    final: int  # pitch class
    notes: float
    contour: np.ndarray  # [frames], in scale steps

    @classmethod
    def drawn(cls, scale: np.ndarray, final: int, beats: int, rng: np.random.Generator) -> "Goal":
        turns = np.clip(len(scale) / 2 + rng.normal(0, 1) + rng.normal(0, 1.5, 3), 0, len(scale) - 1)
        return cls(
            scale, final, max(beats * rng.uniform(1.2, 2), 3), np.interp(np.linspace(0, 2, 4 * beats), range(3), turns)
        )


def fitness(cells: np.ndarray, steps: np.ndarray, goal: Goal) -> np.ndarray:
    """For cells [motifs, beats] and scale steps [motifs, frames]. The model card explains each term."""
    struck = _struck(cells)
    heard = np.take_along_axis(steps, np.maximum.accumulate(struck * np.arange(struck.shape[1]), axis=1), axis=1)
    pitches, count = goal.scale[heard], struck.sum(axis=1)
    leaps, moves = np.abs(np.diff(pitches, axis=1)), np.maximum(count - 1, 1)
    repeats = ((leaps == 0) & struck[:, 1:]).sum(axis=1) / moves
    variety = (np.diff(np.sort(pitches, axis=1), axis=1) > 0).sum(axis=1) + 1
    return (
        -np.abs(leaps.sum(axis=1) / moves - 2.6) / 2  # flows as the corpus does
        - (leaps > 7).sum(axis=1)
        - 2 * np.abs(repeats - 0.17)
        - np.abs(heard - goal.contour).mean(axis=1) / 2  # has a shape
        - np.abs(count - goal.notes) / 4
        + 0.4 * np.minimum(variety, 4)
        + np.minimum(np.isin((pitches - goal.final) % 12, (0, 7)).mean(axis=1), 0.5) * 2  # says which mode it is in
        + 0.3 * np.log(_CELL_ODDS[cells]).mean(axis=1)  # has idiomatic rhythms, and settles
        + 0.4 * (struck[:, -4:].sum(axis=1) <= struck[:, :4].sum(axis=1))
    )


def _struck(cells: np.ndarray) -> np.ndarray:
    struck = _CELLS[cells].reshape(len(cells), -1)
    struck[:, 0] = True
    return struck


def breed(goal: Goal, rng: np.random.Generator, generations: int = GENERATIONS) -> tuple[np.ndarray, float]:
    """The fittest motif as frames, and its fitness."""
    beats, top = len(goal.contour) // 4, len(goal.scale) - 1

    def random_cells() -> np.ndarray:
        return np.searchsorted(_CELL_ODDS.cumsum()[:-1], rng.random((POPULATION, beats)))

    cells = random_cells()
    steps = np.clip(np.rint(goal.contour + rng.normal(0, 1.3, (POPULATION, 4 * beats))), 0, top).astype(np.int64)
    for _ in range(generations):
        scores = fitness(cells, steps, goal)
        elite = np.argsort(-scores)[:ELITE]
        rivals = rng.integers(POPULATION, size=(2, POPULATION, 3))  # selection: the fittest of three
        mothers, fathers = np.take_along_axis(rivals, scores[rivals].argmax(axis=2)[..., None], axis=2)[..., 0]
        early = np.arange(beats) < rng.integers(beats + 1, size=(POPULATION, 1))  # crossover, at a beat
        new_cells = np.where(early, cells[mothers], cells[fathers])
        new_steps = np.where(early.repeat(4, axis=1), steps[mothers], steps[fathers])
        new_cells = np.where(rng.random(cells.shape) < _MUTATION_RATE, random_cells(), new_cells)
        new_steps += (rng.random(steps.shape) < _MUTATION_RATE) * (2 * rng.integers(2, size=steps.shape) - 1)
        new_cells[:ELITE], new_steps[:ELITE] = cells[elite], steps[elite]
        cells, steps = new_cells, new_steps.clip(0, top)

    best = int((scores := fitness(cells, steps, goal)).argmax())
    struck = _struck(cells)[best]
    heard = steps[best, np.maximum.accumulate(struck * np.arange(len(struck)))]
    return np.stack([goal.scale[heard], struck], axis=1), float(scores[best])

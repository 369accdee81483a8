"""The genetic algorithm that breeds an opening motif: selection, crossover and mutation.

A motif is one gene a beat: a rhythm cell, and a scale step for each of the beat's four frames.
"""

from dataclasses import dataclass

import numpy as np

from .coding import BEAT_FRAMES

POPULATION, GENERATIONS, ELITE = 40, 14, 2
_MUTATION_RATE, _RIVALS = 0.12, 3
# Where a beat has onsets, and how welcome that rhythm is: from plain quarters and eighths down to sixteenths.
_CELLS = np.array(
    [[1, 0, 0, 0], [1, 0, 1, 0], [1, 0, 1, 1], [1, 1, 1, 0], [1, 0, 0, 1], [0, 0, 1, 0], [0, 0, 0, 0], [1, 1, 1, 1]],
    bool,
)
_CELL_ODDS = np.array([0.22, 0.32, 0.12, 0.07, 0.07, 0.07, 0.08, 0.05])

# In scale steps: how far a goal's height strays, each of its three turning points, and each note of a first motif.
_HEIGHT_SPREAD, _TURN_SPREAD, _NOTE_SPREAD = 1, 1.5, 1.3
_NOTES_PER_BEAT, _FEWEST_NOTES = (1.2, 2), 3

_USUAL_STEP, _USUAL_REPEATS = 2.6, 0.17  # as in the corpus: semitones, and the share of notes that repeat a pitch
_FIFTH, _ENOUGH_PITCHES, _ENOUGH_AT_HOME = 7, 4, 0.5
_WEIGHTS = {
    "off_usual_step": -0.5,  # it flows as the corpus does
    "wide_leaps": -1,
    "off_usual_repeats": -2,
    "off_contour": -0.5,  # it has a shape
    "off_note_count": -0.25,
    "pitches": 0.4,
    "at_home": 2,  # on the final or its fifth, which says what mode it is in
    "usual_rhythms": 0.3,
    "settles": 0.4,  # its last beat is no busier than its first
}


@dataclass(frozen=True)
class Goal:
    """Drawn afresh for each take, so that the fittest motif is not always the same one."""

    scale: np.ndarray  # the pitches that may be used, ascending
    final: int  # pitch class
    notes: float
    contour: np.ndarray  # [frames], in scale steps

    @classmethod
    def drawn(cls, scale: np.ndarray, final: int, beats: int, rng: np.random.Generator) -> "Goal":
        turns = np.clip(
            len(scale) / 2 + rng.normal(0, _HEIGHT_SPREAD) + rng.normal(0, _TURN_SPREAD, 3), 0, len(scale) - 1
        )
        notes = max(beats * rng.uniform(*_NOTES_PER_BEAT), _FEWEST_NOTES)
        return cls(scale, final, notes, np.interp(np.linspace(0, 2, BEAT_FRAMES * beats), range(3), turns))


def fitness(cells: np.ndarray, steps: np.ndarray, goal: Goal) -> np.ndarray:
    """[motifs], for cells [motifs, beats] and scale steps [motifs, frames]."""
    struck = _struck(cells)
    heard = np.take_along_axis(steps, np.maximum.accumulate(struck * np.arange(struck.shape[1]), axis=1), axis=1)
    pitches, count = goal.scale[heard], struck.sum(axis=1)
    leaps, moves = np.abs(np.diff(pitches, axis=1)), np.maximum(count - 1, 1)
    repeats = ((leaps == 0) & struck[:, 1:]).sum(axis=1) / moves
    variety = (np.diff(np.sort(pitches, axis=1), axis=1) > 0).sum(axis=1) + 1
    at_home = np.isin((pitches - goal.final) % 12, (0, _FIFTH)).mean(axis=1)
    terms = {
        "off_usual_step": np.abs(leaps.sum(axis=1) / moves - _USUAL_STEP),
        "wide_leaps": (leaps > _FIFTH).sum(axis=1),
        "off_usual_repeats": np.abs(repeats - _USUAL_REPEATS),
        "off_contour": np.abs(heard - goal.contour).mean(axis=1),
        "off_note_count": np.abs(count - goal.notes),
        "pitches": np.minimum(variety, _ENOUGH_PITCHES),
        "at_home": np.minimum(at_home, _ENOUGH_AT_HOME),
        "usual_rhythms": np.log(_CELL_ODDS[cells]).mean(axis=1),
        "settles": struck[:, -BEAT_FRAMES:].sum(axis=1) <= struck[:, :BEAT_FRAMES].sum(axis=1),
    }
    return np.sum([_WEIGHTS[name] * term for name, term in terms.items()], axis=0)


def _struck(cells: np.ndarray) -> np.ndarray:
    struck = _CELLS[cells].reshape(len(cells), -1)
    struck[:, 0] = True
    return struck


def breed(goal: Goal, rng: np.random.Generator, generations: int = GENERATIONS) -> tuple[np.ndarray, float]:
    """The fittest motif as frames, and its fitness."""
    beats, top = len(goal.contour) // BEAT_FRAMES, len(goal.scale) - 1

    def random_cells() -> np.ndarray:
        return np.searchsorted(_CELL_ODDS.cumsum()[:-1], rng.random((POPULATION, beats)))

    cells = random_cells()
    scatter = rng.normal(0, _NOTE_SPREAD, (POPULATION, BEAT_FRAMES * beats))
    steps = np.clip(np.rint(goal.contour + scatter), 0, top).astype(np.int64)
    for _ in range(generations):
        scores = fitness(cells, steps, goal)
        elite = np.argsort(-scores)[:ELITE]
        rivals = rng.integers(POPULATION, size=(2, POPULATION, _RIVALS))  # selection: the fittest of a few
        mothers, fathers = np.take_along_axis(rivals, scores[rivals].argmax(axis=2)[..., None], axis=2)[..., 0]
        early = np.arange(beats) < rng.integers(beats + 1, size=(POPULATION, 1))  # crossover, at a beat
        new_cells = np.where(early, cells[mothers], cells[fathers])
        new_steps = np.where(early.repeat(BEAT_FRAMES, axis=1), steps[mothers], steps[fathers])
        new_cells = np.where(rng.random(cells.shape) < _MUTATION_RATE, random_cells(), new_cells)
        new_steps += (rng.random(steps.shape) < _MUTATION_RATE) * (2 * rng.integers(2, size=steps.shape) - 1)
        new_cells[:ELITE], new_steps[:ELITE] = cells[elite], steps[elite]
        cells, steps = new_cells, new_steps.clip(0, top)

    best = int((scores := fitness(cells, steps, goal)).argmax())
    struck = _struck(cells)[best]
    heard = steps[best, np.maximum.accumulate(struck * np.arange(len(struck)))]
    return np.stack([goal.scale[heard], struck], axis=1), float(scores[best])

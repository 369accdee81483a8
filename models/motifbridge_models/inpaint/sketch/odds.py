"""Runs the sketcher on one gap."""

import numpy as np

from ...runtime.batching import stack
from ...runtime.runner import Runner
from ..problem import Problem
from .roll import Roll
from .views import arrays


def note_odds(runner: Runner, problem: Problem, transposition: int) -> np.ndarray:
    """[step of the gap, pitch]: the chance that a note starts there, or NaN where the roll has no cell."""
    roll = Roll.of(problem, transposition)
    return roll.spread(runner.run("sketch", stack([arrays(roll, problem)]))["odds"][0])

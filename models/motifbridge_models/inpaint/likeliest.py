"""Temperature 0: one stretch as the decoder and the sketcher together find it likeliest."""

from dataclasses import replace

import numpy as np

from ..runtime.runner import Runners
from .consensus import Consensus
from .decode import decode
from .problem import Problem
from .rules import Rules
from .sketch.odds import note_odds

_DRAWS, _DRAW_TEMPERATURE = 12, 0.6


def likeliest(
    runners: Runners, style: str | None, problem: Problem, rules: Rules, transposition: int, stream: int
) -> np.ndarray:
    runner, drums = runners.get("inpaint", style), problem.marks.role == "drums"
    draws = decode(runner, [problem], [rules], transposition, range(_DRAWS), _DRAW_TEMPERATURE, stream)
    # The sketcher knows neither drums nor the user's styles.
    sketch = None if drums or style else note_odds(runners.get("inpaint.sketch"), problem, transposition)
    consensus = Consensus(draws, sketch, rules)
    # Lines and drums gain nothing from mixing draws, and with nowhere to arrive the draws have too little in common.
    if rules.keep or drums or rules.largest_chord == 1 or consensus.is_a_line or not problem.leads_somewhere:
        return consensus.best_draw()
    # The decoder, held to the chosen notes, gives them their lengths.
    held = replace(rules, locked=consensus.best_notes(), closed=np.ones(rules.length, bool), cadence=None)
    return decode(runner, [problem], [held], transposition, [0], 0, stream)[0]

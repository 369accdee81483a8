"""Which bars of a melody hold which variant."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

import numpy as np

from ..music.encoded import ONSET, PITCH
from ..music.errors import MotifbridgeError, quoted
from ..music.grid import bar_index
from .ground import Ground
from .labeller import KINDS, SCANNED_BARS, cut, variants_after
from .tokens import FREE, LAYOUT_GAIN, region_of

Layout = list[tuple[int, str]]  # (bar index, kind)

# Added to the learned logits so that finished melodies have the paper's mix of variants; see the model card.
BRANCH_WEIGHTS = {
    "repetition": 0.78,
    "progression": 0.2,
    "transformation": 0.0,
    "expansion": 0.56,
    "compression": 0.56,
    "inversion": -0.4,
}


def parse_plan(text: str) -> list[str]:
    """Kinds, and "free" for a stretch that is no variant."""
    words = re.findall(r"[^\s,;>→|+-]+", text.lower())
    for word in words:
        if word not in (*KINDS, "free"):
            advice = f"did you mean {close[0]}?" if (close := get_close_matches(word[:40], KINDS, n=1)) else "use"
            raise MotifbridgeError(f"plan has {quoted(word)}; {advice} {', '.join(KINDS)} or free")
    return words


def open_slots(bar_lines: np.ndarray, unit: int) -> list[int]:
    """The bars at which a variant can start: after the motif, in its meter, and inside the melody."""
    lengths = np.diff(bar_lines).tolist()
    return [bar for bar in range(unit, len(lengths) - unit + 1, unit) if lengths[bar : bar + unit] == lengths[:unit]]


def planned(plan: Sequence[str], slots: list[int], unit: int, bars: int) -> Layout:
    """In order, spread over the melody, and clear of the closing bar unless they need it."""
    if len(plan) > len(slots):
        needed = unit * (len(plan) + 1)
        raise MotifbridgeError(
            f"plan has {len(plan)} steps, but {bars} bars hold {len(slots)}; use at least {needed} bars"
        )
    roomy = [bar for bar in slots if bar + unit < bars]
    slots = roomy if len(roomy) >= len(plan) else slots
    # Counting the motif as the first step puts the variants on the strong bars of the form.
    places = [(number + 1) * (len(slots) + 2) // (len(plan) + 1) - 1 for number in range(len(plan))]
    places = [min(place, len(slots) - len(plan) + number) for number, place in enumerate(places)]
    return [(slots[place], kind) for place, kind in zip(places, plan, strict=True) if kind != "free"]


def without_strays(line: np.ndarray, form: Layout, ground: Ground, unit: int) -> np.ndarray:
    """Free bars can be variants by chance. Moving one of their notes off the motif's rhythm keeps a plan exact."""
    bar_lines, grid = ground.bar_lines, ground.grid
    line, own = line.copy(), cut(line, bar_lines, 0, unit)[:, ONSET]
    planned_bars = {bar + offset for bar, _ in form for offset in range(unit)}
    for _ in bar_lines:
        stray = next((bar for bar, kind in variants_after(line, bar_lines, 0, unit) if (bar, kind) not in form), None)
        if stray is None:
            break
        start, onsets = bar_lines[stray], np.append(line[:, ONSET], bar_lines[-1])
        in_free_bar = ~np.isin(bar_index(bar_lines, grid), list(planned_bars))
        places = grid[in_free_bar & (grid >= start) & (grid < bar_lines[stray + unit]) & ~np.isin(grid - start, own)]
        # The smallest move, on the eighth-note grid if there is one, and as late in the bar as may be.
        fits = ground.allowed(places)  # [places, PITCHES]
        moves = [
            (abs(place - onsets[note]) + 12 * (place % 12 > 0), -note, place)
            for note in np.flatnonzero(np.isin(onsets[:-1] - start, own))
            for place in places[(places > onsets[note - 1]) & (places < onsets[note + 1]) & fits[:, line[note, PITCH]]]
            if bar_index(bar_lines, onsets[note]) not in planned_bars
        ]
        if not moves:
            form = [*form, *(found for found in variants_after(line, bar_lines, 0, unit) if found[0] == stray)]
            continue
        _, note, place = min(moves)
        line[-note, ONSET] = place
    return line


def drawn(
    table: np.ndarray, kinds: Collection[str], slots: list[int], unit: int, bars: int, rng: np.random.Generator
) -> Layout:
    """By the learned odds of each kind at each bar. There is at least one variant, if there is room."""
    slots, options = [bar for bar in slots if bar + unit < bars], [kind for kind in KINDS if kind in kinds]
    if not slots or not options:
        return []
    logits = LAYOUT_GAIN * table[[bar % SCANNED_BARS or SCANNED_BARS // 2 for bar in slots]].astype(np.float64)
    weights = [0, *(BRANCH_WEIGHTS[kind] for kind in options)]
    scores = logits[:, [FREE, *map(region_of, options)]] + weights + rng.gumbel(size=(len(slots), len(weights)))
    scores[(scores[:, 1:].max(axis=1) - scores[:, 0]).argmax(), 0] = -np.inf
    return [(bar, options[choice - 1]) for bar, choice in zip(slots, scores.argmax(axis=1), strict=True) if choice]

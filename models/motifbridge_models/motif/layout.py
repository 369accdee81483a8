"""Which bars of a melody hold which variant."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

import numpy as np

from ..music.errors import MotifbridgeError, quoted
from .labeller import KINDS, SCANNED_BARS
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


def open_slots(bar_lines: np.ndarray, unit: int, earliest: int) -> list[int]:
    """The bars at which a variant of `unit` bars can start: from the step `earliest`, and in the motif's meter."""
    lengths = np.diff(bar_lines).tolist()
    bars = (bar for bar in range(unit, len(lengths) - unit + 1, unit) if bar_lines[bar] >= earliest)
    return [bar for bar in bars if lengths[bar : bar + unit] == lengths[:unit]]


def planned(plan: Sequence[str], slots: list[int], unit: int, bars: int) -> Layout:
    """In order, spread over the melody, and clear of the closing bar unless they need it."""
    if len(plan) > len(slots):
        needed = max(unit * (len(plan) + 1), bars + 1)
        raise MotifbridgeError(
            f"plan has {len(plan)} steps, but {bars} bars hold {len(slots)}; use at least {needed} bars"
        )
    roomy = [bar for bar in slots if bar + unit < bars]
    slots = roomy if len(roomy) >= len(plan) else slots
    # Counting the motif as the first step puts the variants on the strong bars of the form.
    places = [(number + 1) * (len(slots) + 2) // (len(plan) + 1) - 1 for number in range(len(plan))]
    places = [min(place, len(slots) - len(plan) + number) for number, place in enumerate(places)]
    return [(slots[place], kind) for place, kind in zip(places, plan, strict=True) if kind != "free"]


def drawn(
    table: np.ndarray, kinds: Collection[str], slots: list[int], unit: int, bars: int, rng: np.random.Generator
) -> Layout:
    """By the learned odds of each kind at each bar. There is at least one variant, if there is room."""
    slots, options = [bar for bar in slots if bar + unit < bars], [kind for kind in KINDS if kind in kinds]
    if not slots or not options:
        return []
    # The table ends at 16 bars, and then goes round. Its first row is the motif's own, so the ninth stands in.
    logits = LAYOUT_GAIN * table[[bar % SCANNED_BARS or SCANNED_BARS // 2 for bar in slots]].astype(np.float64)
    weights = [0, *(BRANCH_WEIGHTS[kind] for kind in options)]
    scores = logits[:, [FREE, *map(region_of, options)]] + weights + rng.gumbel(size=(len(slots), len(weights)))
    scores[(scores[:, 1:].max(axis=1) - scores[:, 0]).argmax(), 0] = -np.inf
    return [(bar, options[choice - 1]) for bar, choice in zip(slots, scores.argmax(axis=1), strict=True) if choice]

"""Training examples: windows of songs under the paper's two bar-masking schemes."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...inpaint.problem import MAX_GAP_BARS, MAX_WINDOW_STEPS, Problem, transposed
from ...inpaint.tokens import END, NO_PITCH, Marks, to_steps
from ...music.encoded import DURATION, DURATIONS, ONSET, between, merge
from ...music.grid import STEPS
from ...music.phrases import phrase_ends
from ...runtime.batching import Arrays, stack
from .corpus import SHARES, Piece, arrangement, corpus_of, role_of

MAX_STEPS = 112
GROUPS, GROUP_SIZE = 3, 14  # one update reads a group each of short, middling and long examples
_SEQUENCES = {
    *("steps", "step_present", "step_compared", "neighbours", "neighbour_clock", "neighbour_present"),
    *("beats", "beat_places", "beat_clock", "beat_present", "echo_beats", "echo_open"),
}


class Exercise(NamedTuple):
    problem: Problem
    target: np.ndarray  # the notes that were in its gap
    transposition: int


def mask_random_bars(bars: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """Half the bars, anywhere. One run is the target, and those before it count as already written."""
    hidden = rng.permutation(bars) < max(bars // 2, 1)
    first = int(rng.choice(np.flatnonzero(hidden & ~np.append(False, hidden[:-1]))))
    hidden[:first] = False
    return hidden, first


def mask_consecutive_bars(bars: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """One run: in the middle as in the paper, and at either end for `extend` and for opening bars."""
    count = min(int(rng.choice([1, 2, 3, 4, 8], p=[0.14, 0.55, 0.05, 0.21, 0.05])), bars)
    draw = rng.random()
    first = bars - count if draw < 0.17 else (bars - count) // 2 if draw < 0.4 else rng.integers(bars - count + 1)
    return (np.arange(bars) >= first) & (np.arange(bars) < first + count), int(first)


def _phrase_ends(piece: Piece) -> np.ndarray:
    """In steps. Found once a piece: in its tune where it is a song, and otherwise in all its pitched parts."""
    if "phrase_ends" not in piece:
        parts = np.split(piece["notes"], piece["part_sizes"].cumsum()[:-1])
        sung = corpus_of(piece) in ("pop909", "openscore-lieder")
        notes = merge(
            parts[:1] if sung else [part for part, drums in zip(parts, piece["drums"], strict=True) if not drums]
        )
        piece["phrase_ends"] = piece["bar_lines"][phrase_ends(notes, piece["bar_lines"])]
    return piece["phrase_ends"]


def draw_exercise(piece: Piece, bars: int, rng: np.random.Generator, phrase_share: float = 0.0) -> Exercise | None:
    """None if the gap has a silent bar: people ask for music, so the model learns only gaps that hold some.

    In `phrase_share` of the draws the gap ends a phrase, and carries the end-of-phrase mark.
    """
    all_lines = piece["bar_lines"]
    bars = min(bars, len(all_lines) - 1)
    opening = len(all_lines) - 1 - bars if rng.random() < 0.04 else rng.integers(len(all_lines) - bars)
    lines = all_lines[opening : opening + bars + 1]
    lines = lines[lines - lines[0] <= MAX_WINDOW_STEPS]
    if len(lines) < 2:
        return None
    hidden, first = (mask_random_bars if rng.random() < 0.15 else mask_consecutive_bars)(len(lines) - 1, rng)
    last = first + min(int(np.argmin(np.append(hidden[first:], False))), MAX_GAP_BARS)

    if on_phrase := phrase_share and rng.random() < phrase_share:
        opening = int(np.searchsorted(all_lines, rng.choice(_phrase_ends(piece)))) - last
        if not 0 <= opening <= len(all_lines) - len(lines):
            return None
        lines = all_lines[opening : opening + len(lines)]

    parts = np.split(piece["notes"], piece["part_sizes"].cumsum()[:-1])
    own_parts, context_parts = arrangement(piece, rng)
    own, others = (
        merge([between(parts[part], lines[0], lines[-1]) for part in chosen]) - [lines[0], 0, 0]
        for chosen in (own_parts, context_parts)
    )
    ends_piece, lines = lines[last] == all_lines[-1], lines - lines[0]
    target = between(own, lines[first], lines[last])
    ends = target[:, ONSET] + DURATIONS[target[:, DURATION]]
    if not all(((target[:, ONSET] < lines[b + 1]) & (ends > lines[b])).any() for b in range(first, last)):
        return None

    drums = bool(piece["drums"][own_parts[0]])
    from_nothing = rng.random() < ((0.25 if phrase_share else 0.12) if len(others) else 0.02)
    hidden |= from_nothing
    marks = Marks(
        tempo=float(piece["tempo"]) if rng.random() < 0.6 else None,
        role="drums" if drums else role_of(own) if from_nothing or rng.random() < 0.3 else None,
        notes_per_beat=len(target) * STEPS / (lines[last] - lines[first]) if rng.random() < 0.2 else None,
        ends_phrase=bool(ends_piece or on_phrase),
    )
    visible = own[~hidden[np.searchsorted(lines, own[:, ONSET], side="right") - 1]]
    problem = Problem(visible, others, lines, hidden, first, last, marks)
    key = problem.detected_key()
    if not len(visible) + len(others) or rng.random() < 0.1:  # as if the user had named the key
        key = Problem(own, others, lines, hidden, first, last, marks).detected_key()
    shift = 0 if drums else key.to_white_keys + 12 * int(rng.choice([0, -1, 1], p=[0.88, 0.06, 0.06]))
    return Exercise(problem, target, shift)


def with_answer(problem: Problem, target: np.ndarray, shift: int, max_steps: int | None = None) -> Arrays:
    steps = to_steps(transposed(target, shift) - [problem.start, 0, 0], problem.end - problem.start)[:max_steps]
    return problem.arrays(shift) | {"steps": steps, "step_present": np.ones(len(steps), np.float32)}


def stack_examples(examples: Sequence[Arrays]) -> Arrays:
    batch = stack(examples, _SEQUENCES)
    batch["steps"][batch["step_present"] == 0] = (0, NO_PITCH, 0, END)
    return batch


def exercises(
    pieces: Sequence[Piece],
    rng: np.random.Generator,
    phrase_share: float = 0.0,
    is_kept: Callable[[Exercise], bool] = lambda exercise: True,
) -> Iterator[list[Exercise]]:
    """An update's worth at a time, from windows of one length."""
    corpus = np.array([piece["corpus"] for piece in pieces])
    weights = np.array([len(piece["bar_lines"]) ** 0.8 for piece in pieces])
    weights *= np.array([SHARES.get(corpus_of(piece), 1) for piece in pieces]) / np.bincount(corpus, weights)[corpus]
    cumulative = weights.cumsum() / weights.sum()
    while True:
        bars = int(rng.choice([16, 8, int(rng.integers(1, 13)), int(rng.integers(13, 29))], p=[0.45, 0.22, 0.2, 0.13]))
        drawn: list[Exercise] = []
        while len(drawn) < GROUPS * GROUP_SIZE:
            piece = pieces[int(np.searchsorted(cumulative, rng.random()))]
            if (exercise := draw_exercise(piece, bars, rng, phrase_share)) and is_kept(exercise):
                drawn.append(exercise)
        yield drawn


def in_groups(examples: list[Arrays], sized_by: str) -> list[list[Arrays]]:
    """Examples of like size, so that little of a batch is padding."""
    ordered = sorted(examples, key=lambda example: len(example[sized_by]))
    return [ordered[start : start + GROUP_SIZE] for start in range(0, len(ordered), GROUP_SIZE)]


def batches(pieces: Sequence[Piece], rng: np.random.Generator, phrase_share: float = 0.0) -> Iterator[list[Arrays]]:
    for drawn in exercises(pieces, rng, phrase_share):
        examples = [with_answer(*exercise, MAX_STEPS) for exercise in drawn]
        yield [stack_examples(group) for group in in_groups(examples, "steps")]

"""Training examples: windows of songs, with bars of one part hidden as a user's request would hide them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...harmony.reading import read_chord_track
from ...inpaint.company import Company, band_notes
from ...inpaint.features import (
    CLOSES_SECTION,
    FILL,
    MAX_GAP_BARS,
    MAX_WINDOW_STEPS,
    NO_FILL,
    OPENS_SECTION,
    Problem,
    transposed,
)
from ...inpaint.marks import ChordSource, Marks
from ...inpaint.repertoire import REPERTOIRE_SHAPE, Occasion
from ...inpaint.tokens import END, NO_PITCH, to_steps
from ...inpaint.ways_of_playing import Way, way_of
from ...music.encoded import DURATION, DURATIONS, ONSET, PITCH, between, merge
from ...music.genre import LEARNED_GENRES
from ...music.grid import STEP, STEPS, bar_index
from ...music.key import Key
from ...music.phrases import phrase_ends
from ...music.progression import beat_lines
from ...runtime.batching import Arrays, stack
from .choosing_parts import choose_parts, pick
from .corpus import SHARES, Part, Piece, corpus_of, parts_of

MAX_STEPS = 160
_WAY_BARS = 8  # over which a way of playing is measured
_SEQUENCES = {
    *("steps", "step_present", "step_compared", "neighbours", "neighbour_clock", "neighbour_present"),
    *("beats", "beat_places", "beat_clock", "beat_present", "echo_beats"),
}
# How often the task is to refill bars, to continue, and to write a part from nothing.
_BAND_TASKS, _SCORE_TASKS = (0.34, 0.52, 0.14), (0.75, 0.23, 0.02)
_REFILL, _CONTINUE, _FROM_NOTHING = range(3)
# A new part stands or falls by its first bar or two, which are few among all the notes. So this share of the examples
# are only the first notes of a part from nothing.
_OPENINGS, _OPENING_STEPS, _MOST_DRAWS = 0.4, 32, 0.9
_ARRANGED = ("lakh", "other")  # the corpora that they come from; "other" is a user's own files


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
    """One run: in the middle as in the paper, or anywhere."""
    count = min((1, 2, 3, 4, 8)[pick((0.15, 0.58, 0.05, 0.18, 0.04), rng)], bars)
    first = (bars - count) // 2 if rng.random() < 0.3 else int(rng.integers(bars - count + 1))
    return (np.arange(bars) >= first) & (np.arange(bars) < first + count), first


def _mask(task: int, bars: int, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    if task == _REFILL:
        return (mask_random_bars if rng.random() < 0.12 else mask_consecutive_bars)(bars, rng)
    if task == _FROM_NOTHING:
        return np.ones(bars, bool), 0 if rng.random() < 0.7 else int(rng.integers(bars))
    usual = [first for first in (1, 2, 4, 4, 8, 8, 8, 12, 12, 16, bars - 4, bars - 1) if 0 < first < bars]
    first = usual[rng.integers(len(usual))] if usual and rng.random() < 0.8 else int(rng.integers(bars))
    return np.arange(bars) >= first, first


def _phrase_ends(piece: Piece) -> np.ndarray:
    """As indices of bar lines. Found once a piece: in its tune, or failing that in all its pitched parts."""
    if "phrase_ends" not in piece:
        parts = parts_of(piece)
        tunes = [part.notes for part in parts if part.role == "melody"]
        notes = merge(tunes[:1] or [part.notes for part in parts if part.role != "drums"])
        piece["phrase_ends"] = np.array(phrase_ends(notes, piece["bar_lines"].astype(np.int64)))
    return piece["phrase_ends"]


def draw_exercise(
    piece: Piece, bars: int, rng: np.random.Generator, phrase_share: float = 0.06, is_opening: bool = False
) -> Exercise | None:
    """None if the gap has too little to learn from. In `phrase_share` of the draws it ends a phrase, and says so."""
    corpus, all_lines, all_cues = corpus_of(piece), piece["bar_lines"].astype(np.int64), piece["cues"]
    is_band = corpus in ("lakh", "freedoom", "cc0-midis", "other")
    bars = min(bars, len(all_cues), max(MAX_WINDOW_STEPS // int(np.median(np.diff(all_lines))), 1))
    task = pick(_BAND_TASKS if is_band else _SCORE_TASKS, rng)
    hidden, first = (np.ones(bars, bool), 0) if is_opening else _mask(task, bars, rng)
    last = first + min(int(np.argmin(np.append(hidden[first:], False))), MAX_GAP_BARS)

    # Producers' gaps mostly start where phrases do, and now and then they ask for a fill or an ending.
    on_phrase, on_fill, starts = (
        rng.random() < phrase_share * (1 - 0.8 * is_band),
        is_band and rng.random() < 0.03,
        None,
    )
    if on_phrase or on_fill:
        starts = (_phrase_ends(piece) if on_phrase else np.flatnonzero(all_cues & FILL) + 1) - (last - first)
    elif rng.random() < 0.5 * is_band:
        starts = np.flatnonzero(all_cues & OPENS_SECTION) + 4 * (rng.integers(3) if first else 0)
    opening = int(rng.integers(len(all_lines) - bars))
    if starts is not None and len(starts):
        opening = int(starts[rng.integers(len(starts))]) - first
    if not 0 <= opening < len(all_lines) - bars:
        return None
    origin, lines = all_lines[opening], all_lines[opening : opening + bars + 1] - all_lines[opening]
    parts = [part._replace(notes=part.notes - [origin, 0, 0]) for part in parts_of(piece, origin, origin + lines[-1])]
    chosen = choose_parts(
        [p for p in parts if p.role == "drums"] if on_fill and rng.random() < 0.3 else parts, corpus, rng
    )
    if not chosen or lines[-1] > MAX_WINDOW_STEPS or not _plays(chosen[0], lines[first : last + 1]):
        return None
    own, company = chosen
    visible = own.notes[~hidden[bar_index(lines, own.notes[:, ONSET])]]
    hidden = hidden | (not len(visible))  # on an empty track, silence says nothing about what is wanted
    target, drums = between(own.notes, lines[first], lines[last]), own.role == "drums"

    source, chords = _chords(own, company, parts, lines, not len(visible), rng)
    marks = Marks(
        own.role,
        tempo=float(piece["tempo"]) if rng.random() < 0.7 else None,
        notes_per_beat=len(target) * STEPS / (lines[last] - lines[first]) if rng.random() < 0.15 else None,
        ends_phrase=bool(on_phrase or origin + lines[last] == all_lines[-1]),
        genre=_genre(piece) if rng.random() < 0.5 else None,
        chord_source=source,
    )
    told = (FILL | NO_FILL) * (drums and (on_fill or rng.random() < 0.35))
    told |= (OPENS_SECTION | CLOSES_SECTION) * (is_band and rng.random() < 0.35)
    band = Company(band_notes(part[:2] for part in company), chords)
    problem = Problem(visible, band, lines, hidden, all_cues[opening : opening + bars] & told, first, last, marks)
    key = problem.detected_key()
    if not key or rng.random() < 0.1:  # as if the user had named the key
        key = replace(problem, own=own.notes).detected_key() or Key(0)
    shift = key.to_white_keys + 12 * (0, -1, 1)[pick((0.9, 0.05, 0.05), rng)] * (not company)

    if rng.random() < (0.25 if len(visible) else 0.92):
        measured = lines[first : (last if len(visible) else first + _WAY_BARS) + 1]
        heard = transposed(between(own.notes, measured[0], measured[-1]), 0 if drums else shift)
        way = np.array(way_of(heard, measured, drums, own.instrument) if len(heard) else Way())
        way *= rng.random(len(way)) < (0.97 if rng.random() < (0.4 if len(visible) else 0.7) else rng.random())
        problem = replace(problem, marks=replace(marks, way=Way(*way.tolist())))
    return Exercise(problem, target, shift) if len(transposed(target, 0 if drums else shift)) else None


def _genre(piece: Piece) -> str | None:
    return (None, *LEARNED_GENRES)[piece["genre"]]


def _plays(part: Part, lines: np.ndarray) -> bool:
    """People ask for music, so a gap sounds in every bar; only a line may rest, for up to half of them."""
    notes = between(part.notes, lines[0], lines[-1])
    ends = notes[:, ONSET] + DURATIONS[notes[:, DURATION]]
    sounds = ((notes[:, ONSET] < lines[1:, None]) & (ends > lines[:-1, None])).any(axis=1)
    return bool(sounds.mean() >= (0.7 if part.role in ("melody", "counter") else 1))


def _chords(
    own: Part, company: list[Part], parts: list[Part], lines: np.ndarray, from_nothing: bool, rng: np.random.Generator
) -> tuple[ChordSource, np.ndarray]:
    """Heard in the company, as in a request that gives none; or from the whole backing, as if they had been given."""
    carries_harmony, draw = any(part.role in ("chords", "bass") for part in company), rng.random()
    source: ChordSource = "given" if draw < (0.85 if from_nothing else 0.45) else "none"
    if carries_harmony:
        source = "heard" if draw < 0.62 else "given" if draw < 0.96 else "none"
    backing = [part for part in parts if part.role in ("chords", "bass") and len(part.notes)]
    heard = company if source == "heard" else backing
    if source == "none" or not heard:
        return "none", np.zeros((len(beat_lines(lines, STEPS)) - 1, 3), np.int64)
    # A chord part that is given chords is judged by its own.
    if source == "given" and own.role == "chords" and rng.random() < 0.5:
        heard = [own, *(part for part in backing if part.role == "bass")]
    played = [
        np.column_stack([n[:, PITCH], n[:, ONSET] * STEP, DURATIONS[n[:, DURATION]] * STEP, np.full(len(n), 90)])
        for n, _, _ in heard
    ]
    return source, read_chord_track(played, [part.role for part in heard], lines * STEP)


def with_answer(problem: Problem, target: np.ndarray, shift: int, max_steps: int | None = None) -> Arrays:
    target = transposed(target, 0 if problem.drums else shift)
    steps = to_steps(target - [problem.start, 0, 0], problem.end - problem.start)[:max_steps]
    arrays = problem.arrays(shift)
    arrays["echo_notes"] = arrays["echo_notes"][..., :max_steps]
    return arrays | {"steps": steps, "step_present": np.ones(len(steps), np.float32)}


def stack_examples(examples: Sequence[Arrays]) -> Arrays:
    batch = stack(examples, _SEQUENCES)
    batch["steps"][batch["step_present"] == 0] = (0, NO_PITCH, 0, END)
    return batch


def _drawn_pieces(pieces: Sequence[Piece], rng: np.random.Generator) -> Iterator[Piece]:
    corpus = np.array([piece["corpus"] for piece in pieces])
    weights = np.array([len(piece["bar_lines"]) ** 0.8 for piece in pieces])
    weights *= np.array([SHARES.get(corpus_of(piece), 1) for piece in pieces]) / np.bincount(corpus, weights)[corpus]
    while True:
        yield from (pieces[number] for number in rng.choice(len(pieces), 256, p=weights / weights.sum()))


def _examples_alike(songs: Iterator[Piece], rng: np.random.Generator) -> Iterator[Arrays]:
    """From windows of one length."""
    if is_opening := rng.random() < _OPENINGS:
        bars, steps = int(rng.choice((4, 8, 8, 12))), _OPENING_STEPS
    else:
        lengths = (16, 8, int(rng.integers(1, 13)), int(rng.integers(13, 29)))
        bars, steps = lengths[pick((0.45, 0.27, 0.17, 0.11), rng)], MAX_STEPS
    for song in songs:
        # Never every draw: a user's files may have no part that plays throughout an opening.
        opens = is_opening and corpus_of(song) in _ARRANGED and rng.random() < _MOST_DRAWS
        if exercise := draw_exercise(song, bars, rng, is_opening=opens):
            yield with_answer(*exercise, steps)


def batches(
    pieces: Sequence[Piece], rng: np.random.Generator, groups: int = 3, group_size: int = 14, sorted_groups: int = 8
) -> Iterator[list[Arrays]]:
    """Each group's examples have windows of one length and like numbers of notes, so that little is padding."""
    songs, waiting = _drawn_pieces(pieces, rng), list[list[Arrays]]()
    while True:
        while len(waiting) < groups * sorted_groups:
            examples = list(islice(_examples_alike(songs, rng), sorted_groups * group_size))
            examples.sort(key=lambda example: len(example["steps"]))
            waiting += [examples[first : first + group_size] for first in range(0, len(examples), group_size)]
        yield [stack_examples(waiting.pop(rng.integers(len(waiting)))) for _ in range(groups)]


def repertoire(pieces: Sequence[Piece], rows: int = REPERTOIRE_SHAPE[0]) -> np.ndarray:
    """Up to `rows` ways of playing, of parts that play throughout eight bars, or throughout a shorter piece."""
    rng, found = np.random.default_rng(0), list[tuple[int, ...]]()
    for _, piece in zip(range(3 * rows), _drawn_pieces(pieces, rng), strict=False):
        bars = min(_WAY_BARS, len(piece["cues"]))
        opening = rng.integers(len(piece["cues"]) - bars + 1)
        lines = piece["bar_lines"][opening : opening + bars + 1].astype(np.int64)
        parts = parts_of(piece, lines[0], lines[-1])
        if (
            (chosen := choose_parts(parts, corpus_of(piece), rng))
            and _plays(own := chosen[0], lines)
            and len(found) < rows
        ):
            others = merge([part.notes for part in parts if part.notes is not own.notes])
            if any(part.notes is own.notes for part in parts):  # not parts merged or split, which nobody asks for
                company = way_of(others, lines, drums=True) if len(others) else Way()
                occasion = Occasion.of(Marks(own.role, float(piece["tempo"]), genre=_genre(piece)), company)
                found.append((*occasion, *way_of(own.notes, lines, own.role == "drums", own.instrument)))
    return np.array(found, np.uint8).reshape(-1, REPERTOIRE_SHAPE[1])

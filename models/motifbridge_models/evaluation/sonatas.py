"""The paper's experiment: our encoder-decoder against a decoder-only model, on its piano sonatas.

Both are scored on the same notes: two bars in the middle of an 8-bar segment. The decoder-only model
has as many layers, all causal, reads the bars before them as steps, and trains on those too.
Neither model ships.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..inpaint.company import Company, band_notes
from ..inpaint.features import Problem
from ..inpaint.marks import Marks
from ..inpaint.tokens import NO_PITCH
from ..music.encoded import ONSET, PITCH, between, merge
from ..music.grid import STEPS
from ..music.key import Key
from ..music.progression import beat_lines
from ..runtime.batching import Arrays
from ..training.corpora import catalogue
from ..training.corpora.song import Split
from ..training.inpaint.corpus import Piece, parts_of, to_piece
from ..training.inpaint.examples import stack_examples, with_answer
from ..training.inpaint.recipe import RECIPE

_CORPUS = "nc-kern-sonatas"
_BARS, _FIRST, _LAST = 8, 3, 5
_BATCH, _MOST_NOTES = 16, 150


def pieces(data: Path, split: Split) -> Iterator[Piece]:
    catalogue.present(data, [_CORPUS])
    return (to_piece(song) for song in catalogue.load(data, _CORPUS, split) if song.clip.bars > _BARS)


def _solo(notes: np.ndarray, lines: np.ndarray, hidden: np.ndarray, first: int) -> Problem:
    alone = Company(band_notes([]), np.zeros((len(beat_lines(lines, STEPS)) - 1, 3), np.int64))
    return Problem(notes, alone, lines, hidden, np.zeros(len(hidden), np.int64), first, _LAST, Marks("chords"))


def _example(piece: Piece, causal: bool, rng: np.random.Generator) -> Arrays | None:
    opening = rng.integers(len(piece["bar_lines"]) - _BARS)
    lines = piece["bar_lines"][opening : opening + _BARS + 1].astype(np.int64)
    notes = merge([part.notes for part in parts_of(piece, lines[0], lines[-1])]) - [lines[0], 0, 0]
    lines = lines - lines[0]
    before, gap = between(notes, 0, lines[_FIRST]), between(notes, lines[_FIRST], lines[_LAST])
    if not len(gap) or not len(before) or len(before) + len(gap) > _MOST_NOTES:
        return None
    hidden = np.isin(np.arange(_BARS), range(_FIRST, _LAST))
    # The paper puts every piece in C; here both models get the key that the opening bars suggest.
    shift = (_solo(before, lines, hidden, _FIRST).detected_key() or Key(0)).to_white_keys
    if causal:
        problem = _solo(notes[:0], lines[: _LAST + 1], np.ones(_LAST, bool), 0)
    else:
        visible = merge([before, between(notes, lines[_LAST], lines[-1])])
        problem = _solo(visible, lines, hidden, _FIRST)
    example = with_answer(problem, between(notes, problem.start, problem.end), shift)
    steps = example["steps"]
    return example | {
        "step_compared": (steps[:, ONSET] + problem.start >= lines[_FIRST]) & (steps[:, PITCH] != NO_PITCH)
    }


def batches(causal: bool, songs: Sequence[Piece], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    while True:
        examples: list[Arrays] = []
        while len(examples) < _BATCH:
            examples += filter(None, [_example(songs[int(rng.integers(len(songs)))], causal, rng)])
        yield [stack_examples(examples)]


ENCODER_DECODER = replace(RECIPE, pieces=pieces, batches=partial(batches, False), validation_updates=40)
DECODER_ONLY = replace(
    ENCODER_DECODER,
    presets={
        name: replace(config, encoder_layers=0, decoder_layers=config.encoder_layers + config.decoder_layers)
        for name, config in RECIPE.presets.items()
    },
    batches=partial(batches, True),
)

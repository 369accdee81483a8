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

from ..inpaint.problem import Problem
from ..inpaint.tokens import NO_PITCH, Marks
from ..music.encoded import ONSET, PITCH, between, merge
from ..runtime.batching import Arrays
from ..training.corpora import catalogue
from ..training.corpora.song import Split
from ..training.inpaint.corpus import Piece, to_piece
from ..training.inpaint.examples import stack_examples, with_answer
from ..training.inpaint.recipe import RECIPE

_CORPUS = "nc-kern-sonatas"
_BARS, _FIRST, _LAST = 8, 3, 5
_BATCH, _MOST_NOTES = 16, 150


def pieces(data: Path, split: Split) -> Iterator[Piece]:
    catalogue.present(data, [_CORPUS])
    return (to_piece(song) for song in catalogue.load(data, _CORPUS, split) if song.clip.bars > _BARS)


def _example(piece: Piece, causal: bool, rng: np.random.Generator) -> Arrays | None:
    opening = rng.integers(len(piece["bar_lines"]) - _BARS)
    lines = piece["bar_lines"][opening : opening + _BARS + 1]
    notes, lines = between(merge([piece["notes"]]), lines[0], lines[-1]) - [lines[0], 0, 0], lines - lines[0]
    before, gap = between(notes, 0, lines[_FIRST]), between(notes, lines[_FIRST], lines[_LAST])
    if not len(gap) or not len(before) or len(before) + len(gap) > _MOST_NOTES:
        return None
    hidden, nothing = np.isin(np.arange(_BARS), range(_FIRST, _LAST)), notes[:0]
    # The paper puts every piece in C; here both models get the key that the opening bars suggest.
    shift = Problem(before, nothing, lines, hidden, _FIRST, _LAST, Marks()).detected_key().to_white_keys
    if causal:
        problem = Problem(nothing, nothing, lines[: _LAST + 1], np.ones(_LAST, bool), 0, _LAST, Marks())
    else:
        visible = merge([before, between(notes, lines[_LAST], lines[-1])])
        problem = Problem(visible, nothing, lines, hidden, _FIRST, _LAST, Marks())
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

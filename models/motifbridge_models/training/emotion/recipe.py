"""How the emotion model is trained. A "piece" here is a whole set of rated texts."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch

from ...runtime.batching import Arrays, stack
from ...text.emotion.network import Config, Network
from ...text.emotion.words import MAX_WORDS, UNKNOWN, Vocabulary
from ..corpora.emotion_ratings import Rated, emobank, glasgow_norms
from ..corpora.song import Split
from ..recipe import Recipe
from .descriptions import built, labelled, mood_words
from .teacher import word_table

_CONFIG = Config(words=46_000, word_width=132, width=96, dropout=0.3)
_BATCH, _BUILT, _WORD_DROPOUT = 64, 40_000, 0.05
_TELLING = 1.8  # a word rated this far from the middle, on either scale, can stand for a mood


@cache
def _lexicon(data: Path) -> tuple[Arrays, list[Rated]]:
    texts = [rated.text for rated in (*labelled("train"), *built(2000, [], Random(0)), *emobank(data, "train"))]
    return word_table(texts, glasgow_norms(data), mood_words(), _CONFIG.words, _CONFIG.word_width)


def pieces(data: Path, split: Split) -> Iterator[Arrays]:
    lexicon, every_word = _lexicon(data)
    vocabulary, music = Vocabulary(lexicon["hashes"]), labelled(split)
    if split == "train":
        telling = [word for word in every_word if max(abs(word.valence - 5), abs(word.arousal - 5)) > _TELLING]
        music = [*music * 20, *built(_BUILT, telling, Random(0))]
    for is_music, texts in enumerate((emobank(data, split), music)):
        rows = stack([{"rows": np.array(vocabulary.rows(text)[:MAX_WORDS] or [UNKNOWN]) + 1} for text, _, _ in texts])
        ratings = np.array([rated[1:] for rated in texts], np.float32)
        yield {"rows": rows["rows"] - 1, "ratings": ratings, "is_music": np.array(is_music)} | (
            lexicon if is_music else {}
        )


def prime(network: Network, sets: Sequence[Arrays]) -> None:
    network.table.copy_(torch.from_numpy(sets[1]["table"]))
    network.hashes.copy_(torch.from_numpy(sets[1]["hashes"]))


def batches(sets: Sequence[Arrays], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    by_length = [np.argsort((texts["rows"] >= 0).sum(axis=1) + rng.random(len(texts["rows"]))) for texts in sets]

    def group(texts: Arrays, order: np.ndarray) -> Arrays:
        chosen = order[(rng.integers(len(order)) + rng.integers(8 * _BATCH, size=_BATCH)) % len(order)]
        rows = texts["rows"][chosen]
        rows = rows[:, : (rows >= 0).sum(axis=1).max()]
        dropped = (rng.random(rows.shape) < _WORD_DROPOUT) & ~texts["is_music"].astype(bool)
        return {
            "rows": np.where(dropped, UNKNOWN, rows.clip(0)),
            "present": (rows >= 0).astype(np.float32),
            "rating": texts["ratings"][chosen],
            "is_music": np.full(_BATCH, texts["is_music"]),
        }

    while True:
        yield [group(texts, order) for texts, order in zip(sets, by_length, strict=True)]


RECIPE = Recipe({"compact": _CONFIG}, Network, pieces, batches, prime=prime, weight_decay=0.3, validation_updates=60)

"""Rates a text's valence and arousal, from 1 to 9."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...runtime.runner import Runner
from .words import MAX_WORDS, PUNCTUATION, UNKNOWN, Vocabulary

_TELLING = 1.0  # how far from neutral a word, and a whole text, must be for a mood to count as understood


class Emotion(NamedTuple):
    valence: float
    arousal: float
    understood: bool


def read_emotion(runner: Runner, text: str, is_music: bool = True) -> Emotion:
    """A long text is read in stretches, of which those that say most count most."""
    vocabulary = Vocabulary(runner.table("hashes"))
    rows = vocabulary.rows(text) or [UNKNOWN]
    ratings = []
    for first in range(0, len(rows), MAX_WORDS):
        vectors = runner.table("table")[rows[first : first + MAX_WORDS]].astype(np.float32)[None]
        given = {
            "vectors": vectors,
            "present": np.ones(vectors.shape[:2], np.float32),
            "is_music": np.array([int(is_music)]),
        }
        ratings.append(runner.run("rate", given)["rating"][0].clip(1, 9))
    valence, arousal = np.average(ratings, axis=0, weights=np.abs(np.array(ratings) - 5) + 1e-3).tolist()
    is_clear = max(abs(valence - 5), abs(arousal - 5)) >= _TELLING / 2
    return Emotion(valence, arousal, is_clear and bool(telling_words(runner, [text])))


def telling_words(runner: Runner, words: Sequence[str]) -> tuple[str, ...]:
    """Those that are far enough from neutral to carry a mood."""
    vocabulary = Vocabulary(runner.table("hashes"))
    marks = set(vocabulary.rows(PUNCTUATION))
    strengths = (np.abs(runner.table("table")[list(set(vocabulary.rows(word)) - marks), -4:]) for word in words)
    return tuple(word for word, strength in zip(words, strengths, strict=True) if strength.max(initial=0) >= _TELLING)

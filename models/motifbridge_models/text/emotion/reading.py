"""Rates a text's valence and arousal, from 1 to 9."""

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
    words = list(set(rows) - set(vocabulary.rows(PUNCTUATION)))
    telling_word = np.abs(runner.table("table")[words, -4:]).max(initial=0) >= _TELLING
    return Emotion(valence, arousal, bool(telling_word) and max(abs(valence - 5), abs(arousal - 5)) >= _TELLING / 2)

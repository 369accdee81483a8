"""Distils a multilingual sentence encoder into a table of word vectors. Only training needs it."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from types import ModuleType

import numpy as np
import torch

from ...music.errors import MotifbridgeError
from ...runtime.batching import Arrays
from ...text.emotion.words import is_chinese, pieces_of, word_hash
from ..corpora.emotion_ratings import Rated

log = logging.getLogger(__name__)

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_WORDS_FROM = "sentence-transformers/all-MiniLM-L6-v2"
_RIDGE, _KERNEL_WIDTH = 0.3, 1.5
_PLAIN_VALENCE, _PLAIN_AROUSAL = (5.2, 0.5), (4.3, 0.7)  # people's rating of a word with no mood, give or take
_EVERYDAY_WEIGHT, _MUSICAL_WEIGHT = 0.5, 0.7  # in a word's one rating


def _hub() -> ModuleType:
    try:
        import transformers
    except ImportError:
        raise MotifbridgeError('training the emotion model needs the train extra: pip install ".[train]"') from None
    return transformers


def _vocabulary(texts: Sequence[str], size: int) -> list[str]:
    """The training texts' words first, then the commonest English and Chinese ones that the tokenizers know."""
    own = Counter(piece for text in texts for piece in pieces_of(text) if len(piece) <= 4 or not is_chinese(piece))
    english, mixed = (_hub().AutoTokenizer.from_pretrained(name).get_vocab() for name in (ENGLISH_WORDS_FROM, TEACHER))
    common = [word for word in sorted(english, key=english.get) if re.fullmatch("[a-z]{2,}", word)]
    chinese = [word for word in sorted(mixed, key=mixed.get) if is_chinese(word) and len(word) <= 4]
    return list(dict.fromkeys([*own, *chinese, *common]))[: size - 1]


def _embed(words: list[str]) -> np.ndarray:
    tokenizer, encoder = _hub().AutoTokenizer.from_pretrained(TEACHER), _hub().AutoModel.from_pretrained(TEACHER).eval()
    ids, vectors = tokenizer(words)["input_ids"], np.zeros((len(words), encoder.config.hidden_size), np.float32)
    lengths = np.array(list(map(len, ids)))
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for batch in np.array_split(alike, len(alike) // 256 + 1):
                vectors[batch] = encoder(torch.tensor([ids[i] for i in batch])).last_hidden_state.float().mean(dim=1)
    vectors -= vectors.mean(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _spread(vectors: np.ndarray, row_of: dict[str, int], rated: Sequence[Rated]) -> np.ndarray:
    """Every word's valence and arousal, around 0: its rating, or a kernel regression on the rated words."""
    known = {row_of[word.text]: (word.valence - 5, word.arousal - 5) for word in rated if word.text in row_of}
    anchors, ratings = vectors[list(known)], np.array(list(known.values()), np.float32)

    def kernel(some: np.ndarray) -> np.ndarray:
        return np.exp(_KERNEL_WIDTH * (some @ anchors.T - 1))

    weights = np.linalg.solve(kernel(anchors) + _RIDGE * np.eye(len(anchors), dtype=np.float32), ratings)
    spread = np.concatenate([kernel(some) @ weights for some in np.array_split(vectors, 16)])
    spread[list(known)] = ratings
    return spread


def word_table(
    texts: Sequence[str], norms: Sequence[Rated], moods: Sequence[Rated], size: int, width: int
) -> tuple[Arrays, list[Rated]]:
    """`table` [size, width] ends in everyday and musical valence and arousal. Also returns each word, rated."""
    words = sorted(_vocabulary([*(word.text for word in (*moods, *norms)), *texts], size), key=word_hash)
    log.info("embedding %d words with %s", len(words), TEACHER)
    vectors, row_of = _embed(words), {word: row for row, word in enumerate(words)}
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, ::-1][:, : width - 4]
    # Most words carry no mood, and the musical ratings have to be told so.
    plain = [
        word._replace(valence=5, arousal=5)
        for word in norms
        if abs(word.valence - _PLAIN_VALENCE[0]) < _PLAIN_VALENCE[1]
        and abs(word.arousal - _PLAIN_AROUSAL[0]) < _PLAIN_AROUSAL[1]
    ]
    everyday, musical = _spread(vectors, row_of, norms), _spread(vectors, row_of, [*plain, *moods])
    table, hashes = np.zeros((size, width), np.float32), np.full(size, 2**62)
    table[1 : len(words) + 1] = np.column_stack([reduced / reduced.std() / 2, everyday, musical])
    hashes[: len(words) + 1] = [0, *map(word_hash, words)]
    blend = 5 + _EVERYDAY_WEIGHT * everyday + _MUSICAL_WEIGHT * musical
    return {"table": table, "hashes": hashes}, [
        Rated(word, *map(float, row)) for word, row in zip(words, blend, strict=True)
    ]

"""Finds known phrases in English or Chinese text, however they are spaced, hyphenated, inflected or mistyped."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+(?:['’](?:t|s|d|m|ll|re|ve)\b)?|\d+|[^\s\-‐–—_'’\"“”]")
_SPELLINGS = {"&": "and", "n": "and", "。": ".", "、": ","}
_ENDINGS = ("s", "es", "ish", "esque")
_LONGEST_PHRASE = 7  # in words, or Chinese characters
# Shorter words are too often one slip away from another real word, as "spring" is from "string".
_SHORTEST_SWAP, _SHORTEST_SLIP = 5, 8


class Found(NamedTuple, Generic[T]):
    text: str  # as it was typed
    meanings: tuple[T, ...]  # none for a word that is not known
    start: int  # in the text that was scanned
    end: int


def _folded(token: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", token.casefold()) if not unicodedata.combining(c))
    return _SPELLINGS.get(plain, plain.replace("’", "'"))


def _words(phrase: str) -> list[str]:
    return [_folded(token) for token in _TOKEN.findall(phrase)]


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


def _less_one_letter(word: str) -> set[str]:
    return {word[:place] + word[place + 1 :] for place in range(1, len(word))}


def phrases(listed: str) -> list[str]:
    """The phrases of a list with commas."""
    return [phrase.strip() for phrase in listed.split(",") if phrase.strip()]


class Lexicon(Generic[T]):
    """A phrase may have several meanings: "pad" is an instrument and a way of playing."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._meanings: dict[str, list[T]] = defaultdict(list)
        self._known: set[str] = set()
        for phrase, meaning in entries:
            words = _words(phrase)
            self._known.update(words)
            if meaning not in (meanings := self._meanings["".join(words)]):
                meanings.append(meaning)
        long_enough = sorted(word for word in self._known if len(word) >= _SHORTEST_SWAP)
        self._by_single_letters = {_undoubled(word): word for word in long_enough}
        self._by_slip = {
            slip: word for word in long_enough if len(word) >= _SHORTEST_SLIP for slip in _less_one_letter(word)
        }

    def scan(self, text: str) -> Iterator[Found[T]]:
        """From the left, the longest known phrase at each place, or else the one word."""
        tokens = list(_TOKEN.finditer(text))
        words, place = [self._corrected(_folded(token[0])) for token in tokens], 0
        while place < len(words):
            runs = list(accumulate(words[place : place + _LONGEST_PHRASE]))
            matches = ((size, self._look_up(runs[size - 1])) for size in range(len(runs), 0, -1))
            size, meanings = next((match for match in matches if match[1]), (1, ()))
            start, end = tokens[place].start(), tokens[place + size - 1].end()
            yield Found(text[start:end], meanings, start, end)
            place += size

    def _look_up(self, key: str) -> tuple[T, ...]:
        stems = (key.removesuffix(end) for end in _ENDINGS if key.endswith(end) and len(key) > len(end) + 2)
        return next((tuple(self._meanings[stem]) for stem in (key, *stems) if stem in self._meanings), ())

    def _corrected(self, word: str) -> str:
        """Mends a doubled letter, two swapped letters or, in a long word, any one slip after the first letter."""
        if not _SHORTEST_SWAP <= len(word) <= 20 or not word.isalpha() or word in self._known or self._look_up(word):
            return word
        swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1))
        guesses = [self._by_single_letters.get(_undoubled(word)), *(swap for swap in swaps if swap in self._known)]
        if len(word) >= _SHORTEST_SLIP and not word.endswith("ing"):  # "marching" is no slip for "matching"
            guesses.append(self._by_slip.get(word))
            for slip in sorted(_less_one_letter(word)):
                right = self._by_slip.get(slip, "")
                differences = sum(a != b for a, b in zip(word, right, strict=False))
                guesses.append(right if differences == 1 and word[-1] == right[-1] else None)
                guesses.append(slip if slip in self._known and len(slip) >= _SHORTEST_SLIP else None)
        return next(filter(None, guesses), word)

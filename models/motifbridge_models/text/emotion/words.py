"""Text to rows of the word table. The table is keyed by hashes, so it needs no list of words."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator

import numpy as np

UNKNOWN = 0  # the table's first row
MAX_WORDS = 96
PUNCTUATION = "!?,.;"
_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]+|n't|[^\W\d_{_HAN}]+?(?=n't)|[^\W\d_{_HAN}]+|[{PUNCTUATION}]")
_ENDINGS = ("s", "d", "y", "ed", "es", "ly", "er", "ish", "ing", "est", "ful", "ness")
_LONGEST_CHINESE_WORD = 4


def word_hash(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=7).digest()) + 1


def pieces_of(text: str) -> list[str]:
    """Words, punctuation, and unbroken runs of Chinese. An emoji is read as its name."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("。", ".").replace("、", ",")
    named = (f" {unicodedata.name(c, '')} " if unicodedata.category(c) == "So" else c for c in text)
    return _TOKEN.findall(re.sub(r"\blo[ -]fi\b", "lofi", "".join(named).lower()))


def is_chinese(piece: str) -> bool:
    return bool(re.fullmatch(f"[{_HAN}]+", piece))


class Vocabulary:
    def __init__(self, hashes: np.ndarray) -> None:
        self._hashes = hashes  # ascending

    def row(self, word: str) -> int:
        row = int(np.searchsorted(self._hashes, key := word_hash(word)))
        return row if row < len(self._hashes) and self._hashes[row] == key else UNKNOWN

    def rows(self, text: str) -> list[int]:
        return [row for piece in pieces_of(text) for row in (self._chinese if is_chinese(piece) else self._word)(piece)]

    def _word(self, word: str) -> Iterator[int]:
        stems = (word.removesuffix(ending) + e for ending in _ENDINGS for e in ("", "e") if len(word) > len(ending) + 2)
        yield self.row(word) or next(filter(None, map(self.row, stems)), UNKNOWN)

    def _chinese(self, run: str) -> Iterator[int]:
        """Longest match from the end, which keeps a negation apart from the word that it negates."""
        rows = []
        while run:
            size = next((n for n in range(min(_LONGEST_CHINESE_WORD, len(run)), 1, -1) if self.row(run[-n:])), 1)
            rows.append(self.row(run[-size:]))
            run = run[:-size]
        return reversed(rows)

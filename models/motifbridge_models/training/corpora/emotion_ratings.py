"""People's ratings of valence and arousal, on a scale of 1 to 9: EmoBank's sentences and the Glasgow norms' words."""

import csv
from pathlib import Path
from typing import NamedTuple

from ...music.errors import MotifbridgeError
from .song import Split

# EmoBank's means huddle around 3 on a scale to 5, so they are stretched as well as moved.
_EMOBANK_GAIN = 3.0


class Rated(NamedTuple):
    text: str
    valence: float
    arousal: float


def _rows(folder: Path, name: str) -> list[dict[str, str]]:
    if not (path := next(folder.rglob(name), None)):
        raise MotifbridgeError(f"{folder} holds no {name}")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def emobank(data: Path, split: Split) -> list[Rated]:
    """In its authors' own split."""
    rows = [row for row in _rows(data / "emobank", "emobank.csv") if row["split"] == split.replace("validation", "dev")]
    return [Rated(row["text"], *(5 + _EMOBANK_GAIN * (float(row[scale]) - 3) for scale in "VA")) for row in rows]


def glasgow_norms(data: Path) -> list[Rated]:
    """Without the entries for one sense of a word."""
    rows = [row for row in _rows(data / "glasgow-norms", "glasgow.csv") if "(" not in row["word"]]
    return [Rated(row["word"], float(row["valence_mean"]), float(row["arousal_mean"])) for row in rows]

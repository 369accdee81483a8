"""A piece from a corpus, and the split that it belongs to."""

import zlib
from dataclasses import dataclass
from typing import Literal

from ...music.chord import ChordSpan
from ...music.clip import Clip

Split = Literal["train", "validation", "test"]


@dataclass(frozen=True)
class Song:
    name: str
    clip: Clip  # the tune, where there is one, is part 0
    drum_parts: frozenset[int] = frozenset()
    chords: tuple[ChordSpan, ...] = ()
    phrase_ends: tuple[int, ...] = ()  # where each phrase arrives at its last chord
    phrases: tuple[range, ...] = ()  # the bars of each sung phrase


def split_of(work: str) -> Split:
    """By a hash of the work's name, so that no window, movement or variation of it is in two splits."""
    bucket = zlib.crc32(work.encode()) % 20
    return "test" if bucket < 2 else "validation" if bucket == 2 else "train"

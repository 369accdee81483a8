"""Held-out 16-bar windows of each kind of music, quantised, with bars 9-10 to be refilled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..music.clip import Clip
from ..music.grid import quantised
from ..music.note import Note, in_order
from ..music.track import Track
from ..training.corpora import catalogue
from ..training.corpora.song import Song, Split

BARS = 16
GAP = range(8, 10)  # as indices


@dataclass(frozen=True)
class Kind:
    name: str
    corpora: tuple[str, ...]
    clips: Callable[[Song], list[Clip]]


def _arranged(song: Song, own: list[int], context: list[int]) -> Clip:
    def merged(parts: list[int]) -> tuple[Note, ...]:
        notes = (note for part in parts for note in quantised(song.clip.parts[part], song.clip.meter))
        return in_order({note[:2]: note for note in notes}.values())

    return song.clip.changed(tracks=tuple(Track(merged(parts)) for parts in (own, context) if parts))


def _pitched(song: Song) -> list[int]:
    return [part for part, notes in enumerate(song.clip.parts) if notes and part not in song.drum_parts]


def _whole(song: Song) -> list[Clip]:
    return [_arranged(song, _pitched(song), [])]


KINDS = [
    Kind("POP909, all parts", ("pop909",), _whole),
    Kind("POP909, melody", ("pop909",), lambda song: [_arranged(song, [0], [2])]),
    Kind("POP909, piano", ("pop909",), lambda song: [_arranged(song, [2], [0])]),
    Kind("Lieder, piano", ("openscore-lieder",), lambda song: [_arranged(song, _pitched(song)[-1:], [])]),
    Kind("Piano sonatas (never trained on)", ("nc-dcml-sonatas",), _whole),
]


@cache
def songs(data: Path, corpus: str, split: Split) -> list[Song]:
    return list(catalogue.load(data, corpus, split)) if (data / corpus).is_dir() else []


def windows(data: Path, kind: Kind, split: Split, limit: int) -> list[Clip]:
    """Up to `limit`, spread evenly over the songs. Each has one meter, and notes in its gap and around it."""
    found = [
        window
        for corpus in kind.corpora
        for song in songs(data, corpus, split)
        for clip in kind.clips(song)
        for window in _cut(clip)
    ]
    return [found[index] for index in np.unique(np.linspace(0, len(found) - 1, limit).astype(int))] if found else []


def _cut(clip: Clip) -> Iterator[Clip]:
    for first in range(1, clip.bars - BARS + 2, 7):  # 7, so that the gap meets every place in a phrase
        if len({clip.meter.signature(bar) for bar in range(first, first + BARS)}) == 1:
            window = clip.excerpt(first, BARS)
            sounding = [window.meter.bar_at(note.start) - 1 for note in window.notes]
            if sum(bar in GAP for bar in sounding) >= 4 and len(set(sounding)) >= BARS // 2:
                yield window.changed(parts=tuple(tuple(n for n in p if n.start >= 0) for p in window.parts))

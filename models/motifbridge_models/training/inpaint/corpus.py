"""Songs as encoded parts with roles, stored so that all of them make one small file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ...inpaint.marks import genre_class
from ...music.encoded import ONSET, PITCH, encode, encode_array, merge
from ...music.grid import STEP, bar_steps
from ...music.meter import QUARTER, Meter
from ...music.note import Note
from ...music.track import ROLES, Role
from ..corpora import catalogue
from ..corpora.lakh import Band, load_bands
from ..corpora.song import Song, Split
from .cues import bar_cues

# How often each corpus is drawn from in training.
SHARES = {
    "lakh": 0.68,
    "pop909": 0.18,
    "openscore-lieder": 0.08,
    "openscore-quartets": 0.02,
    "tavern": 0.01,
    "freedoom": 0.013,
    "cc0-midis": 0.002,
    "groove": 0.015,
}
CORPORA = list(SHARES)
_GENRES = {"pop909": "ballad", **dict.fromkeys(("openscore-lieder", "openscore-quartets", "tavern"), "classical")}

# POP909's parts, and two made from them because producers' clips are often block chords or a bass line.
MELODY, BRIDGE, PIANO, BLOCK_CHORDS, BASS = range(5)
_POP909_ROLES: tuple[Role, ...] = ("melody", "counter", "chords", "chords", "bass")

_ON_GRID_TICKS, _LEAST_ON_GRID = 25, 0.6  # in a band that is looser than this, the written rhythm cannot be told
_DOUBLING = 0.85  # the share of notes in common at which one part only doubles another

Piece = dict[str, np.ndarray]


class Part(NamedTuple):
    notes: np.ndarray
    role: Role
    instrument: int | None = None


def pieces(data: Path, split: Split) -> Iterator[Piece]:
    for corpus in catalogue.present(data, CORPORA):
        if corpus == "lakh":
            yield from map(band_piece, filter(_is_on_grid, load_bands(data / corpus, split)))
        else:
            yield from (to_piece(song, corpus) for song in catalogue.load(data, corpus, split) if any(song.clip.parts))


def corpus_of(piece: Piece) -> str:
    return [*CORPORA, "other"][piece["corpus"]]


def parts_of(piece: Piece, start: int = -(2**30), end: int = 2**30) -> list[Part]:
    """Each part's notes between those steps."""
    parts, (sizes, roles, instruments, first_onsets) = [], piece["parts"].T.tolist()
    for (first, last), role, instrument, opening in zip(
        pairwise(np.cumsum([0, *sizes]).tolist()), roles, instruments, first_onsets, strict=True
    ):
        onsets = piece["distances"][first:last].cumsum(dtype=np.int64) + opening
        low, high = np.searchsorted(onsets, (start, end)).tolist()
        notes = np.column_stack([onsets[low:high], piece["notes"][first + low : first + high]])
        parts.append(Part(notes, ROLES[role], instrument if instrument >= 0 else None))
    return parts


def with_role(piece: Piece, role: Role) -> Piece:
    """With every part in that role."""
    parts = piece["parts"].copy()
    parts[:, 1] = ROLES.index(role)
    return piece | {"parts": parts}


def to_piece(song: Song, corpus: str = "other") -> Piece:
    clip = song.clip.with_roles(["drums" if n in song.drum_parts else None for n in range(len(song.clip.tracks))])
    notes = [encode(part, clip.meter) for part in clip.parts]
    if corpus == "pop909":
        notes += [encode(block_chords(song), clip.meter), bass_line(notes[PIANO])]
        parts = [Part(part, role) for part, role in zip(notes, _POP909_ROLES, strict=True)]
    else:
        parts = [Part(n, role, track.instrument) for n, role, track in zip(notes, clip.roles, clip.tracks, strict=True)]
        parts = _one_kit([part for part in parts if len(part.notes)])
    return _stored(parts, clip.meter, clip.bars, corpus, clip.tempo, _GENRES.get(corpus))


def band_piece(band: Band) -> Piece:
    lanes = sorted(
        zip(band.lanes, band.roles, strict=True), key=lambda pair: (pair[1] != "melody", -len(pair[0].array))
    )
    parts = [Part(encode_array(lane.array.astype(np.int64), band.meter), role, lane.instrument) for lane, role in lanes]
    return _stored(_undoubled(_one_kit(parts)), band.meter, band.bars, "lakh", band.tempo, band.genre)


def _is_on_grid(band: Band) -> bool:
    starts, twelfth = np.concatenate([lane.array[:, 1] for lane in band.lanes]), QUARTER // 12
    on_grid = [(starts + _ON_GRID_TICKS) % (n * twelfth) <= 2 * _ON_GRID_TICKS for n in (2, 3)]
    return bool(np.logical_or(*on_grid).mean() >= _LEAST_ON_GRID)


def _one_kit(parts: Sequence[Part]) -> list[Part]:
    drums = [part.notes for part in parts if part.role == "drums"]
    return [part for part in parts if part.role != "drums"] + ([Part(merge(drums), "drums")] if drums else [])


def _undoubled(parts: Sequence[Part]) -> list[Part]:
    """A model that has heard doubled parts learns to copy its company."""
    kept: list[tuple[Part, np.ndarray]] = []
    for part in parts:
        notes = np.unique(part.notes[:, ONSET] * 12 + part.notes[:, PITCH] % 12)
        shared = (len(np.intersect1d(notes, other, True)) / max(len(notes), len(other)) for _, other in kept)
        if part.role == "drums" or all(share < _DOUBLING for share in shared):
            kept.append((part, notes))
    return [part for part, _ in kept]


def _stored(
    parts: Sequence[Part], meter: Meter, bars: int, corpus: str, tempo: float | None, genre: str | None
) -> Piece:
    firsts = [int(part.notes[0, ONSET]) if len(part.notes) else 0 for part in parts]
    first_bar = meter.bar_at(min(first for first, part in zip(firsts, parts, strict=True) if len(part.notes)) * STEP)
    bar_lines = bar_steps(meter, bars + 1 - first_bar, first_bar)
    table = [
        (len(part.notes), ROLES.index(part.role), -1 if part.instrument is None else part.instrument, first)
        for part, first in zip(parts, firsts, strict=True)
    ]
    distances = [np.diff(part.notes[:, ONSET], prepend=first) for part, first in zip(parts, firsts, strict=True)]
    return {
        "corpus": np.array([*CORPORA, "other"].index(corpus)),
        "genre": np.array(genre_class(genre)),
        "tempo": np.array(tempo or 0.0),
        "parts": np.array(table, np.int32),
        "distances": np.concatenate(distances).clip(max=2**16 - 1).astype(np.uint16),
        "notes": np.concatenate([part.notes[:, PITCH:] for part in parts]).astype(np.uint8),
        "bar_lines": bar_lines.astype(np.int32),
        "cues": bar_cues([part[:2] for part in parts], bar_lines),
    }


def block_chords(song: Song) -> list[Note]:
    """The song's chord labels in close position, struck again at each bar line. Register varies by song."""
    choice, meter, notes = crc32(song.name.encode()), song.clip.meter, []
    lowest, with_root = 50 + choice % 11, choice % 2
    for start, end, chord in song.chords:
        pitches = [lowest + (tone - lowest) % 12 for tone in chord.pitch_classes]
        pitches += [lowest - 12 + (chord.root - lowest) % 12] * with_root
        while start < end:
            until = min(end, meter.start(meter.bar_at(start) + 1))
            notes += [Note(pitch, start, until - start) for pitch in pitches]
            start = until
    return notes


def bass_line(piano: np.ndarray) -> np.ndarray:
    """The piano's lowest notes, where they are in the bass register."""
    lowest = piano[np.unique(piano[:, ONSET], return_index=True)[1]]
    return lowest[lowest[:, PITCH] <= np.percentile(lowest[:, PITCH], 35)] if len(lowest) else lowest

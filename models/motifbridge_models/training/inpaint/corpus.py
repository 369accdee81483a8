"""Songs as encoded parts, and the kinds of clip that can be cut from them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np

from ...music.encoded import ONSET, PITCH, encode
from ...music.grid import STEP, bar_steps
from ...music.note import Note
from ..corpora import catalogue
from ..corpora.song import Song, Split

# How often each corpus is drawn from in training.
SHARES = {
    "pop909": 0.50,
    "openscore-lieder": 0.22,
    "openscore-quartets": 0.07,
    "tavern": 0.04,
    "freedoom": 0.11,
    "cc0-midis": 0.02,
    "groove": 0.04,
}
CORPORA = list(SHARES)

# POP909's parts, and two made from them because producers' clips are often block chords or a bass line.
MELODY, BRIDGE, PIANO, BLOCK_CHORDS, BASS = range(5)

Piece = dict[str, np.ndarray]


def pieces(data: Path, split: Split) -> Iterator[Piece]:
    for corpus in catalogue.present(data, CORPORA):
        for song in catalogue.load(data, corpus, split):
            if any(song.clip.parts):
                yield to_piece(song, CORPORA.index(corpus))


def corpus_of(piece: Piece) -> str:
    return [*CORPORA, "other"][piece["corpus"]]


def to_piece(song: Song, corpus: int = len(CORPORA)) -> Piece:
    clip = song.clip
    parts = [encode(part, clip.meter) for part in clip.parts]
    if song.chords:
        parts += [encode(block_chords(song), clip.meter), bass_line(parts[PIANO])]
    first_bar = clip.meter.bar_at(min(int(part[0, ONSET]) for part in parts if len(part)) * STEP)
    bar_lines = bar_steps(clip.meter, clip.bars + 1 - first_bar, first_bar)
    return {
        "corpus": np.array(corpus),
        "notes": np.concatenate(parts).astype(np.int32),
        "part_sizes": np.array([len(part) for part in parts]),
        "drums": np.array([part in song.drum_parts for part in range(len(parts))]),
        "bar_lines": bar_lines,
        "tempo": np.array(clip.tempo or 0.0),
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


def arrangement(piece: Piece, rng: np.random.Generator) -> tuple[list[int], list[int]]:
    """Draws the parts that make the clip, and the parts that are its context."""
    sizes, drums, draw = piece["part_sizes"], piece["drums"], rng.random()
    pitched = np.flatnonzero(~drums).tolist()
    corpus = corpus_of(piece)
    if corpus == "pop909":
        choices = [
            [MELODY, BRIDGE, PIANO],
            [MELODY, PIANO],
            [MELODY],
            [PIANO],
            [BRIDGE],
            [BLOCK_CHORDS],
            [BASS],
        ]
        own = choices[rng.choice(len(choices), p=[0.33, 0.05, 0.33, 0.13, 0.02, 0.07, 0.07])]
        harmony = [[PIANO], [BLOCK_CHORDS], [BLOCK_CHORDS, BASS]][rng.integers(3)]
        context = harmony if own in ([MELODY], [BRIDGE]) else [MELODY] if MELODY not in own else []
        if own == [BASS] and draw < 0.7:
            context = [BLOCK_CHORDS, MELODY][: rng.integers(1, 3)]
    elif draw < {"openscore-lieder": 0.2, "openscore-quartets": 0.5, "tavern": 0.8, "other": 0.15 * bool(pitched)}.get(
        corpus, 0
    ):
        return pitched, []
    else:
        own = [int(rng.choice(len(sizes), p=np.sqrt(sizes) / np.sqrt(sizes).sum()))]
        context = [] if drums[own[0]] else [part for part in pitched if part not in own]
    return own, context if rng.random() < 0.45 else []


def role_of(notes: np.ndarray) -> str:
    """What a pitched part is doing, judged by its texture and register."""
    chord_size = len(notes) / len(np.unique(notes[:, ONSET]))
    if chord_size < 1.1:
        return "bass" if np.median(notes[:, PITCH]) < 52 else "melody"
    return "chords" if chord_size > 2.6 else "piano"

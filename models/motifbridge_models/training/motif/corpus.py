"""The data set: melodies with their harmony and phrases, and the motif-variant pairs found in them."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...motif.chord_tones import tones_by_cell
from ...motif.labeller import KINDS, SCANNED_BARS, cut, label
from ...music.encoded import ONSET, encode
from ...music.grid import bar_steps
from ...music.line import top_line
from ...music.meter import QUARTER
from ...runtime.batching import Arrays
from ..corpora import catalogue
from ..corpora.song import Song, Split
from .accompaniment import from_notes

POP, LIEDER = "pop909-structure", "openscore-lieder"


def pieces(data: Path, split: Split, corpora: tuple[str, ...] = (POP, LIEDER)) -> Iterator[Arrays]:
    for corpus in catalogue.present(data, list(corpora)):
        for song in catalogue.load(data, corpus, split):
            if len(song.clip.notes) >= 16 and (corpus == POP or len(song.clip.parts) > 1):
                yield to_piece(song, corpus == POP)


def to_piece(song: Song, is_pop: bool) -> Arrays:
    clip = song.clip
    melody = [note for note in top_line(clip.notes, clip.meter) if 0 <= note.start < clip.length]
    line, cells = encode(melody, clip.meter), clip.length // (QUARTER // 2) + 1
    bar_lines = bar_steps(clip.meter, clip.bars)
    if song.phrases:
        starts, ends = [phrase.start - 1 for phrase in song.phrases], [phrase.stop - 1 for phrase in song.phrases]
    else:  # a singer's phrases lie between rests; an upbeat belongs to the bar after it
        rests = [(a, b) for a, b in pairwise(melody) if b.start - a.end >= QUARTER]
        openings = [melody[0], *(after for _, after in rests)]
        starts = [
            clip.meter.bar_at(n.start + clip.meter.signature(clip.meter.bar_at(n.start)).ticks * 3 // 5) - 1
            for n in openings
        ]
        ends = [clip.meter.bar_at(note.start) for note in (*(before for before, _ in rests), melody[-1])]
    return {
        "line": line,
        "bar_lines": bar_lines,
        "harmony": tones_by_cell(song.chords, cells) if is_pop else from_notes(clip.parts[-1], cells),
        "starts": np.array([bar for bar in starts if bar < clip.bars - 1], np.int64),
        "ends": np.array(ends, np.int64),
        "pairs": _pairs(line, bar_lines),
        "is_pop": np.array(is_pop),
    }


def _pairs(line: np.ndarray, bar_lines: np.ndarray) -> np.ndarray:
    """[pairs, (kind, bars, motif's bar, variant's bar)]. Every bar is a motif, both ways: inversions are scarce."""
    rows, seen, lengths = [], set(), np.diff(bar_lines)
    for bars in (1, 2):
        units = [cut(line, bar_lines, first, bars) for first in range(len(bar_lines) - bars)]
        contents = [unit[:, :2].tobytes() for unit in units]
        for first, motif in enumerate(units):
            for other in range(max(first - SCANNED_BARS, 0), min(first + SCANNED_BARS, len(units))):
                pair = (contents[first], contents[other])
                if abs(other - first) < bars or pair in seen or pair[0] == pair[1] or lengths[first] != lengths[other]:
                    continue
                seen.add(pair)
                if (
                    len(motif)
                    and motif[-1, ONSET] >= lengths[first] * (bars - 1)
                    and (kind := label(motif, units[other]))
                ):
                    rows.append((KINDS.index(kind), bars, first, other))
    return np.array(rows, np.int64).reshape(-1, 4)

"""The data set: melodies with their harmony and phrases, and the motif-variant pairs found in them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...harmony.reading import read_chord_track
from ...motif import harmony
from ...motif.labeller import KINDS, SCANNED_BARS, cut, label
from ...music.clip import Clip
from ...music.encoded import ONSET, encode
from ...music.grid import STEP, bar_steps
from ...music.line import top_line
from ...music.meter import QUARTER
from ...music.progression import beat_lines, from_chord_track
from ...runtime.batching import Arrays
from ..corpora import catalogue
from ..corpora.lakh import Band, load_bands
from ..corpora.song import Split
from .accompaniment import from_notes

POP, LIEDER, BANDS = CORPORA = "pop909-structure", "openscore-lieder", "lakh"

_FEWEST_NOTES = 16
_ON_GRID = 0.9  # of a band's tune, on sixteenths; a looser one would teach the grid's guesses, and not rhythms
_MOST_BAND_PAIRS = 120  # a band song repeats itself, and there are many of them


def pieces(data: Path, split: Split, corpora: tuple[str, ...] = CORPORA) -> Iterator[Arrays]:
    for corpus in catalogue.present(data, list(corpora)):
        if corpus == BANDS:
            yield from filter(None, map(_band_piece, load_bands(data / corpus, split)))
            continue
        for song in catalogue.load(data, corpus, split):
            clip, cells = song.clip, song.clip.length // (QUARTER // 2) + 1
            if len(clip.notes) >= _FEWEST_NOTES and (corpus == POP or len(clip.parts) > 1):
                tones = harmony.from_chords(song.chords, cells) if corpus == POP else from_notes(clip.parts[-1], cells)
                yield to_piece(clip, tones, song.phrases, corpus)


def _band_piece(band: Band) -> Arrays | None:
    """The tune that the corpus marks, over the chords that the rest of the band plays."""
    tune = next((lane for lane in band.lanes if lane.role == "melody"), None)
    if tune is None or len(band.meter.signatures) > 1 or band.meter.signature(1).ticks < 2 * QUARTER:
        return None
    if np.mean((tune.array[:, 1] + STEP) % (QUARTER // 4) <= 2 * STEP) < _ON_GRID:
        return None
    clip = Clip(tune.array.tolist(), meter=band.meter)
    others = [(lane.array, role) for lane, role in zip(band.lanes, band.roles, strict=True) if lane is not tune]
    bar_lines = bar_steps(clip.meter, clip.bars) * STEP
    track = read_chord_track([notes for notes, _ in others], [role for _, role in others], bar_lines)
    tones = harmony.from_chords(from_chord_track(track, beat_lines(bar_lines)), clip.length // (QUARTER // 2) + 1)
    piece = to_piece(clip, tones, (), BANDS)
    pairs = piece["pairs"]
    return piece | {"pairs": pairs[:: len(pairs) // _MOST_BAND_PAIRS + 1]}


def to_piece(clip: Clip, tones: np.ndarray, phrases: Sequence[range], corpus: str) -> Arrays:
    melody = [note for note in top_line(clip.notes, clip.meter) if 0 <= note.start < clip.length]
    line, bar_lines = encode(melody, clip.meter), bar_steps(clip.meter, clip.bars)
    if phrases:
        starts, ends = [phrase.start - 1 for phrase in phrases], [phrase.stop - 1 for phrase in phrases]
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
        "harmony": tones,
        "starts": np.array([bar for bar in starts if bar < clip.bars - 1], np.int64),
        "ends": np.array(ends, np.int64),
        "pairs": _pairs(line, bar_lines),
        "corpus": np.array(CORPORA.index(corpus)),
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

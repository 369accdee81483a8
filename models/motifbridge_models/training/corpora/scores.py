"""Classical scores: the OpenScore Lieder and string quartets, and TAVERN's piano variations."""

import logging
import re
import warnings
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from ...music.clip import Clip
from ...music.errors import MotifbridgeError
from ...music.meter import QUARTER, Meter, Signature, signature_lasting
from .musicxml import read_staves, score_files, tied_notes
from .song import Song, Split, split_of

if TYPE_CHECKING:
    from partitura.score import Note as TiedNote
    from partitura.score import Part

log = logging.getLogger(__name__)


def lay_out(measures: list[tuple[Signature, int]]) -> tuple[Meter, list[int]]:
    """The meter, and each measure's start, from what each measure claims and how long it really is.

    A short first measure is a pickup. The two halves of a bar that a repeat sign splits are one bar.
    """
    bars: list[Signature] = []
    starts: list[int] = []
    bar_line = filled = 0
    for index, (signature, ticks) in enumerate(measures):
        if index == 0 and ticks < signature.ticks:
            starts.append(-ticks)
            continue
        starts.append(bar_line + filled)
        filled += ticks
        following = measures[index + 1][1] if index + 1 < len(measures) else None
        if following and filled + following <= signature.ticks:
            continue
        whole = filled == signature.ticks or (following is None and filled < signature.ticks)
        bars.append(signature if whole else signature_lasting(filled))
        bar_line, filled = bar_line + bars[-1].ticks, 0
    return Meter(tuple(bars) or (measures[0][0],)), starts


def load_openscore(folder: Path, split: Split) -> Iterator[Song]:
    for path in score_files(folder):
        if split_of(path.stem) != split:
            continue
        staves = read_staves(path)
        columns = [[measure for measure in column if measure] for column in zip_longest(*staves)]
        try:
            meter, starts = lay_out([(column[0].signature, max(m.ticks for m in column)) for column in columns])
            first, *others = (tied_notes(staff, starts) for staff in staves)
            yield Song(path.stem, Clip(first, others=others, meter=meter))
        except MotifbridgeError as error:
            log.warning("skipped %s: %s", path.name, error)


def load_tavern(folder: Path, split: Split) -> Iterator[Song]:
    """One song a phrase, split by variation set."""
    for path in sorted(folder.rglob("Krn/*.krn")):
        if split_of(path.parent.parent.name) == split:
            yield from _kern_song(path)


def load_kern_sonatas(folder: Path, split: Split) -> Iterator[Song]:
    """The inpainting paper's 244 movements; a fifth of the sonatas are held out. Non-commercial: for measuring only."""
    for path in sorted(folder.rglob("*.krn")):
        late = "beethoven" in str(path.relative_to(folder)) and re.search(r"(2[7-9]|3[0-2])-\d", path.stem)
        if not late and (zlib.crc32(path.stem.split("-")[0].encode()) % 5 == 0) == (split != "train"):
            yield from _kern_song(path)


def _kern_song(path: Path) -> Iterator[Song]:
    try:
        yield Song(path.stem, _read_kern(path))
    except MotifbridgeError:
        raise
    except Exception as error:  # partitura fails in many ways on kern that it does not know
        log.warning("skipped %s: %r", path.name, error)


def _read_kern(path: Path) -> Clip:
    try:
        import partitura
    except ImportError:
        raise MotifbridgeError('reading kern scores needs the train extra: pip install ".[train]"') from None
    with warnings.catch_warnings(action="ignore"):
        parts = partitura.load_kern(str(path)).parts
        barred = max(parts, key=lambda part: len(part.measures))
        measures = [measure for measure in barred.measures if measure.end.t > measure.start.t]
        signatures = [Signature(*map(int, barred.time_signature_map(m.start.t)[:2])) for m in measures]

    def ticks(part: "Part", time: float) -> int:
        return round(time * QUARTER / part.quarter_durations()[0, 1])

    # Notes before the first bar line are in no measure.
    edges = sorted({0, *(ticks(barred, measure.start.t) for measure in measures), ticks(barred, measures[-1].end.t)})
    signatures = signatures[:1] * (len(edges) - 1 - len(signatures)) + signatures
    meter, starts = lay_out(
        [(signature, b - a) for signature, (a, b) in zip(signatures, pairwise(edges), strict=False)]
    )

    def placed(part: "Part", note: "TiedNote") -> tuple[int, int, int]:
        onset = ticks(part, note.start.t)
        measure = min(bisect_right(edges, onset), len(starts)) - 1
        return note.midi_pitch, starts[measure] + onset - edges[measure], ticks(part, note.duration_tied)

    staves = [[placed(part, note) for note in part.notes_tied if ticks(part, note.duration_tied) > 0] for part in parts]
    first, *others = sorted(filter(None, staves), key=lambda notes: -sum(note[0] for note in notes) / len(notes))
    return Clip(first, others=others, meter=meter)

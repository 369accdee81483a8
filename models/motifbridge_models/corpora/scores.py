"""Classical scores: the OpenScore Lieder and string quartets, and TAVERN's piano variations."""

import logging
import warnings
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.meter import QUARTER, Meter, Signature
from ..music.midi_read import signature_lasting
from .musicxml import read_staves, score_files, tied_notes
from .song import Song, Split, split_of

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
        signature = Signature(*map(int, parts[-1].time_signature_map(0)[:2]))
    staves = []
    for part in parts:
        scale = QUARTER / part.quarter_durations()[0, 1]
        staves.append([(n.midi_pitch, n.start.t * scale, n.duration_tied * scale) for n in part.notes_tied])
    lengths = [round((m.end.t - m.start.t) * scale) for m in parts[-1].measures if m.end.t > m.start.t]
    upbeat = round(next(m.start.t for m in parts[-1].measures if m.end.t > m.start.t) * scale)
    if not upbeat and lengths[0] < signature.ticks:
        upbeat = lengths[0]
    if any(length != signature.ticks for length in lengths[1:-1]):
        raise ValueError("its bars differ from its time signature")
    staves.sort(key=lambda notes: -sum(pitch for pitch, _, _ in notes) / max(len(notes), 1))
    first, *others = ([(p, start - upbeat, length) for p, start, length in s if length >= 1] for s in staves)
    return Clip(first, others=others, meter=Meter((signature,)))

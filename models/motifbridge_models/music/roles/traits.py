"""Plain measures of how a part is played. None of them depends on velocity or on the meter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..meter import QUARTER

_TOGETHER = QUARTER // 10  # notes this close are one chord; a strum chains several such gaps
_KIT = range(27, 88)  # General MIDI's drums, with the extra ones of GS and XG
_ENOUGH_COMPANY = 16 * QUARTER  # of sounding notes, to show a key
_FAMILIES = 16  # of eight General MIDI programs each
_UNHEARD, _RARE = 0.1, 0.02  # the floor under a pitch class's odds, and the share below which it is out of the key


class Traits(NamedTuple):
    size: float  # the log of the number of notes
    pitch: float  # the median
    spread: float  # semitones that hold the middle 80% of the notes
    variety: float  # bits of pitch
    thickness: float  # notes to an onset
    overlap: float  # notes that sound at once, while any does
    length: float  # the log of the median length in beats
    length_variety: float
    pace: float  # the log of the median beats between onsets
    steadiness: float  # the share of onsets that are as far apart as the two before
    legato: float  # the share of the time between nearby onsets that is filled
    breaths: float  # the share of onsets after a rest of a beat or more
    off_beat: float
    repeats: float  # the shares of moves in the top line: none, by step, by a third to a fifth, and wider
    steps: float
    skips: float
    leaps: float
    looping: float  # the share of notes that were also struck four beats before
    clashes: float  # the share of notes struck with another that is one or two semitones below
    beats: float  # the number in which a note starts


def traits_of(notes: np.ndarray) -> Traits:
    """From [notes, (pitch, start, duration, velocity)], in order and not empty."""
    pitch, start, duration = notes[:, :3].T.astype(np.int64)
    count = len(pitch)
    is_first = np.concatenate(([True], start[1:] - start[:-1] > _TOGETHER))
    firsts = np.flatnonzero(is_first)
    onsets, top = start[firsts], np.maximum.reduceat(pitch, firsts)
    gaps, moves = onsets[1:] - onsets[:-1], np.abs(top[1:] - top[:-1])
    pairs = max(len(gaps), 1)
    sounding_until = np.maximum.accumulate(start + duration)
    rests = np.maximum(onsets[1:] - sounding_until[firsts[1:] - 1], 0)
    is_near = rests < QUARTER
    by_pitch, shares = np.sort(pitch), np.bincount(pitch) / count
    shares = shares[shares > 0]
    lengths = np.log2(np.clip(duration, QUARTER // 32, 8 * QUARTER) / QUARTER)
    sixteenth = (start + QUARTER // 8) // (QUARTER // 4)
    struck = np.sort(sixteenth * 256 + pitch)
    a_bar_ago = struck - 16 * 256
    apart = struck[1:] - struck[:-1]
    by_size = np.bincount(np.minimum(moves, 8), minlength=9) / pairs
    return Traits(
        size=np.log2(count),
        pitch=by_pitch[count // 2],
        spread=by_pitch[count * 9 // 10] - by_pitch[count // 10],
        variety=float(-shares @ np.log2(shares)),
        thickness=min(count / len(firsts), 6),
        overlap=min(duration.sum() / max(sounding_until[-1] - start[0] - rests.sum(), 1), 6),
        length=np.sort(lengths)[count // 2],
        length_variety=lengths.std(),
        pace=np.log2(min(np.sort(gaps)[len(gaps) // 2] / QUARTER, 16)) if len(gaps) else 2,
        steadiness=np.count_nonzero(np.abs(gaps[1:] - gaps[:-1]) <= QUARTER // 12) / max(len(gaps) - 1, 1),
        legato=1 - rests[is_near].sum() / max(gaps[is_near].sum(), 1),
        breaths=np.count_nonzero(~is_near) / pairs,
        off_beat=np.count_nonzero(sixteenth[firsts] % 4) / len(firsts),
        repeats=by_size[0],
        steps=by_size[1:3].sum(),
        skips=by_size[3:8].sum(),
        leaps=by_size[8],
        looping=np.count_nonzero(struck[np.searchsorted(struck, a_bar_ago)] == a_bar_ago) / count,
        clashes=np.count_nonzero((apart > 0) & (apart <= 2)) / count,
        beats=int(np.count_nonzero(np.diff(sixteenth // 4))) + 1,
    )


def chroma_of(notes: np.ndarray) -> np.ndarray:
    """[12]: how long each pitch class sounds. Drums are short, so they count for little."""
    return np.bincount(notes[:, 0] % 12, np.clip(notes[:, 2] - QUARTER // 8, 0, 2 * QUARTER), 12)


def drum_inputs(notes: np.ndarray, traits: Traits, company: np.ndarray) -> np.ndarray:
    """[inputs]: the traits, the use of each key of the kit, and the fit to `company`, the other parts' chroma."""
    keys = np.clip(notes[:, 0], _KIT.start - 1, _KIT.stop) - (_KIT.start - 1)
    kit = np.sqrt(np.bincount(keys, minlength=len(_KIT) + 2) / len(keys))
    fit = np.zeros(3)
    if company.sum() > _ENOUGH_COMPANY:
        shares, own = company / company.sum(), np.bincount(notes[:, 0] % 12, minlength=12) / len(notes)
        fit[:] = 1, own @ np.log(12 * shares + _UNHEARD), own @ (shares < _RARE)
    return np.concatenate((traits[:-1], kit, fit))


def tune_inputs(band: Sequence[Traits], instruments: Sequence[int | None]) -> np.ndarray:
    """[parts, inputs]: each pitched part's traits, its place among the others, and its instrument's family."""
    own, pitch, beats = np.array(band), Traits._fields.index("pitch"), Traits._fields.index("beats")
    presence = own[:, beats] / own[:, beats].max()
    above = own[:, pitch] - np.average(own[:, pitch], weights=presence)
    families = np.eye(_FAMILIES + 1)[[_FAMILIES if program is None else program // 8 for program in instruments]]
    return np.column_stack((own[:, :beats], presence, np.log2(presence), above, families))

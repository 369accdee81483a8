"""Training examples: motif-variant pairs, and phrases with their regions labelled."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...motif.labeller import COMPRESSION, EXPANSION, KINDS, SCANNED_BARS, cut, variants_after
from ...motif.register import MIDDLE
from ...motif.tokens import (
    CELL,
    FARTHEST,
    MOTIF,
    Phrase,
    motif_arrays,
    region_of,
    rhythm_slots,
    slot_fields,
    variant_notes,
)
from ...music.encoded import DURATION, DURATIONS, ONSET, PITCH, PITCHES, shifted
from ...music.grid import STEPS
from ...music.key import MAJOR, Key
from ...runtime.batching import Arrays, stack

_PHRASES, _PAIRS = 24, 64  # in one update
_POP_SHARE, _MOVED_SHARE = 0.6, 0.55
_MAX_NOTES = 128
_REGISTER_SPREAD = 2  # semitones; a melody that lies between two octaves is seen in both
# A request may come without chords or a density, so some examples do too.
_WITH_CHORDS, _WITH_DENSITY = 0.55, 0.8
_MOTIF_BARS = {0: 0.1, 1: 0.7, 2: 0.2}  # how often each is drawn; 0 is a phrase with no motif
_PHRASE_BARS = {16: 0.6, 8: 0.3, 4: 0.1}
_WHITE = np.flatnonzero(np.isin(np.arange(PITCHES) % 12, MAJOR))
_SEQUENCES = {"melody", "melody_present", "sources", "source_index", "source_present", "motif", "motif_clock"}
_SEQUENCES |= {"motif_present", "slots", "onsets", "slot_scored", "notes", "clock", "pitches", "note_present"}


def local_key(piece: Arrays, first: int, last: int) -> Key:
    """Of the bars first <= bar < last, from their melody and harmony."""
    lines = piece["bar_lines"]
    first, last = max(first, 0), min(last, len(lines) - 1)
    notes = cut(piece["line"], lines, first, last - first)
    chroma = np.bincount(notes[:, PITCH] % 12, DURATIONS[notes[:, DURATION]].clip(6, 48) / CELL, 12)
    return Key.from_chroma(
        (chroma + piece["harmony"][lines[first] // CELL : lines[last] // CELL].sum(axis=0) / 3).tolist()
    )


def phrase_bars(piece: Arrays, first: int, most: int) -> int:
    """How many bars from `first` go on without a silence of over a bar."""
    lines = piece["bar_lines"][first : first + most + 1]
    silent = np.diff(np.searchsorted(piece["line"][:, ONSET], lines)) == 0
    stops = np.flatnonzero(silent & np.append(silent[1:], True))
    return 0 if silent[:1].all() else int(stops[0]) if len(stops) else len(silent)


def _moved(pitches: np.ndarray, steps: int, mirrored: bool) -> np.ndarray:
    """Along the white keys; a black key moves with the white one below it."""
    degree = np.searchsorted(_WHITE, pitches, side="right") - 1
    target = (2 * np.searchsorted(_WHITE, MIDDLE) - degree if mirrored else degree) + steps
    return _WHITE[target.clip(0, len(_WHITE) - 2)] + pitches - _WHITE[degree]


def phrase_example(
    piece: Arrays, first: int, bars: int, unit: int, rng: np.random.Generator, moved: bool = False
) -> Arrays | None:
    """`unit` is the motif's length in bars; 0 makes a phrase with no motif.

    The corpus is small enough to learn by heart. A `moved` melody is shifted along the scale and perhaps
    mirrored, and marked as such, so that it teaches form and contour but not tonality.
    """
    lines = piece["bar_lines"][first : first + bars + 1] - piece["bar_lines"][first]
    key, line = local_key(piece, first, first + bars), cut(piece["line"], piece["bar_lines"], first, bars)
    if bars <= unit or len(cut(line, lines, 0, unit or bars)) < 2 or lines[-1] > SCANNED_BARS * 6 * STEPS:
        return None
    shift = key.to_white_keys_near(float(np.median(line[:, PITCH])), MIDDLE + rng.normal(0, _REGISTER_SPREAD))
    line = shifted(line, semitones=shift)
    harmony = piece["harmony"][piece["bar_lines"][first] // CELL : piece["bar_lines"][first + bars] // CELL]
    harmony = np.roll(harmony, shift, axis=1) * (rng.random() < _WITH_CHORDS)
    if moved:
        move = int(rng.integers(-3, 4)), rng.random() < 0.5
        line[:, PITCH] = _moved(line[:, PITCH], *move)
        harmony = harmony @ np.eye(12, dtype=bool)[_moved(np.arange(60, 72), *move) % 12]

    found = (
        [(0, MOTIF), *((bar, region_of(kind)) for bar, kind in variants_after(line, lines, 0, unit))] if unit else []
    )
    units = {bar: cut(line, lines, bar, unit) for bar, _ in found}
    sources = {found[index][1]: units[found[index][0]] for index in rng.permutation(len(found))}
    final = {0: False, 9: True}.get(int(line[-1, PITCH]) % 12)
    phrase = Phrase(
        lines,
        harmony,
        dict(sorted(sources.items())),
        unit,
        [(bar, region, units[bar][:, ONSET]) for bar, region in found],
        minor=None if moved else key.mode == "minor" if final is None else final,
        notes_per_beat=len(line) * STEPS / lines[-1] if rng.random() < _WITH_DENSITY else None,
        closes=first + bars in piece["ends"],
    )
    layout = np.zeros(SCANNED_BARS, np.int64)  # a region plus one, or zero where nothing is known
    if unit == 1:
        layout[1:bars] = [1 + dict(found).get(bar, 0) for bar in range(1, bars)]
    distances = np.diff(line[:, ONSET], append=lines[-1]).clip(1, FARTHEST)
    melody = np.column_stack([line, distances])[:_MAX_NOTES]
    return phrase.arrays() | {"melody": melody, "melody_present": np.ones(len(melody), np.float32), "layout": layout}


def pair_example(piece: Arrays, pair: np.ndarray) -> Arrays:
    kind, bars, first, other = pair.tolist()
    lines = piece["bar_lines"][first : first + bars + 1] - piece["bar_lines"][first]
    motif, variant = (cut(piece["line"], piece["bar_lines"], bar, bars) for bar in (first, other))
    shift = local_key(piece, first - 4, first + 4).to_white_keys_near(float(np.median(motif[:, PITCH])), MIDDLE)
    motif, variant = (shifted(line, semitones=shift) for line in (motif, variant))
    slots = rhythm_slots(motif, lines)
    own = np.isin(slots, motif[:, ONSET])
    return {
        **motif_arrays(motif, lines),
        **variant_notes(motif, lines, variant[:, ONSET]),
        "kind": np.array(kind),
        "slots": slot_fields(motif, lines, slots),
        "onsets": np.isin(slots, variant[:, ONSET]).astype(np.float32),
        "slot_scored": (own & (KINDS[kind] == COMPRESSION) | ~own & (KINDS[kind] == EXPANSION)).astype(np.float32),
        "pitches": variant[:, PITCH],
        "note_present": np.ones(len(variant), np.float32),
    }


def _draw_phrase(piece: Arrays, most: int, rng: np.random.Generator) -> Arrays | None:
    if not len(piece["starts"]):
        return None
    first = int(rng.choice(piece["starts"]))
    bars = phrase_bars(piece, first, most)
    ends = [end - first for end in piece["ends"].tolist() if bars / 2 <= end - first <= bars]
    unit = int(rng.choice(list(_MOTIF_BARS), p=list(_MOTIF_BARS.values())))
    return (
        phrase_example(piece, first, max(ends, default=bars), unit, rng, rng.random() < _MOVED_SHARE)
        if bars >= most // 2
        else None
    )


def batches(pieces: Sequence[Arrays], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    is_pop = np.array([piece["is_pop"] for piece in pieces])
    weights = np.where(is_pop, _POP_SHARE / max(is_pop.sum(), 1), (1 - _POP_SHARE) / max((~is_pop).sum(), 1))
    cumulative = weights.cumsum() / weights.sum()

    def piece() -> Arrays:
        return pieces[int(np.searchsorted(cumulative, rng.random()))]

    while True:
        phrases: list[Arrays] = []
        pairs: list[Arrays] = []
        most = int(rng.choice(list(_PHRASE_BARS), p=list(_PHRASE_BARS.values())))
        while len(phrases) < _PHRASES:
            phrases += filter(None, [_draw_phrase(piece(), most, rng)])
        while len(pairs) < _PAIRS:  # every branch is drawn about as often, however rare its kind
            song = piece()
            if len(choices := song["pairs"][song["pairs"][:, 0] == rng.integers(len(KINDS))]):
                pairs.append(pair_example(song, choices[rng.integers(len(choices))]))
        yield [stack(phrases, _SEQUENCES), stack(pairs, _SEQUENCES)]

"""Packs played passages into a few megabytes, and cuts batches from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from ...feel.features import FIELDS, GENRE, INSTRUMENT, KEY, RELEASE_TICKS, TIMING_MS, WINDOW, Player, describe
from ...music.genre import LEARNED_GENRES
from ...music.grid import STEP
from ...music.meter import QUARTER, Meter, Signature
from ...music.track import ROLES
from ...runtime.batching import Arrays
from ..corpora.catalogue import present
from ..corpora.song import Split
from .corpus import CORPORA, Passage, passages

# How many passages each source gives to training. Every part gives one before any gives two.
_PASSAGES = {
    "lakh drums": 7600,
    "lakh piano": 3800,
    "lakh chords": 4200,
    "lakh bass": 2600,
    "lakh melody": 1700,
    "lakh counter": 1000,
    "groove drums": 1600,
    "pop909 piano": 3600,
    "pop909 melody": 400,
    "pop909 solo": 600,
}
_VALIDATION_SHARE = 0.04
_VELOCITY_UNIT, _OFFSET_UNIT, _RELEASE_UNIT = 2, 6, 20  # finer than this is not heard, and packs badly
_CROPS = (32, 64, 128, 128, WINDOW, WINDOW)  # loops are often shorter than a window
_UNTOLD = {GENRE: 0.4, INSTRUMENT: 0.3}  # how often each is hidden, as requests often lack them
_MOST_SEMITONES = 4


def pieces(data: Path, split: Split) -> Iterator[Arrays]:
    """One piece for each source, holding all its passages end to end: long columns compress best."""
    parts: dict[str, list[list[Passage]]] = defaultdict(list)
    for corpus in present(data, list(CORPORA)):
        for part in CORPORA[corpus](data / corpus, split):
            parts[part.source].append(passages(part, WINDOW))
    for source, found in parts.items():
        wanted = round(_PASSAGES[source] * (1 if split == "train" else _VALIDATION_SHARE))
        in_turn = (passage for passage in chain.from_iterable(zip_longest(*found)) if passage is not None)
        if packed := list(map(pack, islice(in_turn, wanted))):
            yield {name: np.concatenate([passage[name] for passage in packed]) for name in packed[0]}


def pack(passage: Passage) -> Arrays:
    (pitch, start, duration), player, timed = passage.written.T, passage.player, passage.has_timing
    bar = passage.meter.bar_at(int(start[0]))
    pitched = player.role != "drums"
    facts = (
        len(passage),
        ROLES.index(player.role),
        -1 if player.instrument is None else player.instrument,
        LEARNED_GENRES.index(player.genre) if player.genre else -1,
        min(round(player.tempo), 999),
        *passage.meter.signature(bar),
        timed,
    )
    # A long rest loses whole bars, so that every step fits a byte unless the bar itself is longer.
    waits, bar_steps = (
        np.diff(start, prepend=passage.meter.start(bar)) // STEP,
        passage.meter.signature(bar).ticks // STEP,
    )
    waits = np.where(waits > 255, waits % bar_steps + bar_steps * (bar_steps < 128), waits)
    return {
        "facts": np.array([facts], np.int16),
        "pitch": pitch.astype(np.uint8),
        "wait": waits.clip(0, 255).astype(np.uint8),
        "length": (duration // STEP * pitched).clip(0, 255).astype(np.uint8),
        "velocity": (passage.played[:, 3] // _VELOCITY_UNIT).astype(np.uint8),
        "offset": np.round(passage.offsets * timed / _OFFSET_UNIT).astype(np.int8),
        "release": np.round((passage.played[:, 2] - duration) * (timed and pitched) / _RELEASE_UNIT).astype(np.int8),
    }


def _unpacked(piece: Arrays) -> Iterator[Arrays]:
    ends = piece["facts"][:, 0].cumsum(dtype=np.int64).tolist()
    for end, (count, role, instrument, genre, tempo, beats, unit, timed) in zip(
        ends, piece["facts"].tolist(), strict=True
    ):
        notes = {name: column[end - count : end].astype(np.int64) for name, column in piece.items() if name != "facts"}
        starts = notes["wait"].cumsum() * STEP
        player = Player(
            ROLES[role], None if instrument < 0 else instrument, None if genre < 0 else LEARNED_GENRES[genre], tempo
        )
        written = np.stack([notes["pitch"], starts, notes["length"] * STEP], axis=1)
        played = (
            notes["velocity"] * _VELOCITY_UNIT,
            notes["offset"] * _OFFSET_UNIT * 60_000 / max(tempo, 30) / QUARTER / TIMING_MS,
            notes["release"] * _RELEASE_UNIT / RELEASE_TICKS,
        )
        yield {
            "fields": describe(written, Meter((Signature(beats, unit),)), player),
            "quarters": (starts / QUARTER).astype(np.float32),
            "played": np.stack(played, axis=1).astype(np.float32),
            "known": np.array([[1, timed, timed and player.role != "drums"]], np.float32),
        }


def batches(pieces: Sequence[Arrays], rng: np.random.Generator, batch_notes: int) -> Iterator[list[Arrays]]:
    """Every note is described once, so that a batch is only a look-up."""
    examples = [example for piece in pieces for example in _unpacked(piece)]
    counts = np.array([len(example["fields"]) for example in examples])
    firsts = counts.cumsum() - counts
    notes = {name: np.concatenate([example[name] for example in examples]) for name in examples[0]}
    known = notes.pop("known")
    while True:
        size = int(rng.choice(_CROPS))
        chosen = rng.integers(len(counts), size=batch_notes // size)
        places = rng.integers(np.maximum(counts[chosen] - size, 0) + 1)[:, None] + np.arange(size)
        rows = firsts[chosen, None] + np.minimum(places, counts[chosen, None] - 1)
        batch = {name: column[rows] for name, column in notes.items()}
        fields = batch["fields"]
        for field, chance in _UNTOLD.items():
            fields[rng.random(len(chosen)) < chance, :, field] = 0
        moved = fields[..., KEY] + rng.integers(-_MOST_SEMITONES, _MOST_SEMITONES + 1, size=(len(chosen), 1))
        fields[..., KEY] = np.where(fields[..., KEY] < FIELDS["key"] // 2, moved.clip(0, 127), fields[..., KEY])
        yield [batch | {"present": (places < counts[chosen, None]).astype(np.float32), "known": known[chosen]}]

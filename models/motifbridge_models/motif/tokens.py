"""What the variant and phrase networks read. Times are grid steps; pitches are on the white keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from ..music.encoded import DURATION, ONSET, PITCH, WIDEST_INTERVAL
from ..music.grid import STEPS, bar_index
from ..runtime.batching import Arrays
from .labeller import KINDS

SIXTEENTH, TRIPLET, THIRTY_SECOND = STEPS // 4, STEPS // 3, STEPS // 8
PLACES = 4 * STEPS
BAR_LENGTHS = 16  # in eighths; the last stands for any longer
PHRASE_BARS = 8
FARTHEST = 4 * STEPS  # the longest distance between onsets that has a class of its own
CELL = STEPS // 2  # of harmony
REACH, VARIANT_REACH = 96, 32  # notes that each decoder looks back over
FREE, MOTIF = 0, 1
REGIONS = 2 + len(KINDS)
DENSITIES = 12  # 0 is unknown; then three classes to each doubling of the notes in four beats
ENDINGS = 5  # bars to the close, up to four; 0 is further, or no close
HARMONY_AHEAD = 3  # cells: the decoder is also shown the chord this far on
STRIDE = 64  # of the Motif/Variant Mask: each kind's notes are numbered from its own multiple
ECHO_BARS = (2, 4, 8)
LONG_AGO = -(10**6)  # the onset of the note before the first
LAYOUT_GAIN = 2.0  # from the stored layout table to logits

# The columns of a phrase's `times` table.
PLACE, BAR_LENGTH, BAR, REGION, NEXT_REGION, BARS_LEFT, MASK_INDEX = range(7)
# The columns of `variant_notes`. The first five are those of `slot_fields`.
SLOT_FIELDS, MOTIF_NOTE, DISTANCE, MOTIF_PITCH_BEFORE = slice(0, 4), 4, 5, 6
NOTE_PITCH = 2  # the column of `note_fields`


def region_of(kind: str) -> int:
    return 2 + KINDS.index(kind)


def place_in_bar(onsets: np.ndarray, bar_lines: np.ndarray) -> np.ndarray:
    """[onsets, (step in the bar, the bar's length in eighths, the bar's index)]; the outer bars repeat."""
    bar = np.clip(bar_index(bar_lines, onsets), 0, len(bar_lines) - 2)
    length = bar_lines[bar + 1] - bar_lines[bar]
    return np.stack(
        [(onsets - bar_lines[bar]) % length % PLACES, np.minimum(length // CELL, BAR_LENGTHS - 1), bar], axis=1
    )


def note_fields(line: np.ndarray, bar_lines: np.ndarray) -> np.ndarray:
    """[notes, (place, bar length, pitch, duration, distance to the next onset, interval from the last)]"""
    distances = np.diff(line[:, ONSET], append=bar_lines[-1]).clip(0, FARTHEST)
    intervals = (
        np.diff(line[:, PITCH], prepend=line[:1, PITCH]).clip(-WIDEST_INTERVAL, WIDEST_INTERVAL) + WIDEST_INTERVAL
    )
    place = place_in_bar(line[:, ONSET], bar_lines)[:, :2]
    return np.column_stack([place, line[:, PITCH], line[:, DURATION], distances, intervals])


def motif_arrays(motif: np.ndarray, bar_lines: np.ndarray) -> Arrays:
    return {
        "motif": note_fields(motif, bar_lines),
        "motif_clock": (motif[:, ONSET] / STEPS).astype(np.float32),
        "motif_present": np.ones(len(motif), np.float32),
    }


def slot_fields(motif: np.ndarray, bar_lines: np.ndarray, onsets: np.ndarray) -> np.ndarray:
    """[onsets, (place, bar length, steps since the motif's last note, until its next, that last note's index)]"""
    note = np.maximum(np.searchsorted(motif[:, ONSET], onsets, side="right") - 1, 0)
    since = onsets - motif[note, ONSET]
    until = np.append(motif[1:, ONSET], bar_lines[-1])[note] - onsets
    since = np.where(since < 0, FARTHEST, np.minimum(since, FARTHEST - 1))
    return np.column_stack([place_in_bar(onsets, bar_lines)[:, :2], since, until.clip(0, FARTHEST), note])


def variant_notes(motif: np.ndarray, bar_lines: np.ndarray, onsets: np.ndarray) -> Arrays:
    """The variant decoder's input for a rhythm: slot fields, distance to the next, and the motif's pitch before."""
    slots = slot_fields(motif, bar_lines, onsets)
    before = np.append(motif[0, PITCH], motif[slots[:-1, MOTIF_NOTE], PITCH])
    distances = np.diff(onsets, append=bar_lines[-1]).clip(0, FARTHEST)
    return {"notes": np.column_stack([slots, distances, before]), "clock": (onsets / STEPS).astype(np.float32)}


def rhythm_slots(motif: np.ndarray, bar_lines: np.ndarray) -> np.ndarray:
    """Where a variant may have an onset: the motif's own grid, in sixteenths or triplets beat by beat."""
    steps = np.arange(bar_lines[-1])
    place, own = place_in_bar(steps, bar_lines)[:, 0], np.isin(steps, motif[:, ONSET])
    beat = np.cumsum(place % STEPS == 0)
    in_triplets = np.isin(beat, beat[own & (place % THIRTY_SECOND != 0)])
    return np.union1d(steps[np.where(in_triplets, place % TRIPLET, place % SIXTEENTH) == 0], motif[:, ONSET])


@dataclass(frozen=True)
class Phrase:
    bar_lines: np.ndarray
    harmony: np.ndarray  # [cells, 12], all false where there is none
    sources: Mapping[int, np.ndarray]  # for the encoder: the motif, and one variant of each kind, by region
    unit: int  # the motif's length in bars
    regions: Sequence[tuple[int, int, np.ndarray]]  # (bar index, region, its onsets from that bar)
    minor: bool | None  # None marks a training melody that was moved off its own degrees
    notes_per_beat: float | None
    closes: bool

    def arrays(self) -> Arrays:
        """`times` [steps, 7], `clock` [steps] in bars, `harmony` [cells, 12], and `sources` [source notes, 7]."""
        steps = np.arange(self.bar_lines[-1] + FARTHEST + 1)
        place = place_in_bar(steps, self.bar_lines)
        bar, bars = place[:, 2], len(self.bar_lines) - 1
        region, index = np.zeros(bars + 1, np.int64), np.zeros(len(steps), np.int64)
        for first, kind, onsets in self.regions:
            region[first : first + self.unit] = kind
            index[onsets + self.bar_lines[first]] = kind * STRIDE + np.arange(len(onsets))
        left = np.minimum(bars - bar, ENDINGS) % ENDINGS * self.closes
        lines = self.bar_lines[: self.unit + 1]
        fields = [
            np.column_stack([note_fields(line, lines), np.full(len(line), kind)]) for kind, line in self.sources.items()
        ]
        indices = [kind * STRIDE + np.arange(len(line)) for kind, line in self.sources.items()]
        density = int(np.clip(round(3 * log2(self.notes_per_beat * 4)), 1, DENSITIES - 1)) if self.notes_per_beat else 0
        harmony = np.zeros((len(steps) // CELL + 2 * HARMONY_AHEAD, 12), np.float32)
        harmony[: len(self.harmony)] = self.harmony[: len(harmony)]
        return {
            "times": np.column_stack([place[:, :2], bar % PHRASE_BARS, region[bar], region[bar + 1], left, index]),
            "clock": (bar + (steps - self.bar_lines[bar]) / np.diff(self.bar_lines)[bar]).astype(np.float32),
            "harmony": harmony,
            "marks": np.array([2 if self.minor is None else self.minor, density]),
            "lags": np.array(ECHO_BARS) * self.bar_lines[1],
            # One empty token leads, so that a phrase with no motif has something to attend to.
            "sources": np.concatenate([np.zeros((1, 7), np.int64), *fields]),
            "source_index": np.concatenate([[0], *indices]).astype(np.int64),
            "source_present": np.ones(1 + sum(map(len, indices)), np.float32),
        }

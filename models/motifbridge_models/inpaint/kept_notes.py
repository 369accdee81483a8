"""What stays of the notes inside the gap: `lock`, `keep` and `amount`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..music.clip import Clip
from ..music.encoded import ONSET, PITCH, PITCHES, duration_class
from ..music.errors import MotifbridgeError
from ..music.grid import STEP, STEPS, note_array, snap
from ..music.note import Note
from .gap import Gap

_AMOUNT_STREAM = 2**20  # apart from the streams of the stretches


@dataclass(frozen=True)
class KeptNotes:
    """The gap's own notes, by written onset and then pitch."""

    notes: list[Note]
    encoded: np.ndarray
    locked: np.ndarray  # by `lock`

    @classmethod
    def of(cls, clip: Clip, gap: Gap, lock: Sequence[int], wanted: bool) -> KeptNotes:
        """Unless they are `wanted`, only locked notes are seen at all."""
        for index in lock:
            if not 0 <= index < len(clip.notes):
                raise MotifbridgeError(f"lock has {index}; the clip has {len(clip.notes)} notes, counted from 0")
        locks = set(lock)
        found = [
            (i, clip.notes[i]) for i in (range(len(clip.notes)) if wanted else locks) if gap.replaces(clip.notes[i])
        ]
        played = note_array([note for _, note in found])
        edges = np.array([gap.edges[gap.run_of(note) or 0] for _, note in found], np.int64).reshape(-1, 2)
        onsets = snap(played[:, 1], clip.meter).clip(edges[:, 0], edges[:, 1] - 4 * STEP) // STEP
        order = np.lexsort((played[:, 0], onsets))
        encoded = np.stack([onsets, played[:, 0], duration_class(played[:, 2])], axis=1)[order]
        return cls([found[i][1] for i in order], encoded, np.array([found[i][0] in locks for i in order], bool))

    @property
    def ranks(self) -> np.ndarray:
        """Each note's index among the distinct (onset, pitch) pairs: doubled notes are one to the model."""
        return np.unique(self.encoded[:, ONSET] * PITCHES + self.encoded[:, PITCH], return_inverse=True)[1]

    def frozen_beats(self, amount: float, seed: int) -> np.ndarray:
        """The beats (as steps // 24) that a take leaves as they are. A greater amount frees more of the same order."""
        beats = np.unique(self.encoded[:, ONSET] // STEPS)
        shuffled = np.random.default_rng([seed, _AMOUNT_STREAM]).permutation(beats)
        return shuffled[int(np.ceil(amount * len(beats))) :]

    def staying(self, frozen_beats: np.ndarray) -> np.ndarray:
        ranks = self.ranks
        return np.isin(ranks, ranks[self.locked]) | np.isin(self.encoded[:, ONSET] // STEPS, frozen_beats)

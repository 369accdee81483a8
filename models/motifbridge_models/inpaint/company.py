"""The rest of the band and the chords, as the model hears them: beat by beat, and at each step of the gap.

A set of pitch classes is a 12-bit mask, as in a chord track.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..music.encoded import DURATION, DURATIONS, ONSET, PITCH, PITCHES, between
from ..music.grid import STEPS
from ..music.kit import KIT_PIECES, PIECE_OF_PITCH
from ..music.progression import BASS, ROOT, TONES
from ..music.track import ROLES, Role
from .beats import Beats
from .tokens import NO_PITCH

ROLE = 3  # the column that follows those of an encoded part
DRUMS = ROLES.index("drums")
VOICES = 3  # lines, chords and bass: a counter-line is heard with the melody
_VOICE_OF_ROLE = np.array([0, 0, 1, 2, VOICES])

MASKS = 16  # see `moments`
HELD, RUBBING = slice(7, 7 + VOICES), 11  # among them: what each voice holds, and what lies a semitone from that
STRIKES = 12  # each piece of the kit, each pitched role, a chord change and a fill
_CHANGE, _FILL = STRIKES - 2, STRIKES - 1
BEAT_FEATURES = 38 + VOICES * (12 + STEPS) + KIT_PIECES * 12
BITS = (np.arange(2**12)[:, None] >> np.arange(12) & 1).astype(np.float32)  # [mask, pitch class]
_WEIGHTS = (2 ** np.arange(12)).astype(np.float32)
_REMEMBERED = 2 * STEPS  # how long after its onset a voice's last pitch is still measured from


def turned(masks: np.ndarray | int, semitones: np.ndarray | int) -> np.ndarray:
    """The masks transposed upwards."""
    wide = np.left_shift(masks, semitones % 12)
    return (wide | wide >> 12) & 0xFFF


def band_notes(parts: Iterable[tuple[np.ndarray, Role]]) -> np.ndarray:
    """Encoded parts as one array [notes, (onset, pitch, duration, role)], by onset and then pitch."""
    tagged = [np.column_stack([notes, np.full(len(notes), ROLES.index(role))]) for notes, role in parts]
    notes = np.concatenate([np.zeros((0, 4), np.int64), *tagged])
    order = (notes[:, ONSET] * PITCHES + notes[:, PITCH]) * len(ROLES) + notes[:, ROLE]
    return notes[np.unique(order, return_index=True)[1]]


@dataclass(frozen=True)
class Company:
    notes: np.ndarray  # from `band_notes`
    chords: np.ndarray  # the chord track of the window's beats

    def transposed(self, semitones: int) -> Company:
        notes = self.notes.copy()
        notes[:, PITCH] += semitones * (notes[:, ROLE] != DRUMS)
        chords = (self.chords + semitones) % 12 * (self.chords[:, TONES, None] > 0)
        chords[:, TONES] = turned(self.chords[:, TONES], semitones)
        return Company(notes[(notes[:, PITCH] >= 0) & (notes[:, PITCH] < PITCHES)], chords)

    @cached_property
    def pitched(self) -> np.ndarray:
        return self.notes[self.notes[:, ROLE] != DRUMS]

    @cached_property
    def drums(self) -> np.ndarray:
        return self.notes[self.notes[:, ROLE] == DRUMS]

    @cached_property
    def chord_masks(self) -> np.ndarray:
        """[beats, (tones, root, bass)]"""
        root, tones, bass = self.chords[:, ROOT], self.chords[:, TONES], self.chords[:, BASS]
        return np.stack([tones, (1 << root) * (tones > 0), (1 << bass) * (tones > 0)], axis=1)

    @cached_property
    def changes(self) -> np.ndarray:
        """[beats], true where a chord starts."""
        return np.diff(self.chords, axis=0, prepend=0).any(axis=1) & (self.chords[:, TONES] > 0)

    def beat_features(self, beats: Beats) -> list[np.ndarray]:
        """Side by side, they are [beats, BEAT_FEATURES]."""
        pitched, drums = beats.place(self.pitched), beats.place(self.drums)
        voice = _VOICE_OF_ROLE[self.pitched[:, ROLE]]
        return [
            BITS[self.chord_masks].reshape(beats.count, -1),
            np.stack([self.changes, self.chords[:, TONES] > 0], axis=1),
            pitched.sounding(voice * 12 + self.pitched[:, PITCH] % 12, VOICES * 12),
            pitched.tally(voice * STEPS + pitched.within, VOICES * STEPS),
            drums.tally(PIECE_OF_PITCH[self.drums[:, PITCH]] * 12 + drums.within // 2, KIT_PIECES * 12),
        ]

    def strikes(self, beats: Beats, steps: np.ndarray, fills: np.ndarray) -> np.ndarray:
        """[steps, STRIKES], for consecutive steps. `fills` is [beats]."""
        notes = between(self.notes, steps[0], steps[-1] + 1)
        who = np.where(notes[:, ROLE] == DRUMS, PIECE_OF_PITCH[notes[:, PITCH]], KIT_PIECES + notes[:, ROLE])
        table = np.zeros((len(steps), STRIKES), np.float32)
        table[notes[:, ONSET] - steps[0], who] = 1
        beat = beats.at(steps)
        table[:, _CHANGE], table[:, _FILL] = self.changes[beat] & (beats.lines[beat] == steps), fills[beat]
        return table

    def moments(self, beats: Beats, start: int, end: int, strikes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each step of the gap: [steps, VOICES + MASKS], each voice's last pitch and then the masks; and
        [steps * 12, 2], for how long each pitch class rubs against no other part, and stays in the chord.
        """
        steps, length = np.arange(start, end), end - start
        by_voice = self._sounding(start - STEPS, end + STEPS)
        sounding = np.bitwise_or.reduce(by_voice, axis=1)
        now, before, ahead = (
            np.bitwise_or.reduce([sounding[STEPS + offset :][:length] for offset in offsets])
            for offsets in ((0,), (-STEPS, -STEPS // 2, -1), (STEPS // 4, STEPS // 2, STEPS))
        )
        notes, struck = between(self.pitched, start, end), np.zeros(length, np.int64)
        np.bitwise_or.at(struck, notes[:, ONSET] - start, 1 << notes[:, PITCH] % 12)

        beat = beats.at(steps)
        tones, root, bass = self.chord_masks[beat].T
        third, fifth = (tones & turned(mask, self.chords[beat, ROOT]) for mask in (0b11000, 0b111000000))
        next_tones, _, next_bass = self.chord_masks[np.minimum(beat + 1, beats.count - 1)].T
        rubs, will_rub = (turned(heard, 1) | turned(heard, -1) for heard in (now, ahead))
        masks = [tones, root, bass, third, fifth, next_tones, next_bass, *by_voice[STEPS:-STEPS].T]
        masks += [struck, rubs, ahead, will_rub, before, (strikes[:length] @ _WEIGHTS).astype(np.int64)]
        clear = _steps_until(np.stack([rubs, ~tones & 0xFFF * (tones > 0)], axis=1))
        return np.column_stack([*self._last_pitches(steps), *masks]), clear

    def _sounding(self, start: int, end: int) -> np.ndarray:
        """[steps, VOICES] of masks."""
        notes, size = between(self.pitched, start - DURATIONS[-1], end), VOICES * 12
        if not len(notes):
            return np.zeros((end - start, VOICES), np.int64)
        column = _VOICE_OF_ROLE[notes[:, ROLE]] * 12 + notes[:, PITCH] % 12
        on, off = (
            np.bincount((time - start).clip(0, end - start) * size + column, minlength=(end - start + 1) * size)
            for time in (notes[:, ONSET], notes[:, ONSET] + DURATIONS[notes[:, DURATION]])
        )
        held = (on - off).reshape(-1, size).cumsum(axis=0)[:-1] > 0
        return (held.reshape(-1, 12) @ _WEIGHTS).reshape(-1, VOICES).astype(np.int64)

    def _last_pitches(self, steps: np.ndarray) -> list[np.ndarray]:
        """For each voice, the top of its last onset, unless that is over."""
        found = []
        for voice in range(VOICES):
            notes = self.pitched[_VOICE_OF_ROLE[self.pitched[:, ROLE]] == voice]
            until = np.append(notes[:, ONSET] + np.maximum(DURATIONS[notes[:, DURATION]], _REMEMBERED), 0)
            last = np.searchsorted(notes[:, ONSET], steps, side="right") - 1
            found.append(np.where(until[last] > steps, np.append(notes[:, PITCH], 0)[last], NO_PITCH))
        return found


def _steps_until(masks: np.ndarray) -> np.ndarray:
    """[steps * 12, kinds] from [steps, kinds]: the wait until each pitch class is next in the mask."""
    changes = np.flatnonzero(np.diff(masks, axis=0, prepend=-1).any(axis=1))  # it is worked out only where they change
    never = np.int16(len(masks) + DURATIONS[-1])
    since = np.where(BITS[masks[changes]].swapaxes(1, 2) > 0, changes[:, None, None].astype(np.int16), never)
    soonest = np.minimum.accumulate(since[::-1])[::-1].repeat(np.diff(changes, append=len(masks)), axis=0)
    return (soonest - np.arange(len(masks), dtype=np.int16)[:, None, None]).reshape(-1, masks.shape[1])

"""What can be said of some bars of one part, in its company. Velocities are left out."""

from collections.abc import Sequence

import numpy as np

from ...music.clip import Clip
from ...music.kit import KICK, KIT_PIECES, PIECE_OF_PITCH, SNARE
from .windows import BAR, MEASURED, TWELFTH

_BEAT, _BAR = 12, BAR // TWELFTH
_LAGS = (1, 2, 4, 8)


class Roll:
    """A part on twelfths of a beat; each array is [bars, twelfths of a bar, pitch]."""

    def __init__(self, notes: np.ndarray, bars: int) -> None:
        onsets = (notes[:, 1] + TWELFTH // 2) // TWELFTH
        inside = (onsets >= 0) & (onsets < bars * _BAR)
        pitches, onsets, lengths = notes[inside, 0], onsets[inside], np.maximum(np.rint(notes[inside, 2] / TWELFTH), 1)
        struck, changes = np.zeros((bars * _BAR, 128)), np.zeros((bars * _BAR + 1, 128), int)
        struck[onsets, pitches] = lengths
        np.add.at(changes, (onsets, pitches), 1)
        np.add.at(changes, (np.minimum(onsets + lengths.astype(int), bars * _BAR), pitches), -1)
        self.lengths = struck.reshape(bars, _BAR, 128)
        self.struck, self.held = self.lengths > 0, (changes.cumsum(axis=0)[:-1] > 0).reshape(bars, _BAR, 128)
        self.onsets: np.ndarray = np.asarray(self.struck.any(axis=2))
        self.classes: np.ndarray = np.asarray(
            np.pad(self.held, ((0, 0), (0, 0), (0, 4))).reshape(bars, _BAR, 11, 12).any(axis=2)
        )


def f1(first: np.ndarray, second: np.ndarray) -> float:
    return 2 * float((first & second).sum()) / max(first.sum() + second.sum(), 1)


def _mean(values: Sequence[float] | np.ndarray) -> float:
    return float(np.mean(values)) if len(values) else 0.0


class Passage:
    """The bars `gap` (as indices) of a clip's part 0."""

    def __init__(self, clip: Clip, gap: range) -> None:
        self.role, self.gap, self.bars = clip.roles[0], gap, slice(gap.start, gap.stop)
        self.own, *others = (Roll(track.array, clip.bars) for track in clip.tracks)
        self.others = dict(zip(clip.roles[1:], others, strict=True))
        self.struck = self.own.struck[self.bars]

    def _best_earlier(self, view: np.ndarray) -> float:
        return _mean([max(f1(view[bar], old) for old in view[:bar]) for bar in self.gap if bar and view[bar].any()])

    @property
    def steadiness(self) -> float:
        """A bar's best onset F1 with an earlier bar."""
        return self._best_earlier(self.own.onsets)

    @property
    def silent_bars(self) -> float:
        return 1 - float(
            np.mean(self.own.held[self.bars, _BEAT // 2 :].any(axis=(1, 2)) | self.struck.any(axis=(1, 2)))
        )

    def _against(self, classes: np.ndarray) -> tuple[float, float]:
        """The shares of the part's time that it spends on one of those pitch classes, and only a semitone from one."""
        own, classes = self.own.classes[self.bars], classes[self.bars]
        beside = (np.roll(classes, 1, axis=2) | np.roll(classes, -1, axis=2)) & ~classes
        return _mean(classes[own]), _mean(beside[own])

    @property
    def rubbing(self) -> float:
        pitched = [roll.classes for role, roll in self.others.items() if role != "drums"]
        return self._against(np.any(pitched, axis=0))[1] if pitched and self.role != "drums" else 0.0

    def traits(self) -> list[float]:
        return [*self._rhythm(), *self._likeness(), *(self._kit() if self.role == "drums" else self._pitches())]

    def _rhythm(self) -> list[float]:
        onsets, sizes = self.own.onsets[self.bars], self.struck.sum(axis=2)
        places, counts = np.nonzero(onsets)[1], onsets.sum(axis=1)
        shared = [_mean(self.others[r].onsets[self.bars][onsets]) if r in self.others else -1 for r in MEASURED]
        if drums := self.others.get("drums"):
            shared += [
                _mean(drums.struck[self.bars][onsets][:, p == PIECE_OF_PITCH].sum(axis=1) > 0) for p in (KICK, SNARE)
            ]
        return [
            *(sizes.sum() / len(self.gap), counts.mean(), counts.std(), self.silent_bars),
            *(_mean(sizes[onsets]), float(np.std(sizes[onsets])) if len(places) else 0, sizes.max()),
            *(_mean(onsets[:, 0]), _mean(places % _BEAT == 0), _mean(places % _BEAT == 6), _mean(places % 6 == 3)),
            *(_mean(places % 3 > 0), len(set(places.tolist())), *shared),
        ]

    def _likeness(self) -> list[float]:
        views = (self.own.onsets, self.own.struck)
        lagged = [_mean([f1(v[b], v[b - lag]) for b in self.gap if b >= lag]) for v in views for lag in _LAGS]
        return [*map(self._best_earlier, views), *lagged]

    def _pitches(self) -> list[float]:
        pitches, onsets = np.nonzero(self.struck)[2], self.own.onsets[self.bars]
        tops = 127 - self.struck[..., ::-1].argmax(axis=2)[onsets]
        moves, lengths = np.abs(np.diff(tops)), self.own.lengths[self.bars][self.struck]
        spread = [pitches.mean(), pitches.std(), np.ptp(pitches), lengths.std()] if len(pitches) else [0] * 4
        against = [self._against(self.others[r].classes) if r in self.others else (-1, -1) for r in MEASURED[:3]]
        return [
            *(*spread, len(set(pitches.tolist())), len(set((pitches % 12).tolist()))),
            *(_mean(moves), _mean(moves == 0), _mean((moves > 0) & (moves <= 2)), _mean(moves > 7)),
            *(_mean(lengths), _mean(self.own.held[self.bars].any(axis=2).ravel()), self.rubbing, *np.ravel(against)),
        ]

    def _kit(self) -> list[float]:
        hits = [self.struck[..., piece == PIECE_OF_PITCH].sum(axis=2) for piece in range(KIT_PIECES)]
        return [
            *(float(np.mean(piece.sum(axis=1))) for piece in hits),
            *(float(np.std(piece.sum(axis=1))) for piece in hits),
            *(hits[KICK][:, 0].mean(), hits[SNARE][:, _BEAT :: 2 * _BEAT].mean(), self.struck.any(axis=(0, 1)).sum()),
        ]

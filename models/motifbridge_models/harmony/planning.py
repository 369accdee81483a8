"""Fills the open bars of a lead sheet with chords: what the writer is told, and the rules that it works under."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from ..decoding.takes import FIRST_DEPARTING_SEED
from ..music.genre import LEARNED_GENRES
from ..music.key import Key
from ..music.progression import BASS
from ..music.take import SHORT_SEEDS
from ..runtime.batching import DISCOURAGED
from ..runtime.runner import Runner
from . import sheet as columns
from .sheet import CHORD, chroma_of, level, move_to_white_keys, moved
from .vocabulary import CHORDS, FAMILIES, KINDS, ROOTED, ROOTED_OF, TONES_OF, TRACK_OF, TRIAD_TONES, transposed
from .writing import Leaning, write_gap

_MOST_BEATS, _BEATS_BEFORE, _BEATS_AFTER = 64, 64, 32  # in one gap and around it, as in training
_TYPICAL_SEEDS, _TYPICAL_TEMPERATURE = range(24), 0.8  # temperature 0 is the most typical of these
_RESTLESS = 7.0  # nats against staying long on one triad, unless the clip or its bass line does so
_HEED = 1.5  # under a line, how much further the writer leans to the chords that fit it best
_HEED_TUNE = 1.5  # how many times the harmoniser's odds count; with more, eight takes offer few different chords
_NEARLY_AS_GOOD, _OBVIOUS = 1.5, 1.0  # nats: in a take that turns away, what counts as the best, and against the best
_BREATH = 2  # beats of rest on each side of a note, over which they still do
_OPENING = 3.0  # nats for opening on the tonic where nothing else says what the key is
_CLOSING = 6.0  # nats against ending on another chord than the tonic; a tune that cannot bear the tonic outweighs it
_AWAY = 7.0  # nats against the chords that were there; more than a loop's pull, less than a wrong note's cost


@dataclass(frozen=True)
class Wishes:
    key: Key | None = None
    key_is_rule: bool = True
    genre: str | None = None  # one of LEARNED_GENRES
    mood: tuple[float, float] | None = None  # valence and arousal, from 1 to 9
    colour: float | None = None  # 0 to 1
    ending: bool = False  # needs the key
    variety: float = 0.0  # the share of seeds that turn away from the chords that were there


@dataclass(frozen=True)
class Plan:
    sheet: np.ndarray  # [beats, COLUMNS], with the chords that are settled
    first_beats: np.ndarray  # [bars + 1]
    open_bars: np.ndarray  # [bars]: true where chords are to be written
    were: np.ndarray  # [beats]: the chords that takes are alternatives to
    wishes: Wishes
    harmoniser: Runner

    def write(self, runner: Runner, seeds: Sequence[int], temperature: float) -> np.ndarray:
        """[seeds, beats]: chord numbers."""
        if temperature == 0:
            return np.tile(self._most_typical(runner), (len(seeds), 1))
        turns_away = np.array([self._turns_away(seed) for seed in seeds])
        chords = np.empty((len(seeds), len(self.sheet)), np.int64)
        for away in set(turns_away.tolist()):
            chosen = np.array(seeds)[turns_away == away].tolist()
            chords[turns_away == away] = self._drawn(runner, chosen, temperature, away)
        return chords

    def _turns_away(self, seed: int) -> bool:
        """From the chords that were there; or, where there were none, from the most obvious ones for a tune."""
        if not self.wishes.variety:
            return False
        if (self.were == CHORDS).all():
            return bool(seed >= SHORT_SEEDS and seed % 3 and self.sheet[:, columns.TUNE].any())
        return seed >= FIRST_DEPARTING_SEED or np.random.default_rng([seed, 99]).random() < self.wishes.variety

    def _most_typical(self, runner: Runner) -> np.ndarray:
        drawn = self._drawn(runner, _TYPICAL_SEEDS, _TYPICAL_TEMPERATURE, False)
        agreement = sum((chords[:, None] == chords).sum(axis=(1, 2)) for chords in (ROOTED_OF[drawn],) * 3 + (drawn,))
        return drawn[np.argmax(agreement)]

    def _drawn(self, runner: Runner, seeds: Sequence[int], temperature: float, away: bool) -> np.ndarray:
        sheets = np.tile(self.sheet, (len(seeds), 1, 1))
        for number, bars in enumerate(self._gaps):
            start, end = self.first_beats[[bars.start, bars.stop]]
            first, last = self._window(sheets[0], bars)
            window, gap = sheets[:, first:last].copy(), range(start - first, end - first)
            key, closes = self.wishes.key, self.wishes.ending and bars is self._gaps[-1]
            self._mark(window, gap, closes)
            move = np.full(len(seeds), key.to_white_keys % 12) if key else move_to_white_keys(chroma_of(window))
            for by in set(move.tolist()):  # the chords of an earlier gap may have taken a take into another key
                takes = np.flatnonzero(move == by).tolist()
                leaning, white = self._leaning(start, end, by, closes, away), moved(window[takes], move[takes])
                self._heed_the_tune(leaning, white[:1], gap, away)
                written = write_gap(
                    runner,
                    white,
                    gap,
                    [seeds[n] for n in takes],
                    temperature,
                    leaning,
                    number,
                )
                sheets[takes, start:end, CHORD] = transposed(written, -by)
        return sheets[..., CHORD]

    def _heed_the_tune(self, leaning: Leaning, sheet: np.ndarray, gap: range, away: bool) -> None:
        """Under a tune with no bass line, the harmoniser's odds stand in for the writer's own sense of what fits."""
        beats = sheet[0, gap.start : gap.stop]
        if beats[:, columns.BASS_LINE].any() or not (sung := beats[:, columns.TUNE].any(axis=1)).any():
            return
        fit = self.harmoniser.run("harmonise", {"sheet": sheet.astype(np.int64)})["fit"][0, gap.start : gap.stop]
        sung = np.convolve(sung, np.ones(2 * _BREATH + 1))[_BREATH:-_BREATH] > 0
        leaning.heed[sung] = 0
        fit = fit - fit.max(axis=1, keepdims=True)
        leaning.triads[sung, :ROOTED] += _HEED_TUNE * np.minimum(fit + _NEARLY_AS_GOOD * away, 0)[sung]
        leaning.triads[sung, :ROOTED] -= (_OBVIOUS * away * (fit == 0))[sung]

    @cached_property
    def _gaps(self) -> list[range]:
        """Runs of open bars, from 0. A long run is written in pieces, each of which hears the last."""
        gaps: list[range] = []
        for bar in np.flatnonzero(self.open_bars).tolist():
            joins = gaps and gaps[-1].stop == bar
            if joins and self.first_beats[bar + 1] - self.first_beats[gaps[-1].start] <= _MOST_BEATS:
                gaps[-1] = range(gaps[-1].start, bar + 1)
            else:
                gaps.append(range(bar, bar + 1))
        return gaps

    @cached_property
    def _drones(self) -> bool:
        """Whether the settled chords stay on a triad for over two bars of 4/4. A new section does not take that up."""
        if self.sheet[self.first_beats[self._gaps[0].start], columns.OPENS]:
            return False
        runs = groupby(ROOTED_OF[self.sheet[:, CHORD]].tolist())
        return any(rooted < ROOTED and len(list(beats)) > 8 for rooted, beats in runs)

    def _window(self, sheet: np.ndarray, bars: range) -> tuple[int, int]:
        """The beats that the writer reads: no empty bars at either end, and from the start of a phrase if it can."""
        start, end = self.first_beats[[bars.start, bars.stop]]
        beats = np.flatnonzero((sheet[:, CHORD] < CHORDS) | sheet[:, columns.LINES].any(axis=1))
        near = np.append(beats[(beats >= start - _BEATS_BEFORE) & (beats < end + _BEATS_AFTER)], [start, end - 1])
        first, last = np.searchsorted(self.first_beats, [near.min(), near.max()], side="right") - 1
        origin = bars.start if sheet[start, columns.OPENS] else 0
        if first and (phrase := first + (origin - first) % 4) + 4 <= bars.start:
            first = phrase
        return max(self.first_beats[first], start - _BEATS_BEFORE), min(self.first_beats[last + 1], end + _BEATS_AFTER)

    def _mark(self, window: np.ndarray, gap: range, closes: bool) -> None:
        wishes, inside = self.wishes, window[:, gap.start : gap.stop]
        bar = np.cumsum(np.diff(window[0, :, columns.BAR], prepend=0) != 0) - 1
        window[..., columns.BAR] = bar % columns.PHRASE_BARS + 1
        window[..., columns.TONIC] = wishes.key.tonic + 1 if wishes.key else 0
        window[..., columns.GENRE] = LEARNED_GENRES.index(wishes.genre) + 1 if wishes.genre else 0
        if wishes.mood:
            inside[..., [columns.VALENCE, columns.AROUSAL]] = level(np.array(wishes.mood), columns.MOOD_EDGES)
        if wishes.colour is not None:
            inside[..., columns.COLOUR] = level(wishes.colour, columns.COLOUR_EDGES)
        if closes:
            to_go = bar[gap.stop - 1] + 1 - bar[gap.start : gap.stop]
            inside[..., columns.TO_CADENCE] = np.minimum(to_go, columns.CADENCE_BARS + 1)
        if not inside[..., columns.LINES].any():
            inside[..., columns.PACE] = self._pace(window[0, gap.start, columns.BAR_LENGTH], len(gap))

    def _pace(self, bar_length: int, beats: int) -> int:
        """With no line to follow, chords change as often as the clip's do, or else once a bar."""
        rooted = ROOTED_OF[self.sheet[:, CHORD]]
        known = rooted[rooted < ROOTED]
        if not len(known) or (np.ptp(known) == 0 and not self._drones):
            return int(level(4 / bar_length, columns.PACE_EDGES))
        changes = np.count_nonzero(np.diff(known)) + 1
        return int(level(4 * changes / len(known), columns.PACE_EDGES)) if beats >= 16 else 0

    def _leaning(self, start: int, end: int, move: int, closes: bool, away: bool) -> Leaning:
        leaning, key = Leaning.none(end - start), self.wishes.key
        leaning.heed[self.sheet[start:end, columns.LINES].any(axis=1)] = _HEED
        if not self._drones and not self.sheet[start:end, columns.BASS_LINE].any():
            leaning.restless[self.sheet[start:end, columns.BEAT] == 1] = _RESTLESS
        if key and self.wishes.key_is_rule:
            outside = [tone for tone in range(12) if (tone - move) % 12 not in key.pitch_classes]
            leaning.chords[:] = DISCOURAGED * TONES_OF[:, outside].any(axis=1)
            leaning.triads[:, :ROOTED] = DISCOURAGED * TRIAD_TONES[:, outside].any(axis=1)
        if key and start == self.first_beats[self._gaps[0].start] and not chroma_of(self.sheet[None]).any():
            leaning.triads[0, (key.tonic + move) % 12 * FAMILIES + key.is_minor] += _OPENING
        if key and closes:
            tonic, last_bar = (key.tonic + move) % 12, self.first_beats[self._gaps[-1][-1]]
            closing = slice((last_bar if last_bar > start else (start + end) // 2) - start, None)
            firmness = _CLOSING if self.sheet[start:end][closing, columns.LINES].any() else 10 * _CLOSING
            leaning.triads[closing] -= firmness
            leaning.triads[closing, tonic * FAMILIES + key.is_minor] += firmness
            leaning.chords[closing, :CHORDS] -= _CLOSING * (TRACK_OF[:CHORDS, BASS] != np.arange(CHORDS) // KINDS)
        if away:
            were = ROOTED_OF[transposed(self.were[start:end], move)]
            leaning.triads[:, :ROOTED] -= _AWAY * (np.arange(ROOTED) // FAMILIES == were[:, None] // FAMILIES)
        return leaning

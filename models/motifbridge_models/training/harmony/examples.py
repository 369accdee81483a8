"""Training windows for the chord writer: a gap, some bars around it, and a random choice of what else is told."""

from collections.abc import Sequence

import numpy as np

from ...harmony import sheet as columns
from ...harmony.sheet import CHORD, HISTORY, TONIC, blank_sheet, chroma_of, counts, level, move_to_white_keys, moved
from ...harmony.vocabulary import CHORDS, ROOTED, ROOTED_OF, TONES_OF, transposed
from ...music.key import Key
from ...runtime.batching import Arrays
from .corpus import LINE_COLUMNS

_CORPUS_SHARES = (0.64, 0.21, 0.135, 0.015)  # of the windows, in the order of CORPORA
_OFF_PHRASE = 0.1  # how likely a gap is to open on another bar, beside one that opens a phrase
_BEFORE, _GAP, _AFTER = (0, 0, 0, 4, 4, 8, 8, 16), (1, 2, 4, 4, 8, 8, 8, 8, 12, 16, 16), (0, 0, 0, 2, 4, 8)  # bars
_SCALES = np.array(
    [[tone in Key(n % 12, ("major", "minor")[n // 12]).pitch_classes for tone in range(12)] for n in range(24)]
)
# A request may leave out anything, so windows do too. These are the shares of windows that have each thing.
_RAGGED, _WITH_AFTER = 0.2, 0.8  # an opening in mid-phrase; bars after the gap
_NO_CHORDS, _HOLES = 0.05, 0.1  # around the gap
# Each line, and the share of those windows in which it also plays in the gap.
_LINES_SHOWN = ((columns.TUNE, 0.78, 0.78), (columns.BASS_LINE, 0.6, 0.35), (columns.COUNTER, 0.4, 0.5))
_KEY, _GENRE, _MOOD, _COLOUR, _PACE, _CADENCE = 0.4, 0.5, 0.25, 0.4, 0.4, 0.6
_SECTIONS, _ALL_SECTIONS = 0.7, 0.4  # the gap's section; and of those, the sections around it too

_MOOD_SPREAD = 1.6  # rated progressions spread over the scale of 1 to 9 as mood words do
_RICH = TONES_OF.sum(axis=1) > 3


class Library:
    """All songs end to end, so that a batch is a few array operations."""

    def __init__(self, pieces: Sequence[Arrays], shares: Sequence[float] = _CORPUS_SHARES) -> None:
        def joined(name: str) -> np.ndarray:
            return np.concatenate([piece[name] for piece in pieces]).astype(np.int64)

        bars = np.array([len(piece["bar_beats"]) for piece in pieces])
        bar_beats, self.keys = joined("bar_beats"), joined("keys")
        self.sheet = np.concatenate([_sheet(piece) for piece in pieces])
        self.first_beat = np.append(0, bar_beats.cumsum())  # of each bar
        self.bar = np.repeat(np.arange(len(bar_beats)), bar_beats)  # of each beat
        self.song_end = np.repeat(bars.cumsum(), bars)  # in bars, for each bar
        self.song_start = self.song_end - np.repeat(bars, bars)
        self.moods = np.repeat([piece.get("mood", np.zeros(2)) for piece in pieces], bars, axis=0)
        self.mood_weights = _mood_weights([piece for piece in pieces if "mood" in piece])

        corpus, opens = np.repeat(joined("corpus"), bars), joined("opens_phrase") + joined("sections") % 2
        odds = (opens + _OFF_PHRASE) * (self.sheet[self.first_beat[:-1], CHORD] < CHORDS)
        odds *= np.where(self.moods[:, 0] > 0, opens > 0, 1)
        odds *= np.array(shares)[corpus] / np.bincount(corpus, odds)[corpus]
        self.odds = odds.cumsum() / odds.sum()

    def batch(self, windows: int, rng: np.random.Generator) -> Arrays:
        def chance(share: float) -> np.ndarray:
            return rng.random((windows, 1)) < share

        before, length, after = (int(rng.choice(choices)) for choices in (_BEFORE, _GAP, _AFTER))
        first = np.searchsorted(self.odds, rng.random((windows, 1)) * self.odds[-1])  # the gap's first bar
        # Short gaps also lie at the end of a phrase, and clips are not always whole phrases long.
        first = np.minimum(first + rng.integers(4, size=first.shape) * (length < 4), self.song_end[first] - 1)
        opening = np.maximum(
            first - before + rng.integers(4, size=first.shape) * chance(_RAGGED), self.song_start[first]
        )
        opening = np.minimum(opening, first)
        closing = np.minimum(first + length, self.song_end[first])
        start, end = self.first_beat[first], np.minimum(self.first_beat[closing], self.first_beat[first] + 4 * length)
        beat = start + np.arange(-4 * before, 4 * (length + after))  # [windows, beats]
        last = self.first_beat[np.minimum(closing + after * chance(_WITH_AFTER), self.song_end[first])]
        inside, in_gap = (beat >= self.first_beat[opening]) & (beat < last), (beat >= start) & (beat < end)
        beat = beat.clip(0, len(self.bar) - 1)
        sheets = self.sheet[beat]
        sheets[..., CHORD] = np.where(inside, sheets[..., CHORD], CHORDS)
        truth = np.where(in_gap, sheets[..., CHORD], CHORDS)
        key = self.keys[first[:, 0]]
        in_key = counts(sheets[..., CHORD], CHORDS + 1) @ TONES_OF
        in_key += _SCALES[key] * in_key.sum(axis=1, keepdims=True) / 20

        for line, in_context, everywhere in _LINES_SHOWN:
            shown = chance(in_context) & (chance(everywhere) | ~in_gap) & inside
            sheets[..., line] *= shown[..., None]
        hole = (self.bar[beat] - first + rng.integers(8, size=first.shape)) % 8 < 3
        sheets[..., CHORD] = np.where(in_gap | chance(_NO_CHORDS) | chance(_HOLES) & hole, CHORDS, sheets[..., CHORD])
        heard = chroma_of(sheets)
        has_key = chance(_KEY) | (heard.sum(axis=1, keepdims=True) < 8)

        sheets[..., columns.BAR] = (self.bar[beat] - opening) % columns.PHRASE_BARS + 1
        sheets[..., columns.IN_GAP] = in_gap
        sheets[..., TONIC] = (key[:, None] % 12 + 1) * has_key
        sheets[..., columns.GENRE] *= chance(_GENRE)
        has_sections = chance(_SECTIONS) & (chance(_ALL_SECTIONS) | in_gap)
        sheets[..., columns.SECTION] *= has_sections
        sheets[..., columns.OPENS] *= has_sections
        gap = np.arange(4 * before, 4 * (before + length))
        facts = self._facts(transposed(truth[:, gap], -key[:, None]), (end - start)[:, 0], self.moods[first[:, 0]])
        has_mood = chance(_MOOD) | (self.moods[first, 0] > 0)
        told = (has_mood, has_mood, chance(_COLOUR), chance(_PACE))
        for column, fact, shown in zip(range(columns.VALENCE, columns.COLUMNS), facts, told, strict=False):
            sheets[..., column] = fact[:, None] * (shown & in_gap)
        to_cadence = np.minimum(closing - self.bar[beat], columns.CADENCE_BARS + 1)
        sheets[..., columns.TO_CADENCE] = to_cadence * (facts[-1][:, None] & chance(_CADENCE) & in_gap)
        sheets[..., CHORD + 1 :] *= inside[..., None]

        move = move_to_white_keys(np.where(has_key, in_key, heard))
        sheets = moved(sheets, move)
        unknown = np.full((windows, HISTORY - 4 * before), CHORDS, np.int16)
        chords = np.hstack([unknown, sheets[:, : 4 * before, CHORD], transposed(truth[:, gap], move[:, None])])
        return {"sheet": sheets, "chords": chords, "gap": gap}

    def _facts(self, chords: np.ndarray, beats: np.ndarray, moods: np.ndarray) -> list[np.ndarray]:
        """Valence, arousal, colour, pace, and whether it closes with a cadence, of gaps whose tonic is C."""
        rooted, known = ROOTED_OF[chords], np.maximum((chords < CHORDS).sum(axis=1), 1)
        judged = 5 + counts(rooted, ROOTED + 1)[:, :-1] / known[:, None] @ self.mood_weights
        moods = level(np.where(moods > 0, moods, judged), columns.MOOD_EDGES)
        colour = level(_RICH[chords].sum(axis=1) / known, columns.COLOUR_EDGES)
        changes = ((np.diff(rooted) != 0) & (rooted[:, 1:] < ROOTED)).sum(axis=1) + 1
        closing = np.take_along_axis(rooted, np.maximum(beats[:, None] - [1, 2, 5, 9], 0), axis=1) < 2
        cadence = closing[:, :2].all(axis=1) & (~closing[:, 2:].all(axis=1) | (beats <= 4))
        return [*moods.T, colour, level(4 * changes / known, columns.PACE_EDGES), cadence]


def _sheet(piece: Arrays) -> np.ndarray:
    bar_beats = piece["bar_beats"].astype(np.int64)
    sheet = blank_sheet(bar_beats)
    for name, line in LINE_COLUMNS.items():
        if name in piece:
            sheet[:, line] = piece[name].reshape(len(sheet), -1)
    sheet[:, CHORD], sheet[:, columns.GENRE] = piece["chords"], piece["genre"]
    sheet[:, columns.SECTION], sheet[:, columns.OPENS] = np.divmod(np.repeat(piece["sections"], bar_beats), 2)
    return sheet


def _mood_weights(tagged: Sequence[Arrays]) -> np.ndarray:
    """[ROOTED, (valence, arousal)]: a ridge regression on the tagged progressions, which then rates all the others."""
    if len(tagged) < 2:
        return np.zeros((ROOTED, 2))
    shares = np.array([np.bincount(ROOTED_OF[p["chords"]], minlength=ROOTED) / len(p["chords"]) for p in tagged])
    moods = np.array([piece["mood"] for piece in tagged])
    weights = np.linalg.solve(shares.T @ shares + np.eye(ROOTED), shares.T @ (moods - moods.mean(axis=0)))
    return weights * _MOOD_SPREAD / ((shares @ weights).std(axis=0) + 1e-6)

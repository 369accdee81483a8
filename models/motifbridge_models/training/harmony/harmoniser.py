"""How the harmoniser is trained: on the chord writer's songs, wherever they have a tune."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...harmony import sheet as columns
from ...harmony.harmoniser.network import Config, Network
from ...harmony.sheet import CHORD, TUNE, chroma_of, move_to_white_keys, moved
from ...harmony.vocabulary import CHORDS, ROOTED_OF
from ...music.key import Key
from ...runtime.batching import Arrays
from ..recipe import Recipe
from .corpus import pieces
from .examples import Library

_CORPUS_SHARES = (0.5, 0.5)  # Lakh has more kinds of music; POP909's chords and tunes were labelled by people
_WINDOWS, _BARS = 64, (2, 4, 4, 8, 8, 8, 8, 12, 16)
_LEAST_SUNG = 0.4  # of a window's beats
_KEY_IS_TOLD, _GENRE_IS_TOLD = 0.3, 0.4
_TO_WHITE_KEYS = np.array([Key(n % 12, ("major", "minor")[n // 12]).to_white_keys % 12 for n in range(24)])


def batches(songs: Sequence[Arrays], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    library = Library([song for song in songs if "tune" in song], _CORPUS_SHARES)
    while True:
        yield [_batch(library, int(rng.choice(_BARS)), rng)]


def _batch(library: Library, bars: int, rng: np.random.Generator) -> Arrays:
    first = np.searchsorted(library.odds, rng.random(3 * _WINDOWS) * library.odds[-1])
    beat = np.minimum(library.first_beat[first, None] + np.arange(4 * bars), len(library.bar) - 1)
    is_sung = library.sheet[beat][..., TUNE].any(axis=2).mean(axis=1) >= _LEAST_SUNG
    chosen = np.flatnonzero(is_sung & (library.bar[beat[:, -1]] < library.song_end[first]))[:_WINDOWS]
    first, beat, key = first[chosen], beat[chosen], library.keys[first[chosen]]
    sheets = library.sheet[beat]
    sheets[..., TUNE.stop : columns.LINES.stop] = 0
    sheets[..., columns.BAR] = (library.bar[beat] - first[:, None]) % columns.PHRASE_BARS + 1
    has_key, has_genre = (rng.random(len(sheets)) < share for share in (_KEY_IS_TOLD, _GENRE_IS_TOLD))
    sheets[..., columns.TONIC] = ((key % 12 + 1) * has_key)[:, None]
    sheets[..., columns.GENRE] *= has_genre[:, None]
    tunes = sheets.copy()
    tunes[..., CHORD] = CHORDS
    sheets = moved(sheets, np.where(has_key, _TO_WHITE_KEYS[key], move_to_white_keys(chroma_of(tunes))))
    return {"sheet": sheets.astype(np.int64), "triads": ROOTED_OF[sheets[..., CHORD]]}


RECIPE = Recipe({"compact": Config()}, Network, pieces, batches, learning_rate=5e-3, half_precision=False)

"""The phrase segmenter against experts' labels on the DCML sonatas."""

from collections.abc import Iterator

import numpy as np

from ..music.encoded import encode
from ..music.grid import bar_steps
from ..music.phrases import phrase_ends
from ..training.corpora import catalogue
from ..training.corpora.song import Song
from .report import Setting, Table

CORPUS = "nc-dcml-sonatas"


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, [CORPUS])
    songs = [song for song in catalogue.load(setting.data, CORPUS, setting.split) if song.phrase_ends][: setting.limit]
    methods = {
        "Segmenter": list(map(_segmented, songs)),
        "Every four bars": [set(range(4, s.clip.bars, 4)) for s in songs],
    }
    rows = [[name, *np.mean(list(map(_scores, songs, found)), axis=0).tolist()] for name, found in methods.items()]
    yield Table(
        f"The bar in which each phrase ends, in {len(songs)} movements", ["Method", "Precision", "Recall", "F1"], rows
    )


def _segmented(song: Song) -> set[int]:
    clip = song.clip
    lines = bar_steps(clip.meter, clip.bars)
    return set(phrase_ends(encode(clip.notes, clip.meter), lines)[:-1])


def _scores(song: Song, found: set[int]) -> list[float]:
    """The movement's own end is no achievement, and does not count."""
    truth = {song.clip.meter.bar_at(tick) for tick in song.phrase_ends} - {song.clip.bars}
    right = len(truth & found)
    return [right / max(len(found), 1), right / max(len(truth), 1), 2 * right / max(len(found) + len(truth), 1)]

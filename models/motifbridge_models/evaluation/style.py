"""Whether a style trained on a few files suits others of their kind. The inpainter has never seen these tunes."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
import torch

from ..music.errors import MotifbridgeError
from ..runtime.batching import Arrays
from ..runtime.torch_runner import load_network
from ..training.corpora import catalogue
from ..training.inpaint.corpus import to_piece
from ..training.inpaint.examples import batches
from ..training.inpaint.style import fine_tune
from ..training.loop import Run
from .report import Setting, Table

_CORPUS, _FILES, _MINUTES, _UPDATES_SCORED = "unclear-chinese-anthology", 20, 10, 12
_FEWEST_SONGS = 6


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, [_CORPUS])
    songs = islice(catalogue.load(setting.data, _CORPUS, setting.split), 3 * max(setting.limit or _FILES, 2))
    if len(pieces := [to_piece(song) for song in songs]) < _FEWEST_SONGS:
        raise MotifbridgeError(f"{_CORPUS} has {len(pieces)} {setting.split} songs; this needs {_FEWEST_SONGS}")
    own, others = pieces[::3], pieces[1::3] + pieces[2::3]
    groups = [g for update in islice(batches(others, np.random.default_rng(0)), _UPDATES_SCORED) for g in update]
    before = setting.runners("inpaint").path("inpaint")
    with TemporaryDirectory() as scratch:
        run = Run(None, Path(scratch), _MINUTES, start_from=before)
        seconds = fine_tune(own, run).seconds
        row = [len(own), round(seconds), len(others), mean_loss(before, groups), mean_loss(run.weights, groups)]
    header = ["Files trained on", "Seconds", "Other files", "Nats a note there, before", "With the style"]
    yield Table("A style of Chinese folk tunes", header, [row])


def mean_loss(weights: Path, groups: list[Arrays]) -> float:
    network = load_network("motifbridge_models.inpaint", weights)
    return fmean(network.loss({name: torch.from_numpy(a) for name, a in group.items()}).item() for group in groups)

"""Fits the classifiers that know drums and the tune: `python -m motifbridge_models.training.roles DATA`."""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from ..music.files import write_whole
from ..music.kit import KICKS, SNARES
from ..music.meter import QUARTER
from ..music.roles.classifier import WEIGHTS
from ..music.roles.traits import chroma_of, drum_inputs, traits_of, tune_inputs
from .corpora.lakh import Band, load_bands

_DRUM_WEIGHT = 5  # a song has about five pitched tracks to each of drums
_NETWORKS, _HIDDEN = 3, 48
_WITH_BAND, _PENCILLED = 0.7, 0.4  # shares of the examples
_LEAST_BEAT = 0.3  # of a drum loop's notes are kicks, snares and hats
_BAR = 4 * QUARTER
_KICKS_SNARES_HATS = (*KICKS, *SNARES, 42, 44, 46, 51)

Example = tuple[np.ndarray, bool]


def _loop(notes: np.ndarray, start: int, bars: int) -> np.ndarray:
    first, last = np.searchsorted(notes[:, 1], (start, start + bars * _BAR))
    return notes[first:last]


def _bar_of_a_note(notes: np.ndarray, rng: np.random.Generator) -> int:
    return int(rng.choice(notes[:, 1])) // _BAR * _BAR


def _drum_examples(band: Band, rng: np.random.Generator) -> Iterator[Example]:
    """Each whole track, and a loop from it, as a pack would hold. Some are heard alone, and some with the band."""
    for lane in band.lanes:
        is_drums, start, bars = lane.role == "drums", _bar_of_a_note(lane.array, rng), rng.choice((1, 2, 4, 8))
        others = [other.array for other in band.lanes if other is not lane and (other.role != "drums" or is_drums)]
        others = others if rng.random() < _WITH_BAND else []
        whole = drum_inputs(lane.array, traits_of(lane.array), sum(map(chroma_of, others), np.zeros(12)))
        yield from [(whole, is_drums)] * (_DRUM_WEIGHT if is_drums else 1)

        loop = _loop(lane.array, start, bars).copy()
        if rng.random() < _PENCILLED:  # drawn in with a pencil, so that lengths say nothing
            loop[:, 2] = rng.choice((QUARTER // 8, QUARTER // 4, QUARTER // 2))
        # A few bars of congas or toms alone could as well be a tune, and a tune taken for drums is the worse mistake.
        if not is_drums or np.isin(loop[:, 0], _KICKS_SNARES_HATS).mean() > _LEAST_BEAT:
            company = sum((chroma_of(_loop(notes, start, bars)) for notes in others), np.zeros(12))
            yield drum_inputs(loop, traits_of(loop), company), is_drums


def _tune_examples(band: Band, rng: np.random.Generator) -> Iterator[Example]:
    """The whole song, and eight bars of it. Files from a DAW have no programs, so those are often hidden."""
    lanes = [lane for lane in band.lanes if lane.role != "drums"]
    if not (tunes := [lane for lane in lanes if lane.role == "melody"]):
        return
    start = _bar_of_a_note(tunes[0].array, rng)
    for arrays in ([lane.array for lane in lanes], [_loop(lane.array, start, 8) for lane in lanes]):
        playing = [(lane, traits_of(notes)) for lane, notes in zip(lanes, arrays, strict=True) if len(notes)]
        for is_hidden in (False, True):
            instruments = [None if is_hidden else lane.instrument for lane, _ in playing]
            inputs = tune_inputs([traits for _, traits in playing], instruments)
            yield from zip(inputs, (lane.role == "melody" for lane, _ in playing), strict=True)


def _fitted(question: str, examples: list[Example]) -> dict[str, np.ndarray]:
    from sklearn.neural_network import MLPClassifier

    inputs, answers = (np.array(column) for column in zip(*examples, strict=True))
    mean, scale = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.1)
    models = [
        MLPClassifier((_HIDDEN,), alpha=0.02, batch_size=512, learning_rate_init=3e-3, tol=5e-4, random_state=seed)
        for seed in range(_NETWORKS)
    ]
    for model in models:
        model.fit(((inputs - mean) / scale).astype(np.float32), answers)
    # Side by side they are one wider network, whose log odds are their mean. The scaling is folded in.
    hidden = np.hstack([model.coefs_[0] for model in models]) / scale[:, None]
    layers = {
        "hidden": hidden,
        "bias": np.hstack([model.intercepts_[0] for model in models]) - mean @ hidden,
        "out": np.hstack([model.coefs_[1][:, 0] for model in models]) / _NETWORKS,
        "out_bias": np.mean([model.intercepts_[1] for model in models], axis=0),
    }
    return {f"{question}.{name}": np.ascontiguousarray(array, np.float32) for name, array in layers.items()}


def fit(bands: Iterable[Band], path: Path = WEIGHTS) -> None:
    rng = np.random.default_rng(0)
    drums: list[Example] = []
    tunes: list[Example] = []
    for band in bands:
        drums += _drum_examples(band, rng)
        tunes += _tune_examples(band, rng)
    write_whole(path, save(_fitted("drums", drums) | _fitted("tune", tunes)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds lakh/")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="instead of the shipped weights")
    args = parser.parse_args()
    fit(load_bands(args.data / "lakh", "train"), args.out)

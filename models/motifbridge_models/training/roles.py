"""Fits the classifiers that know drums and the tune: `python -m motifbridge_models.training.roles DATA`."""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from ..music.files import write_whole
from ..music.meter import QUARTER
from ..music.roles.classifier import WEIGHTS
from ..music.roles.traits import drum_inputs, traits_of, tune_inputs
from .corpora.lakh import Band, Lane, load_bands

_DRUM_WEIGHT = 5  # a song has about five pitched tracks to each of drums
_HIDDEN = 48
_BAR = 4 * QUARTER
_KICKS_SNARES_HATS = (35, 36, 37, 38, 39, 40, 42, 44, 46, 51)

Example = tuple[np.ndarray, bool]


def _loop(notes: np.ndarray, start: int, bars: int) -> np.ndarray:
    first, last = np.searchsorted(notes[:, 1], (start, start + bars * _BAR))
    return notes[first:last]


def _bar_of_a_note(notes: np.ndarray, rng: np.random.Generator) -> int:
    return int(rng.choice(notes[:, 1])) // _BAR * _BAR


def _drum_examples(lane: Lane, rng: np.random.Generator) -> Iterator[Example]:
    """The whole track, and a loop from it, as a pack would hold."""
    is_drums = lane.role == "drums"
    loop = _loop(lane.array, _bar_of_a_note(lane.array, rng), rng.choice((1, 2, 4, 8))).copy()
    if rng.random() < 0.4:  # drawn in with a pencil, so that lengths say nothing
        loop[:, 2] = rng.choice((QUARTER // 8, QUARTER // 4, QUARTER // 2))
    # A few bars of congas or toms alone could as well be a tune, and a tune taken for drums is the worse mistake.
    is_plain = not is_drums or np.isin(loop[:, 0], _KICKS_SNARES_HATS).mean() > 0.3
    if is_plain:
        yield drum_inputs(loop, traits_of(loop)), is_drums
    yield from [(drum_inputs(lane.array, traits_of(lane.array)), is_drums)] * (_DRUM_WEIGHT if is_drums else 1)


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
    model = MLPClassifier((_HIDDEN,), alpha=0.02, batch_size=512, learning_rate_init=3e-3, tol=3e-4, random_state=0)
    model.fit(((inputs - mean) / scale).astype(np.float32), answers)
    hidden = model.coefs_[0] / scale[:, None]  # the scaling is folded in
    layers = {
        "hidden": hidden,
        "bias": model.intercepts_[0] - mean @ hidden,
        "out": model.coefs_[1][:, 0],
        "out_bias": model.intercepts_[1],
    }
    return {f"{question}.{name}": np.ascontiguousarray(array, np.float32) for name, array in layers.items()}


def fit(bands: Iterable[Band], path: Path = WEIGHTS) -> None:
    rng = np.random.default_rng(0)
    drums: list[Example] = []
    tunes: list[Example] = []
    for band in bands:
        drums += [example for lane in band.lanes for example in _drum_examples(lane, rng)]
        tunes += _tune_examples(band, rng)
    write_whole(path, save(_fitted("drums", drums) | _fitted("tune", tunes)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds lakh/")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="instead of the shipped weights")
    args = parser.parse_args()
    fit(load_bands(args.data / "lakh", "train"), args.out)

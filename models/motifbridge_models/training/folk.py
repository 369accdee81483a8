"""How the folk composer is trained."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..folk.coding import BEAT_FRAMES, FRAME, HOLD, SOME_STRIKE, UNKNOWN, mode_ending_on, places, to_actions, upsample
from ..folk.network import Config, Network
from ..folk.plan import PAST_THE_END, plan_array
from ..music.clip import Clip
from ..runtime.batching import Arrays, stack
from .corpora import catalogue
from .corpora.song import Split
from .recipe import Recipe

CORPUS = "unclear-chinese-anthology"
_MAX_FRAMES, _BATCH, _OPEN_FRAMES = 288, 40, 32
# How often an example is told nothing, is told of a bar's long last note, and is told a pair of bars outright.
_BLIND, _BREATH_TOLD, _BARS_TOLD = 0.35, 0.7, 0.1
_LENGTH_JITTER = 0.15  # so that the same songs are not always batched together


def to_piece(clip: Clip) -> Arrays:
    frames = upsample(clip.notes, clip.length)
    beyond = clip.length // FRAME + _OPEN_FRAMES + PAST_THE_END
    return {
        "actions": to_actions(frames),
        "places": places(clip.meter, beyond),
        "final": np.array(clip.notes[-1].pitch),
    }


def pieces(data: Path, split: Split) -> Iterator[Arrays]:
    catalogue.present(data, [CORPUS])
    return (to_piece(song.clip) for song in catalogue.load(data, CORPUS, split))


def blind_example(piece: Arrays, frames: int | None = None) -> Arrays:
    """Nothing of the future is told: not the mode, nor where the song ends."""
    actions = piece["actions"][:frames]
    plan = plan_array(np.full(len(actions) + _OPEN_FRAMES, UNKNOWN), piece["places"], None, ends=False)
    return {"actions": actions, "plan": plan, "scored": np.ones(len(actions), np.float32)}


def _example(piece: Arrays, rng: np.random.Generator) -> Arrays:
    """Tells what a song's plan will: its mode and end, some whole bars, and where it holds a long note."""
    if rng.random() < _BLIND:
        return blind_example(piece, _MAX_FRAMES)
    actions = piece["actions"][:_MAX_FRAMES]
    known, place = np.full(len(actions), UNKNOWN), piece["places"][: len(actions)]
    bar = np.cumsum(place[:, 0] == 0)
    for end in np.flatnonzero(place[:, 1] == 0):
        if end > BEAT_FRAMES and (actions[end - BEAT_FRAMES : end + 1] == HOLD).all() and rng.random() < _BREATH_TOLD:
            known[end - BEAT_FRAMES : end + 1] = HOLD
    last = np.flatnonzero(actions > HOLD)[-1]
    if ends := len(actions) == len(piece["actions"]):
        known[last], known[last + 1 :] = SOME_STRIKE, actions[last + 1 :]
    told = np.isin((bar + 1) // 2, np.flatnonzero(rng.random(bar[-1]) < _BARS_TOLD))
    plan = plan_array(np.where(told, actions, known), piece["places"], mode_ending_on(int(piece["final"])), ends)
    return {"actions": actions, "plan": plan, "scored": (~told).astype(np.float32)}


def batches(pieces: Sequence[Arrays], rng: np.random.Generator) -> Iterator[list[Arrays]]:
    """Songs of like length go together, so that little of a batch is padding."""
    lengths = np.array([min(len(piece["actions"]), _MAX_FRAMES) for piece in pieces])
    while True:
        order = np.argsort(lengths * rng.uniform(1 - _LENGTH_JITTER, 1 + _LENGTH_JITTER, len(pieces)))
        for first in rng.permutation(range(0, len(pieces), _BATCH)):
            yield [stack([_example(pieces[index], rng) for index in order[first : first + _BATCH]])]


RECIPE = Recipe(
    presets={
        "compact": Config(width=128, layers=2, backward_width=48, backward_layers=1, dropout=0.25),
        "paper": Config(width=512, layers=3, backward_width=512, backward_layers=3, dropout=0.2),
    },
    network=Network,
    pieces=pieces,
    batches=batches,
    learning_rate=4e-3,
    weight_decay=0.15,
    validation_updates=6,
)

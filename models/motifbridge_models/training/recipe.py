"""What a model gives the shared training loop."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from ..runtime.batching import Arrays
from ..runtime.weights import Weights
from .corpora.song import Split

Config = TypeVar("Config")
Network = TypeVar("Network")


@dataclass(frozen=True)
class Recipe(Generic[Config, Network]):
    presets: Mapping[str, Config]  # each a dataclass
    network: Callable[[Config], Network]  # a module with its `config`, and `loss(batch)`
    pieces: Callable[[Path, Split], Iterable[Arrays]]  # data folder to encoded songs
    batches: Callable[[Sequence[Arrays], np.random.Generator], Iterator[list[Arrays]]]  # the groups of one update
    prime: Callable[[Network, Sequence[Arrays]], None] = lambda network, pieces: None  # fills tables of counts
    grown: Callable[[Weights, Arrays], Weights] = lambda old, like: old  # an earlier release's, in today's shapes
    muon: bool = True  # or else AdamW alone, whose step is cheaper
    replayed: int = 0  # if not 0, every second update is one of this many earlier ones
    learning_rate: float = 2.5e-3
    weight_decay: float = 0.05
    patience: float = float("inf")  # checks without a better validation loss, after which the run ends
    check_every: int | None = None  # updates; for data so small that the usual twenty checks would miss the best
    validation_updates: int = 24
    half_precision: bool = True  # narrow layers of many shapes train faster without it

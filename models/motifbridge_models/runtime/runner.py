"""Executes a model's graphs. A graph is a pure function from named tensors to named tensors.

A model's `graphs` module holds `build(config)`, `GRAPHS` by name, and `VARYING`: the axes, beside the
batch axis, whose size changes between calls. A step graph returns `token`, `done` and `next_<state>`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from .batching import Arrays, each_step
from .weights import Weights

_MODELS = Path(__file__).parents[1]


class Runner(ABC):
    """`checkpoint` is called before every graph and step. It may raise to cancel, or use this same runner."""

    def __init__(self, weights: Weights, checkpoint: Callable[[], None]) -> None:
        self.weights, self.config, self.checkpoint = weights, weights.config, checkpoint

    def table(self, name: str) -> np.ndarray:
        """A stored array, for look-ups outside a graph."""
        return self.weights.tensors[name]

    @abstractmethod
    def _run(self, graph: str, feeds: Arrays) -> Arrays: ...

    def run(self, graph: str, feeds: Arrays) -> Arrays:
        self.checkpoint()
        return self._run(graph, feeds)

    def decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """Steps until every take is done, and returns [takes, steps, token fields].

        Each of `blocks` holds the inputs of several steps. Tokens after a take's last mean nothing.
        """
        feeds, tokens, steps = given | state, [], each_step(blocks)
        while True:
            results = self.run(graph, feeds | next(steps))
            tokens.append(results["token"])
            if results["done"].all():
                return np.stack(tokens, axis=1)
            feeds |= {name: results[f"next_{name}"] for name in state}


def read_weights(model: str, path: Path) -> Weights:
    """Any weights but the shipped ones pass through `migrated` in the model's `styles` module, if it has one."""
    weights, styles = Weights.read(path), f"motifbridge_models.{model}.styles"
    return import_module(styles).migrated(weights) if path != shipped_weights(model) and find_spec(styles) else weights


def shipped_weights(model: str) -> Path:
    return _MODELS.joinpath(*model.split("."), "weights.safetensors")


def shipped_models() -> list[str]:
    """Every package with a `graphs` module and weights, such as "folk" and "text.emotion"."""
    names = sorted(".".join(path.parent.relative_to(_MODELS).parts) for path in _MODELS.rglob("graphs.py"))
    return [name for name in names if shipped_weights(name).exists()]

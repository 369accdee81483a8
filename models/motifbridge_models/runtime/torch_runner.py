"""The torch runner: CUDA, and the float32 reference that the CPU runner is checked against."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

import numpy as np
import torch

from ..music.errors import MotifbridgeError
from .batching import Arrays
from .fixed_step import FixedStep, Tensors, bucketed
from .runner import Runner, read_weights
from .weights import Weights

_SHAPES_KEPT = 24


def graphs_of(model: str) -> ModuleType:
    return import_module(f"motifbridge_models.{model}.graphs")


def built(model: str, weights: Weights, source: Path) -> Any:
    try:
        network = graphs_of(model).build(weights.config)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.tensors.items()})
    except (TypeError, RuntimeError) as error:
        raise MotifbridgeError(f"the weights {source} belong to another model", "weights") from error
    return network.eval().requires_grad_(False)


def load_network(package: str, weights: Path) -> Any:
    model = package.removeprefix("motifbridge_models.")
    return built(model, read_weights(model, weights), weights)


class TorchRunner(Runner):
    def __init__(self, model: str, weights: Weights, network: Any, checkpoint: Callable[[], None], device: str) -> None:
        super().__init__(weights, checkpoint)
        self.model, self.device, self.network, self.graphs = model, device, network.to(device), graphs_of(model)
        self._steps: dict[tuple[object, ...], FixedStep] = {}
        self._lock = RLock()

    def _put(self, arrays: Arrays) -> Tensors:
        return {name: torch.tensor(array, device=self.device) for name, array in arrays.items()}

    def _run(self, graph: str, feeds: Arrays) -> Arrays:
        results = self.graphs.GRAPHS[graph](self.network, self._put(feeds))
        return {name: tensor.cpu().numpy() for name, tensor in results.items()}

    def decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """The host waits for the device once a block of steps, not once a token."""
        block = self._put(next(blocks))
        feeds = self._put(bucketed(given, self.graphs.VARYING) | state) | {name: t[0] for name, t in block.items()}
        shapes, tokens = (graph, *(tensor.shape for tensor in feeds.values())), []
        with self._lock:
            # Taken out while in use: a job that runs inside a checkpoint must not write into these buffers.
            function = partial(self.graphs.GRAPHS[graph], self.network)
            step = self._steps.pop(shapes, None) or FixedStep(function, feeds, list(state))
            try:
                step.load(feeds)
                while True:
                    for row in zip(*block.values(), strict=True):
                        self.checkpoint()
                        step.load(dict(zip(block, row, strict=True)))
                        step()
                        tokens.append(step.token.clone())
                    if step.done.all():
                        return torch.stack(tokens, dim=1).cpu().numpy()
                    block = self._put(next(blocks))
            finally:
                self._steps = dict([*self._steps.items(), (shapes, step)][-_SHAPES_KEPT:])

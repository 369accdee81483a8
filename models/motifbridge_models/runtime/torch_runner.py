"""The torch runner: CUDA, and the float32 reference that the CPU runner is checked against."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch

from ..music.errors import MotifbridgeError
from .batching import Arrays
from .fixed_step import FixedStep, Tensors, bucketed
from .runner import Runner
from .weights import Weights

_SHAPES_KEPT = 24


def load_network(package: str, weights: Path) -> Any:
    stored = Weights.read(weights)
    try:
        network = import_module(f"{package}.graphs").build(stored.config)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in stored.tensors.items()})
    except (TypeError, RuntimeError):
        raise MotifbridgeError(f"the weights {weights} belong to another model", "weights") from None
    return network.eval().requires_grad_(False)


class TorchRunner(Runner):
    def __init__(self, package: str, weights: Path, checkpoint: Callable[[], None], device: str) -> None:
        super().__init__(package, weights, checkpoint)
        self.device = device
        self.network = load_network(package, weights).to(device)
        self.graphs = import_module(f"{package}.graphs")
        self._steps: dict[tuple[object, ...], FixedStep] = {}
        self._lock = Lock()

    def _put(self, arrays: Arrays) -> Tensors:
        return {name: torch.tensor(array, device=self.device) for name, array in arrays.items()}

    def run(self, graph: str, feeds: Arrays) -> Arrays:
        results = self.graphs.GRAPHS[graph](self.network, self._put(feeds))
        return {name: tensor.cpu().numpy() for name, tensor in results.items()}

    def _decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """The host waits for the device once a block of steps, not once a token."""
        feeds, tokens, step = self._put(bucketed(given, self.graphs.VARYING) | state), [], None
        with self._lock:
            for block in map(self._put, blocks):
                for inputs in (dict(zip(block, row, strict=True)) for row in zip(*block.values(), strict=True)):
                    step = step or self._fixed_step(graph, feeds | inputs, list(state))
                    step.load(inputs)
                    step()
                    tokens.append(step.token.clone())
                if step and step.done.all():
                    break
        return torch.stack(tokens, dim=1).cpu().numpy()

    def _fixed_step(self, graph: str, feeds: Tensors, state: list[str]) -> FixedStep:
        shapes = (graph, *(tensor.shape for tensor in feeds.values()))
        step = self._steps.pop(shapes, None) or FixedStep(
            partial(self.graphs.GRAPHS[graph], self.network), feeds, state
        )
        self._steps = dict([*self._steps.items(), (shapes, step)][-_SHAPES_KEPT:])
        step.load(feeds)
        return step

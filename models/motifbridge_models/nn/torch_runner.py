"""The torch runner: CUDA, and the float32 reference that the CPU runner is checked against."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..music.errors import MotifbridgeError
from .batching import Arrays
from .runner import Runner
from .weights import Weights

Tensors = dict[str, torch.Tensor]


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
        self.graphs = import_module(f"{package}.graphs").GRAPHS

    def _put(self, arrays: Arrays) -> Tensors:
        return {name: torch.tensor(array, device=self.device) for name, array in arrays.items()}

    def run(self, graph: str, feeds: Arrays) -> Arrays:
        results = self.graphs[graph](self.network, self._put(feeds))
        return {name: tensor.cpu().numpy() for name, tensor in results.items()}

    def _decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """The host waits for the device once a block, not once a token."""
        feeds, tokens = self._put(given | state), []
        while True:
            block = self._put(next(blocks))
            for inputs in zip(*block.values(), strict=True):
                results = self.graphs[graph](self.network, feeds | dict(zip(block, inputs, strict=True)))
                tokens.append(results["token"])
                feeds.update({name: results[f"next_{name}"] for name in state})
            if results["done"].all():
                return torch.stack(tokens, dim=1).cpu().numpy()

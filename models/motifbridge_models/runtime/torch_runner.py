"""The torch runner: CUDA, and the float32 reference that the CPU runner is checked against."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

import numpy as np
import torch

from ..music.errors import MotifbridgeError
from .batching import Arrays
from .fixed_step import FixedStep, Tensors, Varying
from .runner import Runner, read_weights
from .weights import Weights

_STEPS_KEPT = 8  # of one graph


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
        self._idle_steps: dict[str, list[FixedStep]] = {}
        self._lock = RLock()

    def _put(self, arrays: Arrays) -> Tensors:
        return {name: torch.tensor(array, device=self.device) for name, array in arrays.items()}

    def _run(self, graph: str, feeds: Arrays) -> Arrays:
        with _full_precision():
            results = self.graphs.GRAPHS[graph](self.network, self._put(feeds))
        return {name: tensor.cpu().numpy() for name, tensor in results.items()}

    def decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """The host waits for the device once a block of steps, not once a token."""
        first, tokens = next(blocks), []
        feeds = self._put(given | state | {name: array[0] for name, array in first.items()})
        varying = {name: axes for name, axes in self.graphs.VARYING.items() if name in given}
        with self._lock, self._borrowed_step(graph, feeds, list(state), varying) as step:
            takes = len(next(iter(state.values())))
            spare_repeat_the_last = np.minimum(np.arange(step.takes), takes - 1)
            step.load(feeds)
            for block in chain([first], blocks):
                tensors = self._put({name: array[:, spare_repeat_the_last] for name, array in block.items()})
                for row in zip(*tensors.values(), strict=True):
                    self.checkpoint()
                    step.load(dict(zip(tensors, row, strict=True)))
                    step()
                    tokens.append(step.token.clone())
                if step.done.all():
                    break
        return torch.stack(tokens, dim=1)[:takes].cpu().numpy()

    @contextmanager
    def _borrowed_step(self, graph: str, feeds: Tensors, state: list[str], varying: Varying) -> Iterator[FixedStep]:
        """The smallest that holds the feeds. No other job gets it meanwhile, not even one run inside a checkpoint."""
        idle = self._idle_steps.setdefault(graph, [])
        if step := min((step for step in idle if step.holds(feeds)), key=lambda step: step.size, default=None):
            idle.remove(step)
        else:
            with _full_precision():
                step = FixedStep(partial(self.graphs.GRAPHS[graph], self.network), feeds, state, varying)
        try:
            yield step
        finally:
            idle[:] = [*idle, step][-_STEPS_KEPT:]


def _full_precision() -> AbstractContextManager[None]:
    """cuDNN rounds to TF32 by default, and a seed would then give other notes than on the CPU."""
    return torch.backends.cudnn.flags(enabled=True, allow_tf32=False)

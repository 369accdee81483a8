"""A decoding step over buffers of fixed shape and address. On CUDA it is captured once and replayed as one graph."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch

from .batching import FORBIDDEN, Arrays

Tensors = dict[str, torch.Tensor]

_SMALLEST = 64
_WARM_UP_STEPS = 2


def bucketed(given: Arrays, varying: Mapping[str, Sequence[int]]) -> Arrays:
    """Pads each varying axis to a power of two, so that few shapes ever need capturing. The padding is never read."""
    padded = {}
    for name, array in given.items():
        sizes = [max(1 << (size - 1).bit_length(), _SMALLEST) for size in array.shape]
        widths = [(0, (sizes[axis] - size) * (axis in varying.get(name, ()))) for axis, size in enumerate(array.shape)]
        padded[name] = np.pad(array, widths, constant_values=FORBIDDEN if name == "memory_mask" else 0)
    return padded


class FixedStep:
    """Write the inputs into `feeds`, call, and read `token` and `done`. The state advances in place."""

    def __init__(self, step: Callable[[Tensors], Tensors], feeds: Tensors, state: Sequence[str]) -> None:
        self._step, self._state = step, state
        self.feeds = {name: tensor.clone() for name, tensor in feeds.items()}
        self._graph: torch.cuda.CUDAGraph | None = None
        if next(iter(feeds.values())).is_cuda:
            self._capture()

    def _capture(self) -> None:
        # Libraries allocate their workspaces on first use, which a capture may not contain.
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            for _ in range(_WARM_UP_STEPS):
                self._step(self.feeds)
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self._run()
        self._graph = graph

    def _run(self) -> None:
        results = self._step(self.feeds)
        self.token, self.done = results["token"], results["done"]
        for name in self._state:
            self.feeds[name].copy_(results[f"next_{name}"])

    def load(self, tensors: Tensors) -> None:
        for name, tensor in tensors.items():
            self.feeds[name].copy_(tensor)

    def __call__(self) -> None:
        if self._graph:
            self._graph.replay()
        else:
            self._run()

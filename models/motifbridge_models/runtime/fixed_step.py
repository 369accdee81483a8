"""A decoding step over buffers of fixed shape and address. On CUDA it is captured once and replayed as one graph.

The buffers have room to spare, so that one capture serves every request that fits into them. Spare takes repeat the
last real one. The spare end of a varying axis is never read, or is masked.
"""

from collections.abc import Callable, Mapping, Sequence

import torch

from .batching import FORBIDDEN

Tensors = dict[str, torch.Tensor]
Varying = Mapping[str, Sequence[int]]

# A GPU takes about as long over these sizes as over the smallest, since starting its kernels is most of a step.
_CUDA_TAKES, _CUDA_LENGTH, _CUDA_HEADROOM = 16, 128, 2
_CPU_LENGTH = 64
_WARM_UP_STEPS = 2


def _roomy(tensor: torch.Tensor, varying: Sequence[int]) -> list[int]:
    shape = list(tensor.shape)
    for axis in (0, *varying):
        if tensor.is_cuda:
            least = max(_CUDA_HEADROOM * shape[axis], _CUDA_LENGTH) if axis else max(shape[0], _CUDA_TAKES)
        else:
            least = max(shape[axis], _CPU_LENGTH) if axis else shape[0]
        shape[axis] = 1 << (least - 1).bit_length()
    return shape


class FixedStep:
    """`load` the inputs, call, and read `token` and `done`. The state advances in place."""

    def __init__(
        self, step: Callable[[Tensors], Tensors], feeds: Tensors, state: Sequence[str], varying: Varying
    ) -> None:
        self._step, self._state, self._varying = step, state, varying
        self.feeds = {name: tensor.new_empty(_roomy(tensor, varying.get(name, ()))) for name, tensor in feeds.items()}
        self.size = sum(tensor.numel() for tensor in self.feeds.values())
        self.takes = len(self.feeds[state[0]])
        self._graph: torch.cuda.CUDAGraph | None = None
        if self.feeds[state[0]].is_cuda:
            self.load(feeds)
            self._capture()

    def holds(self, feeds: Tensors) -> bool:
        return feeds.keys() == self.feeds.keys() and all(
            size == room or (size < room and axis in (0, *self._varying.get(name, ())))
            for name, tensor in feeds.items()
            for axis, (size, room) in enumerate(zip(tensor.shape, self.feeds[name].shape, strict=True))
        )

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
            buffer, takes = self.feeds[name], len(tensor)
            if tensor.shape[1:] != buffer.shape[1:]:
                buffer.fill_(FORBIDDEN if name == "memory_mask" else 0)
            buffer[tuple(map(slice, tensor.shape))] = tensor
            if takes < len(buffer):
                buffer[takes:] = buffer[takes - 1]

    def __call__(self) -> None:
        if self._graph:
            self._graph.replay()
        else:
            self._run()

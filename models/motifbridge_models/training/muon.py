"""The Muon optimiser at any precision. Torch's works in bfloat16, and takes seconds a step where that is emulated."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _ITERATIONS = 0.95, 5
_QUINTIC = (3.4445, -4.775, 2.0315)  # pushes every singular value towards 1
_ADAM_SIZE = 0.2  # the usual size of AdamW's update, so that one learning rate serves both


class Muon(torch.optim.Optimizer):
    """Momentum for each matrix, made orthogonal before it is applied."""

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float, precision: torch.dtype) -> None:
        super().__init__([{"params": list(matrices)}], {"lr": lr, "weight_decay": weight_decay})
        self.precision = precision

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        alike: dict[torch.Size, list[Tensor]] = {}  # matrices of one shape go together, in far fewer kernels
        for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
            alike.setdefault(matrix.shape, []).append(matrix)
        for shape, matrices in alike.items():
            ahead = torch.stack([self._ahead(matrix) for matrix in matrices]).to(self.precision)
            for matrix, update in zip(matrices, _orthogonal(ahead), strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(update, alpha=-group["lr"] * _ADAM_SIZE * max(shape) ** 0.5)

    def _ahead(self, matrix: Tensor) -> Tensor:
        assert matrix.grad is not None
        if "momentum" not in (state := self.state[matrix]):
            state["momentum"] = torch.zeros_like(matrix)
        return matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)


def _orthogonal(matrices: Tensor) -> Tensor:
    """[count, rows, columns]"""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    first, third, fifth = _QUINTIC
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        square = matrices @ matrices.mT
        polynomial = torch.baddbmm(square, square, square, beta=third, alpha=fifth)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=first)
    return matrices

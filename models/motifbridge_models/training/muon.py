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
        for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            ahead = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            update = _orthogonal(ahead.to(self.precision))
            matrix.add_(update, alpha=-group["lr"] * _ADAM_SIZE * max(matrix.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    first, third, fifth = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        square = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(square, square, square, beta=third, alpha=fifth), matrix, beta=first)
    return matrix

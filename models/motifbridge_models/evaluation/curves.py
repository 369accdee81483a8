"""The functions that `evaluate folk` compares for fitting a tune's contour. The second voice uses the best."""

from functools import partial

import numpy as np

from ..folk.second_voice import DEGREE, Basis, polynomial

USED = f"polynomial, degree {DEGREE}"


def _fourier(times: np.ndarray) -> np.ndarray:
    angles = np.pi * times[:, None] * [1, 2]
    return np.column_stack([np.ones_like(times), np.sin(angles), np.cos(angles)])


def _gaussians(times: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones_like(times), np.exp(-4 * (times[:, None] - np.linspace(-1, 1, 4)) ** 2)])


BASES: dict[str, Basis] = {
    **{f"polynomial, degree {degree}": partial(polynomial, degree=degree) for degree in (1, 2, 3, 4, 5, 6, 8)},
    "Fourier series, 2 harmonics": _fourier,
    "sum of 4 Gaussians": _gaussians,
}

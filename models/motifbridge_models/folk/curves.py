"""The functions that can be fitted to a phrase's contour. `evaluate folk` compares them."""

from collections.abc import Callable
from functools import partial

import numpy as np

Basis = Callable[[np.ndarray], np.ndarray]  # times from -1 to 1, to [times, terms]


def _polynomial(degree: int, times: np.ndarray) -> np.ndarray:
    return times[:, None] ** np.arange(degree + 1)


def _fourier(times: np.ndarray) -> np.ndarray:
    angles = np.pi * times[:, None] * [1, 2]
    return np.column_stack([np.ones_like(times), np.sin(angles), np.cos(angles)])


def _gaussians(times: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones_like(times), np.exp(-4 * (times[:, None] - np.linspace(-1, 1, 4)) ** 2)])


BASES: dict[str, Basis] = {
    **{f"polynomial, degree {degree}": partial(_polynomial, degree) for degree in (1, 2, 3, 4, 5, 6, 8)},
    "Fourier series, 2 harmonics": _fourier,
    "sum of 4 Gaussians": _gaussians,
}
BEST = "polynomial, degree 8"


def fitted(pitches: np.ndarray, basis: Basis) -> np.ndarray:
    """The least-squares curve through evenly spaced pitches."""
    terms = basis(np.linspace(-1, 1, len(pitches)))
    return terms @ np.linalg.lstsq(terms, pitches, rcond=None)[0]

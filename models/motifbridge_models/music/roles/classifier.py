"""The two small networks that score a part as drums and as the tune. `training/roles.py` makes their weights."""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors.numpy import load

WEIGHTS = Path(__file__).with_name("weights.safetensors")


@cache
def _weights() -> dict[str, np.ndarray]:
    return load(WEIGHTS.read_bytes())


def log_odds(question: Literal["drums", "tune"], inputs: np.ndarray) -> np.ndarray:
    """[parts, inputs] to [parts]"""
    hidden, bias, out, out_bias = (_weights()[f"{question}.{name}"] for name in ("hidden", "bias", "out", "out_bias"))
    return np.maximum(inputs @ hidden + bias, 0) @ out + out_bias

"""Opens a format 1 style: the network as it was before it heard the band.

Every input and layer that has been added since is padded with zeros, so the style plays as it did.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..music.errors import MotifbridgeError
from ..runtime.runner import shipped_weights
from ..runtime.weights import FORMAT, Weights

# Most tensors grew at their ends. In these, rows (axis 0) or columns (1) came in between: each pair is a run of
# old ones, and the number of new ones that follow it.
_INSERTED: dict[str, tuple[int, Sequence[tuple[int, int]]]] = {
    "marks.table": (0, [(18, 1)]),  # the counter-line, among the roles
    "pitch_head": (0, [(189, 147)]),  # intervals from the other voices
    "echoes.describe.0": (1, [(72, 48)]),  # more ways of comparing beats
    "echoes.running": (1, [(15, 18), (1, 1), (2, 1)]),  # the moved echoes' hits, and two flags
    "echoes.pitch_weights": (0, [(2, 4)]),  # the moved echoes' pitches
    "echoes.time_weights": (0, [(3, 1)]),
}


def migrated(old: Weights) -> Weights:
    if old.format > 1:
        return old
    shipped = Weights.read(shipped_weights("inpaint"))
    return replace(padded(old, shipped.tensors), config=shipped.config)


def padded(old: Weights, like: Mapping[str, np.ndarray]) -> Weights:
    """With the tensors of `like`, in name, shape and type. Weights of today's format pass unchanged."""
    if old.format > 1:
        return old
    tensors = {name: np.zeros_like(tensor) for name, tensor in like.items()}
    for name, tensor in old.tensors.items():
        axis, runs = _INSERTED.get(name.rpartition(".")[0], (0, ()))
        places = np.cumsum([kept for kept, _ in runs], dtype=np.int64).repeat([added for _, added in runs] or 0)
        spread = np.insert(tensor, places, 0, axis) if axis < tensor.ndim else tensor
        if name not in like or any(size > room for size, room in zip(spread.shape, like[name].shape, strict=True)):
            raise MotifbridgeError("these weights belong to another model, or to another size of it", "weights")
        tensors[name][tuple(map(slice, spread.shape))] = spread
    return replace(old, tensors=tensors, format=FORMAT)

"""Encoded songs as one small file, so that a run needs the corpora once and can travel to another machine."""

import io
import json
from collections import defaultdict
from collections.abc import Iterable
from math import prod
from pathlib import Path

import numpy as np

from ..music.files import write_whole
from ..runtime.batching import Arrays

_SHAPES = "_shapes"


def write_pieces(path: Path, pieces: Iterable[Arrays]) -> int:
    """Returns how many there were, and writes nothing for none. Like arrays lie together, which compresses well."""
    columns, shapes = defaultdict(list), []
    for piece in pieces:
        shapes.append({name: array.shape for name, array in piece.items()})
        for name, array in piece.items():
            columns[name].append(array.ravel(order="F"))
    if shapes:
        arrays = {name: np.concatenate(column) for name, column in columns.items()}
        arrays[_SHAPES] = np.array(json.dumps(shapes).encode())
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **arrays)
        write_whole(path, buffer.getvalue())
    return len(shapes)


def read_pieces(path: Path) -> list[Arrays]:
    with np.load(path) as stored:
        columns = dict(stored)
    pieces: list[Arrays] = []
    for shapes in json.loads(columns.pop(_SHAPES).item()):
        pieces.append({})
        for name, shape in shapes.items():
            flat, columns[name] = np.split(columns[name], [prod(shape)])
            pieces[-1][name] = flat.reshape(shape, order="F").copy()
    return pieces

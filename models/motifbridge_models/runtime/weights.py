"""Weight files: safetensors with readable metadata, a format version and a checksum. Reading needs no torch."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from ..music.errors import MotifbridgeError
from ..music.files import write_whole
from .batching import Arrays

FORMAT = 2  # the files are laid out alike; 1 is from before the inpainter heard a band
_FORMATS_READ = ("1", "2")
_METADATA = ("config", "training", "format")


@dataclass(frozen=True)
class Weights:
    tensors: Arrays
    config: dict[str, Any]
    training: dict[str, Any]  # how they came about, for the model card
    format: int = FORMAT

    def write(self, path: Path) -> None:
        """Floats are stored at half precision, which halves the package."""
        tensors = {name: t.astype(np.float16) if t.dtype == np.float32 else t for name, t in self.tensors.items()}
        metadata = {name: json.dumps(getattr(self, name)) for name in _METADATA}
        metadata["checksum"] = _checksum(safetensors.numpy.save(tensors))
        write_whole(path, safetensors.numpy.save(tensors, metadata))

    @classmethod
    def read(cls, path: Path) -> "Weights":
        metadata, stored = checked_metadata(path), safetensors.numpy.load_file(path)
        tensors = {name: t.astype(np.float32) if t.dtype == np.float16 else t for name, t in stored.items()}
        return cls(tensors, *(metadata[name] for name in _METADATA))


def _checksum(file: bytes) -> str:
    """Of the tensors' bytes, which follow the header."""
    return f"{zlib.crc32(memoryview(file)[8 + int.from_bytes(file[:8], 'little') :]):08x}"


def checked_metadata(path: Path) -> dict[str, Any]:
    """The network's `config`, the facts of its `training`, and the `checksum`, which the file has passed."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
        if (found := metadata.get("format", "none")) not in _FORMATS_READ:
            raise ValueError(f"they have format {found}, and this release reads up to format {FORMAT}")
        if metadata.get("checksum") != _checksum(path.read_bytes()):
            raise ValueError("the file is damaged (its checksum is wrong)")
        return metadata | {name: json.loads(metadata[name]) for name in _METADATA}
    except (OSError, ValueError, KeyError, safetensors.SafetensorError) as error:
        raise MotifbridgeError(f"cannot read the weights {path}: {error}", "weights") from None

"""Executes a family's graphs. A graph is a pure function from named tensors to named tensors.

A family's `graphs` module holds `build(config)`, `GRAPHS` by name, and `VARYING`: the axes, beside the
batch axis, whose size changes between calls. A step graph returns `token`, `done` and `next_<state>`.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import resources
from pathlib import Path
from threading import Lock

import numpy as np

from .batching import Arrays
from .styles import existing_style
from .weights import checked_metadata, read_table

log = logging.getLogger(__name__)

_STYLES_KEPT = 3


class Runner(ABC):
    def __init__(self, package: str, weights: Path, checkpoint: Callable[[], None]) -> None:
        self.package, self.weights, self.checkpoint = package, weights, checkpoint
        metadata = checked_metadata(weights)
        self.config, self.checksum = metadata["config"], metadata["checksum"]
        self.table = cache(partial(read_table, weights))  # a stored array by name, for look-ups outside a graph

    @abstractmethod
    def run(self, graph: str, feeds: Arrays) -> Arrays: ...

    @abstractmethod
    def _decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray: ...

    def decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """Steps until every take is done, and returns [takes, steps, token fields].

        Each of `blocks` holds the inputs of several steps. Tokens after a take's last mean nothing.
        """
        self.checkpoint()
        return self._decode(graph, given, state, blocks)


class Runners:
    """Loads each model once. `checkpoint` runs before each decoding, and may raise to cancel it.

    `device` is "cpu", "cuda", or "torch-cpu": the CUDA runner's code on a CPU, to check the others against.
    """

    def __init__(
        self,
        device: str = "cpu",
        checkpoint: Callable[[], None] = lambda: None,
        weights: dict[str, Path] | None = None,
    ) -> None:
        self.device, self.checkpoint, self._weights = device, checkpoint, weights or {}
        self._loaded: dict[tuple[Path, int], Runner] = {}
        self._lock = Lock()

    def fall_back(self, error: RuntimeError) -> bool:
        """After a device's failure, which torch reports as a RuntimeError: moves to the CPU, unless already there."""
        if self.device == "cpu":
            return False
        log.warning("the GPU failed (%s); carrying on on the CPU", str(error).partition("\n")[0])
        self.device, self._loaded = "cpu", {}
        return True

    def path(self, model: str) -> Path:
        return self._weights.get(model) or shipped_weights(model)

    def get(self, model: str, style: str | None = None) -> Runner:
        """A style is read again when its file changes, and only the latest few stay in memory."""
        path = existing_style(style) if style else self.path(model)
        key = (path, path.stat().st_mtime_ns if style else 0)
        with self._lock:
            runner = self._loaded.pop(key, None) or self._load(f"motifbridge_models.{model}", path)
            self._loaded[key] = runner
            for stale in [key for key in self._loaded if key[1]][:-_STYLES_KEPT]:
                del self._loaded[stale]
            return runner

    def _load(self, package: str, weights: Path) -> Runner:
        if self.device == "cpu":
            from .onnx_runner import OnnxRunner

            return OnnxRunner(package, weights, self.checkpoint)
        from .torch_runner import TorchRunner

        return TorchRunner(package, weights, self.checkpoint, "cpu" if self.device == "torch-cpu" else self.device)


def shipped_weights(model: str) -> Path:
    return Path(str(resources.files(f"motifbridge_models.{model}") / "weights.safetensors"))

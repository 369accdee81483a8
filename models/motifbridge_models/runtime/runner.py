"""Executes a model's graphs. A graph is a pure function from named tensors to named tensors.

A model's `graphs` module holds `build(config)`, `GRAPHS` by name, and `VARYING`: the axes, beside the
batch axis, whose size changes between calls. A step graph returns `token`, `done` and `next_<state>`.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

import numpy as np

from ..music.errors import MotifbridgeError
from .batching import Arrays
from .styles import existing_style
from .traced import FILE_NAME, Traced
from .weights import Weights

log = logging.getLogger(__name__)

_MODELS = Path(__file__).parents[1]
_STYLES_KEPT = 3


class Runner(ABC):
    """`checkpoint` is called before every graph and step. It may raise to cancel, or use this same runner."""

    def __init__(self, weights: Weights, checkpoint: Callable[[], None]) -> None:
        self.weights, self.config, self.checkpoint = weights, weights.config, checkpoint

    def table(self, name: str) -> np.ndarray:
        """A stored array, for look-ups outside a graph."""
        return self.weights.tensors[name]

    @abstractmethod
    def _run(self, graph: str, feeds: Arrays) -> Arrays: ...

    def run(self, graph: str, feeds: Arrays) -> Arrays:
        self.checkpoint()
        return self._run(graph, feeds)

    def decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """Steps until every take is done, and returns [takes, steps, token fields].

        Each of `blocks` holds the inputs of several steps. Tokens after a take's last mean nothing.
        """
        feeds, tokens = given | state, []
        while True:
            block = next(blocks)
            for inputs in zip(*block.values(), strict=True):
                feeds.update(zip(block, inputs, strict=True))
                self.checkpoint()
                results = self._run(graph, feeds)
                tokens.append(results["token"])
                if results["done"].all():
                    return np.stack(tokens, axis=1)
                feeds.update({name: results[f"next_{name}"] for name in state})


class Runners:
    """Loads each model once. `checkpoint` runs before each step, and may raise to cancel the work.

    `device` is "cpu", "cuda", or "torch-cpu": the CUDA runner's code on a CPU, to check the others against.
    With `strict`, a failing device is an error, not a reason to move to the CPU.
    """

    def __init__(
        self,
        device: str = "cpu",
        checkpoint: Callable[[], None] = lambda: None,
        weights: dict[str, Path] | None = None,
        strict: bool = False,
    ) -> None:
        self._strict = strict
        self.device, self.checkpoint, self._weights = device, checkpoint, weights or {}
        self._loaded: dict[tuple[Path, int], Runner] = {}
        self._lock = Lock()

    def fall_back(self, error: RuntimeError) -> bool:
        """After a device's failure, which torch reports as a RuntimeError: moves to the CPU, unless already there."""
        if self.device == "cpu" or self._strict:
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
            runner = self._loaded.pop(key, None) or self._load(model, path)
            self._loaded[key] = runner
            for stale in [key for key in self._loaded if key[1]][:-_STYLES_KEPT]:
                del self._loaded[stale]
            return runner

    def _load(self, model: str, path: Path) -> Runner:
        weights = read_weights(model, path)
        if self.device == "cpu":
            own = path.with_name(FILE_NAME)  # weights of another size may bring their own
            traced = Traced.read(own if own.exists() else shipped_weights(model).with_name(FILE_NAME))
            if traced.model == model and traced.fit(weights):
                from .onnx_runner import OnnxRunner

                return OnnxRunner(weights, traced, self.checkpoint)
            if not find_spec("torch"):
                raise MotifbridgeError(f"the weights {path} belong to another model, or another size of it", "weights")
            log.info("%s runs on torch, slowly, until: motifbridge trace %s --weights %s", path, model, path)
        from .torch_runner import TorchRunner, built

        device = "cuda" if self.device == "cuda" else "cpu"
        return TorchRunner(model, weights, built(model, weights, path), self.checkpoint, device)


def read_weights(model: str, path: Path) -> Weights:
    """Any weights but the shipped ones pass through `migrated` in the model's `styles` module, if it has one."""
    weights, styles = Weights.read(path), f"motifbridge_models.{model}.styles"
    return import_module(styles).migrated(weights) if path != shipped_weights(model) and find_spec(styles) else weights


def shipped_weights(model: str) -> Path:
    return _MODELS.joinpath(*model.split("."), "weights.safetensors")


def shipped_models() -> list[str]:
    """Every package with a `graphs` module and weights, such as "folk" and "text.emotion"."""
    names = sorted(".".join(path.parent.relative_to(_MODELS).parts) for path in _MODELS.rglob("graphs.py"))
    return [name for name in names if shipped_weights(name).exists()]

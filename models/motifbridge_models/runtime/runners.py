"""Loads each model once, on the runner that suits the device."""

import logging
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from ..music.errors import MotifbridgeError
from .runner import Runner, read_weights, shipped_weights
from .styles import existing_style
from .traced import FILE_NAME, Traced

log = logging.getLogger(__name__)

_STYLES_KEPT = 3


class Runners:
    """`checkpoint` runs before each step, and may raise to cancel the work.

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

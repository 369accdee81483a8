"""The CPU runner: ONNX Runtime on one thread. Torch is imported only to export a graph, once."""

import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import resources
from pathlib import Path

import numpy as np
import onnxruntime
from platformdirs import user_cache_path

from ..music.files import write_whole
from .batching import Arrays
from .runner import Runner

log = logging.getLogger(__name__)

# The package's ORT_DISABLE_TELEMETRY comes too late if the host program loaded ONNX Runtime before us, and builds for
# Windows that report through ETW never read it.
onnxruntime.disable_telemetry_events()

_VERSIONS_KEPT = 12  # of one graph: styles, and earlier releases


class _Session:
    def __init__(self, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the DAW needs the other cores
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self.inputs = [value.name for value in self.session.get_inputs()]
        self.outputs = [value.name for value in self.session.get_outputs()]

    def __call__(self, feeds: Arrays) -> Arrays:
        results = self.session.run(self.outputs, {name: feeds[name] for name in self.inputs})
        return dict(zip(self.outputs, results, strict=True))


class OnnxRunner(Runner):
    def __init__(self, package: str, weights: Path, checkpoint: Callable[[], None]) -> None:
        super().__init__(package, weights, checkpoint)
        self._sessions: dict[str, _Session] = {}

    def run(self, graph: str, feeds: Arrays) -> Arrays:
        if graph not in self._sessions:
            self._sessions[graph] = _Session(self._exported(graph, feeds))
        return self._sessions[graph](feeds)

    def _decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        feeds, tokens = given | state, []
        while True:
            block = next(blocks)
            for inputs in zip(*block.values(), strict=True):
                feeds.update(zip(block, inputs, strict=True))
                results = self.run(graph, feeds)
                tokens.append(results["token"])
                if results["done"].all():
                    return np.stack(tokens, axis=1)
                feeds.update({name: results[f"next_{name}"] for name in state})

    @cached_property
    def _fingerprint(self) -> str:
        """Of the weights and of the code that the graphs are traced from."""
        folders = (Path(str(resources.files(package))) for package in (self.package, __package__))
        code = b"".join(path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py")))
        return f"{self.checksum}{zlib.crc32(code):08x}"

    def _exported(self, graph: str, example: Arrays) -> bytes:
        name = self.package.split(".", 1)[1]
        path = user_cache_path("motifbridge", appauthor=False) / f"{name}.{graph}.{self._fingerprint}.graph"
        with suppress(OSError):
            stored = path.read_bytes()
            if zlib.crc32(stored[4:]).to_bytes(4) == stored[:4]:
                return stored[4:]
        log.info("preparing the %s model's %s graph for this processor, once", name, graph)
        from .export import export

        exported = export(self.package, self.weights, graph, example)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, zlib.crc32(exported).to_bytes(4) + exported)
            others = sorted(path.parent.glob(f"{name}.{graph}.*"), key=lambda other: other.stat().st_mtime)
            for stale in others[:-_VERSIONS_KEPT]:
                stale.unlink()
        except OSError as error:
            log.warning("cannot keep the graph in %s (%s), so each start is slow", path.parent, error.strerror)
        return exported

"""The CPU runner: ONNX Runtime on one thread, over the shipped graphs. It needs no torch."""

import sys
from collections.abc import Callable

import numpy as np

from ..music.errors import MotifbridgeError
from .batching import Arrays
from .runner import Runner
from .traced import WEIGHT, Traced
from .weights import Weights

try:
    import onnxruntime
except ImportError as error:
    _FIX = "install Microsoft's Visual C++ Redistributable (x64)" if sys.platform == "win32" else "install it again"
    raise MotifbridgeError(f"ONNX Runtime does not load ({error}); {_FIX}", "install") from None

# The package's ORT_DISABLE_TELEMETRY comes too late if the host program loaded ONNX Runtime before us, and builds for
# Windows that report through ETW never read it.
onnxruntime.disable_telemetry_events()

_POSITIONS_AT_ONCE = 1024  # beats, frames or notes, over all takes


class _Session:
    def __init__(self, graph: bytes, weights: Arrays) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the DAW needs the other cores
        options.log_severity_level = 3
        # Given so, the weights are constants: they are folded and packed as if the graph had held them.
        self._weights = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), self._weights)
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self.inputs = [value.name for value in self.session.get_inputs()]
        self.varying = [
            (value.name, axis)
            for value in self.session.get_inputs()
            for axis, size in enumerate(value.shape)
            if axis and isinstance(size, str)
        ]
        self.outputs = [value.name for value in self.session.get_outputs()]

    def __call__(self, feeds: Arrays) -> Arrays:
        results = self.session.run(self.outputs, {name: feeds[name] for name in self.inputs})
        return dict(zip(self.outputs, results, strict=True))


class OnnxRunner(Runner):
    def __init__(self, weights: Weights, traced: Traced, checkpoint: Callable[[], None]) -> None:
        super().__init__(weights, checkpoint)
        self._sessions = {
            name: _Session(graph, {WEIGHT + read: weights.tensors[read] for read in traced.shapes[name]})
            for name, graph in traced.graphs.items()
        }

    def run(self, graph: str, feeds: Arrays) -> Arrays:
        """Long inputs go a few takes at a time, which bounds both the memory and the wait for a checkpoint."""
        read = {name: feeds[name] for name in self._sessions[graph].inputs}
        longest = max((read[name].shape[axis] for name, axis in self._sessions[graph].varying), default=1)
        takes, at_once = max(map(len, read.values())), max(_POSITIONS_AT_ONCE // max(longest, 1), 1)
        if takes <= at_once or any(len(array) != takes for array in read.values()):
            return super().run(graph, read)
        parts = []
        for first in range(0, takes, at_once):
            parts.append(super().run(graph, {name: array[first : first + at_once] for name, array in read.items()}))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _run(self, graph: str, feeds: Arrays) -> Arrays:
        return self._sessions[graph](feeds)

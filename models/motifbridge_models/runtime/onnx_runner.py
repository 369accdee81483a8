"""The CPU runner: ONNX Runtime on one thread, over the shipped graphs. It needs no torch."""

import sys
from collections.abc import Callable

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

    def _run(self, graph: str, feeds: Arrays) -> Arrays:
        return self._sessions[graph](feeds)

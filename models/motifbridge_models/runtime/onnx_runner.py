"""The CPU runner: ONNX Runtime on one thread, over the shipped graphs. It needs no torch."""

import sys
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..music.errors import MotifbridgeError
from .batching import Arrays, each_step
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
_DONE_TO_DROP = 0.25  # the share of a batch that must be done before going on without it pays for binding afresh
_RINGS = ("keys_", "values_")  # state of which a step replaces one slot; see `blocks.extended`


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


class _BoundStep:
    """A step over arrays that stay where they are, so that nothing is converted or allocated between steps."""

    def __init__(self, session: _Session, feeds: Arrays, results: Arrays, state: Sequence[str]) -> None:
        """`results` are those of an earlier step, for their shapes."""
        self._session, self._binding = session.session, session.session.io_binding()
        self.feeds = {name: np.ascontiguousarray(feeds[name]) for name in session.inputs}
        self.results = {name: np.empty_like(array, order="C") for name, array in results.items()}
        # A ring is its own output. It is then changed in place, and not copied at every step.
        self.results |= {f"next_{name}": self.feeds[name] for name in state if name.startswith(_RINGS)}
        self._copied = [(self.feeds[n], self.results[f"next_{n}"]) for n in state if not n.startswith(_RINGS)]
        for bind, arrays in ((self._binding.bind_input, self.feeds), (self._binding.bind_output, self.results)):
            for name, array in arrays.items():
                bind(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)

    def __call__(self) -> None:
        self._session.run_with_iobinding(self._binding)
        for state, following in self._copied:
            state[...] = following


class OnnxRunner(Runner):
    def __init__(self, weights: Weights, traced: Traced, checkpoint: Callable[[], None]) -> None:
        super().__init__(weights, checkpoint)
        self._traced, self._sessions = traced, dict[str, _Session]()

    def _session(self, graph: str) -> _Session:
        """Each takes a tenth of a second to build, so a command builds only those that it runs."""
        if graph not in self._sessions:
            weights = {WEIGHT + name: self.weights.tensors[name] for name in self._traced.shapes[graph]}
            self._sessions[graph] = _Session(self._traced.graphs[graph], weights)
        return self._sessions[graph]

    def run(self, graph: str, feeds: Arrays) -> Arrays:
        """Long inputs go a few takes at a time, which bounds both the memory and the wait for a checkpoint."""
        read = {name: feeds[name] for name in self._session(graph).inputs}
        longest = max((read[name].shape[axis] for name, axis in self._session(graph).varying), default=1)
        takes, at_once = max(map(len, read.values())), max(_POSITIONS_AT_ONCE // max(longest, 1), 1)
        if takes <= at_once or any(len(array) != takes for array in read.values()):
            return super().run(graph, read)
        parts = []
        for first in range(0, takes, at_once):
            parts.append(super().run(graph, {name: array[first : first + at_once] for name, array in read.items()}))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _run(self, graph: str, feeds: Arrays) -> Arrays:
        return self._session(graph)(feeds)

    def decode(self, graph: str, given: Arrays, state: Arrays, blocks: Iterator[Arrays]) -> np.ndarray:
        """Takes that are done leave the batch."""
        session, steps = self._session(graph), each_step(blocks)
        feeds = given | state | (inputs := next(steps))
        self.checkpoint()
        results = session(feeds)
        tokens, writing = [results["token"]], np.arange(len(results["token"]))
        feeds |= {name: results[f"next_{name}"] for name in state} | {n: array.copy() for n, array in inputs.items()}
        step = None
        while (done := np.count_nonzero(results["done"])) < len(writing):
            if done >= _DONE_TO_DROP * len(writing):
                left = np.flatnonzero(results["done"] == 0)
                feeds = {name: feeds[name][left] for name in session.inputs}
                results, writing, step = {name: array[left] for name, array in results.items()}, writing[left], None
            step = step or _BoundStep(session, feeds, results, list(state))
            feeds, results = step.feeds, step.results
            for name, array in next(steps).items():
                if name in feeds:
                    feeds[name][...] = array[writing]
            self.checkpoint()
            step()
            tokens.append(tokens[-1].copy())
            tokens[-1][writing] = results["token"]
        return np.stack(tokens, axis=1)

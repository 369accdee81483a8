"""Traces a model's graphs to ONNX, without their weights, for the CPU runner.

Tracing needs one input for each graph. It is recorded from example requests or, first, from `example(runner)` in
the model's `graphs` module, if there is one: a function that runs each graph once.
"""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import onnx
import torch

from ..music.errors import MotifbridgeError
from ..runtime.batching import Arrays
from ..runtime.runner import Runner, read_weights
from ..runtime.runners import Runners
from ..runtime.torch_runner import TorchRunner, built
from ..runtime.traced import WEIGHT, Traced
from .short_operators import SHORTER

Request = Callable[[Runners], object]

_OPSET = 20


class Recorder(TorchRunner):
    """Runs each graph as it is written, and keeps its first input."""

    decode = Runner.decode

    def __init__(self, model: str, path: Path) -> None:
        weights = read_weights(model, path)
        super().__init__(model, weights, built(model, weights, path), lambda: None, "cpu")
        self.inputs: dict[str, Arrays] = {}

    def _run(self, graph: str, feeds: Arrays) -> Arrays:
        self.inputs.setdefault(graph, dict(sorted(feeds.items())))
        return super()._run(graph, feeds)


class Recorders(Runners):
    def _load(self, model: str, path: Path) -> Runner:
        return Recorder(model, path)

    def recorded(self, model: str, requests: Iterable[Request]) -> Recorder:
        """The model's runner, once it has seen an input for every graph. Requests are run only until then."""
        recorder = self.get(model)
        assert isinstance(recorder, Recorder)
        if hasattr(recorder.graphs, "example"):
            recorder.graphs.example(recorder)
        waiting = iter(requests)
        while unseen := sorted(recorder.graphs.GRAPHS.keys() - recorder.inputs.keys()):
            if not (request := next(waiting, None)):
                advice = "add `def example(runner)` to its graphs.py, and run them there"
                raise MotifbridgeError(f"no example request runs {', '.join(unseen)} of {model}; {advice}")
            request(self)
        return recorder


def trace(recorder: Recorder) -> Traced:
    graphs, shapes = {}, {}
    for name, example in sorted(recorder.inputs.items()):
        model = _exported(recorder, name, example)
        shapes[name] = _leave_out_weights(model.graph)
        _number_values(model.graph)
        model.ClearField("producer_version")
        graphs[name] = model.SerializeToString()
    return Traced(graphs, recorder.model, recorder.config, shapes)


class _Positional(torch.nn.Module):
    """A graph as the exporter wants it: a module, with its tensors in order."""

    def __init__(self, network: Any, graph: Callable[..., dict[str, torch.Tensor]], names: list[str]) -> None:
        super().__init__()
        self.network, self.graph, self.names = network, graph, names

    def named(self, inputs: tuple[torch.Tensor, ...]) -> dict[str, torch.Tensor]:
        return self.graph(self.network, dict(zip(self.names, inputs, strict=True)))

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.named(inputs).values())


def _exported(recorder: Recorder, graph: str, example: Arrays) -> onnx.ModelProto:
    module = _Positional(recorder.network, recorder.graphs.GRAPHS[graph], list(example)).eval()
    inputs, varying = tuple(map(torch.tensor, example.values())), recorder.graphs.VARYING
    axes = {name: {axis: f"{name}_{axis}" for axis in (0, *varying.get(name, ()))} for name in example}
    buffer = io.BytesIO()
    for name, translation in SHORTER.items():
        torch.onnx.register_custom_op_symbolic(name, translation, _OPSET)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            inputs,
            buffer,  # type: ignore[arg-type]
            dynamo=False,  # the tracing exporter takes a second where the newer one takes twenty
            opset_version=_OPSET,
            input_names=list(example),
            output_names=list(module.named(inputs)),
            dynamic_axes=axes,
            # Each weight must stay itself: not merged with an equal one, and not folded into a new constant.
            # ONNX Runtime does the folding at load.
            keep_initializers_as_inputs=True,
            do_constant_folding=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def _leave_out_weights(graph: onnx.GraphProto) -> dict[str, list[int]]:
    """Marks them as stored elsewhere, and returns their shapes by name."""
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for tensor in weights.values():
        tensor.ClearField("raw_data")
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights")
    inputs = [value for value in graph.input if value.name not in weights]
    graph.ClearField("input")
    graph.input.extend(inputs)
    return {name.removeprefix(WEIGHT): list(tensor.dims) for name, tensor in weights.items()}


def nodes(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    """Those inside branches and loops too."""
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            yield from nodes(attribute.g)


def _number_values(graph: onnx.GraphProto) -> None:
    """The exporter's names are most of a graph's size, and they change with edits that change nothing else."""
    public = {"", *(value.name for value in graph.output)}
    inner = (name for node in nodes(graph) for name in node.output if name not in public)
    numbers = {name: str(number) for number, name in enumerate(inner)}
    for number, node in enumerate(nodes(graph)):
        node.name = str(number)  # ONNX Runtime names fused nodes after theirs, and refuses two of one name
        for names in (node.input, node.output):
            names[:] = [numbers.get(name, name) for name in names]
        for value in (value for attribute in node.attribute for value in attribute.g.output):
            value.name = numbers.get(value.name, value.name)
    graph.ClearField("value_info")
    for value in graph.output:
        value.type.tensor_type.ClearField("shape")

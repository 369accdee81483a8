"""Traces a family's graph to ONNX."""

import io
import warnings
from importlib import import_module
from pathlib import Path

import torch

from .batching import Arrays
from .torch_runner import load_network


class _Traced(torch.nn.Module):
    def __init__(self, package: str, weights: Path, graph: str, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = load_network(package, weights), names
        self.graph = import_module(f"{package}.graphs").GRAPHS[graph]

    def named(self, inputs: tuple[torch.Tensor, ...]) -> dict[str, torch.Tensor]:
        return self.graph(self.network, dict(zip(self.names, inputs, strict=True)))

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.named(inputs).values())


def export(package: str, weights: Path, graph: str, example: Arrays) -> bytes:
    varying = import_module(f"{package}.graphs").VARYING
    traced = _Traced(package, weights, graph, list(example)).eval()
    inputs = tuple(map(torch.tensor, example.values()))
    axes = {name: {axis: f"{name}_{axis}" for axis in (0, *varying.get(name, ()))} for name in example}
    buffer = io.BytesIO()
    # The tracing exporter takes a second where the newer one takes twenty, and a user waits for this.
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            traced,
            inputs,
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=20,
            input_names=list(example),
            output_names=list(traced.named(inputs)),
            dynamic_axes=axes,
        )
    return buffer.getvalue()

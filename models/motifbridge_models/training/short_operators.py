"""One ONNX node for operators that torch's exporter spells out in five or more, by asking for sizes at run time.

A decoding step is hundreds of tiny operations, so its time goes by their number far more than by their arithmetic.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Value
from torch.onnx.symbolic_helper import parse_args

Graph = Any  # the exporter's own type is private
_AS_IT_IS = 0  # in an ONNX shape


def _reshaped(graph: Graph, tensor: Value, kept_axes: int, sizes: list[int]) -> Value:
    assert kept_axes >= 0, "count the axis from the front"
    shape = graph.op("Constant", value_t=torch.tensor([_AS_IT_IS] * kept_axes + sizes))
    return graph.op("Reshape", tensor, shape)


@parse_args("v", "i", "i")
def _flatten(graph: Graph, tensor: Value, first: int, last: int) -> Value:
    assert last == -1, "only the last axes are flattened"
    return _reshaped(graph, tensor, first, [-1])


@parse_args("v", "i", "is")
def _unflatten(graph: Graph, tensor: Value, last_axis: int, sizes: list[int]) -> Value:
    return _reshaped(graph, tensor, last_axis, sizes if -1 in sizes else [-1, *sizes[1:]])  # the exporter wants a -1


@parse_args("v", "i", "v", "v")
def _scatter_add(graph: Graph, tensor: Value, axis: int, index: Value, added: Value) -> Value:
    return graph.op("ScatterElements", tensor, index, added, axis_i=axis, reduction_s="add")


SHORTER: dict[str, Callable[..., Value]] = {
    "aten::flatten": _flatten,
    "aten::unflatten": _unflatten,
    "aten::scatter_add": _scatter_add,
}

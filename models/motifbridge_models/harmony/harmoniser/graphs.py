"""The one function that a runner executes."""

from typing import Any

import numpy as np

from ...decoding.blocks import Tensors
from ...runtime.runner import Runner
from ..sheet import blank_sheet
from .network import Config, Network


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def harmonise(network: Network, given: Tensors) -> Tensors:
    return {"fit": network(given["sheet"]).log_softmax(dim=-1)}


def example(runner: Runner) -> None:
    runner.run("harmonise", {"sheet": blank_sheet(np.array([4, 4]))[None].astype(np.int64)})


GRAPHS = {"harmonise": harmonise}
VARYING = {"sheet": (1,)}

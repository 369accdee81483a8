"""The one function that a runner executes. Words are looked up before it, so the table stays out of the graph."""

from typing import Any

from ...decoding.blocks import Tensors
from .network import Config, Network


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def rate(network: Network, given: Tensors) -> Tensors:
    return {"rating": network.rate(given["vectors"], given["present"], given["is_music"])}


GRAPHS = {"rate": rate}
VARYING = {"vectors": (1,), "present": (1,)}

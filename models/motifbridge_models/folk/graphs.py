"""The two pure functions that a runner executes: read the plan backwards, and write one frame of every take."""

from typing import Any

import torch

from ..decoding.blocks import Tensors, barred
from ..decoding.sampling import choose
from .coding import HOLD
from .network import Config, Network

_NOVELTY = 1.7


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def look_ahead(network: Network, given: Tensors) -> Tensors:
    return {"ahead": network.look_ahead(given["plan"])}


def step(network: Network, given: Tensors) -> Tensors:
    echoes = given["history"][:, ::4]
    logits, state = network.logits(
        given["ahead"][:, None],
        given["last"],
        given["pitch"],
        echoes[:, None],
        given["agreement"][:, None],
        given["state"].transpose(0, 1).contiguous(),
        _NOVELTY,
    )
    action = choose(logits + barred(given["allowed"][:, None]), given["noise"][:, None])
    return {
        "token": action,
        "done": given["is_last"] > 0,
        "next_last": action,
        "next_pitch": torch.where(action > HOLD, action, given["pitch"]),
        "next_history": torch.cat([given["history"][:, 1:], action], dim=1),
        "next_agreement": network.agreed(given["agreement"], echoes, action[:, 0]),
        "next_state": state.transpose(0, 1),
    }


GRAPHS = {"look_ahead": look_ahead, "step": step}
VARYING = {"plan": (1,)}

"""The two pure functions that a runner executes: read the plan backwards, and write one frame of every take."""

from typing import Any

import torch

from ..decoding.blocks import Tensors, barred
from ..decoding.sampling import choose
from ..decoding.state import next_state, read_state
from .coding import BEAT_FRAMES, HOLD
from .composer import FrameState
from .network import Config, Network

_NOVELTY = 1.7  # nats against striking what the echoes vote for; without it, songs loop


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def look_ahead(network: Network, given: Tensors) -> Tensors:
    return {"ahead": network.look_ahead(given["plan"])}


def step(network: Network, given: Tensors) -> Tensors:
    """Given this frame's `ahead` [takes, width], and the actions that are `allowed` [takes, ACTIONS]."""
    state = read_state(FrameState, given)
    echoes = state.history[:, ::BEAT_FRAMES]  # [takes, LAG_BEATS]
    logits, hidden = network.logits(
        given["ahead"][:, None],
        state.last_action,
        state.last_strike,
        echoes[:, None],
        state.agreement[:, None],
        state.hidden.transpose(0, 1).contiguous(),
        _NOVELTY,
    )
    action = choose(logits + barred(given["allowed"][:, None]), given["noise"][:, None])  # [takes, 1]
    after = FrameState(
        last_action=action,
        last_strike=torch.where(action > HOLD, action, state.last_strike),
        history=torch.cat([state.history[:, 1:], action], dim=1),
        agreement=network.agreed(state.agreement, echoes, action[:, 0]),
        hidden=hidden.transpose(0, 1),
    )
    return {"token": action, "done": given["is_last"] > 0, **next_state(after)}


GRAPHS = {"look_ahead": look_ahead, "step": step}
VARYING = {"plan": (1,)}

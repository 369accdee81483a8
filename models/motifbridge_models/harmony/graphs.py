"""The two pure functions that a runner executes: read a sheet, and write one beat of every take."""

from typing import Any

import numpy as np
import torch

from ..decoding.blocks import Tensors
from ..decoding.sampling import choose
from ..runtime.runner import Runner
from .network import Config, Network
from .sheet import blank_sheet
from .vocabulary import FAMILIES, KINDS, ROOTED
from .writing import Leaning, write_gap

_STALL_BEATS = 12


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def read(network: Network, given: Tensors) -> Tensors:
    return {"reading": network.read(given["sheet"])}


def step(network: Network, given: Tensors) -> Tensors:
    """Whether to change is drawn apart from what to change to. Drawn together, any cooling would favour holding on."""
    history, last = given["history"], given["history"][:, -1:]
    state = given["state"].transpose(0, 1).contiguous()
    thought, state = network.think(given["reading"][:, None], history[:, None], state)
    recent = network.rooted[history[:, -_STALL_BEATS:]]
    stalled = (recent == recent[:, -1:]).float().amin(dim=1, keepdim=True)
    same = torch.arange(ROOTED + 1, device=last.device) == recent[:, -1:]
    on_triads = given["triad_leaning"] - given["restless"] * stalled * same.float()
    triads = thought.triads[:, 0] + on_triads[:, :-1]
    hold = thought.hold[:, 0] + on_triads.gather(1, recent[:, -1:])
    hold = hold + given["chord_leaning"].gather(1, last)
    changes = choose(torch.cat([hold, triads.logsumexp(dim=-1, keepdim=True)], dim=-1), given["change_noise"])
    triad = choose(triads, given["triad_noise"])[:, None]
    first = triad // FAMILIES * KINDS
    leaning = given["chord_leaning"].gather(1, first + torch.arange(KINDS, device=first.device))
    kind = choose(network.kinds(thought, triad)[:, 0] + leaning, given["kind_noise"])
    chord = torch.where(changes[:, None] > 0, first + kind[:, None], last)
    return {
        "token": chord,
        "done": given["is_last"] > 0,
        "next_history": torch.cat([history[:, 1:], chord], dim=1),
        "next_state": state.transpose(0, 1),
    }


def example(runner: Runner) -> None:
    sheets = np.stack([blank_sheet(np.array([4, 4]))] * 2)
    write_gap(runner, sheets, range(8), [0, 1], 1.0, Leaning.none(8))


GRAPHS = {"read": read, "step": step}
VARYING = {"sheet": (1,)}

"""The two pure functions that a runner executes: read a sheet, and write one beat of every take."""

from typing import Any

import numpy as np
import torch

from ..decoding.blocks import Tensors
from ..decoding.sampling import choose
from ..decoding.state import next_state, read_state
from ..runtime.runner import Runner
from .network import Config, Network
from .sheet import blank_sheet
from .vocabulary import FAMILIES, KINDS, ROOTED
from .writing import BeatState, Leaning, write_gap

_LONG_BEATS, _STALL_BEATS = 8, 12  # on one triad: after two bars of 4/4 half of `restless` counts, and after three all


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def read(network: Network, given: Tensors) -> Tensors:
    return {"reading": network.read(given["sheet"])}


def step(network: Network, given: Tensors) -> Tensors:
    """Whether to change chord is drawn first, and then the new chord.

    In one draw, holding on would be the likeliest single answer, and any temperature below 1 would favour it further.
    """
    state = read_state(BeatState, given)
    last = state.history[:, -1:]  # [takes, 1]
    hidden = state.hidden.transpose(0, 1).contiguous()
    thought, hidden = network.think(given["reading"][:, None], state.history[:, None], hidden)
    recent = network.rooted[state.history[:, -_STALL_BEATS:]]  # [takes, _STALL_BEATS]: triads
    held = (recent == recent[:, -1:]).float()
    stalled = (held[:, -_LONG_BEATS:].amin(dim=1, keepdim=True) + held.amin(dim=1, keepdim=True)) / 2
    same = torch.arange(ROOTED + 1, device=last.device) == recent[:, -1:]
    on_triads = given["triad_leaning"] - given["restless"] * stalled * same.float()  # [takes, ROOTED + 1]
    triads = thought.triads[:, 0] + on_triads[:, :-1]  # [takes, ROOTED]
    hold = thought.hold[:, 0] + on_triads.gather(1, recent[:, -1:])
    hold = hold + given["chord_leaning"].gather(1, last)  # [takes, 1]
    changes = choose(torch.cat([hold, triads.logsumexp(dim=-1, keepdim=True)], dim=-1), given["change_noise"])
    triad = choose(triads, given["triad_noise"])[:, None]
    first = triad // FAMILIES * KINDS  # the number of the first chord on its root
    leaning = given["chord_leaning"].gather(1, first + torch.arange(KINDS, device=first.device))  # [takes, KINDS]
    kind = choose(network.kinds(thought, triad)[:, 0] + leaning, given["kind_noise"])
    chord = torch.where(changes[:, None] > 0, first + kind[:, None], last)
    after = BeatState(torch.cat([state.history[:, 1:], chord], dim=1), hidden.transpose(0, 1))
    return {"token": chord, "done": given["is_last"] > 0, **next_state(after)}


def example(runner: Runner) -> None:
    sheets = np.stack([blank_sheet(np.array([4, 4]))] * 2)
    write_gap(runner, sheets, range(8), [0, 1], 1.0, Leaning.none(8))


GRAPHS = {"read": read, "step": step}
VARYING = {"sheet": (1,)}

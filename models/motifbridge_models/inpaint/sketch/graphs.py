"""The one pure function that a runner executes: a window in, the odds of the gap's cells out."""

from typing import Any

from ...decoding.blocks import Tensors
from .network import Config, Network


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def sketch(network: Network, given: Tensors) -> Tensors:
    return {"odds": network(given)[0].sigmoid()}


GRAPHS = {"sketch": sketch}
VARYING = {
    **dict.fromkeys(("cells", "figures", "basses", "shift_match", "shift_quarters", "shift_present"), (1,)),
    **dict.fromkeys(("beats", "beat_places", "beat_clock", "beat_present", "beat_known"), (1,)),
    **dict.fromkeys(("gap_beats", "gap_present", "gap_edges", "gap_others"), (1,)),
    "gap_shifts": (1, 2),
}

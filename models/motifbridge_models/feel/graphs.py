"""The one pure function that a runner executes: windows of written notes in, how they would be played out."""

from typing import Any

import numpy as np

from ..decoding.blocks import Tensors
from ..music.meter import Meter
from ..runtime.runner import Runner
from .features import WINDOW, Player
from .network import Config, Network
from .tendencies import Tendencies


def build(config: dict[str, Any]) -> Network:
    return Network(Config(**config))


def play(network: Network, given: Tensors) -> Tensors:
    playing, spread = network(given["fields"], given["quarters"], given["present"])
    return {"playing": playing, "spread": spread}


GRAPHS = {"play": play}
VARYING = dict.fromkeys(("fields", "quarters", "present"), (1,))


def example(runner: Runner) -> None:
    written = np.array([(48 + step % 12, step * 240, 240) for step in range(2 * WINDOW)])
    Tendencies.of(runner, written, Meter(), Player("chords", 0, None, 120))

"""What the live features share: the player, its ports, and the way to the models."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.take import Take

from ..job import Job
from ..playback.player import Player
from ..playback.ports import Ports


@dataclass
class Stage:
    player: Player
    ports: Ports
    generate: Callable[[Job], Awaitable[list[Take]]]  # ahead of other requests

    def now(self) -> float:
        return self.ports.now()

    def need_ports(self) -> None:
        if self.ports.advice:
            raise MotifbridgeError(self.ports.advice, "midi")

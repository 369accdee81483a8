"""`play` without a server: opens the ports, sounds one take, and closes them."""

import logging
import time

from motifbridge_models.music.take import Take

from .opening import open_ports
from .pattern import Pattern
from .player import Player
from .ports import MidiChoice

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 1.0  # for a DAW or patch bay to notice the new port
_POLL_SECONDS = 0.05


def play_once(take: Take) -> None:
    """Blocks until the take is over."""
    player = Player()
    ports = open_ports(MidiChoice(), player)
    try:
        if ports.advice:
            return log.warning("not played: %s", ports.advice)
        log.info("playing on %s", ports.names[0])
        time.sleep(_CONNECT_SECONDS)
        player.play(ports.now(), Pattern.of(take))
        while not player.is_idle:
            time.sleep(_POLL_SECONDS)
    finally:
        player.stop(ports.now())
        ports.close()

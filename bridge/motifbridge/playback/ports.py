"""What the ports of every MIDI system have in common."""

import time
from collections.abc import Callable
from dataclasses import dataclass

CLIENT = "motifbridge"
Receive = Callable[[float, bytes], None]  # seconds on the ports' clock, and one message; called on their thread


@dataclass(frozen=True)
class MidiChoice:
    system: str = "auto"
    out: str | None = None  # existing ports to use instead of virtual ones, by part of their name
    out2: str | None = None
    input: str | None = None


class Ports:
    """No MIDI system. The real ones pull messages from the player on a thread of their own."""

    system = "none"

    def __init__(self, advice: str = "") -> None:
        self.advice = advice  # why nothing can be played, and what to do
        self.names: list[str] = []

    def now(self) -> float:
        return time.perf_counter()

    def close(self) -> None:
        """Returns once the player's last messages are out."""

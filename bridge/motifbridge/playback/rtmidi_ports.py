"""ALSA, CoreMIDI and Windows. A thread sends messages as they fall due, listens, and takes ports as they come."""

import logging
import time
from contextlib import suppress
from math import inf
from threading import Thread

from motifbridge_models.music.errors import MotifbridgeError

from .pattern import PORTS
from .player import Player
from .ports import CLIENT, MidiChoice, Ports, Receive
from .rtmidi_port import APIS, RtMidiPort

log = logging.getLogger(__name__)

_TICK_SECONDS, _QUIET_TICK_SECONDS = 0.0007, 0.004
_QUIET_AFTER_SECONDS = 2.0  # of nothing played or heard
_LOOK_SECONDS = 1.0


class RtMidiPorts(Ports):
    def __init__(self, system: str, choice: MidiChoice, player: Player, receive: Receive) -> None:
        super().__init__()
        self.system, self._player, self._receive, self._closing = system, player, receive, False
        self._wanted: dict[RtMidiPort, tuple[str, str]] = {}  # part of an existing port's name, and our own for it
        try:
            self._outputs = [RtMidiPort(APIS[system], CLIENT) for _ in PORTS]
            self._input = RtMidiPort(APIS[system], CLIENT, is_input=True)
            self._all = [*self._outputs, self._input]
            named = (choice.out, choice.out2, choice.input)
            for port, name, wanted in zip(self._all, (*PORTS, "in"), named, strict=True):
                if wanted or system == "windows":  # which has no virtual ports
                    self._wanted[port] = wanted or f"{CLIENT} {name}", name
                elif system == "coremidi":  # which shows a port without its client's name
                    port.open_virtual(f"{CLIENT} {name}", f"{CLIENT} {name}")
                else:
                    port.open_virtual(name, f"{CLIENT}:{name}")
        except ImportError as error:
            fix = "install Microsoft's Visual C++ Redistributable" if system == "windows" else "install it again"
            raise MotifbridgeError(f"the MIDI library does not load ({error}); {fix}") from None
        except OSError as error:
            raise MotifbridgeError(f"{system} does not open: {error}") from None
        self._look()
        for port, wanted in zip(self._all[1:], named[1:], strict=True):
            if wanted and not port.name:
                log.warning("no MIDI port is named %r yet; it will be used when it comes", wanted)
        self._thread = Thread(target=self._pump, daemon=True)
        self._thread.start()

    def _look(self) -> None:
        """Lets go of ports that have gone, and opens those that have come, as when loopMIDI starts after us."""
        advice = ""
        for port, (wanted, own_name) in self._wanted.items():
            try:
                if port.name and port.name not in port.existing():
                    port.close()
                found = port.name or port.open(wanted, own_name)
                problem = "" if found else f"there are: {', '.join(port.existing()) or 'none'}"
            except OSError as error:
                problem = f"it does not open: {error}"
            if problem and port is self._outputs[0]:
                remedy = "add it in loopMIDI" if self.system == "windows" else "it will be used when it comes"
                advice = f"waiting for the MIDI port {wanted!r} ({problem}); {remedy}"
        self.advice, self.names = advice, [port.name for port in self._all if port.name and not advice]

    def _pump(self) -> None:
        looked, heard = self.now(), -inf
        while True:
            closing = self._closing
            for message in self._input.received():
                self._receive(heard := self.now(), message)
            for _, voice, message in self._player.render(self.now()):
                self._send(voice, message)
            if closing:
                return
            is_quiet = self._player.is_idle and self.now() - heard > _QUIET_AFTER_SECONDS
            # Listing ports can take long enough to make a note late, so it waits for a silence.
            if (is_quiet or self.advice) and self.now() - looked > _LOOK_SECONDS:
                before, looked = self.names, self.now()
                self._look()
                if self.names != before:
                    log.info("%s", self.advice or f"MIDI ({self.system}): {', '.join(self.names)}")
            time.sleep(_QUIET_TICK_SECONDS if is_quiet else _TICK_SECONDS)

    def _send(self, voice: int, message: bytes) -> None:
        port = self._outputs[voice] if self._outputs[voice].name else self._outputs[0]  # one port carries both voices
        try:
            if port.name:
                port.send(message)
        except OSError as error:
            log.warning("the MIDI port %s failed: %s", port.name, error)
            if port in self._wanted:
                with suppress(OSError):
                    port.close()
                self._look()

    def close(self) -> None:
        self._closing = True
        self._thread.join(2)
        for port in self._all:
            with suppress(OSError):
                port.close()
            port.delete()

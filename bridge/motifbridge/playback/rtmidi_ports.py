"""ALSA, CoreMIDI and Windows, through mido and python-rtmidi. A thread sends each message as it falls due."""

import logging
import sys
import time
from threading import Thread
from typing import Any

import mido

from motifbridge_models.music.errors import MotifbridgeError

from .pattern import PORTS
from .player import Player
from .ports import CLIENT, MidiChoice, Ports, Receive

log = logging.getLogger(__name__)

APIS = {"alsa": "LINUX_ALSA", "coremidi": "MACOSX_CORE", "windows": "WINDOWS_MM"}
_TICK_SECONDS = 0.0007
_RETRY_SECONDS = 1.0


class RtMidiPorts(Ports):
    def __init__(self, system: str, choice: MidiChoice, player: Player, receive: Receive) -> None:
        super().__init__()
        self.system, self._choice, self._player, self._receive = system, choice, player, receive
        self._backend = mido.Backend(f"mido.backends.rtmidi/{APIS[system]}", use_environ=False)
        self._opened: list[Any] = []
        self._closing = False
        try:
            self._connect()
        except ImportError as error:
            advice = "use Python 3.11 or 3.12" if sys.version_info >= (3, 13) else "reinstall it"
            raise MotifbridgeError(f"python-rtmidi does not load ({error}); {advice}") from None
        except MotifbridgeError:
            raise
        except (OSError, ValueError) as error:
            raise MotifbridgeError(f"{system} does not open: {error}") from None
        self._thread = Thread(target=self._pump, daemon=True)
        self._thread.start()

    def _connect(self) -> None:
        self._disconnect()
        choice, backend = self._choice, self._backend
        first, second = (
            self._open(backend.open_output, backend.get_output_names, wanted, name)
            for wanted, name in zip((choice.out, choice.out2), PORTS, strict=True)
        )
        self._outputs = (first, second or first)  # with one port, it carries both voices
        self._open(backend.open_input, backend.get_input_names, choice.input, "in", callback=self._heard)
        self.advice = "" if first else 'there is no MIDI output; start the server with --midi-out "its name"'

    def _open(self, opener: Any, lister: Any, wanted: str | None, name: str, **options: Any) -> Any:
        if wanted:
            existing = lister()
            matches = sorted((port for port in existing if wanted.casefold() in port.casefold()), key=len)
            if not matches:
                raise MotifbridgeError(f"no MIDI port is named {wanted!r}; there are: {', '.join(existing) or 'none'}")
            port, label = opener(matches[0], **options), matches[0]
        elif self.system == "windows":
            return None
        else:
            # CoreMIDI shows a port without its client's name.
            shown = f"{CLIENT} {name}" if self.system == "coremidi" else name
            port = opener(shown, virtual=True, client_name=CLIENT, **options)
            label = shown if self.system == "coremidi" else f"{CLIENT}:{name}"
        self._opened.append(port)
        self.names.append(label)
        return port

    def _disconnect(self) -> None:
        while self._opened:
            self._opened.pop().close()
        self.names, self._outputs = [], (None, None)

    def _heard(self, message: mido.Message) -> None:
        self._receive(self.now(), bytes(message.bytes()))

    def _pump(self) -> None:
        while True:
            closing = self._closing
            try:
                for _, port, message in self._player.render(self.now()):
                    if self._outputs[port]:
                        self._outputs[port].send(mido.Message.from_bytes(message))
            except OSError as error:
                self._recover(error)
            if closing:
                return
            if self._player.is_idle:
                self._player.wake.wait(0.25)
                self._player.wake.clear()
            else:
                time.sleep(_TICK_SECONDS)

    def _recover(self, error: OSError) -> None:
        self.advice = f"the MIDI port has gone ({error}); it returns when the port does"
        log.warning(self.advice)
        while not self._closing:
            try:
                return self._connect()
            except (OSError, MotifbridgeError):
                time.sleep(_RETRY_SECONDS)

    def close(self) -> None:
        self._closing = True
        self._player.wake.set()
        self._thread.join(2)
        self._disconnect()

"""relay.eel's side of the ExtState contract, over a real socket. No EEL2 interpreter is at hand."""

import re
import socket
from contextlib import suppress

from motifbridge.osc.framing import Framing
from motifbridge.osc.packets import decode

from .strict import Misuse


class Relay:
    def __init__(self, host):
        self.host, self.state = host, host.ext_state
        self.id, self.sent, self.received, self.pending = self.state["clip_relay", "id"], 0, 0, b""
        if not self.id.isdigit() or self.id in host.relay_ids:
            raise Misuse(f"the relay's id {self.id!r} is not new, or not digits")
        host.relay_ids.add(self.id)
        self.state["clip_relay", "running"] = "1"
        self.framing, self.socket = Framing(), socket.socket()
        self.socket.setblocking(False)
        self.socket.connect_ex(("127.0.0.1", int(self.state["clip_relay", "port"])))

    def tick(self):
        """False once it has ended."""
        try:
            if self.state["clip_relay", "id"] != self.id:
                raise ConnectionAbortedError
            with suppress(BlockingIOError):
                for _ in range(0 if self.host.relay_is_deaf else 128):
                    if not self._step():
                        break
        except OSError:
            self.end()
            return False
        return True

    def end(self):
        self.socket.close()
        del self.state["clip_relay", "running"]

    def _step(self):
        with suppress(BlockingIOError):
            if not (data := self.socket.recv(480)):
                raise ConnectionResetError
            self.state["clip_relay", f"rx_{self.id}_{self.received}"] = data.hex()
            self.received += 1
            return True
        if not self.pending and (text := self.state.pop(("clip_relay", f"tx_{self.id}_{self.sent}"), None)):
            if not re.fullmatch("([0-9a-f]{2}){1,480}", text):
                raise Misuse("the relay takes at most 960 characters of lower-case hex")
            self.pending, self.sent = bytes.fromhex(text), self.sent + 1
            self.host.sent += [message for packet in self.framing.packets(self.pending) for message in decode(packet)]
        if not self.pending:
            return False
        self.pending = self.pending[self.socket.send(self.pending) :]
        return True

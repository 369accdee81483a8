"""A small blocking OSC client.

with Client() as client:
    take = client.request("inpaint", clip, gap="5-6").takes[0]
"""

from __future__ import annotations

import secrets
import socket
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.note import Note
from motifbridge_models.music.take import Take

from . import DEFAULT_PORT
from .framing import Framing
from .packets import Message, Value, decode
from .wire import fours, named, note_chunks, pairs


@dataclass(frozen=True)
class Reply:
    id: str
    done: dict[str, Any]
    takes: list[Take] = field(default_factory=list)


class Client:
    """Over TCP unless `udp` is set. Not for sharing between threads."""

    def __init__(
        self, host: str = "127.0.0.1", port: int = DEFAULT_PORT, udp: bool = False, timeout: float = 120
    ) -> None:
        self._framing, self._where = None if udp else Framing(), f"{host}:{port}"
        self._ids = (f"{prefix}-{number}" for prefix in [secrets.token_hex(4)] for number in count(1))
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM if udp else socket.SOCK_STREAM)
        self._socket.settimeout(timeout)
        try:
            self._socket.connect((host, port))
        except OSError as error:
            self.close()
            raise self._unreachable(error) from None
        if not udp:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    def control(self, name: str, **values: Any) -> dict[str, Any]:
        """Sends a control message, and returns the fields of its /done."""
        return self.request(name, **values).done

    def request(self, name: str, clip: Clip | None = None, /, **values: Any) -> Reply:
        """Raises MotifbridgeError with the server's code and message."""
        id = next(self._ids)
        chunks = note_chunks(id, 0, 0, enumerate(clip.parts)) if clip else []
        if clip:
            facts = {
                "meter": str(clip.meter) if clip.meter != Meter() else None,
                "length": clip.length,
                "tempo": clip.tempo,
                "drums": clip.drums or None,
            }
            values = facts | values | {"chunks": len(chunks)}
        packets = [
            *chunks,
            named(f"/{name}", [id], {k: _value(v) for k, v in values.items() if v is not None}),
        ]
        try:
            for packet in [b"".join(map(self._framing.frame, packets))] if self._framing else packets:
                self._socket.sendall(packet)
            return self._reply(id, clip or Clip())
        except OSError as error:
            raise self._unreachable(error) from None

    def _unreachable(self, error: OSError) -> MotifbridgeError:
        return MotifbridgeError(
            f"no answer from {self._where} ({error}); is `motifbridge serve` running?", "unreachable"
        )

    def _messages(self) -> Iterator[Message]:
        while data := self._socket.recv(2**16):
            for packet in list(self._framing.packets(data)) if self._framing else [data]:
                yield from decode(packet)
        raise ConnectionError("the connection closed")

    def _reply(self, id: str, clip: Clip) -> Reply:
        chunks: dict[int, tuple[int, int, list[Note]]] = {}
        fields: dict[int, dict[str, Any]] = {}
        for address, (sender, *arguments) in self._messages():
            if address == "/error" and sender in (id, ""):
                raise MotifbridgeError(arguments[1], arguments[0])
            if address == "/notes" and sender == id:
                chunks[arguments[0]] = (
                    arguments[1],
                    arguments[2],
                    [Note(*four) for four in fours(arguments[3:])],
                )
            elif address == "/take" and sender == id:
                fields[arguments[0]] = pairs(arguments[1:])
            elif address == "/done" and sender == id:
                break
        done = pairs(arguments)
        if (len(chunks), len(fields)) != (done.get("chunks", 0), done.get("takes", 0)):
            raise MotifbridgeError("part of the reply was lost on the way; use TCP for large takes", "incomplete")
        notes: dict[tuple[int, int], list[Note]] = defaultdict(list)
        for _, (take, part, chunk) in sorted(chunks.items()):
            notes[take, part] += chunk
        return Reply(id, done, [_take(clip, number, fields[number], notes) for number in sorted(fields)])


def _value(value: Any) -> Value:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return int(value) if isinstance(value, int) else value if isinstance(value, float) else str(value)


def _take(clip: Clip, number: int, fields: dict[str, Any], notes: dict[tuple[int, int], list[Note]]) -> Take:
    start, end, spans, parts, seed, key, meter, label = (
        fields.pop(name) for name in ("start", "end", "spans", "parts", "seed", "key", "meter", "label")
    )
    fields = {name: float(f"{v:.7g}") if isinstance(v, float) else v for name, v in fields.items()}  # sent as 32 bits
    written = {int(part): tuple(notes[number, int(part)]) for part in parts.split()}
    base = clip.changed(
        meter=Meter.parse(meter) if meter else clip.meter,
        length=max(clip.length, end),
        tempo=fields.get("tempo", clip.tempo),
    )
    bounds = tuple((int(span[: span.index("-", 1)]), int(span[span.index("-", 1) + 1 :])) for span in spans.split())
    return Take(
        base.with_empty_part(1) if 1 in written else base,
        written,
        start,
        end,
        bounds,
        seed,
        Key.parse(key),
        label,
        fields,
    )

"""A small blocking OSC client.

with Client() as client:
    take = client.request("inpaint", clip, gap="5-6").takes[0]
"""

from __future__ import annotations

import secrets
import socket
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, Self

from motifbridge_models.music.clip import Clip, closing_bar_line
from motifbridge_models.music.details import parse_pedal, parse_sections, pedal_reach, pedal_text, with_pedal
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.note import Note
from motifbridge_models.music.take import Take

from ..operations import DRUMS, OPERATIONS
from ..parts import parse_roles, pinned, with_stated_roles
from . import DEFAULT_PORT
from .framing import Framing
from .packets import Value, decode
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

    def control(self, name: str, **values: object) -> dict[str, Any]:
        """Sends a control message, and returns the fields of its /done."""
        return self.request(name, **values).done

    def request(self, name: str, clip: Clip | None = None, /, **values: object) -> Reply:
        """Raises MotifbridgeError with the server's code and message."""
        id = next(self._ids)
        chunks = note_chunks(id, 0, 0, enumerate(clip.parts)) if clip else []
        if clip:
            values = (
                _facts(name, clip, values)
                | {k: v for k, v in values.items() if v is not None}
                | {"chunks": len(chunks)}
            )
        packets = [
            *chunks,
            named(f"/{name}", [id], {k: _value(v) for k, v in values.items() if v is not None}),
        ]
        try:
            for packet in [b"".join(map(self._framing.frame, packets))] if self._framing else packets:
                self._socket.sendall(packet)
            return self._reply(id, name, clip or Clip(), values)
        except OSError as error:
            raise self._unreachable(error) from None

    def _unreachable(self, error: OSError) -> MotifbridgeError:
        return MotifbridgeError(
            f"no answer from {self._where} ({error}); is `motifbridge serve` running?", "unreachable"
        )

    def _messages(self) -> Iterator[tuple[str, Sequence[Any]]]:
        """The protocol gives each argument's type by its place."""
        while data := self._socket.recv(2**16):
            for packet in list(self._framing.packets(data)) if self._framing else [data]:
                yield from decode(packet)
        raise ConnectionError("the connection closed")

    def _reply(self, id: str, name: str, clip: Clip, values: Mapping[str, object]) -> Reply:
        chunks: dict[int, tuple[int, int, list[Note]]] = {}
        fields: dict[int, dict[str, Any]] = {}
        more_pedal: dict[tuple[int, int], str] = {}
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
            elif address == "/pedal" and sender == id:
                more_pedal[arguments[0], arguments[1]] = arguments[2]
            elif address == "/done" and sender == id:
                break
        done = pairs(arguments)
        if (len(chunks), len(fields)) != (done.get("chunks", 0), done.get("takes", 0)):
            raise MotifbridgeError("part of the reply was lost on the way; use TCP for large takes", "incomplete")
        notes: dict[tuple[int, int], list[Note]] = defaultdict(list)
        for _, (take, part, chunk) in sorted(chunks.items()):
            notes[take, part] += chunk
        for (take, _), text in sorted(more_pedal.items()):
            fields[take]["pedal"] += f" {text}"
        if fields:  # as the server read it
            clip = pinned(
                with_stated_roles(clip, str(_value(values.get("roles") or "")), DRUMS.read(values.get("drums") or 0))
            )
        # The second voice of `folk` is part 1 whatever context was sent.
        clip = clip.with_empty_part(1) if name == "folk" and any(part == 1 for _, part in notes) else clip
        return Reply(id, done, [_take(clip, number, fields[number], notes) for number in sorted(fields)])


def _facts(name: str, clip: Clip, values: Mapping[str, object]) -> dict[str, object]:
    """What the notes alone do not tell the server. It sees no names, so roles that rest on them are stated."""
    is_named = any(track.name or track.instrument is not None for track in clip.tracks)
    roles = [track.role for track in (pinned(clip) if is_named else clip).tracks]
    roles[0] = None if values.get("drums") or values.get("role") else roles[0]
    is_plain = clip.open_ended and clip.length == closing_bar_line(chain(*clip.parts), clip.meter)
    return {
        "meter": str(clip.meter) if clip.meter != Meter() else None,
        "length": None if is_plain else clip.length,
        "tempo": clip.tempo,
        "roles": " ".join(role or "auto" for role in roles) if any(roles) and name in (*OPERATIONS, "evolve") else None,
        "pedal": pedal_text({part: track.pedal for part, track in enumerate(clip.tracks) if track.pedal}) or None,
    }


def _value(value: object) -> Value:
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
    roles = dict(zip(written, parse_roles(fields.get("roles", "")), strict=False))
    count = max(len(clip.tracks), max(written, default=0) + 1)
    base = base.changed(parts=(*base.parts, *[()] * count)[:count]).with_roles([*map(roles.get, range(count))])
    base = base.changed(sections=parse_sections(fields.get("sections", ""), base.meter) or base.sections)
    take = Take(base, written, start, end, bounds, seed, Key.parse(key), label, fields)
    return replace(take, base=with_pedal(base, parse_pedal(fields.get("pedal", "")), *pedal_reach(take)))

"""OSC packets, built from python-osc's value codecs.

Its packet reader is not used: it loops for ever on a negative bundle size, misreads what follows an
unknown type tag, and takes a missing final float for zero.
"""

import re
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pythonosc.parsing import osc_types

from motifbridge_models.music.errors import MotifbridgeError

from .. import limits

Value = int | float | str

_CONSTANTS: dict[str, Value] = {"T": 1, "F": 0, "N": ""}
_BUNDLE_HEAD_BYTES = 16  # its name and its time tag


class Message(NamedTuple):
    address: str
    arguments: Sequence[Value]


class MalformedPacket(MotifbridgeError):
    """`id` is the request's, if the packet could be read that far."""

    def __init__(self, problem: str, id: str = "") -> None:
        super().__init__(f"malformed OSC packet: {problem}")
        self.id = id


def encode(address: str, arguments: Sequence[Value]) -> bytes:
    """Uses only i, f and s, which every host reads."""
    tags = "".join("s" if isinstance(v, str) else "f" if isinstance(v, float) else "i" for v in arguments)
    writers: dict[str, Callable[..., bytes]] = {"s": _write_text, "f": osc_types.write_float, "i": osc_types.write_int}
    body = (writers[tag](value) for tag, value in zip(tags, arguments, strict=True))
    return b"".join([osc_types.write_string(address), osc_types.write_string("," + tags), *body])


def _write_text(text: str) -> bytes:
    return osc_types.write_string(text.replace("\0", " ").encode(errors="replace").decode())


def decode(packet: bytes, depth: int = 0) -> Iterator[Message]:
    """A bundle's messages run at once, whatever its time tag."""
    if not packet.startswith(b"#bundle\0"):
        yield _message(packet)
        return
    if depth >= limits.BUNDLE_DEPTH or len(packet) < _BUNDLE_HEAD_BYTES:
        raise MalformedPacket(f"a bundle is cut short, or nested past the limit of {limits.BUNDLE_DEPTH}")
    position = _BUNDLE_HEAD_BYTES
    while position < len(packet):
        size = int.from_bytes(packet[position : position + 4], signed=True)
        if not 0 < size <= len(packet) - position - 4:
            raise MalformedPacket(f"a bundle element claims {size} bytes")
        yield from decode(packet[position + 4 : position + 4 + size], depth + 1)
        position += 4 + size


def _message(packet: bytes) -> Message:
    if not packet.startswith(b"/"):
        raise MalformedPacket("it starts with neither an address nor #bundle")
    arguments: list[Value] = []
    try:
        address, position = _text(packet, 0)
        tags, position = _text(packet, position) if position < len(packet) else (",", position)
        if not tags.startswith(","):
            raise ValueError("its type tags do not start with a comma")
        for run in re.findall("[if]+|.", tags[1:], re.DOTALL):
            if run[0] in "if":  # notes are long runs of numbers, which one call reads at once
                arguments += struct.unpack_from(f">{run}", packet, position)
                position += 4 * len(run)
            else:
                value, position = _value(run, packet, position)
                arguments.append(value)
    except (ValueError, struct.error, osc_types.ParseError) as error:
        id = arguments[0] if arguments and isinstance(arguments[0], str) else ""
        problem = str(error) if type(error) is ValueError else "it is cut short"
        raise MalformedPacket(problem, id[: limits.ID_CHARACTERS]) from None
    return Message(address, arguments)


def _value(tag: str, packet: bytes, position: int) -> tuple[Value, int]:
    if tag in "sS":
        return _text(packet, position)
    if tag in _CONSTANTS:
        return _CONSTANTS[tag], position
    if tag not in "hd":
        raise ValueError(f"it has the type tag {tag!r}; use i, f and s")
    return (osc_types.get_int64 if tag == "h" else osc_types.get_double)(packet, position)


def _text(packet: bytes, position: int) -> tuple[str, int]:
    end = packet.find(b"\0", position)
    if end < 0:
        raise ValueError("it is cut short inside a string")
    try:
        return packet[position:end].decode(), (end + 4) // 4 * 4
    except UnicodeDecodeError:
        raise ValueError("a string is not UTF-8") from None

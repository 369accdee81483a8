"""The shapes of the protocol's messages, for both ends."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from motifbridge_models.music.errors import MotifbridgeError, quoted
from motifbridge_models.music.note import Note
from motifbridge_models.music.take import Take

from .packets import Value, encode

NOTES_PER_CHUNK = 48
_METER_CHARACTERS = 4000  # Max reads datagrams of about 5 kB


def named(address: str, head: Sequence[Value], values: Mapping[str, Value]) -> bytes:
    return encode(address, [*head, *(item for pair in values.items() for item in pair)])


def pairs(arguments: Sequence[Any]) -> dict[str, Any]:
    for name in arguments[::2]:
        if not isinstance(name, str):
            raise MotifbridgeError(f"{quoted(name)} stands where a parameter's name should; send name value pairs")
    if len(arguments) % 2:
        raise MotifbridgeError(f"the parameter {quoted(arguments[-1])} has no value")
    return {name.strip().lower(): value for name, value in zip(arguments[::2], arguments[1::2], strict=True)}


def note_chunks(id: str, first_index: int, take: int, parts: Iterable[tuple[int, Sequence[Note]]]) -> list[bytes]:
    chunks: list[bytes] = []
    for part, notes in parts:
        for first in range(0, len(notes), NOTES_PER_CHUNK):
            values = [value for note in notes[first : first + NOTES_PER_CHUNK] for value in note]
            chunks.append(encode("/notes", [id, first_index + len(chunks), take, part, *values]))
    return chunks


def fours(values: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    return zip(*[iter(values)] * 4, strict=True)


def take_fields(take: Take) -> dict[str, Value]:
    meter = str(take.base.meter)
    return {
        "start": take.start,
        "end": take.end,
        "spans": " ".join(f"{start}-{end}" for start, end in take.spans),
        "parts": " ".join(map(str, take.parts)),
        "seed": take.seed,
        "key": str(take.key),
        "meter": meter if len(meter) <= _METER_CHARACTERS else "",
        "label": take.label,
        **take.details,
    }


def take_packets(id: str, takes: Sequence[Take], milliseconds: float) -> list[bytes]:
    packets: list[bytes] = []
    chunks = 0
    for number, take in enumerate(takes, 1):
        notes = note_chunks(id, chunks, number, take.parts.items())
        packets += [*notes, named("/take", [id, number], take_fields(take))]
        chunks += len(notes)
    return [
        *packets,
        named("/done", [id], {"takes": len(takes), "chunks": chunks, "ms": round(milliseconds, 1)}),
    ]


def error_packet(id: str, error: MotifbridgeError) -> bytes:
    return encode("/error", [id, error.code, str(error)[:1000]])

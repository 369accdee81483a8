"""The shapes of the protocol's messages, for both ends."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from motifbridge_models.music.errors import MotifbridgeError, quoted
from motifbridge_models.music.note import Note
from motifbridge_models.music.take import Take

from .edits import Edit
from .packets import Value, encode

NOTES_PER_CHUNK = 48
_METER_CHARACTERS = 4000  # Max reads datagrams of about 5 kB
_PEDAL_CHARACTERS = 2000
_ERROR_CHARACTERS = 1000

T = TypeVar("T")


def named(address: str, head: Sequence[Value], values: Mapping[str, Value]) -> bytes:
    return encode(address, [*head, *(item for pair in values.items() for item in pair)])


def pairs(arguments: Sequence[T]) -> dict[str, T]:
    for name in arguments[::2]:
        if not isinstance(name, str):
            raise MotifbridgeError(f"{quoted(name)} stands where a parameter's name should; send name value pairs")
    if len(arguments) % 2:
        raise MotifbridgeError(f"the parameter {quoted(arguments[-1])} has no value")
    return {str(name).strip().lower(): value for name, value in zip(arguments[::2], arguments[1::2], strict=True)}


def note_chunks(
    id: str, first_index: int, take: int, parts: Iterable[tuple[int, Sequence[Note]]], address: str = "/notes"
) -> list[bytes]:
    """In a request, which is take 0, a last part with no notes is sent as an empty chunk, so that it counts."""
    chunks: list[bytes] = []
    parts = list(parts)
    for part, notes in parts:
        for first in range(0, len(notes) or int(not take and 0 < part == parts[-1][0]), NOTES_PER_CHUNK):
            values = [value for note in notes[first : first + NOTES_PER_CHUNK] for value in note]
            chunks.append(encode(address, [id, first_index + len(chunks), take, part, *values]))
    return chunks


def fours(values: Sequence[T]) -> Iterator[tuple[T, ...]]:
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
        if isinstance(take, Edit):
            notes, fields = note_chunks(id, chunks, number, take.removed.items(), "/removed"), dict(take.head)
            notes += note_chunks(id, chunks + len(notes), number, take.added.items())
        else:
            notes, fields = note_chunks(id, chunks, number, take.parts.items()), take_fields(take)
        pedal = textwrap.wrap(str(fields.get("pedal", "")), _PEDAL_CHARACTERS, break_on_hyphens=False)
        fields |= {"pedal": pedal[0]} if pedal else {}
        packets += [encode("/pedal", [id, number, index, text]) for index, text in enumerate(pedal[1:])]
        packets += [*notes, named("/take", [id, number], fields)]
        chunks += len(notes)
    return [
        *packets,
        named("/done", [id], {"takes": len(takes), "chunks": chunks, "ms": round(milliseconds, 1)}),
    ]


def error_packet(id: str, error: MotifbridgeError) -> bytes:
    return encode("/error", [id, error.code, str(error)[:_ERROR_CHARACTERS]])

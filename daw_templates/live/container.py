"""The .amxd container: little-endian chunks around a big-endian archive of the patcher and its script."""

import struct

MIDI_EFFECT = b"mmmm"
BUILD_DATE = 3_850_000_000  # seconds since 1904; fixed, so that builds are reproducible
_ARCHIVE_HEADER = 16
_FROZEN, _DEVICE_FLAG, _SCRIPT_FLAG = 7, 17, 0


def frozen_midi_effect(name: str, patcher: bytes, script_name: str, script: bytes) -> bytes:
    patcher += b"\n\0"
    directory = _entry(b"JSON", name, len(patcher), _ARCHIVE_HEADER, _DEVICE_FLAG)
    directory += _entry(b"TEXT", script_name, len(script), _ARCHIVE_HEADER + len(patcher), _SCRIPT_FLAG)
    header = _inner(b"mx@c", struct.pack(">Q", _ARCHIVE_HEADER + len(patcher) + len(script)))
    archive = header + patcher + script + _inner(b"dlst", directory)
    return _outer(b"ampf", MIDI_EFFECT) + _outer(b"meta", struct.pack("<I", _FROZEN)) + _outer(b"ptch", archive)


def _entry(kind: bytes, name: str, size: int, offset: int, flag: int) -> bytes:
    padded = name.encode() + b"\0" * (4 - len(name.encode()) % 4)
    numbers = {b"sz32": size, b"of32": offset, b"vers": 0, b"flag": flag, b"mdat": BUILD_DATE}
    fields = {b"type": kind, b"fnam": padded} | {tag: struct.pack(">I", value) for tag, value in numbers.items()}
    return _inner(b"dire", b"".join(_inner(tag, value) for tag, value in fields.items()))


def _outer(tag: bytes, payload: bytes) -> bytes:
    return tag + struct.pack("<I", len(payload)) + payload


def _inner(tag: bytes, payload: bytes) -> bytes:
    return tag + struct.pack(">I", 8 + len(payload)) + payload

"""Reads a frozen device from the format's description, sharing nothing with the code that writes one."""

import json
from dataclasses import dataclass
from functools import cache

from motifbridge.daw_templates.live.build import files


@dataclass(frozen=True)
class Frozen:
    kind: bytes
    meta: int
    entries: list[dict]
    patcher: dict
    scripts: dict[str, str]

    @property
    def boxes(self):
        return [each["box"] for each in self.patcher["boxes"]]


def chunks(data, order, header):
    """`header` is how much of a chunk's own eight bytes its length counts."""
    found = []
    while data:
        end = 8 + int.from_bytes(data[4:8], order) - header
        assert 8 <= end <= len(data)
        found.append((data[:4].decode(), data[8:end]))
        data = data[end:]
    return found


def read(data):
    outer = chunks(data, "little", 0)
    assert [tag for tag, _ in outer] == ["ampf", "meta", "ptch"]
    kind, meta, archive = (payload for _, payload in outer)
    assert archive[:8] == b"mx@c\0\0\0\x10"
    directory_at = int.from_bytes(archive[8:16])
    ((tag, directory),) = chunks(archive[directory_at:], "big", 8)
    assert tag == "dlst"

    entries, position = [], 16
    for tag, payload in chunks(directory, "big", 8):
        raw = dict(chunks(payload, "big", 8))
        assert (tag, list(raw)) == ("dire", ["type", "fnam", "sz32", "of32", "vers", "flag", "mdat"])
        assert len(raw["fnam"]) % 4 == 0 and raw["fnam"].endswith(b"\0")
        entry = {name: int.from_bytes(value) for name, value in raw.items()}
        assert entry["of32"] == position
        position += entry["sz32"]
        text = archive[entry["of32"] : position].decode()
        entries.append(entry | {"type": raw["type"].decode(), "fnam": raw["fnam"].rstrip(b"\0").decode(), "text": text})
    assert position == directory_at and entries[0]["text"].endswith("\n\0")
    patcher = json.loads(entries[0]["text"][:-1])["patcher"]
    return Frozen(kind, int.from_bytes(meta, "little"), entries, patcher, {e["fnam"]: e["text"] for e in entries[1:]})


@cache
def built(port=9470):
    (data,) = files(port).values()
    return read(data)

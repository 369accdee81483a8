"""Answers that have been given, kept so that a request can be repeated and its takes played."""

import pickle
import time
import zlib
from collections import OrderedDict
from dataclasses import dataclass

from motifbridge_models.music.errors import MotifbridgeError, quoted
from motifbridge_models.music.take import Take

from .. import limits
from .assembly import DIGEST_BYTES
from .packets import Value

# Takes, the fields of a plain /done, or an error.
Outcome = list[Take] | dict[str, Value] | MotifbridgeError

_OVERHEAD_BYTES = 400
_LIFE_SECONDS = limits.KEPT_SECONDS + 5  # a request repeated at the last moment has time to arrive


@dataclass(slots=True)
class Result:
    digests: bytes  # that of the request's own message, then one for each chunk
    packed: bytes = b""  # empty while it runs; compressed, since a knob can leave thousands
    milliseconds: float = 0.0
    touched: float = 0.0

    def has(self, position: int, digest: bytes) -> bool:
        return self.digests[DIGEST_BYTES * position : DIGEST_BYTES * (position + 1)] == digest

    @property
    def outcome(self) -> Outcome:
        return pickle.loads(zlib.decompress(self.packed))


class Results:
    def __init__(self) -> None:
        self._kept: OrderedDict[str, Result] = OrderedDict()
        self.size = 0

    def get(self, id: str) -> Result | None:
        return self._kept.get(id)

    def make_room(self) -> None:
        """Nothing goes before its ten minutes are up; a full store refuses new work instead."""
        while self._kept and time.monotonic() - next(iter(self._kept.values())).touched > _LIFE_SECONDS:
            id, result = self._kept.popitem(last=False)
            self.size -= _size(id, result)
        if self.size > limits.KEPT_BYTES:
            limit = f"{limits.KEPT_BYTES // 2**20} MiB"
            raise MotifbridgeError(f"the last ten minutes' results fill their limit of {limit}; wait a little", "busy")

    def keep(self, id: str, result: Result, outcome: Outcome) -> None:
        result.packed, result.touched = zlib.compress(pickle.dumps(outcome), 1), time.monotonic()
        if replaced := self._kept.pop(id, None):
            self.size -= _size(id, replaced)
        self._kept[id] = result
        self.size += _size(id, result)

    def take(self, id: str, number: int) -> Take:
        result = self._kept.get(id)
        takes = result.outcome if result else None
        if not result or not isinstance(takes, list):
            raise MotifbridgeError(f"request is {quoted(id)}, which has no takes here; they are kept for ten minutes")
        if number > len(takes):
            raise MotifbridgeError(f"take is {number}; that request has {len(takes)}")
        result.touched = time.monotonic()
        self._kept.move_to_end(id)
        return takes[number - 1]


def _size(id: str, result: Result) -> int:
    return _OVERHEAD_BYTES + len(id) + len(result.digests) + len(result.packed)

"""A request that is arriving in pieces, in any order and perhaps twice."""

from __future__ import annotations

import asyncio
import hashlib
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from motifbridge_models.music.clip import MAX_NOTES, Clip
from motifbridge_models.music.details import parse_pedal, with_pedal
from motifbridge_models.music.errors import MotifbridgeError

from .. import limits
from ..parameters import Parameter
from .packets import Value
from .sockets import Peer
from .wire import fours

CHUNKS = Parameter("chunks", "int", "How many /notes messages the request has", 0, high=limits.CHUNKS)
PEDAL = Parameter(
    "pedal",
    "text",
    'The sustain pedal\'s presses in each part, in ticks: "0: 96-3792 3936-7632; 2: 0-960"',
    high=500_000,
)
_INDEX = Parameter("a /notes index", "int", "", high=limits.CHUNKS - 1)
_TAKE = Parameter("a /notes take", "int", "")
_PART = Parameter("a /notes part", "int", "", high=limits.PARTS - 1)
_NUMBER_BYTES = 8  # as a chunk holds it
_MOST_LISTED = 32  # missing chunks, in one error
DIGEST_BYTES = 8


def digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=DIGEST_BYTES).digest()


def conflict(id: str) -> MotifbridgeError:
    return MotifbridgeError(f"the id {id!r} was already used with other content; give each request its own")


@dataclass(frozen=True)
class Chunk:
    index: int
    part: int
    values: array[float]

    @classmethod
    def read(cls, arguments: Sequence[Value]) -> Chunk:
        if len(arguments) < 3 or (len(arguments) - 3) % 4:
            raise MotifbridgeError(
                f"/notes has {len(arguments)} values after its id; "
                "use index, 0, part, and then pitch start duration velocity for each note"
            )
        index, _, part = (kind.read(value) for kind, value in zip((_INDEX, _TAKE, _PART), arguments, strict=False))
        try:
            return cls(index, part, array("d", map(float, arguments[3:])))
        except ValueError:
            raise MotifbridgeError(f"/notes chunk {index} has text where a note's numbers should be") from None

    @property
    def digest(self) -> bytes:
        return digest(bytes([self.part]) + self.values.tobytes())


@dataclass(frozen=True)
class Head:
    """The message that names the operation."""

    name: str
    given: Mapping[str, Value]
    chunks: int

    @property
    def digest(self) -> bytes:
        given = sorted((name, str(value).removesuffix(".0")) for name, value in self.given.items())
        return digest(repr((self.name, given, self.chunks)).encode())


@dataclass
class Assembly:
    peer: Peer
    began: float
    head: Head | None = None
    chunks: dict[int, Chunk] = field(default_factory=dict)
    size: int = 0  # in bytes
    fault: MotifbridgeError | None = None  # of a chunk; told once the request says where to answer
    answered: bool = False  # with an error; pieces that trail in cause no second one
    timer: asyncio.TimerHandle | None = None

    def add(self, id: str, chunk: Chunk) -> None:
        if chunk.index in self.chunks:
            if self.chunks[chunk.index] != chunk:
                raise conflict(id)
        elif self.size + _NUMBER_BYTES * len(chunk.values) > 4 * _NUMBER_BYTES * MAX_NOTES:
            raise MotifbridgeError(f"the request has more notes than the limit of {MAX_NOTES}", "limit")
        else:
            self.chunks[chunk.index] = chunk
            self.size += _NUMBER_BYTES * len(chunk.values)

    def is_whole(self) -> bool:
        if self.head is None or len(self.chunks) < self.head.chunks:
            return False
        if (last := max(self.chunks, default=-1)) >= self.head.chunks:
            raise MotifbridgeError(f"chunks is {self.head.chunks}, but /notes chunk {last} arrived; count from 0")
        return True

    def what_is_missing(self) -> MotifbridgeError:
        if self.head is None:
            return MotifbridgeError("/notes arrived, but the request that they belong to did not", "incomplete")
        missing = [str(index) for index in range(self.head.chunks) if index not in self.chunks]
        listing = ", ".join(missing[:_MOST_LISTED]) + (" and more" if len(missing) > _MOST_LISTED else "")
        return MotifbridgeError(f"/notes chunk {listing} of {self.head.chunks} did not arrive", "incomplete")

    def parts(self) -> list[list[tuple[float, ...]]]:
        parts: list[list[tuple[float, ...]]] = [
            [] for _ in range(max((c.part for c in self.chunks.values()), default=0) + 1)
        ]
        for _, chunk in sorted(self.chunks.items()):
            parts[chunk.part] += fours(chunk.values)
        return parts

    def clip(self) -> tuple[Clip, list[int]]:
        """The clip, and where each note of part 0, in the order sent, stands in it."""
        parts = self.parts()
        clip = Clip(parts[0], others=parts[1:])
        clip = with_pedal(clip, parse_pedal(PEDAL.read(self.head.given.get(PEDAL.name, "")))) if self.head else clip
        if not self.head or "lock" not in self.head.given:
            return clip, []
        order = sorted(range(len(parts[0])), key=lambda i: [round(parts[0][i][column]) for column in (1, 0, 2, 3)])
        return clip, sorted(range(len(order)), key=order.__getitem__)

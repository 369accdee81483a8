"""The life of a request: gathered, run once, answered once, and answered again when it is repeated."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from motifbridge_models.music.errors import MotifbridgeError

from .. import limits
from .assembly import Assembly, Chunk, Head, conflict
from .packets import Value
from .results import Outcome, Result, Results
from .sockets import Peer
from .wire import error_packet, named, take_packets

log = logging.getLogger(__name__)

_WAIT_SECONDS = 1.0
_LINGER_SECONDS = 30.0  # the pieces of an incomplete request wait this long for it to be sent again
_REPEAT_SECONDS = 0.05  # a repeat waits for its chunks, which may show that it is no repeat
_CHUNK_OVERHEAD_BYTES = 256  # so that empty chunks count too
_PASSING = ("busy", "worker", "cancelled")  # errors after which the same request may succeed


def answer(peer: Peer, id: str, name: str, outcome: Outcome, milliseconds: float = 0.0, quiet: bool = False) -> None:
    """Sends the outcome, and writes the request's one log line."""
    if isinstance(outcome, MotifbridgeError):
        packets, summary = [error_packet(id, outcome)], f"{outcome.code}: {outcome}"
    elif isinstance(outcome, dict):
        packets, summary = [named("/done", [id], outcome)], "done"
    else:
        packets = take_packets(id, outcome, milliseconds)
        summary = f"{len(outcome)} take{'s' * (len(outcome) != 1)}, {milliseconds:.0f} ms"
    peer.send(packets)
    log.log(logging.DEBUG if quiet else logging.INFO, "%s %r: %s", name, id, summary)


@dataclass
class _Running:
    result: Result
    peers: list[Peer]
    task: asyncio.Future[Outcome]


class Requests:
    def __init__(self, results: Results, run: Callable[[Assembly], Awaitable[Outcome]]) -> None:
        self._results, self._run = results, run
        self._arriving: dict[str, Assembly] = {}
        self._running: dict[str, _Running] = {}

    def _known(self, id: str) -> Result | None:
        return self._running[id].result if id in self._running else self._results.get(id)

    def on_chunk(self, id: str, arguments: Sequence[Value], peer: Peer) -> None:
        try:
            chunk, known = Chunk.read(arguments), self._known(id)
            if known and known.has(1 + chunk.index, chunk.digest):
                return
            if known:
                raise conflict(id)
            self._assembly(id, peer).add(id, chunk)
        except MotifbridgeError as error:
            assembly = self._assembly(id, peer)
            assembly.fault = assembly.fault or error
        self._advance(id)

    def on_head(self, id: str, head: Head, peer: Peer) -> None:
        known, arriving = self._known(id), self._arriving.get(id)
        if (known and not known.has(0, head.digest)) or (arriving and arriving.head not in (None, head)):
            if known and arriving:
                self._drop(id)
            raise conflict(id)
        assembly = self._assembly(id, peer)
        assembly.head, assembly.peer = head, peer
        self._advance(id)

    def refuse(self, id: str, error: MotifbridgeError, peer: Peer, name: str) -> None:
        """Answers a request whose own message is bad. Its chunks, early or late, then cause no second error."""
        answer(peer, id, name, error)
        arriving = self._arriving.get(id)
        if id and (not arriving or not arriving.head) and len(self._arriving) < limits.UNFINISHED_REQUESTS:
            self._drop(id)
            self._assembly(id, peer).answered = True
            self._after(id, _WAIT_SECONDS, self._drop)

    def running(self, id: str) -> asyncio.Future[Outcome] | None:
        return self._running[id].task if id in self._running else None

    def cancel(self, id: str) -> bool:
        if id in self._running:
            return self._running[id].task.cancel()
        if (assembly := self._arriving.get(id)) and assembly.head:
            assembly.fault = MotifbridgeError("the request was cancelled", "cancelled")
            self._advance(id)
            return True
        return False

    def _assembly(self, id: str, peer: Peer) -> Assembly:
        if id not in self._arriving:
            self._arriving[id] = Assembly(peer, time.perf_counter())
        while len(self._arriving) > limits.UNFINISHED_REQUESTS or self._arriving_bytes() > limits.UNFINISHED_BYTES:
            self._evict(keeping=id)
        return self._arriving[id]

    def _arriving_bytes(self) -> int:
        return sum(assembly.size + _CHUNK_OVERHEAD_BYTES * len(assembly.chunks) for assembly in self._arriving.values())

    def _evict(self, keeping: str) -> None:
        id = next(id for id in self._arriving if id != keeping)
        limit = f"{limits.UNFINISHED_REQUESTS} requests and {limits.UNFINISHED_BYTES // 2**20} MiB"
        self._fail(id, MotifbridgeError(f"dropped as the oldest unfinished request; the limit is {limit}", "limit"))
        self._drop(id)

    def _after(self, id: str, seconds: float, then: Callable[[str], None]) -> None:
        assembly = self._arriving[id]
        if assembly.timer:
            assembly.timer.cancel()
        assembly.timer = asyncio.get_running_loop().call_later(seconds, then, id)

    def _drop(self, id: str) -> None:
        if (assembly := self._arriving.pop(id, None)) and assembly.timer:
            assembly.timer.cancel()

    def _fail(self, id: str, error: MotifbridgeError) -> None:
        assembly = self._arriving[id]
        if not assembly.answered:
            answer(assembly.peer, id, f"/{assembly.head.name if assembly.head else 'notes'}", error)
        assembly.head, assembly.answered = None, True

    def _advance(self, id: str) -> None:
        assembly = self._arriving[id]
        assembly.answered &= assembly.head is None
        try:
            if assembly.head and assembly.fault:
                raise assembly.fault
            if assembly.head and self._known(id):
                self._after(id, _REPEAT_SECONDS, self._repeat)
            elif assembly.is_whole():
                self._start(id, assembly)
            else:
                self._after(id, _WAIT_SECONDS, self._give_up)
        except MotifbridgeError as error:
            self._fail(id, error)
            assembly.fault, assembly.size = None, 0
            assembly.chunks.clear()
            self._after(id, _WAIT_SECONDS, self._drop)

    def _give_up(self, id: str) -> None:
        assembly = self._arriving[id]
        self._fail(id, assembly.fault or assembly.what_is_missing())
        assembly.fault = None
        self._after(id, _LINGER_SECONDS, self._drop)

    def _repeat(self, id: str) -> None:
        assembly = self._arriving[id]
        if id in self._running:
            self._running[id].peers += [assembly.peer] * (assembly.peer not in self._running[id].peers)
        elif (result := self._results.get(id)) and assembly.head:
            answer(assembly.peer, id, f"/{assembly.head.name} (repeated)", result.outcome, result.milliseconds)
        else:
            return self._advance(id)
        self._drop(id)

    def _start(self, id: str, assembly: Assembly) -> None:
        assert assembly.head
        self._results.make_room()
        self._drop(id)
        result = Result(assembly.head.digest + b"".join(chunk.digest for _, chunk in sorted(assembly.chunks.items())))
        task = asyncio.ensure_future(self._run(assembly))
        self._running[id] = _Running(result, [assembly.peer], task)
        task.add_done_callback(lambda _: self._finish(id, f"/{assembly.head and assembly.head.name}", assembly.began))

    def _finish(self, id: str, name: str, began: float) -> None:
        running = self._running.pop(id)
        outcome = outcome_of(running.task, name)
        running.result.milliseconds = 1000 * (time.perf_counter() - began)
        for peer in running.peers:
            answer(peer, id, name, outcome, running.result.milliseconds)
        if not isinstance(outcome, MotifbridgeError) or outcome.code not in _PASSING:
            self._results.keep(id, running.result, outcome)


def outcome_of(task: asyncio.Future[Outcome], name: str) -> Outcome:
    if task.cancelled():
        return MotifbridgeError("the request was cancelled", "cancelled")
    error = task.exception()
    if error is None:
        return task.result()
    if isinstance(error, MotifbridgeError):
        return error
    log.error("%s failed", name, exc_info=error)
    return MotifbridgeError(f"{name} failed: {error!r}", "internal")

"""The server's side of the worker: a fair queue, cancelling, and a restart when the process dies."""

import asyncio
import logging
import pickle
import sys
import time
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.take import Take

from .. import limits
from ..job import Job
from .messages import HEADER, WARM_UP, framed

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 0.25  # a job that has run for longer lets other clients pass
_DEEPEST = 8  # jobs inside one another


@dataclass(eq=False)
class _Ticket:
    job: Job
    client: Hashable
    live: bool
    outcome: asyncio.Future[list[Take]] = field(default_factory=asyncio.Future)
    sent_at: float = 0.0


class WorkerHandle:
    """For the event loop's thread only."""

    def __init__(self, device: str) -> None:
        self.wanted_device = device
        self.device: asyncio.Future[str] = asyncio.Future()  # done once the models are warm
        self._pipe: asyncio.StreamWriter | None = None
        self._waiting: list[_Ticket] = []
        self._running: dict[int, _Ticket] = {}
        self._served: Counter[Hashable] = Counter()
        self._numbers = count(WARM_UP + 1)
        self._timer: asyncio.TimerHandle | None = None

    @property
    def load(self) -> int:
        return len(self._waiting) + len(self._running)

    async def run(self, job: Job, client: Hashable, live: bool = False) -> list[Take]:
        """Cancelling the caller cancels the job."""
        own = sum(ticket.client == client for ticket in self._waiting)
        if not live and (len(self._waiting) >= limits.QUEUED or own >= limits.QUEUED_PER_CLIENT):
            limit = f"{limits.QUEUED_PER_CLIENT} for each client and {limits.QUEUED} in all"
            raise MotifbridgeError(f"too many requests are waiting; the limit is {limit}", "busy")
        ticket = _Ticket(job, client, live)
        self._waiting.append(ticket)
        self._dispatch()
        try:
            return await ticket.outcome
        finally:
            if ticket in self._waiting:
                self._waiting.remove(ticket)
            for number, running in self._running.items():
                if running is ticket and self._pipe:
                    self._pipe.write(framed((number, None)))

    def _may_start(self, ticket: _Ticket) -> bool:
        running = list(self._running.values())
        if not running or any(other.live for other in running):
            return not running
        slow = len(running) < _DEEPEST and time.perf_counter() - running[-1].sent_at > _PATIENCE_SECONDS
        return ticket.live or (slow and all(other.client != ticket.client for other in running))

    def _dispatch(self) -> None:
        """Live work first; then clients take turns."""
        while self._pipe and self._waiting:
            ready = filter(self._may_start, self._waiting)
            if not (ticket := min(ready, key=lambda each: (not each.live, self._served[each.client]), default=None)):
                if self._timer:
                    self._timer.cancel()
                self._timer = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS / 4, self._dispatch)
                return
            self._waiting.remove(ticket)
            number, ticket.sent_at = next(self._numbers), time.perf_counter()
            self._running[number], self._served[ticket.client] = ticket, number
            self._served = Counter({other.client: self._served[other.client] for other in (ticket, *self._waiting)})
            self._pipe.write(framed((number, ticket.job)))

    async def supervise(self) -> None:
        """Keeps a worker alive until cancelled. Raises if one cannot start."""
        while True:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __package__, self.wanted_device),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
            )
            try:
                await self._serve(process)
            except asyncio.IncompleteReadError:
                if not self.device.done():
                    raise MotifbridgeError("the model process ended while it was starting", "worker") from None
            finally:
                was_warm, self._pipe = self._pipe is not None, None
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
            log.warning("the model process ended; starting another")
            for ticket in self._running.values():
                if not ticket.outcome.done():
                    ticket.outcome.set_exception(MotifbridgeError("the model process died; ask again", "worker"))
            self._running.clear()
            await asyncio.sleep(0 if was_warm else 1)

    async def _serve(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdout
        while True:
            size = int.from_bytes(await process.stdout.readexactly(HEADER))
            number, outcome = pickle.loads(await process.stdout.readexactly(size))
            if number == WARM_UP and isinstance(outcome, Exception):
                raise outcome
            if number == WARM_UP:
                self._pipe = process.stdin
                self.device = asyncio.Future() if self.device.done() else self.device
            future = self.device if number == WARM_UP else self._running.pop(number).outcome
            if not future.done():
                (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)
            self._dispatch()

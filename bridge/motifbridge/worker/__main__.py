"""The worker: runs jobs on one thread, and ends when the server's pipe closes.

A job that arrives while another runs is run at once, inside it, at its next checkpoint. That is how live
work goes ahead; the server decides what to send.
"""

import logging
import os
import pickle
import sys
from queue import Empty, SimpleQueue
from threading import Thread
from typing import BinaryIO

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.runtime.device import choose_device
from motifbridge_models.runtime.runners import Runners

from ..job import Job
from .messages import HEADER, WARM_UP, framed
from .nudging import Nudger
from .warm_up import warm_up

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, answers: BinaryIO) -> None:
        self.answers = answers
        self.jobs: SimpleQueue[tuple[int, Job]] = SimpleQueue()
        self.cancelled: set[int] = set()
        self.running: list[int] = []
        self.nudger = Nudger(self.is_awaited, self.checkpoint, self.outcome.__code__)

    def listen(self, requests: BinaryIO) -> None:
        while header := requests.read(HEADER):
            number, job = pickle.loads(requests.read(int.from_bytes(header)))
            if job is None:
                self.cancelled.add(number)
            else:
                self.jobs.put((number, job))
            self.nudger.look.set()
        os._exit(0)

    def work(self, device: str) -> None:
        try:
            self.runners = Runners(choose_device(device), self.checkpoint)
            warm_up(self.runners)
        except MotifbridgeError as error:
            return self.answer(WARM_UP, error)
        except Exception as error:
            log.exception("warming up failed")
            cause = f"the models do not start: {error!r}; run `motifbridge doctor`"
            return self.answer(WARM_UP, MotifbridgeError(cause, "worker"))
        self.answer(WARM_UP, self.runners.device)
        while True:
            self.run(*self.jobs.get())

    def is_awaited(self) -> bool:
        """Whether a running job has been cancelled, or another waits to run inside it."""
        return bool(self.running) and (not self.jobs.empty() or not self.cancelled.isdisjoint(self.running[:]))

    def checkpoint(self) -> None:
        try:
            while True:
                self.run(*self.jobs.get_nowait())
        except Empty:
            if self.running and self.running[-1] in self.cancelled:
                raise MotifbridgeError("cancelled", "cancelled") from None

    def run(self, number: int, job: Job) -> None:
        self.running.append(number)
        device = self.runners.device
        try:
            self.send(self.outcome(number, job))
        except MotifbridgeError as error:
            self.answer(number, error)
        except Exception as error:
            log.exception("%s failed", job.operation)
            self.answer(number, MotifbridgeError(f"{job.operation} failed: {error!r}", "internal"))
        self.cancelled.discard(self.running.pop())
        if self.runners.device != device:
            self.answer(WARM_UP, self.runners.device)

    def outcome(self, number: int, job: Job) -> bytes:
        return framed((number, job.run(self.runners)))

    def answer(self, number: int, outcome: object) -> None:
        self.send(framed((number, outcome)))

    def send(self, message: bytes) -> None:
        self.answers.write(message)
        self.answers.flush()


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    # Whatever a library prints must not land among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    worker = Worker(answers)
    Thread(target=worker.listen, args=(os.fdopen(os.dup(sys.stdin.fileno()), "rb"),), daemon=True).start()
    worker.work(sys.argv[1])


if __name__ == "__main__":
    main()

"""A server in a child process, for the demo, the benchmarks and the tests."""

import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Thread
from typing import IO

from motifbridge_models.music.errors import MotifbridgeError

_EXIT_SECONDS = 15  # to end its notes and its worker, before it is killed


@dataclass(frozen=True)
class Spawned:
    process: subprocess.Popen[str]
    port: int
    log: list[str]  # grows as the server writes


@contextmanager
def spawned_server(*options: str, env: Mapping[str, str] | None = None) -> Iterator[Spawned]:
    """On a free port, so that it never meets a server that the user has running."""
    command = [sys.executable, "-P", "-m", "motifbridge", "serve", "--port", "0", *options]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace", env=env)
    assert process.stderr
    log: list[str] = []
    reader = Thread(target=_read_to_the_end, args=(process.stderr, log), daemon=True)
    try:
        try:
            port = _port_in(process.stderr, log)
        finally:
            reader.start()
        yield Spawned(process, port, log)
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_EXIT_SECONDS)
        process.kill()
        process.wait()
        reader.join(2)


def _port_in(pipe: IO[str], log: list[str]) -> int:
    for line in pipe:
        log.append(line)
        if listening := re.search(r"listening on \S+:(\d+)", line):
            return int(listening[1])
    raise MotifbridgeError(f"the server did not start: {''.join(log).strip()}")


def _read_to_the_end(pipe: IO[str], log: list[str]) -> None:
    """Only the reader may close the pipe: anyone else would wait for as long as a descendant holds it open."""
    with pipe:
        log.extend(pipe)

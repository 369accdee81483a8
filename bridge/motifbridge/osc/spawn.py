"""A server in a child process, for the demo, the benchmarks and the tests."""

import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Thread

from motifbridge_models.music.errors import MotifbridgeError


@dataclass(frozen=True)
class Spawned:
    process: subprocess.Popen[str]
    port: int
    log: list[str]  # grows as the server writes


@contextmanager
def spawned_server(*options: str, env: Mapping[str, str] | None = None) -> Iterator[Spawned]:
    """On a free port, so that it never meets a server that the user has running."""
    command = [sys.executable, "-P", "-m", "motifbridge", "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace", env=env) as process:
        assert process.stderr
        log: list[str] = []
        reader = Thread(target=log.extend, args=(process.stderr,), daemon=True)
        try:
            for line in process.stderr:
                log.append(line)
                if listening := re.search(r"listening on \S+:(\d+)", line):
                    break
            else:
                raise MotifbridgeError(f"the server did not start: {''.join(log).strip()}")
            reader.start()
            yield Spawned(process, int(listening[1]), log)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(15)
            process.kill()
            if reader.is_alive():
                reader.join(5)

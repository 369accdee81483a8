"""The server's processes: starting twice, dying, and being killed."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from motifbridge import MotifbridgeError
from motifbridge.examples import MELODY, MOTIF
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from tests.support.jack import wait_until
from tests.support.processes import is_alive, worker_of


def test_a_second_server_says_who_has_the_port(server):
    command = [sys.executable, "-m", "motifbridge", "serve", "--port", str(server.port), "--midi", "none"]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert f"(process {server.process.pid}) has port {server.port}; choose another with --port" in second.stderr


def test_a_killed_worker_fails_its_request_and_is_replaced(server, client):
    with Client(port=server.port) as other, ThreadPoolExecutor() as pool:
        worker = worker_of(server)
        os.kill(worker, signal.SIGSTOP)
        pending = pool.submit(other.request, "extend", MELODY)
        wait_until(lambda: client.control("status")["working"])
        os.kill(worker, signal.SIGKILL)
        with pytest.raises(MotifbridgeError, match="died"):
            pending.result()
    assert client.request("vary", MOTIF).takes


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_server(ending):
    with spawned_server("--midi", "none") as server:
        with Client(port=server.port) as client:
            client.control("status")
        worker = worker_of(server)
        server.process.send_signal(ending)
        assert server.process.wait(30) == (-9 if ending == signal.SIGKILL else 0)
        wait_until(lambda: not is_alive(worker))
    assert "Traceback" not in "".join(server.log)


def test_the_process_that_owns_the_ports_loads_no_model_library(server):
    with open(f"/proc/{server.process.pid}/maps") as maps:  # noqa: PTH123
        assert not any(library in line for line in maps for library in ("libtorch", "onnxruntime"))

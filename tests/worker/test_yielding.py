"""A real worker, with a job that never comes to a checkpoint by itself."""

import pickle
import subprocess
import sys

import pytest

from motifbridge.examples import MOTIF
from motifbridge.job import Job
from motifbridge.operations import OPERATIONS
from motifbridge.worker.messages import HEADER, WARM_UP, framed
from tests.support.jack import wait_until

VARY = Job.of(OPERATIONS["vary"], MOTIF, {"seed": 1})
ENDLESS = """
from pathlib import Path

class Endless:
    def run(self, runners):
        Path("running").touch()
        while True:
            sum(range(100))
"""


@pytest.fixture
def worker(tmp_path):
    (tmp_path / "endless.py").write_text(ENDLESS)
    command = [sys.executable, "-m", "motifbridge.worker", "cpu"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process


def test_a_job_in_plain_python_lets_another_pass_and_can_be_cancelled(worker, runners, tmp_path, monkeypatch):
    def send(*message):
        worker.stdin.write(framed(message))
        worker.stdin.flush()

    def answer():
        return pickle.loads(worker.stdout.read(int.from_bytes(worker.stdout.read(HEADER))))

    monkeypatch.syspath_prepend(tmp_path)
    assert answer() == (WARM_UP, "cpu")
    send(1, __import__("endless").Endless())
    wait_until((tmp_path / "running").exists)
    send(2, VARY)
    assert answer() == (2, VARY.run(runners))
    send(1, None)
    number, error = answer()
    assert (number, error.code) == (1, "cancelled")
    send(3, VARY)
    assert answer() == (3, VARY.run(runners))

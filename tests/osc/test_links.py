"""Each way in survives what a client, or a clean-up of the disk, can do to it."""

import secrets
import shutil
import socket
import struct
import subprocess
import sys

from motifbridge.examples import MOTIF
from motifbridge.osc import spawn
from motifbridge.osc.client import Client
from motifbridge.osc.framing import Framing
from motifbridge.osc.mailbox import mailbox_folder
from motifbridge.osc.packets import encode
from motifbridge_models.music.files import write_whole
from tests.support.jack import wait_until


def test_clients_that_reset_before_they_are_accepted_leave_the_port_open(server):
    at_once = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
    for _ in range(50):
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
    with Client(port=server.port) as client:
        assert client.request("vary", MOTIF).takes


def test_a_deleted_mailbox_comes_back(server):
    folder, name = mailbox_folder(server.port), secrets.token_hex(4)
    shutil.rmtree(folder)
    wait_until(folder.is_dir)
    write_whole(folder / f"{name}.0.in", Framing().frame(encode("/stop", [name])))
    wait_until((folder / f"{name}.0.out").exists)
    assert (folder / f"{name}.0.out").read_bytes() == Framing().frame(encode("/done", [name]))


def test_a_server_ends_though_a_descendant_holds_its_pipe(monkeypatch, tmp_path):
    holder = f"import os, time\nwhile os.path.exists({str(tmp_path / 'hold')!r}): time.sleep(0.05)"
    server = f"""
import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", {holder!r}], stderr=sys.stderr)
print("listening on nowhere:1", file=sys.stderr, flush=True)
time.sleep(60)
"""
    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda _, **options: start([sys.executable, "-c", server], **options))
    (tmp_path / "hold").touch()
    with spawn.spawned_server() as spawned:
        pass
    (tmp_path / "hold").unlink()
    assert spawned.process.poll() is not None

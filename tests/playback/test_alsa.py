"""Real ALSA ports, heard and played by alsa-utils. Where there is no sequencer, `scripts/alsa` runs these."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from motifbridge import Clip
from motifbridge.examples import MOTIF
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from motifbridge.playback.opening import open_ports
from motifbridge.playback.player import Player
from motifbridge.playback.ports import MidiChoice
from tests.support.jack import need, wait_until

pytestmark = pytest.mark.skipif(not Path("/dev/snd/seq").exists(), reason="needs the ALSA sequencer, or scripts/alsa")


@pytest.fixture(params=["rtmidi", "supriya_midi"])
def binding(request, monkeypatch):
    pytest.importorskip(request.param)
    if request.param != "rtmidi":
        monkeypatch.setitem(sys.modules, "rtmidi", None)


def address(client, port):
    """As alsa-utils want it, "128:0", or None."""
    listing = subprocess.run(["aconnect", "--list"], capture_output=True, text=True, check=True).stdout
    found = re.search(rf"client (\d+): '{client}'.*\n +(\d+) '{port} *'", listing)
    return found and f"{found[1]}:{found[2]}"


@contextmanager
def listener(log, *options):
    """Yields a function that gives the pitches of the events of one kind so far."""
    need("aseqdump")
    with log.open("w") as file, subprocess.Popen(["aseqdump", *options], stdout=file) as process:
        try:
            wait_until(lambda: address("aseqdump", "aseqdump"))
            yield lambda kind: list(map(int, re.findall(rf"Note {kind} +\d+, note (\d+)", log.read_text())))
        finally:
            process.terminate()


def test_a_server_plays_its_take_on_a_virtual_port(tmp_path):
    with spawned_server("--midi", "alsa") as server, Client(port=server.port, timeout=200) as client:
        assert client.control("status")["ports"] == "motifbridge:out, motifbridge:out2, motifbridge:in"
        with listener(tmp_path / "log", "--port", address("motifbridge", "out")) as heard:
            (take,) = client.request("vary", MOTIF, play=1).takes
            wait_until(lambda: len(heard("off")) == len(take.notes))
            assert heard("on") == [note.pitch for note in take.notes]
    assert not address("motifbridge", "out") and "Traceback" not in "".join(server.log)


def test_the_input_hears_and_closes_in_the_middle_of_a_flood(binding, tmp_path):
    Clip([(60 + n % 12, 10 * n, 10) for n in range(4000)]).write(tmp_path / "flood.mid")
    heard = []
    ports = open_ports(MidiChoice("alsa"), Player(), lambda seconds, message: heard.append(message))
    with subprocess.Popen(["aplaymidi", "--port", address("motifbridge", "in"), tmp_path / "flood.mid"]) as player:
        wait_until(lambda: len(heard) > 50)
        ports.close()
        player.terminate()
    assert [message[1] for message in heard if message[0] == 0x90 and message[2]][:3] == [60, 61, 62]
    assert not address("motifbridge", "in")


def test_a_named_port_is_taken_when_it_comes_and_let_go_when_it_goes(binding, tmp_path):
    ports = open_ports(MidiChoice("alsa", out="aseqdump"), Player())
    for _ in range(2):
        wait_until(lambda: "waiting for the MIDI port 'aseqdump'" in ports.advice)
        with listener(tmp_path / "log"):
            assert "aseqdump" in wait_until(lambda: ports.names)[0]
    ports.close()

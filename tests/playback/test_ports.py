"""Real JACK, read by an independent client."""

import signal
import subprocess

import pytest

from motifbridge import Clip, MotifbridgeError
from motifbridge.examples import MOTIF, PIANO
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from tests.support.jack import RATE, Probe, need, running_jackd, wait_until

LONG_NOTE = Clip([(60, 0, 3840 * 8), (64, 3840 * 8, 3840)])


def test_the_server_outlives_jack_and_gets_its_ports_back():
    with running_jackd() as first, spawned_server("--midi", "jack") as server, Client(port=server.port) as client:
        request = client.request("vary", MOTIF).id
        client.control("play", request=request, loop=1)
        first.terminate()
        first.wait()
        wait_until(lambda: not client.control("status")["ports"])
        with pytest.raises(MotifbridgeError, match="JACK server has gone"):
            client.control("play", request=request)
        assert client.request("vary", MOTIF).takes
        with running_jackd():
            wait_until(lambda: client.control("status")["ports"])
            with Probe("motifbridge:out") as probe:
                wait_until(probe.strikes)


def test_ctrl_c_ends_every_note():
    with running_jackd(), spawned_server("--midi", "jack") as server:
        wait_until(lambda: "warm" in server.log[-1])
        with Client(port=server.port) as client, Probe("motifbridge:out") as probe:
            client.control("play", request=client.request("extend", LONG_NOTE).id, context=1)
            wait_until(probe.hanging)
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(20) == 0
            assert not probe.hanging()


class TestOnJack:
    def test_oscsend_asks_and_a_jack_client_hears_exactly_the_take(self, jack_server):
        need("oscsend")

        def oscsend(address, *values):
            tags = "".join("s" if isinstance(value, str) else "i" for value in values)
            subprocess.run(
                ["oscsend", "127.0.0.1", str(jack_server.port), address, tags, *map(str, values)], check=True
            )

        with Client(port=jack_server.port) as client, Probe("motifbridge:out") as probe:
            (take,) = client.request("inpaint", PIANO, gap="5-6", seed=7, tempo=480).takes
            for index in range(3):
                oscsend("/notes", "liblo", index, 0, 0, *(v for note in PIANO.notes[index::3] for v in note))
            oscsend("/inpaint", "liblo", "chunks", 3, "gap", "5-6", "seed", 7, "tempo", 480, "play", 1)
            wait_until(lambda: len(probe.heard[0]) == 2 * len(take.notes))
        origin, frames = probe.strikes()[0][0], RATE / 8 / 960
        assert probe.strikes() == [
            (origin + (n.start - take.notes[0].start) * frames, n.pitch, n.velocity) for n in take.notes
        ]
        releases = sorted((frame, data[1]) for frame, data in probe.heard[0] if data[0] == 0x80)
        assert releases == sorted((origin + (n.end - take.notes[0].start) * frames, n.pitch) for n in take.notes)

    def test_two_voices_leave_on_two_ports(self, jack_server):
        with Client(port=jack_server.port) as client, Probe("motifbridge:out", "motifbridge:out2") as probe:
            (take,) = client.request("folk", bars=2, tempo=600, play=1).takes
            wait_until(lambda: [len(heard) for heard in probe.heard] == [2 * len(take.parts[part]) for part in (0, 1)])
        assert [pitch for _, pitch, _ in probe.strikes(1)] == [note.pitch for note in take.parts[1]]

    @pytest.mark.parametrize("control", ["stop", "panic"])
    def test_stopping_in_mid_note_leaves_none_hanging(self, jack_server, control):
        with Client(port=jack_server.port) as client, Probe("motifbridge:out") as probe:
            client.control("play", request=client.request("extend", LONG_NOTE).id, context=1)
            wait_until(probe.hanging)
            client.control(control)
            wait_until(lambda: not probe.hanging())
            assert (b"\xb5\x7b\0" in [data for _, data in probe.heard[0]]) == (control == "panic")

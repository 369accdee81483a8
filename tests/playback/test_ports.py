"""Real JACK, read by an independent client; and the rtmidi ports against a stand-in for mido's backend."""

import signal
import subprocess
import sys

import mido
import pytest

from motifbridge import Clip, MotifbridgeError
from motifbridge.examples import MOTIF, PIANO
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from motifbridge.perform.evolve import whole_take
from motifbridge.playback.pattern import Pattern
from motifbridge.playback.player import Player
from motifbridge.playback.ports import MidiChoice, open_ports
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


def test_without_midi_one_line_says_what_to_do(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert "loopMIDI" in open_ports(MidiChoice(), Player()).advice


class FakeBackend:
    """Only what we use of mido.Backend; one port can be unplugged."""

    def __init__(self, name, use_environ):
        FakeBackend.last, self.name, self.opened, self.sent, self.plugged = self, name, [], [], True

    def get_output_names(self):
        return ["Microsoft GS Wavetable Synth 0", "loopMIDI Port 1"][: 1 + self.plugged]

    def open_output(self, name, virtual=False, client_name=None, callback=None):
        self.opened.append((name, virtual, client_name))
        return self

    open_input, get_input_names = open_output, get_output_names

    def send(self, message):
        if not self.plugged:
            raise OSError("unplugged")
        self.sent.append(message.bytes())

    def close(self):
        pass


@pytest.mark.parametrize(
    ("platform", "choice", "api", "opened"),
    [
        (
            "darwin",
            MidiChoice(),
            "MACOSX_CORE",
            [(f"motifbridge {name}", True, "motifbridge") for name in ("out", "out2", "in")],
        ),
        ("win32", MidiChoice(out="LOOPMIDI"), "WINDOWS_MM", [("loopMIDI Port 1", False, None)]),
    ],
)
def test_rtmidi_ports_open_play_and_recover(monkeypatch, platform, choice, api, opened):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(mido, "Backend", FakeBackend)
    player = Player()
    ports, backend = open_ports(choice, player), FakeBackend.last
    assert (backend.name.split("/")[1], backend.opened) == (api, opened)
    player.play(ports.now(), Pattern.of(whole_take(Clip([(60, 0, 480, 70)], length=480), "test")), loop=True, tempo=600)
    wait_until(lambda: backend.sent)
    backend.plugged = False
    wait_until(lambda: len(backend.opened) > len(opened) or ports.advice)
    backend.plugged, backend.sent = True, []
    wait_until(lambda: [0x90, 60, 70] in backend.sent)
    player.stop(ports.now())
    ports.close()
    assert backend.sent[-1] == [0x80, 60, 0]


def test_a_named_port_that_is_missing_lists_the_others(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(mido, "Backend", FakeBackend)
    with pytest.raises(MotifbridgeError, match="there are: Microsoft GS"):
        open_ports(MidiChoice(out="IAC"), Player())

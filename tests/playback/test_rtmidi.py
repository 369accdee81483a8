"""Each system's rules against a stand-in for either binding; and the installed binding for real, over JACK."""

import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import pytest

from motifbridge import Clip
from motifbridge.perform.evolve import whole_take
from motifbridge.playback import rtmidi_ports
from motifbridge.playback.opening import open_ports
from motifbridge.playback.pattern import Pattern
from motifbridge.playback.player import Player
from motifbridge.playback.ports import MidiChoice
from motifbridge.playback.rtmidi_port import APIS, RtMidiPort
from motifbridge_models.music.key import Key
from tests.support.jack import Probe, wait_until

SYNTH = "Microsoft GS Wavetable Synth 0"
LOOP = Pattern.of(whole_take(Clip([(60, 0, 480, 70)], length=480), "test", Key(0)))


class RtMidiError(Exception):
    pass


@pytest.fixture(params=["rtmidi", "supriya_midi"])
def machine(request, monkeypatch):
    """`existing` are its ports, `open` ours by name, and `sent` what went to which."""
    machine = SimpleNamespace(existing=[SYNTH], open={}, sent=[], arriving=[], apis=set())

    class Port:
        name, is_virtual = None, False

        def __init__(self, api, client):
            machine.apis.add(api)

        def get_ports(self):
            return list(machine.existing)

        def open_port(self, number, own_name):
            assert self.name is None
            self.name = machine.existing[number]
            machine.open[self.name] = self

        def open_virtual_port(self, name):
            self.name, self.is_virtual, machine.open[name] = name, True, self

        def send_message(self, message):
            if not self.is_virtual and self.name not in machine.existing:
                raise RtMidiError("unplugged")
            machine.sent.append((self.name, list(message)))

        def get_message(self):
            return (machine.arriving.pop(), 0.0) if machine.arriving else None

        def close_port(self):
            machine.open.pop(self.name, None)
            self.name = None

        ignore_types = delete = lambda *_: None

    names = {api: api for api in APIS.values()}
    apis = {f"API_{api}": api for api in names} if request.param == "rtmidi" else {"RtMidiAPI": names}
    spec = ModuleSpec(request.param, None)
    binding = SimpleNamespace(__spec__=spec, MidiIn=Port, MidiOut=Port, RtMidiError=RtMidiError, **apis)
    monkeypatch.setitem(sys.modules, "rtmidi", None)
    monkeypatch.setitem(sys.modules, request.param, binding)
    monkeypatch.setattr(rtmidi_ports, "_LOOK_SECONDS", 0.01)
    monkeypatch.setattr(sys, "platform", "win32")
    return machine


def test_macos_gets_virtual_ports_that_play_and_hear(machine, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    player, heard = Player(), []
    ports = open_ports(MidiChoice(), player, lambda seconds, message: heard.append(message))
    assert ports.names == list(machine.open) == ["motifbridge out", "motifbridge out2", "motifbridge in"]
    machine.arriving.append([0x90, 64, 9])
    player.play(ports.now(), LOOP, loop=True, tempo=600)
    wait_until(lambda: machine.sent)
    player.stop(ports.now())
    ports.close()
    assert (machine.apis, heard, machine.open) == ({"MACOSX_CORE"}, [b"\x90\x40\x09"], {})
    assert machine.sent[-1] == ("motifbridge out", [0x80, 60, 0])


def test_windows_takes_its_usual_ports_unasked_when_loopmidi_starts(machine):
    ports = open_ports(MidiChoice(), Player())
    assert "'motifbridge out'" in ports.advice and "loopMIDI" in ports.advice and not ports.names
    machine.existing += ["motifbridge out2 1", "motifbridge out 10", "motifbridge in 2"]
    wait_until(lambda: len(ports.names) == 3)
    ports.close()
    assert (ports.names, ports.advice) == (["motifbridge out 10", "motifbridge out2 1", "motifbridge in 2"], "")


def test_a_named_port_is_waited_for_and_taken_again_after_it_was_unplugged(machine):
    player = Player()
    ports = open_ports(MidiChoice(out="LOOPMIDI"), player)
    assert f"there are: {SYNTH}" in ports.advice
    player.play(ports.now(), LOOP, loop=True, tempo=600)
    for _ in range(2):
        machine.existing, machine.sent = [SYNTH, "loopMIDI Port 1"], []
        wait_until(lambda: ("loopMIDI Port 1", [0x90, 60, 70]) in machine.sent)
        machine.existing = [SYNTH]
        wait_until(lambda: ports.advice)
    ports.close()


def test_a_binding_that_does_not_load_names_the_redistributable(machine, monkeypatch):
    monkeypatch.setitem(sys.modules, "rtmidi", None)
    monkeypatch.setitem(sys.modules, "supriya_midi", None)
    assert "Visual C++ Redistributable" in open_ports(MidiChoice(), Player()).advice


def test_the_installed_binding_sends_and_hears(jackd):
    pytest.importorskip("rtmidi", reason="supriya-midi brings a JACK library of its own, too old for today's servers")
    sender, listener = RtMidiPort("UNIX_JACK", "sender"), RtMidiPort("UNIX_JACK", "listener", is_input=True)
    sender.open_virtual("out", "sender:out")
    with Probe("sender:out") as probe:
        assert listener.open("PROBE:out", "in")
        heard = wait_until(lambda: probe.send([(0, [0xF8])]) and list(listener.received()))
        sender.send(b"\x90\x3c\x46")
        assert wait_until(probe.strikes)[0][1:] == (60, 70) and heard[0] == b"\xf8"
    for port in (sender, listener):
        port.close()
        port.delete()

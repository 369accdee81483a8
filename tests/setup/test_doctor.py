"""Every port here is that of a server that the tests started, or of a socket that they hold."""

import socket
import sys
from importlib import resources
from pathlib import Path

import numpy as np
import pytest

from motifbridge.playback.ports import MidiChoice
from motifbridge.setup import doctor
from motifbridge_models.runtime.runner import shipped_weights
from motifbridge_models.runtime.styles import style_path
from motifbridge_models.runtime.weights import Weights


def test_a_healthy_machine_passes(command, server, tmp_path):
    command("install", "ardour", "--to", tmp_path / "ardour", "--port", server.port)
    said, failure = command("doctor", "--port", server.port)
    assert failure is None, said
    assert all(f"ok    weights {model}:" in said for model in doctor.MODELS)
    assert f"(process {server.process.pid})" in said
    assert "ok    Ardour: the template is up to date" in said
    assert "fix: MIDI is off" in said
    assert "ok    takes: made" in said


def test_every_shipped_model_is_checked():
    graphs = Path(str(resources.files("motifbridge_models"))).rglob("graphs.zip")
    shipped = {path.with_name("weights.safetensors") for path in graphs}
    assert shipped == set(map(shipped_weights, doctor.MODELS))


def test_damaged_weights_and_styles_fail_with_their_fix(monkeypatch, tmp_path):
    whole = shipped_weights("inpaint").read_bytes()
    style_path("good").parent.mkdir(parents=True)
    style_path("good").write_bytes(whole)
    style_path("cut").write_bytes(whole[:-100])
    Weights({"w": np.array([np.nan], np.float32)}, {}, {}).write(style_path("nan"))
    monkeypatch.setattr(doctor, "shipped_weights", lambda model: tmp_path / "missing")
    findings = {finding.subject: finding for finding in doctor.check_weights()}
    assert findings.pop("style good").level == "ok"
    assert len(findings) == len(doctor.MODELS) + 2 and {finding.level for finding in findings.values()} == {"FAIL"}
    assert "install Motifbridge again" in findings["weights folk"].fix
    assert str(style_path("cut")) in findings["style cut"].fix


def test_a_port_that_another_program_has_fails(command, held_port):
    said, failure = command("doctor", "--port", held_port, "--midi", "none")
    assert f"FAIL  port {held_port}: another program" in said and f"port {held_port}" in failure


def test_a_program_that_listens_and_never_answers_fails(monkeypatch):
    monkeypatch.setattr(doctor, "_ANSWER_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert doctor.check_port(silent.getsockname()[1])[0].level == "FAIL"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a held port cannot be bound again")
def test_a_free_port_says_how_to_start_the_server_unless_its_udp_half_is_taken():
    with socket.socket() as reserved, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # ours, and yet free to listen on
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        assert doctor.check_port(port)[0].fix == f"motifbridge serve --port {port}"
        datagrams.bind(("127.0.0.1", port))
        assert doctor.check_port(port)[0].level == "FAIL"


def test_windows_without_ports_gets_the_loopmidi_steps(on):
    finding = doctor.check_midi(on("win32"), MidiChoice("none"), None)
    assert finding.level == "note" and "loopMIDI" in finding.fix and "motifbridge out" in finding.fix


@pytest.mark.realtime
def test_midi_before_and_after_jack_starts(places, request):
    assert "JACK" in doctor.check_midi(places, MidiChoice("jack"), None).fix
    request.getfixturevalue("jackd")
    finding = doctor.check_midi(places, MidiChoice("jack"), None)
    assert finding.level == "ok" and "motifbridge:out" in finding.found


def test_each_fault_of_a_template_has_its_fix(places, command):
    def ardour(port=9500):
        (finding,) = (finding for finding in doctor.check_templates(places, port) if finding.subject == "Ardour")
        return finding

    folder = places.config / "ardour7"
    assert ardour().level == "ok"
    folder.mkdir(parents=True)
    assert ardour().fix == "motifbridge install ardour"
    command("install", "ardour", "--port", 9500)
    assert ardour().level == "ok" and "uses port 9500, not 9501" in ardour(9501).found
    (folder / "scripts/motifbridge.lua").write_text("mine")
    assert ardour().level == "note" and "scripts/motifbridge.lua" in ardour().found
    (folder / "motifbridge/actions.lua").unlink()
    assert (ardour().level, ardour().fix) == ("FAIL", f'motifbridge install ardour --to "{folder}" --port 9500')

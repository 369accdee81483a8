"""Installing, starting the server from the panel, and losing it."""

import shlex
import socket
import subprocess
import sys

import pytest

from motifbridge.daw_templates.reaper import build
from tests.daw_templates.reaper.scenes import both_luas, generate, prepare, selected_item


@pytest.fixture
def free_port():
    """Bound but not listening, so that nothing else can answer on it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder


@pytest.fixture
def serverless(install, free_port):
    reaper = install(free_port.getsockname()[1])
    reaper.open_panel(until="The server is not running")
    return reaper


def test_the_build_is_reproducible_and_stays_in_reapers_folders():
    files = build.files()
    assert files == build.files() != build.files(9471)
    assert {name.rpartition("/")[0] for name in files} == {"Scripts/Motifbridge", "TrackTemplates"}
    armed_for_all_midi_and_monitoring = b"REC 1 5088 1 "  # a saved file's number, which is not the API's
    assert armed_for_all_midi_and_monitoring in files[f"TrackTemplates/{build.TRACK_TEMPLATE}"]


@both_luas
def test_with_no_server_there_is_a_message_and_few_retries(serverless):
    selected_item(serverless)
    serverless.action("extend")
    assert "Click Start server" in serverless.text
    for _ in range(240):
        serverless.tick(0.25)
    serverless.close_panel()
    assert 3 <= len(serverless.relay_ids) <= 12
    assert {key for section, key in serverless.ext_state if section == "clip_relay"} == {"id", "port"}


def test_the_panel_starts_the_server_survives_its_death_and_finds_the_next(serverless, free_port):
    reaper, processes = serverless, []
    item = selected_item(reaper)

    def execute(command, mode):
        processes.append(subprocess.Popen([*shlex.split(command), "--midi", "none"], stderr=subprocess.DEVNULL))
        return "259\n"

    reaper.execute = execute
    free_port.close()
    try:
        reaper.click("Start server")
        reaper.until("Ready", step=0.02)
        prepare(reaper, gap=2)
        before, reaper.relay_is_deaf = reaper.project.dump(), True
        reaper.click("Generate")
        processes[0].terminate()
        processes[0].wait()
        reaper.relay_is_deaf = False
        reaper.until("The server stopped answering", step=0.1)
        assert (reaper.project.dump(), reaper.project.history) == (before, [])
        reaper.click("Start server")
        reaper.until("Ready", step=0.02)
        generate(reaper, gap=2)
        assert len(item.takes) == 2
    finally:
        for process in processes:
            process.terminate()
            process.wait()


def test_paths_and_port_names_stay_single_arguments(install, free_port, monkeypatch):
    python, commands = "C:\\Users\\Zoë & 王\\py thon.exe", []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", python)
        reaper = install(port := free_port.getsockname()[1])
    reaper.system, reaper.execute = "Win64", lambda *call: commands.append(call) or "259\n"
    reaper.open_panel(until="The server is not running")
    reaper.enter("MIDI out", 'loop" --host "x')
    reaper.click("Start server")
    assert "remove its quote" in reaper.text
    reaper.enter("MIDI out", "loopMIDI Pört")
    reaper.click("Start server")
    assert commands == [(f'"{python}" -P -m motifbridge serve --port {port} "--midi-out=loopMIDI Pört"', -2)]
    for _ in range(300):
        reaper.tick(0.25)
    assert "The server did not start" in reaper.text


def test_a_python_that_has_gone_is_reported(serverless):
    serverless.click("Start server")
    assert "did not run" in serverless.text


def test_a_relay_that_hears_nothing_gives_way_to_the_mailbox(reaper):
    reaper.relay_is_deaf = True
    reaper.open_panel(until="Looking")
    reaper.until(lambda: not reaper.relay, step=0.25)
    reaper.until("mailbox")
    assert not [key for _, key in reaper.ext_state if key.startswith(("tx_", "rx_"))]


def test_a_server_that_comes_back_is_reached_by_tcp_even_if_the_mailbox_finds_it_first(reaper):
    reaper.open_panel()
    reaper.relay_is_deaf = True
    reaper.until("The server stopped answering", step=0.25)
    reaper.until(lambda: len(reaper.relay_ids) == 2 and not reaper.relay, step=0.25)
    reaper.relay_is_deaf = False
    reaper.until("Ready")
    assert "TCP" in reaper.text


def test_a_server_that_goes_silent_ends_the_request(reaper):
    selected_item(reaper)
    prepare(reaper, gap=2)
    reaper.relay_is_deaf = True
    reaper.click("Generate")
    reaper.until("The server stopped answering", step=0.25)
    reaper.until("Ready", step=0.1)
    assert "Cancel" not in reaper.text
    assert not reaper.project.history


def test_running_the_panel_again_closes_it_and_its_relay(reaper):
    reaper.open_panel()
    reaper.launch(reaper.folder / build.PANEL)
    reaper.tick()
    assert (reaper.window, reaper.relay, reaper.scripts) == (None, None, [])

"""What only Windows can show. `scripts/wine` runs these under Wine, as a user with an accent in their name."""

import os
import re
import secrets
import subprocess
import sys
from pathlib import Path

import pytest
from lupa import lua53

from motifbridge.daw_templates.ardour.build import files as ardour_files
from motifbridge.daw_templates.lua import bundle, quote
from motifbridge.daw_templates.reaper.build import files as reaper_files
from motifbridge.examples import MOTIF
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from tests.support.jack import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or scripts/wine")


def motifbridge(*arguments):
    command = [Path(sys.prefix, "Scripts", "motifbridge.exe"), *map(str, arguments)]
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=plain)


def lua(source):
    return lua53.LuaRuntime(encoding=None).execute(source if isinstance(source, bytes) else source.encode())


def test_the_three_installs_and_the_doctor_pass(server, tmp_path):
    folders = {daw: tmp_path / "李 José" / daw for daw in ("reaper", "live", "ardour")}
    for daw, folder in folders.items():
        done = motifbridge("install", daw, "--to", folder, "--port", server.port)
        assert f"In {folder}:" in done.stdout and any(folder.iterdir()), done.stderr  # and so the output is UTF-8
    doctor = motifbridge("doctor", "--port", server.port)
    assert doctor.returncode == 0 and "ok    takes: made" in doctor.stdout, doctor.stdout + doctor.stderr
    assert doctor.stdout.count("the template is up to date") == 3


def test_upgrading_an_open_device_names_it(tmp_path):
    motifbridge("install", "live", "--to", tmp_path)
    with (device := next(tmp_path.rglob("*.amxd"))).open("rb"):
        said = motifbridge("install", "live", "--to", tmp_path, "--port", 9999).stderr
    assert f"cannot change {device}" in said and "close the DAW" in said


@pytest.mark.parametrize("files", [ardour_files, reaper_files])
def test_stock_lua_is_answered_through_the_mailbox_that_a_template_names(server, files):
    folder = re.search(r'\["mailbox"\] = ("[^"]+")', b"".join(files(server.port).values()).decode())[1]
    name = quote(secrets.token_hex(6))
    script = f"""
        local client, outcome = require("client").new(require("mailbox").open({folder}, {name}), {name})
        local tracks = {{ {{ name = "Flute", chosen = true, notes = {{}} }} }}
        client:request("folk", {{ bars = 4 }}, tracks, function(result) outcome = result end)
        return function() assert(client:poll(), "the mailbox does not open") return outcome end"""
    assert len(wait_until(lua(bundle(script)))[b"takes"][1][b"parts"][1][b"added"]) > 0


def test_ardours_scripts_load_their_program_from_under_the_users_folder():
    folder = Path(os.environ["LOCALAPPDATA"], f"Ardour-{secrets.token_hex(4)}")
    (program := folder / "motifbridge" / "transport.lua").parent.mkdir(parents=True)
    program.write_text("return function() reported = true end")
    host = f"function ardour() end ARDOUR = {{ user_config_directory = function() return {quote(str(folder))} end }}\n"
    try:
        assert lua(host.encode() + ardour_files()["scripts/motifbridge_transport.lua"] + b"factory()() return reported")
    finally:
        program.unlink()
        program.parent.rmdir()
        folder.rmdir()


def test_the_server_answers_while_its_named_port_is_absent():
    with spawned_server("--midi-out", "not there yet") as server, Client(port=server.port) as client:
        assert "waiting for the MIDI port 'not there yet'" in client.control("status")["midi"]
        assert client.request("vary", MOTIF).takes


@pytest.mark.skipif("WINEPREFIX" not in os.environ, reason="it changes loopMIDI's settings")
@pytest.mark.parametrize(
    ("extras", "project"), [([], '"."'), (["train, plot"], '--torch-backend auto ".[train, plot]"')]
)
def test_the_installer_against_stand_ins_for_winget_and_uv(tmp_path, extras, project):
    import winreg

    (tmp_path / "winget.cmd").write_text('@echo winget %*>>"%~dp0calls"\n@copy "%~dp0later" "%~dp0uv.cmd"\n')
    (tmp_path / "later").write_text('@echo uv %*>>"%~dp0calls"\n@echo C:\\bin\n')
    (tmp_path / "motifbridge.cmd").write_text('@echo motifbridge %*>>"%~dp0calls"\n')
    installer, path = Path(__file__).parents[2] / "scripts" / "install.cmd", rf"{tmp_path};C:\windows\system32"
    done = subprocess.run([installer, *extras], env=os.environ | {"PATH": path}, capture_output=True)
    calls = [" ".join(line.split()) for line in (tmp_path / "calls").read_text().splitlines()]
    assert done.returncode == 0 and b"Done." in done.stdout, done
    assert [call.split()[-1] for call in calls if "winget" in call][-2:] == ["astral-sh.uv", "TobiasErichsen.loopMIDI"]
    assert f"uv tool install --force --reinstall-package motifbridge --python 3.12 {project}" in calls
    assert calls[-1] == "motifbridge doctor"
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Tobias Erichsen\loopMIDI\Ports") as ports:
        assert [winreg.QueryValueEx(ports, f"motifbridge {name}")[0] for name in ("out", "out2", "in")] == [1] * 3

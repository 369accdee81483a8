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
    return subprocess.run(command, capture_output=True, encoding="utf-8")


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
        client:request("folk", {{ bars = 4 }}, nil, function(result) outcome = result end)
        return function() assert(client:poll(), "the mailbox does not open") return outcome end"""
    assert len(wait_until(lua(bundle(script)))[b"takes"][1][b"parts"][0]) > 0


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

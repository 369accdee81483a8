import plistlib
import sys

import pytest

from motifbridge import MotifbridgeError
from motifbridge.setup.autostart import login_item

FILES = {
    "linux": ".config/autostart/motifbridge.desktop",
    "darwin": "Library/LaunchAgents/org.motifbridge.server.plist",
    "win32": "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/Motifbridge.cmd",
}


@pytest.mark.parametrize("system", FILES)
def test_it_is_one_file_that_can_be_changed_and_removed(on, command, system):
    home = on(system).home
    path = home / FILES[system]
    assert "--remove" in command("install", "autostart")[0]
    assert [found for found in home.rglob("*") if found.is_file()] == [path]
    assert sys.executable in path.read_text() and "--" not in path.read_text().partition("serve")[2]
    command("install", "autostart", "--port", 9500, "--midi-out", "loop port", "--latency", -5)
    assert all(word in path.read_text() for word in ("--port=9500", "--midi-out=loop port", "--latency=-5"))
    for _ in range(2):
        assert command("install", "autostart", "--remove")[1] is None and not path.exists()


@pytest.mark.parametrize("change", [("--remove",), ("--port", 9500)])
def test_an_edited_login_item_is_left_and_that_is_a_failure(places, command, change):
    command("install", "autostart")
    (places.home / FILES["linux"]).write_text("mine")
    assert "has not changed" in command("install", "autostart", *change)[1]
    assert (places.home / FILES["linux"]).read_text() == "mine"


@pytest.mark.parametrize("bad", [("--port", 0), ("--latency", "soon"), ("--midi-out", "two\nlines")])
def test_an_option_that_would_fail_at_login_fails_now(places, command, bad):
    assert command("install", "autostart", *bad)[1].startswith("motifbridge: ")
    assert not places.home.exists()


def test_odd_names_stay_one_argument(on):
    python, option = "/My Apps/100%/py", "--midi-out=R&B $x `键` \\"
    plist = plistlib.loads(login_item(on("darwin"), [option], python).content)
    assert plist["ProgramArguments"] == [python, "-P", "-m", "motifbridge", "serve", option]
    start = '"/My Apps/100%%/py" "-P" "-m" "motifbridge" "serve"'
    desktop = login_item(on("linux"), [option], python).content.decode()
    assert rf'Exec={start} "--midi-out=R&B \\$x \\`键\\` \\\\"' in desktop.splitlines()
    batch = login_item(on("win32"), [option], python).content.decode()
    assert batch.splitlines()[-1] == rf'start "Motifbridge" /min {start} "--midi-out=R&B $x `键` \\"'
    with pytest.raises(MotifbridgeError, match="double quote"):
        login_item(on("win32"), ['--midi-out=12" mix'])

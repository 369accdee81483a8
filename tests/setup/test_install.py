import os
import re
import subprocess
import sys

import pytest

from motifbridge.setup.daws import DAWS
from motifbridge.setup.installation import Plan, install, receipts


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("system", "daw", "folder"),
    [
        ("linux", "reaper", ".config/REAPER"),
        ("darwin", "reaper", "Library/Application Support/REAPER"),
        ("win32", "reaper", "AppData/Roaming/REAPER"),
        ("darwin", "live", "Music/Ableton/User Library"),
        ("win32", "live", "OneDrive/Documents/Ableton/User Library"),
        ("linux", "ardour", ".config/ardour7"),
        ("darwin", "ardour", "Library/Preferences/Ardour8"),
        ("win32", "ardour", "AppData/Local/Ardour8"),
    ],
)
def test_each_daws_folder_is_found_on_each_system(on, command, system, daw, folder):
    home = on(system).home
    assert "--to" in command("install", daw)[1] and not home.exists()
    (home / folder).mkdir(parents=True)
    said, failure = command("install", daw)
    assert not failure and "Next:" in said
    assert contents(home / folder) == DAWS[daw].files(9470)


def test_the_newest_ardour_is_chosen(places):
    for name in ("ardour6", "ardour8", "ardour10", "ardour11.bak"):
        (places.config / name).mkdir(parents=True)
    assert DAWS["ardour"].find_folder(places).name == "ardour10"


@pytest.mark.parametrize("daw", DAWS)
def test_another_port_updates_our_files_and_removing_leaves_the_users(command, tmp_path, daw):
    folder = tmp_path / "portable"
    command("install", daw, "--to", folder)
    (folder / "mine.txt").write_bytes(b"mine")
    assert "nothing to change" in command("install", daw, "--to", folder)[0]
    assert "serve --port 9500" in command("install", daw, "--to", folder, "--port", 9500)[0]
    assert contents(folder) == DAWS[daw].files(9500) | {"mine.txt": b"mine"} != DAWS[daw].files(9470)
    command("install", daw, "--to", folder, "--remove")
    assert contents(folder) == {"mine.txt": b"mine"} and not receipts()


@pytest.mark.parametrize("daw", DAWS.values(), ids=DAWS)
def test_the_next_steps_name_only_scripts_that_are_installed(daw):
    assert set(re.findall(r"Scripts/.+?\.lua", " ".join(daw.next_steps))) <= set(daw.files(9470))


def test_an_upgrade_touches_only_what_is_still_ours(tmp_path):
    folder = tmp_path / "daw"
    install("daw", folder, dict.fromkeys(("same", "old", "edited", "dropped", "dropped and edited"), b"1"), 1)
    for name in ("edited", "dropped and edited", "theirs"):
        (folder / name).write_bytes(b"user")
    newer = {"same": b"1", "old": b"2", "edited": b"2", "theirs": b"2", "sub/new": b"2"}
    edited = ["dropped and edited", "edited", "theirs"]
    assert install("daw", folder, newer, 1) == Plan(["old", "sub/new"], ["dropped"], edited)
    assert install("daw", folder, newer, 1) == Plan(edited=edited)
    assert contents(folder) == newer | dict.fromkeys(edited, b"user")
    (folder / "edited").write_bytes(b"1")
    assert install("daw", folder, newer, 1).write == ["edited"]


def test_with_a_damaged_receipt_nothing_is_overwritten(tmp_path):
    install("daw", tmp_path / "daw", {"file": b"1"}, 1)
    next((tmp_path / "data" / "installed").iterdir()).write_text("{")
    assert install("daw", tmp_path / "daw", {"file": b"2"}, 1) == Plan(edited=["file"])


def test_a_changed_file_is_named(command, tmp_path):
    command("install", "ardour", "--to", tmp_path / "daw")
    (tmp_path / "daw/scripts/motifbridge.lua").write_text("mine")
    assert "kept scripts/motifbridge.lua" in command("install", "ardour", "--to", tmp_path / "daw")[0]


def test_bad_input_gets_a_message(command, tmp_path):
    (tmp_path / "file").touch()
    assert "use 1 to 65535" in command("install", "ardour", "--to", tmp_path / "daw", "--port", 0)[1]
    assert str(tmp_path / "file") in command("install", "ardour", "--to", tmp_path / "file")[1]
    assert not (tmp_path / "daw").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the folder is Linux's")
def test_the_real_command_finds_the_real_home_and_stays_light(tmp_path):
    (tmp_path / ".config/ardour7").mkdir(parents=True)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("XDG_")} | {"HOME": str(tmp_path)}
    python = [sys.executable, "-X", "importtime", "-m", "motifbridge"]
    subprocess.run([*python, "install", "ardour"], env=environment, check=True, capture_output=True)
    assert (tmp_path / ".config/ardour7/scripts/motifbridge.lua").exists()
    imported = subprocess.run([*python, "--help"], check=True, capture_output=True, text=True).stderr
    assert not re.search(r"\b(numpy|torch|daw_templates|doctor)\b", imported)

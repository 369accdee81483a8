import socket

import pytest

from motifbridge.cli.main import main
from motifbridge.setup.places import Places


@pytest.fixture
def on(tmp_path, monkeypatch):
    """Makes this machine an empty one of the named system, with a home of the test's own."""
    monkeypatch.setenv("MOTIFBRIDGE_HOME", str(tmp_path / "data"))
    home = tmp_path / "home of 李"
    config, local = {"linux": ".config", "darwin": "Library/Application Support"}, "AppData/Local"

    def become(system):
        roaming = home / config.get(system, "AppData/Roaming")
        places = Places(system, home, roaming, home / config.get(system, local), home / "OneDrive" / "Documents")
        monkeypatch.setattr(Places, "here", lambda: places)
        return places

    return become


@pytest.fixture(autouse=True)
def places(on):
    return on("linux")


@pytest.fixture
def command(capsys):
    """Returns what it printed, and its exit message if it failed."""

    def run(*arguments):
        try:
            main(list(map(str, arguments)))
        except SystemExit as exit:
            return capsys.readouterr().out, exit.code
        return capsys.readouterr().out, None

    return run


@pytest.fixture
def held_port():
    """Held over TCP by something that refuses to talk."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]

import os

import pytest
from hypothesis import HealthCheck, settings

from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from motifbridge_models.runtime.runners import Runners
from tests.support.jack import running_jackd

os.environ["OMP_NUM_THREADS"] = "1"  # for torch, which not every test environment has
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "jackd" in item.fixturenames or hasattr(item.module, "running_jackd") or item.path.parent.name == "ardour":
            item.add_marker(pytest.mark.realtime)


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keeps every test away from the user's styles, mailbox and JACK server."""
    os.environ["MOTIFBRIDGE_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ.update(
        JACK_DEFAULT_SERVER=f"motifbridge-test-{os.getpid()}", JACK_NO_START_SERVER="1", JACK_NO_AUDIO_RESERVATION="1"
    )


@pytest.fixture(scope="session")
def runners():
    return Runners()


@pytest.fixture(scope="session")
def server(private_home):
    """A real, warm server with no MIDI."""
    with spawned_server("--midi", "none") as spawned:
        with Client(port=spawned.port) as client:
            client.control("status")
        yield spawned


@pytest.fixture
def client(server):
    with Client(port=server.port, timeout=60) as connected:
        yield connected


@pytest.fixture(scope="module")
def jackd():
    with running_jackd() as process:
        yield process


@pytest.fixture(scope="module")
def jack_server(jackd):
    """A real, warm server whose ports are on a private JACK server."""
    with spawned_server("--midi", "jack") as spawned:
        with Client(port=spawned.port) as client:
            client.control("status")
        yield spawned

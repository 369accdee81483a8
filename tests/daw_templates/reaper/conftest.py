import pytest

from tests.daw_templates.reaper.fake.host import Host


@pytest.fixture
def lua():
    """REAPER 7's. Tests that between them run every module ask for REAPER 6's too."""
    return "lua54"


@pytest.fixture
def install(tmp_path, lua):
    hosts = []

    def installed(port):
        hosts.append(Host(tmp_path / "REAPER é's", port, lua))
        return hosts[-1]

    yield installed
    for host in hosts:
        host.quit()
        assert not host.misuses


@pytest.fixture
def reaper(install, server):
    return install(server.port)

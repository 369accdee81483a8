import pytest

from tests.daw_templates.live.studio import open_studio


@pytest.fixture
def studio(server):
    with open_studio(server.port) as opened:
        yield opened
        assert not opened.live_errors()


@pytest.fixture
def device(studio):
    """Connected, and asking for two takes with seed 7."""
    loaded = studio.connected()
    loaded.set("common", seed=7, takes=2)
    return loaded

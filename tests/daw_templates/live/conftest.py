import pytest

from tests.daw_templates.live.studio import open_studio


@pytest.fixture
def studio(server):
    with open_studio(server.port) as opened:
        yield opened
        assert not opened.live_errors()
        assert all(device.apiPaths() in ([], [""]) for device in opened.devices), "Live slows as these gather"


@pytest.fixture
def device(studio):
    """Connected, and asking for two takes with seed 7."""
    loaded = studio.connected()
    loaded.set("common", seed=7, takes=2)
    loaded.operate("device_view", "Simple")
    return loaded

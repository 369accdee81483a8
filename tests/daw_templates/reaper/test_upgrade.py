"""The first release's panel with this server, and its projects with this panel."""

import pytest

from motifbridge.daw_templates.reaper import build
from tests.daw_templates import first_release
from tests.daw_templates.reaper.scenes import SEED, expected, finish, placed, prepare, selected_item, show_take, tune


@pytest.fixture
def old(reaper, server):
    reaper.install(first_release.files("reaper", server.port))
    return reaper


@pytest.mark.parametrize(
    ("operation", "values"),
    [("inpaint", {"gap": "2"}), ("extend", {"bars": 1}), ("vary", {}), ("develop", {"bars": 4})],
)
def test_the_old_panel_gets_its_takes(old, client, operation, values):
    item = selected_item(old, 0, 8, name="")
    prepare(old, operation, **values)
    old.click(operation.capitalize())
    finish(old)
    (take,) = expected(client, operation, tune(8), length=7680, name="", **values)
    assert item.active.heard() == placed(take.clip.notes, 0) != placed(tune(8), 0)


def test_a_project_saved_by_the_old_panel_opens_with_its_values_and_takes(old, server):
    item = selected_item(old, 0, 8)
    original = item.active
    prepare(old, "folk", takes=2, bars=2, key="A minor")
    old.click("Folk")
    finish(old)
    old.close_panel()
    voice = old.project.items[1]

    old.install(build.files(server.port))
    old.open_panel()
    show_take(old, 2)
    assert item.active.texts["P_NAME"] == voice.active.texts["P_NAME"] != f"second voice (seed {SEED})"
    old.click("Original")
    assert (item.active, voice.numbers["B_MUTE"]) == (original, 1)
    old.click("Generate")
    finish(old)
    sent = {"bars": "2", "key": "A minor", "seed": str(SEED), "takes": "2"}
    assert [values.items() >= sent.items() for values, _ in old.requests("folk")] == [True, True]
    assert "2 takes added" in old.text

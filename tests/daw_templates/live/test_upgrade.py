"""The first release's device with this server, and its Sets with this device."""

from motifbridge.examples import MOTIF
from tests.daw_templates import first_release
from tests.daw_templates.live.amxd import built, read
from tests.daw_templates.live.picture import parameter
from tests.daw_templates.live.studio import notes_of, open_studio

TYPED = {"Key": "eb Dorian", "Style": "my style", "Seed": "12"}


def old_device(port=9470):
    frozen = read(*first_release.files("live").values())
    for box in frozen.boxes:
        if box.get("text", "").startswith("udpsend"):
            box["text"] = f"udpsend 127.0.0.1 {port}"
    return frozen


def test_the_old_device_gets_its_takes_and_the_fake_shows_its_faults(server, client):
    with open_studio(server.port) as studio:
        id, stored = studio.add(MOTIF), {"Operation": 1, "Extend bars": 1, "Takes": 1}
        device = studio.connected(frozen=old_device(server.port), stored=stored)
        device.type("common_seed", 7)
        device.generate()
        (take,) = client.request("extend", MOTIF.changed(tempo=120), bars=1, seed=7).takes
        assert notes_of(studio.clip(id)) == take.clip.notes != MOTIF.notes
        assert [error.split()[-1] for error in studio.live_errors()] == ["begin_undo_step", "end_undo_step"]
        assert sum(map(bool, device.apiPaths())) > 10
        assert "extend_bars" not in device.visible()


def test_a_set_saved_with_the_old_device_opens_with_its_values(studio):
    stored, shown = {}, {}
    for value in (parameter(box) for box in old_device().boxes if parameter(box) and box.get("mode") != 0):
        name = value["parameter_longname"]
        stored[name] = value.get("parameter_mmax", TYPED.get(name, f"typed {name}"))
        shown[name] = value["parameter_enum"][-1] if "parameter_enum" in value else stored[name]
    device = studio.connected(stored=stored)
    controls = {parameter(box).get("parameter_longname"): box.get("varname", "") for box in built().boxes}
    assert {name: device.shows(controls[name].removesuffix("_saved")) for name in stored} == shown
    studio.add(MOTIF)
    device.set("common", capture="off")
    device.click("takes_generate")
    assert studio.sent("/analyze")[0].items() >= {"key": TYPED["Key"], "style": TYPED["Style"]}.items()

"""Several tracks at once, new parts on new tracks, and the face. Set MOTIFBRIDGE_PICTURES to a folder to see it."""

import os
from pathlib import Path

import pytest

from tests.daw_templates.band import FORM, SECTIONS, loop
from tests.daw_templates.live.amxd import built
from tests.daw_templates.live.picture import picture
from tests.daw_templates.live.studio import notes_of


def band(studio, bars=2, **fields):
    """The lead's clip is the selected one, and the kit's is a loop of one bar."""
    clips, ids = loop(bars) | {"Kit": loop(bars)["Kit"].excerpt(1, 1)}, {}
    for name, clip in clips.items():
        track = studio.set.addTrack({"name": name, "is_part_of_selection": 1, "drums": name == "Kit"})
        ids[name] = studio.add(clip, track, select=name == "Lead", name=name, **fields)
    return ids


def sounding(studio, scene=0):
    return {c["track"]: notes_of(c) for c in studio.clips() if c["scene"] == scene and c["notes"] and not c["muted"]}


@pytest.mark.parametrize(("where", "scene"), [({}, 0), ({"songStart": 16}, None)], ids=["Session", "Arrangement"])
def test_a_melody_gets_a_band_that_is_stepped_and_undone_as_one(studio, device, where, scene):
    studio.add(loop(2)["Lead"], studio.set.addTrack({"name": "Lead"}), **where)
    before, alone = studio.set.tracks(), sounding(studio, scene)
    device.choose("arrange", prompt="lo-fi")
    said, first = device.generate(), sounding(studio, scene)
    assert list(first) == ["Lead", "Chords", "Bass", "Drums"] and first["Lead"] == alone["Lead"]
    assert {(clip["start_time"], clip["loop_end"]) for clip in studio.clips()} == {(where.get("songStart", 0), 8)}
    assert '"Chords", "Bass", "Drums". Give each an instrument' in said and "chords: " in said
    assert len(device.shows("roll")) == 1 + sum(map(len, first.values()))
    for view in ("More", "Live", "Simple") if (folder := os.environ.get("MOTIFBRIDGE_PICTURES")) and scene == 0 else ():
        device.operate("device_view", view)
        picture(built(), device).save(Path(folder) / f"live-{view.lower()}.png")
    studio.set.undo()
    assert studio.set.tracks() == before
    device.press("takes_next")
    assert list(sounding(studio, scene)) == list(first) and sounding(studio, scene) != first
    device.press("takes_original")
    assert sounding(studio, scene) == alone


def test_a_four_track_loop_grows_to_16_bars_of_scenes_in_one_undo_step(studio, device):
    band(studio, 4)
    before, was = studio.set.tracks(), sounding(studio)
    device.set("common", takes=1)
    device.choose("song", form=FORM)
    assert "3 new scenes" in device.generate()
    assert studio.set.sceneNames()[4:] == [name for _, name in SECTIONS]
    assert {(clip["scene"], clip["loop_end"]) for clip in studio.clips() if clip["scene"]} == {
        (4, 16),
        (5, 16),
        (6, 32),
    }
    assert sounding(studio) == was and set(sounding(studio, 6)) >= {"Pad", "Sub", "Kit"}
    studio.set.undo()
    assert (studio.set.tracks(), len(studio.set.sceneNames())) == (before, 4)


def test_every_selected_track_is_extended_and_a_shorter_loop_repeats(studio, device):
    ids = band(studio)
    was = sounding(studio)
    device.choose("extend", bars=1)
    assert "3 more tracks" in device.generate()
    now = sounding(studio)
    assert [studio.clip(id)["loop_end"] for id in ids.values()] == [12] * 4
    assert now["Kit"][:16] == loop(2)["Kit"].notes and all(set(was[name]) < set(now[name]) for name in ids)
    device.press("takes_original")
    assert (sounding(studio), studio.clip(ids["Kit"])["loop_end"]) == (was, 4)


@pytest.mark.parametrize("event", ["edited", "deleted"])
def test_one_track_changed_in_mid_request_stops_them_all(studio, device, event):
    ids = band(studio)
    device.set("common", takes=1)
    device.choose("extend", bars=1)
    studio.network.fault({"way": "in", "action": "hold"})
    device.click("takes_generate")
    studio.answered("/extend")
    if event == "edited":
        studio.set.edit(ids["Sub"], {"notes": studio.clip(ids["Sub"])["notes"][1:]})
    else:
        studio.set.remove(studio.set.tracks()[-1]["id"])
    before = studio.set.tracks()
    studio.network.mend()
    assert f"was {event}" in device.outcome()
    assert studio.set.tracks() == before


def test_folded_it_is_narrow_and_has_few_controls(device):
    boxes = {box.get("varname"): box for box in built().boxes}
    assert sum(boxes[name]["maxclass"] not in ("live.comment", "lcd") for name in device.visible()) == 13
    assert device.width() <= 600
    device.operate("device_view", "Live")
    assert device.width() > 600 and "loop_evolve" in device.visible()

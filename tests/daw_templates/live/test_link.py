"""The device on an unreliable network, beside another of itself, and being loaded."""

import time

import pytest

from motifbridge.examples import MELODY, MOTIF
from motifbridge_models.music.clip import Clip
from tests.daw_templates.live.studio import as_live_holds, notes_of, on_keys
from tests.support.jack import wait_until

LONG = Clip([(60 + n * 5 % 12, 240 * n, 240, 90) for n in range(2000)])


def run_until_answered(studio, device):
    """At about Live's own pace, since the server waits for a missing chunk by the real clock."""
    wait_until(lambda: not device.message.endswith("...") or studio.host.advance(1, True) or time.sleep(0.05), 120)
    return device.message


def lost(way, address, **which):
    return {"way": way, "address": address, "action": "drop", "times": 1, **which}


def test_2000_notes_survive_lost_and_repeated_chunks(studio, device, client):
    id, own = studio.add(LONG), {"gap": "1-12", "amount": 0.5}
    take = client.request("inpaint", on_keys(LONG), seed=7, tempo=120, **own).takes[0]
    device.set("common", takes=1)
    device.choose("inpaint", **own)
    for way in ("out", "in"):
        studio.network.fault(lost(way, "/notes" if way == "out" else "/removed", index=17 if way == "out" else 1))
        studio.network.fault({"way": way, "action": "twice"})
    device.click("takes_generate")
    assert "seed" in run_until_answered(studio, device)
    assert notes_of(studio.clip(id)) == as_live_holds(take.clip.notes)
    assert device.text("counter") == "Take 1 of 1"


@pytest.mark.parametrize("fault", [lost("out", "/inpaint"), lost("in", "/take"), {"way": "in", "action": "hold"}])
def test_a_lost_request_or_take_and_a_reversed_answer_change_nothing(studio, device, client, fault):
    id = studio.add(MELODY)
    device.choose("inpaint", gap="5-6")
    studio.network.fault(fault)
    device.click("takes_generate")
    if fault["action"] == "hold":
        studio.answered("/inpaint")
        studio.network.mend(True)
    run_until_answered(studio, device)
    take = client.request("inpaint", on_keys(MELODY), gap="5-6", seed=7, takes=2, tempo=120).takes[0]
    assert (notes_of(studio.clip(id)), device.text("counter")) == (as_live_holds(take.clip.notes), "Take 1 of 2")


@pytest.mark.parametrize("way", ["in", "out"])
def test_a_chunk_that_never_comes_is_named(studio, device, way):
    studio.add(MELODY)
    device.choose("inpaint", gap="5-6")
    studio.network.fault(
        {"way": way, "address": "/notes" if way == "out" else "/removed", "index": 0, "action": "drop"}
    )
    device.click("takes_generate")
    assert "chunk 0" in run_until_answered(studio, device)
    assert studio.set.undoDepth() == 0


def test_ten_quick_clicks_give_ten_answers(studio, device):
    id = studio.add(MELODY)
    device.set("common", takes=1, seed="")
    device.choose("inpaint", gap="5", density=4)  # so that no take is the bar that was there
    for _ in range(10):
        device.click("takes_generate")
    wait_until(lambda: device.text("counter") == "Take 10 of 10", 120)
    assert len({each["id"] for each in studio.sent("/inpaint")}) == 10
    device.press("takes_original")
    assert (notes_of(studio.clip(id)), len(studio.clips())) == (MELODY.notes, 2)


def test_a_cancelled_request_and_a_strangers_answer_write_nothing(studio, device):
    studio.add(MELODY)
    device.choose("inpaint", gap="5")
    studio.network.fault({"way": "in", "action": "hold"})
    device.click("takes_generate")
    request = studio.answered("/inpaint")["id"]
    for message in (["/error", "other-1", "invalid", "no"], ["bang"], ["/done", "constructor"]):
        studio.network.inject(message)
    assert device.message == "Working on it..."
    device.click("takes_cancel")
    studio.network.mend()
    assert studio.answered("/cancel")["request"] == request
    assert (device.message, studio.set.undoDepth()) == ("Cancelled.", 0)


def test_two_instances_that_pick_one_port_each_get_their_own_takes(studio, client):
    tracks, clips = [studio.track, studio.set.addTrack({"name": "Keys"})], [MELODY, MOTIF]
    first = studio.load(tracks[0], random=[0.5, 4000.5 / 9000])
    port = studio.sent("/status")[0]["reply_port"]
    second_id = studio.set.tracks()[0]["devices"][0]["id"] + 1
    second = studio.load(tracks[1], random=[0.5, (port - 20000 - second_id + 0.5) / 9000, 0.2])
    assert [each["reply_port"] for each in studio.sent("/status")] == [port, port]

    ids = []
    for device, track, clip in zip((first, second), tracks, clips, strict=True):
        ids.append(studio.add(clip, track))
        device.set("common", seed=7, takes=1)
        device.choose("extend", bars=1)
        device.click("takes_generate")
    for device, id, clip in zip((first, second), ids, clips, strict=True):
        run_until_answered(studio, device)
        take = client.request("extend", on_keys(clip), bars=1, seed=7, tempo=120).takes[0]
        assert notes_of(studio.clip(id)) == as_live_holds(take.clip.notes)


def test_a_reopened_set_has_its_controls_and_presses_nothing(studio, device):
    studio.add(MOTIF)
    device.choose("extend", bars=1, role="bass", ending=True)
    device.set("common", key="A minor", temperature=0.5)
    device.click("takes_cancel")  # any press collects what is typed
    device.unload()
    reopened = studio.connected(stored=device.stored())
    assert {message[0] for message in studio.network.log("sent")} <= {"/status", "/transport"}
    assert "extend_bars" in reopened.visible() and "inpaint_gap" not in reopened.visible()
    reopened.generate()
    saved = {"bars": 1, "role": "bass", "ending": 1, "key": "A minor", "temperature": 0.5, "seed": "7"}
    assert saved.items() <= studio.answered("/extend").items()


def test_midi_passes_through(device):
    played = [0x92, 60, 100, 0xE2, 0, 70, 0xB2, 74, 3, 0x82, 60, 0]
    assert device.play(played) == played

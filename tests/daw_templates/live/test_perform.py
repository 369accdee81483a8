"""The live controls, against a real server on a private JACK server."""

import pytest

from motifbridge.examples import MELODY, MOTIF
from motifbridge.osc.client import Client
from motifbridge.osc.wire import fours
from motifbridge_models.music.clip import Clip
from motifbridge_models.music.note import Note
from tests.daw_templates.live.studio import as_live_holds, notes_of, open_studio
from tests.daw_templates.live.test_band import band, sounding
from tests.support.jack import Probe, wait_until

LOOP = MELODY.excerpt(1, 2)


@pytest.fixture
def stage(jack_server):
    with open_studio(jack_server.port, tempo=480) as studio, Client(port=jack_server.port) as client:
        device = studio.connected()
        studio.host.advance(5, True)
        with Probe("motifbridge:out", into="motifbridge:in") as probe:
            yield studio, device, client, probe
            client.control("panic")
            wait_until(lambda: not probe.hanging())
        assert not studio.live_errors()


def test_the_transport_is_reported_ten_times_a_second_with_its_bar_line(studio, device):
    device.bang()  # as on saving a preset, which must not start a second clock
    six_eight = {"signature_numerator": 6, "signature_denominator": 8, "meterSince": 8}
    studio.set.edit(0, {"is_playing": 1, "tempo": 97.5, "current_song_time": 15.8, **six_eight})
    studio.host.advance(10, True)
    playing = [each for each in studio.sent("/transport") if each["playing"]]
    assert [(r["tempo"], r["beat"], r["meter"], r["bar_start"]) for r in playing] == [(97.5, 15.8, "6/8", 14)] * 10
    studio.set.edit(0, {"is_playing": 0})
    studio.host.advance(1, True)
    assert studio.answered("/transport")["playing"] == 0

    reports = studio.sent("/transport")
    device.unload()
    studio.host.advance(10, True)
    assert studio.sent("/transport") == reports and len({each["id"] for each in reports}) == 1


def test_with_no_midi_ports_the_device_passes_on_the_advice(studio, device, client):
    studio.add(MOTIF)
    advice = client.control("status")["midi"][:60]
    assert "no MIDI ports" in device.text("server")
    device.click("loop_evolve")
    assert advice in device.outcome()
    device.choose("extend", bars=1)
    device.generate()
    device.click("takes_audition")
    assert advice in device.wait_for("Play:")


def test_an_audition_plays_the_clip_with_the_take_and_says_where(stage):
    studio, device, _, probe = stage
    id = studio.add(MOTIF)
    device.choose("extend", bars=1)
    device.generate()
    device.press("takes_next")
    device.click("takes_audition")
    assert "motifbridge:out" in device.wait_for("MIDI From")
    pitches = sorted(note.pitch for note in notes_of(studio.clip(id)))
    wait_until(lambda: sorted(pitch for _, pitch, _ in probe.strikes()) == pitches)
    device.click("takes_cancel")
    assert studio.answered("/stop")["slot"] == 1


def test_a_loop_evolves_is_steered_kept_and_stopped(stage):
    studio, device, client, probe = stage
    id = studio.add(LOOP, shift=8)
    before = studio.clip(id)
    device.set("evolve", slot=3, channel=5, gap="2", drift=1)
    device.click("loop_evolve")
    assert "Evolving in slot 3" in device.outcome()
    wait_until(lambda: client.request("keep", slot=3).takes[0].notes != LOOP.notes)
    assert {data[0] & 0x0F for _, data in wait_until(lambda: probe.heard[0])} == {4}

    for drift in (0.9, 0.8, 0.75):
        device.set("evolve", drift=drift)
    device.set("evolve", every=2, hold=True)
    studio.host.advance(2, True)
    steered = studio.answered("/steer")
    assert studio.sent("/steer") == [steered]
    assert steered.items() >= {"slot": 3, "drift": 0.75, "every": 2, "hold": 1}.items() and "gap" not in steered
    device.set("evolve", gap="1")
    device.enter("evolve_gap")
    studio.host.advance(1, True)
    assert studio.answered("/steer")["gap"] == "1"
    device.set("evolve", gap="")
    device.enter("evolve_gap")
    studio.host.advance(1, True)
    assert studio.answered("/steer").items() >= {"gap": "auto", "type": "off"}.items()

    device.click("loop_keep")
    assert "Session slot 2" in device.wait_for("Kept.")
    heard = [Note(*n) for chunk in studio.received("/notes", studio.answered("/keep")["id"]) for n in fours(chunk[3:])]
    kept = studio.clip("Kept loop")
    assert (notes_of(kept), kept["loop_end"], studio.set.undoDepth()) == (as_live_holds(heard), 8, 1)

    device.click("loop_original")
    wait_until(lambda: client.request("keep", slot=3).takes[0].notes == LOOP.notes)
    device.click("loop_stop")
    wait_until(lambda: not client.control("status")["playing"])
    assert studio.clip(id) == before


def play_call(probe):
    notes = [(n * 0.125, pitch) for n, pitch in enumerate((60, 62, 64, 67))]
    probe.send([event for at, p in notes for event in ((at, (0x90, p, 90)), (at + 0.1, (0x80, p, 0)))])


def test_a_call_is_answered_and_can_be_captured(stage):
    studio, device, client, probe = stage
    device.set("respond", on=True, bars=1)
    studio.host.advance(1, True)
    device.wait_for("Listening")
    # A call whose bar line a busy machine misses goes unanswered, so the performer plays on.
    wait_until(lambda: probe.strikes() or (not probe.due and play_call(probe)), 60)
    device.set("respond", on=False)
    studio.host.advance(1, True)
    device.wait_for("is off")

    id = studio.add(Clip([(30, 0, 960, 90)]))
    before = studio.clip(id)
    device.set("common", capture=4)
    device.choose("extend", bars=2)
    assert "New clip" in device.generate()
    new = studio.clip("extend")
    assert new["loop_end"] >= 12, "the call, and two new bars"
    assert {60, 62, 64, 67} <= {note.pitch for note in notes_of(new) if note.start < (new["loop_end"] - 8) * 960}
    assert studio.clip(id) == before

    device.click("loop_evolve")
    assert "Evolving" in device.outcome()
    device.click("loop_panic")
    device.wait_for("Everything is stopped")
    assert not client.control("status")["evolving"]


def test_saved_latency_and_respond_reach_a_server_that_appears(stage):
    studio, device, _, _ = stage
    device.set("settings", latency=-20)
    device.set("respond", on=True)
    device.unload()
    studio.connected(stored=device.stored())
    studio.host.advance(1, True)
    assert (studio.answered("/settings")["latency"], studio.answered("/respond")["on"]) == (-20, 1)
    with Client(port=studio.port) as client:
        client.control("settings", latency=0)


def test_several_clips_evolve_on_their_own_channels_and_are_kept_in_one_scene(stage):
    studio, device, _, probe = stage
    band(studio)
    was = sounding(studio)
    device.click("loop_evolve")
    wait_until(lambda: {data[0] for _, data in probe.heard[0]} >= {0x90, 0x91, 0x92, 0x99})
    device.click("loop_keep")
    device.wait_for("Kept.")
    kept = sounding(studio, 1)
    assert sounding(studio) == was and {name: kept[name][0] for name in kept} == {name: was[name][0] for name in was}

"""The live controls, against a real server whose ports are on a private JACK server."""

import pytest

from motifbridge.osc.client import Client
from motifbridge_models.music.clip import Clip
from tests.daw_templates.reaper.scenes import BAR, both_luas, finish, generate, placed, prepare, selected_item, tune
from tests.daw_templates.reaper.test_band import band, sounding
from tests.support.jack import Probe


@pytest.fixture
def stage(jack_server):
    with Client(port=jack_server.port, timeout=60) as client:
        yield client
        client.control("panic")


@pytest.fixture
def live(install, jack_server, stage):
    reaper = install(jack_server.port)
    reaper.project.tempos = [(0, 480.0)]
    reaper.midi_inputs = ["Keyboard", "motifbridge:out2", "motifbridge:out"]
    reaper.open_panel()
    return reaper


@pytest.fixture
def probe(jack_server):
    with Probe("motifbridge:out", into="motifbridge:in") as listening:
        yield listening


def play_a_call(probe):
    pitches = (60, 64, 67, 72)
    probe.send(
        [(n / 8 + held, (status, p, 90)) for n, p in enumerate(pitches) for held, status in ((0, 144), (0.1, 128))]
    )


def last_values(reaper, name):
    return reaper.requests(name)[-1][0]


@both_luas
def test_the_transport_goes_ten_times_a_second_with_its_bar(reaper):
    reaper.project.meters, reaper.play_rate = [(0, 4, 4), (4, 6, 8)], 0.5
    reaper.open_panel()
    assert last_values(reaper, "transport")["playing"] == 0
    reaper.project.playhead = reaper.project.seconds(8.5)
    reaper.tick()
    reaper.sent.clear()
    for _ in range(60):
        reaper.tick(1 / 29)
    reaper.until(lambda: not any(key.startswith("tx_") for _, key in reaper.ext_state), step=0)
    assert 19 <= len(reaper.requests("transport")) <= 21
    assert last_values(reaper, "transport") == {"playing": 1, "tempo": 60, "beat": 8.5, "meter": "6/8", "bar_start": 7}


def test_without_ports_the_servers_advice_is_shown(reaper, client):
    reaper.open_panel()
    assert client.control("status")["midi"] in reaper.text


def test_a_first_run_says_where_the_notes_went_and_one_click_routes_them(live, probe):
    item = selected_item(live, 0, 8)
    generate(live, gap=2)
    live.click("To port")
    live.until("MIDI port motifbridge:out, but no track listens")
    heard = item.active.heard()
    live.until(lambda: len(probe.strikes()) == len(heard))
    assert sorted(strike[1:] for strike in probe.strikes()) == sorted((n.pitch, n.velocity) for n in heard)
    live.click("Wire track")
    assert item.track.numbers == {"I_RECINPUT": 4096 + 32 * 2, "I_RECARM": 1, "I_RECMON": 1}
    live.click("To port")
    live.until('plays through "Keys"')


def test_wiring_with_no_track_and_no_such_device(live):
    live.midi_inputs = ["Keyboard"]
    live.click("Wire track")
    (track,) = live.project.tracks
    assert (track.numbers["I_RECINPUT"], track.effects) == (6112, ["ReaSynth"])
    assert "Enable the server's port" in live.text


@both_luas
def test_evolve_steer_hold_keep_reset_and_stop(live, stage, probe):
    item = selected_item(live, 8, 16)
    original = item.active
    live.project.select_time(12, 16)
    live.slide("drift", 1)
    live.click("Evolve")
    live.until("The loop is evolving")
    values, parts = live.requests("evolve")[0]
    assert (values["selection"], values["drift"], parts) == (f"time {BAR} {2 * BAR}", "1", {0: tune(8)})
    assert item.numbers["B_MUTE"] == 1

    def playing():
        return list(stage.request("keep").takes[0].notes)

    live.until(lambda: playing() != tune(8))
    live.action("hold")
    live.enter("every", 2)
    live.slide("drift", 0.5)
    live.project.select_time(8, 12)
    live.until(lambda: len(live.requests("steer")) == 4, step=0.1)
    steered = [values for values, _ in live.requests("steer")]
    assert steered == [
        {"slot": 1, **v} for v in ({"hold": "1"}, {"every": "2"}, {"drift": "0.5"}, {"selection": f"time 0 {BAR}"})
    ]
    live.enter("Loop bars", "2")
    live.click("Loop bars", buttons=2)
    live.until(lambda: last_values(live, "steer") == {"slot": 1, "gap": "auto"})
    assert len(live.requests("evolve")) == 1
    live.click("Keep loop")
    live.until("1 take added")
    assert item.active.heard() == placed(playing(), 8)
    assert original.heard() == placed(tune(8), 8)
    live.click("Reset")
    live.until(lambda: playing() == tune(8))
    live.click("Stop")
    live.until("Stopped")
    assert (item.numbers["B_MUTE"], stage.control("status")["evolving"]) == (0, "")
    live.until(lambda: probe.strikes() and not probe.hanging())


@pytest.mark.parametrize("ending", ["the panel closes", "another client stops it"])
def test_the_item_sounds_again_however_the_loop_ends(live, stage, ending):
    item = selected_item(live, 0, 8)
    live.action("evolve")
    live.until("The loop is evolving")
    if ending == "the panel closes":
        live.close_panel()
    else:
        stage.control("stop")
        live.until(lambda: "The loop is evolving" not in live.text, step=0.1)
    assert (item.numbers["B_MUTE"], stage.control("status")["evolving"]) == (0, "")


def test_several_items_evolve_on_their_own_channels_and_are_kept_together(live, stage, probe):
    items, was = band(live), sounding(live)
    live.slide("drift", 1)
    live.click("Evolve")
    live.until(lambda: {data[0] for _, data in probe.heard[0]} >= {0x90, 0x91, 0x92, 0x99})
    live.until("The loop is evolving")  # the first notes can sound before the panel has read the answer
    assert sounding(live) == {}
    live.until(lambda: stage.request("keep").takes[0].label != "original")
    live.click("Keep loop")
    live.until("1 take added")
    live.click("Stop")
    live.until("Stopped")
    assert [len(item.takes) for item in items] == [2] * 4 and sounding(live) != was
    live.click("Original")
    assert sounding(live) == was


def test_a_call_is_answered_and_both_can_be_used(live, stage, probe):
    live.project.add_track("Lead").selected, live.project.cursor = True, live.project.seconds(8)
    live.click("Call and response")
    live.until("Answers come")
    play_a_call(probe)
    live.until(probe.strikes)
    answer = stage.request("extend", Clip(tune(4)), bars=1)
    stage.control("play", request=answer.id, slot=2, loop=True)  # an answer whose notes the test knows
    live.click("Keep answer")
    live.until("1 take added")
    early = min(answer.takes[0].notes[0].start - BAR, 0)
    assert live.project.items[0].active.heard() == placed(answer.takes[0].notes, 4)
    assert live.project.items[0].edges == pytest.approx((8 + early / 960, 12))
    live.click("Call and response")
    live.until("is off")

    prepare(live, "extend", bars=1, capture=2)
    live.click("Generate from what was played")
    finish(live)
    ((values, parts),) = live.requests("extend")
    assert (values["capture"], parts) == ("2", {})
    (take,) = stage.request("extend", bars=1, capture=2, seed=7).takes
    assert [n.pitch for n in live.project.items[1].active.heard()] == [n.pitch for n in take.notes]


def test_latency_is_sent_when_set_and_on_each_connection(live):
    live.enter("latency", -20)
    live.close_panel()
    live.open_panel()
    assert [float(values["latency"]) for values, _ in live.requests("settings")] == [-20, -20]

"""Real headless Ardour on a private JACK server, recording from the server's virtual port."""

import mido
import pytest

from motifbridge import Clip
from motifbridge.examples import written
from motifbridge.osc.client import Client
from tests.daw_templates.ardour.rig import headless, placed, record, stop
from tests.support.jack import Probe, wait_until

TEMPO = 240
TUNE = Clip(written("C4:2 E4:2 G4:4 A4:4 G4:4 | F4:2 E4:2 D4:4 C4:4 r:4"), tempo=TEMPO)
FILL = {"gap": "2", "seed": "7", "takes": 1}


def in_ardour(scene):
    """Makes a test of it, which starts again if JACK drops Ardour.

    On a busy machine two of Ardour's threads can write to JACK's socket at once, and JACK then hangs up.
    """

    def test(jack_server, tmp_path):
        for tries_left in (3, 2, 1, 0):
            (home := tmp_path / str(tries_left)).mkdir()
            try:
                with headless(home, jack_server.port, "JACK") as ardour:
                    tempo = f"Temporal.Tempo({TEMPO}, {TEMPO}, 4)"
                    ardour.run(f"rig.change_map(function(map) map:set_tempo({tempo}, rig.at(0)) end)")
                    return scene(ardour, jack_server)
            except AssertionError:
                if not tries_left or "JACK HALTED" not in (home / "log").read_text():
                    raise

    return test


@in_ardour
def test_a_fill_is_written_back_played_on_the_port_and_recorded(ardour, jack_server):
    ardour.add("tune", TUNE)
    ardour.select("tune")
    ardour.act("inpaint", FILL)
    with Client(port=jack_server.port) as client:
        expected = placed(client.request("inpaint", TUNE, **FILL).takes[0].clip.notes)
        assert ardour.sounding("tune") == expected

        def play():
            messages = ardour.act("play")["messages"]
            wait_until(lambda: not client.control("status")["playing"])
            return messages

        (unrouted,) = play()
        assert "went to the MIDI port motifbridge:out" in unrouted
        client.request("evolve", TUNE, hold=True)
        assert not ardour.act("stop")["messages"] and not client.control("status")["playing"]
        record(ardour, "recorder", "motifbridge:out")
        assert not play()
        ardour.run("ARDOUR.LuaAPI.wait_for_process_callback(20, 10000)")
    stop(ardour, "recorder")

    recorded = ardour.sounding("recorder")
    lead = min(note[1] for note in recorded)
    recorded = sorted([pitch, at - lead, *rest] for pitch, at, *rest in recorded)
    assert recorded == [pytest.approx(note, abs=8) for note in expected]  # a millisecond
    assert [(note[0], note[3]) for note in recorded] == [(note[0], note[3]) for note in expected]


def controllers(region):
    tick, found = 0, []
    for message in mido.MidiFile(region["file"]).merged_track:
        tick += message.time
        if message.type in ("control_change", "pitchwheel"):
            found.append((tick, *message.bytes()))
    return found


@in_ardour
def test_a_played_in_region_keeps_its_pedal_and_bends(ardour, _):
    """A recorded region also lies in audio time, unlike one that is drawn."""
    notes = [(n / 4, [0x90, 60 + n, 40 + 5 * n]) for n in range(12)] + [
        (n / 4 + 0.2, [0x80, 60 + n, 0]) for n in range(12)
    ]
    expression = [(0.1, [0xB0, 64, 127]), (0.3, [0xE0, 0, 80]), (1.4, [0xE0, 0, 64]), (2.6, [0xB0, 64, 0])]
    with Probe() as probe:
        record(ardour, "piano", probe.output.name)
        start = probe.send(notes + expression)
        wait_until(lambda: probe.frame > start + 3.2 * 48_000)
        name = stop(ardour, "piano")
    played = ardour.sounding("piano")
    ardour.select(("piano", name))
    assert not ardour.act("inpaint", FILL)["messages"]
    ardour.run("Session:save_state('', false, false, false, false, false)")

    regions = ardour.regions("piano")
    original, take = regions[name], regions[f"{name} take 1"]
    assert (take["from"], take["to"], original["notes"]) == (original["from"], original["to"], played)
    assert controllers(take) == controllers(original)
    assert {tuple(data) for _, data in expression} <= {event[1:] for event in controllers(take)}
    outside = [[note for note in region["notes"] if not 7440 <= note[1] < 15120] for region in (take, original)]
    assert outside[0] == outside[1] != [] and take["notes"] != played

"""What only Ardour's editor can show: its own selection, dialogs, undo history and timer.

Set MOTIFBRIDGE_PICTURES to a folder to get drawings of the dialogs.
"""

import os
from signal import SIGCONT, SIGSTOP
from xml.etree import ElementTree

import pytest

from motifbridge.daw_templates.lua import literal
from motifbridge.examples import MELODY
from motifbridge.osc.client import Client
from tests.daw_templates.ardour.picture import picture
from tests.daw_templates.ardour.rig import BAR, headless, placed
from tests.daw_templates.ardour.windows import with_windows
from tests.daw_templates.band import FORM, SECTIONS, loop
from tests.support.jack import Probe, wait_until

SAVE = "Session:save_state('', false, false, false, false, false)"
ORIGINAL = placed(MELODY.notes)


@pytest.fixture(scope="module")
def editor(jack_server, tmp_path_factory):
    home = tmp_path_factory.mktemp("ardour")
    with headless(home, jack_server.port) as ardour:
        ardour.add("lead", MELODY)
        for name, clip in loop(4).items():
            ardour.add(name, clip, 20 * BAR, channel=9 * (name == "Kit"))
        ardour.run(SAVE)
    with with_windows(home, ["extend"]) as opened:
        yield opened


def select(*tracks):
    return f"""
        local list = ArdourUI.SelectionList()
        for _, name in ipairs({literal(tracks)}) do
          list:push_back(Editor:regionview_from_region(rig.region(name, name)))
        end
        Editor:set_selection(list, ArdourUI.SelectionOp.Set)
    """


def history(ardour):
    ardour.run(SAVE)
    return [step.get("name") for step in ElementTree.parse(ardour.home / "session" / "session.history").getroot()]


def test_a_take_comes_through_real_dialogs_and_is_one_undo_step(editor, jack_server):
    ardour, xdotool = editor

    def window(title):
        return wait_until(lambda: xdotool("search", "--onlyvisible", "--name", title).split(), 60)[0]

    def press(title, keys):
        shown = window(title)
        xdotool("mousemove", "--window", shown, "20", "10", "windowfocus", "--sync", shown, "key", keys)

    before = history(ardour)
    jack_server.process.send_signal(SIGSTOP)  # a slow answer brings up the progress window
    try:
        ardour.start(select("lead") + "Editor:access_action('LuaAction', 'script-1')")
        window("Motifbridge: describe")
    finally:
        jack_server.process.send_signal(SIGCONT)
    press("Motifbridge: Extend", "alt+o")
    press("Motifbridge: takes", "alt+c")
    ardour.finish()

    extended = ardour.sounding("lead")
    assert [note for note in extended if note[1] < 8 * BAR - 240] == ORIGINAL != extended
    assert ardour.regions("lead")["lead take 1"]["to"] == 12 * BAR
    assert ardour.run("return Editor:get_selection().regions:regionlist():table()[1]:name()") == "lead take 1"
    assert history(ardour) == [*before, "Motifbridge: take 1"]
    ardour.run("Editor:undo(1)")
    assert (ardour.sounding("lead"), list(ardour.regions("lead"))) == (ORIGINAL, ["lead"])
    ardour.run("Editor:redo(1)")
    assert ardour.sounding("lead") == extended


def act(ardour, tracks, command, *answers):
    """With the editor's own selection and history, but dialogs that answer themselves."""
    before = history(ardour)
    seen = ardour.run(f"{select(*tracks)} return rig.act('motifbridge_{command}', {literal(answers)})")
    assert not seen["messages"]
    assert history(ardour) == [*before, "Motifbridge: take 1"]
    if folder := os.environ.get("MOTIFBRIDGE_PICTURES"):
        picture(seen["dialogs"][0]).save(f"{folder}/ardour-{command}.png")
    return " ".join(seen["dialogs"][-1]["text"].split())


def test_a_melody_gets_chords_bass_and_drums_on_new_tracks_and_one_undo_takes_them_back(editor):
    ardour, _ = editor
    before = ardour.band(20 * BAR, 4)
    said = act(ardour, ["Lead"], "arrange", {"takes": 1})
    after = ardour.band(20 * BAR, 4)
    assert [name for name in after if after[name] != before.get(name)] == ["Chords", "Bass", "Drums"]
    assert {note[4] for note in after["Drums"]} == {9}
    assert "Chords, Bass, Drums. Give each track an instrument" in said and "chords: " in said
    ardour.run("Editor:undo(1)")
    assert ardour.band(20 * BAR, 4) == before


def test_a_four_track_loop_grows_to_16_bars_and_one_undo_takes_it_back(editor):
    ardour, _ = editor
    before = ardour.band(20 * BAR, 16)
    act(ardour, list(loop(4)), "song", {"takes": 1, "form": FORM}, {"step": 2})
    assert [ardour.regions(name)[f"{name} take 1"]["to"] for name in loop(4)] == [36 * BAR] * 4
    assert set(ardour.band(32 * BAR, 4)) >= {"Pad", "Sub", "Kit"}
    assert sorted(ardour.call("markers")) == [[(20 + bar) * BAR, name] for bar, name in SECTIONS]
    ardour.run("Editor:undo(1)")
    assert ardour.band(20 * BAR, 16) == before


def test_the_hook_makes_the_server_follow_ardour(editor, jack_server):
    ardour, _ = editor
    with Client(port=jack_server.port) as client, Probe("motifbridge:out") as probe:
        reply = client.request("extend", MELODY, bars=1, seed=1)
        client.control("play", request=reply.id, loop=True, context=True)
        ardour.run("Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)")
        wait_until(lambda: ardour.run("return Session:transport_sample() > 24000"))
        ardour.run("Session:request_stop(false, false, ARDOUR.TransportRequestSource.TRS_UI)")

        # Left to itself the loop never rests for this long. It does when it hears that the DAW has stopped.
        wait_until(lambda: probe.strikes() and probe.frame - probe.strikes()[-1][0] > 3 * 48_000)
        assert client.control("status")["playing"] == "1" and not probe.hanging()
        client.control("stop")

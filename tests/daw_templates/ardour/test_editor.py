"""What only Ardour's editor can show: its own selection, dialogs, undo history and timer."""

from signal import SIGCONT, SIGSTOP
from xml.etree import ElementTree

import pytest

from motifbridge.examples import MELODY
from motifbridge.osc.client import Client
from tests.daw_templates.ardour.rig import BAR, headless, placed
from tests.daw_templates.ardour.windows import with_windows
from tests.support.jack import Probe, wait_until

SAVE = "Session:save_state('', false, false, false, false, false)"
ORIGINAL = placed(MELODY.notes)


@pytest.fixture(scope="module")
def editor(jack_server, tmp_path_factory):
    home = tmp_path_factory.mktemp("ardour")
    with headless(home, jack_server.port) as ardour:
        ardour.add("lead", MELODY)
        ardour.run(SAVE)
    with with_windows(home, ["extend"]) as opened:
        yield opened


def select(track):
    return f"""
        local list = ArdourUI.SelectionList()
        list:push_back(Editor:regionview_from_region(rig.region('{track}', '{track}')))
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
    press("Motifbridge: extend", "alt+o")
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

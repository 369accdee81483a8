"""Several tracks at once, and new parts on new tracks."""

import pytest

from motifbridge.examples import PIANO
from tests.daw_templates.band import FORM, SECTIONS, loop
from tests.daw_templates.reaper.fake.project import Event
from tests.daw_templates.reaper.scenes import BAR, finish, generate, placed, prepare, selected_item, show_take


def band(reaper, bars=2):
    return [
        selected_item(reaper, 8, 8 + 4 * bars, clip.notes, name, channel=9 * (name == "Kit"))
        for name, clip in loop(bars).items()
    ]


def sounding(reaper):
    heard = {
        track.name: [note for item in track.items if not item.numbers["B_MUTE"] for note in item.active.heard()]
        for track in reaper.project.tracks
    }
    return {name: notes for name, notes in heard.items() if notes}


def test_a_melody_gets_a_band_that_is_stepped_kept_and_undone_as_one(reaper):
    selected_item(reaper, 8, 16, loop(2)["Lead"].notes, "Lead")
    before, alone = reaper.project.dump(), sounding(reaper)
    generate(reaper, "arrange", takes=2)
    first = sounding(reaper)
    assert list(first) == ["Lead", "Chords", "Bass", "Drums"] and first["Lead"] == alone["Lead"]
    assert all(2 * BAR - 120 <= note.start < 4 * BAR for notes in first.values() for note in notes)
    assert {on.message[0] for on, _ in reaper.project.items[3].active.source.pairs()} == {0x99}
    assert '"Chords", "Bass", "Drums". Give each track an instrument' in reaper.text and "chords: " in reaper.text
    assert " | " in reaper.text
    reaper.project.items[0].selected, reaper.project.items[2].selected = False, True  # any part serves
    reaper.click("Original")
    assert sounding(reaper) == alone
    show_take(reaper, 2)
    second = sounding(reaper)
    assert list(second) == list(first) and second != first
    reaper.click("Keep")
    assert (sounding(reaper), [len(item.takes) for item in reaper.project.items]) == (second, [2, 1, 1, 1])
    reaper.project.undo()
    reaper.project.undo()
    assert (reaper.project.dump(), reaper.project.history) == (before, [])


def test_arranging_again_replaces_the_band_and_adding_a_line_keeps_it(reaper):
    selected_item(reaper, 0, 8, loop(2)["Lead"].notes, "Lead")
    generate(reaper, "arrange", add="bass")
    generate(reaper, "arrange", add="bass", seed=8)
    bass = sounding(reaper)["Bass"]
    assert [item.numbers["B_MUTE"] for item in reaper.project.tracks[1].items] == [1, 0]
    generate(reaper, "arrange", add="drums")
    assert (set(sounding(reaper)), sounding(reaper)["Bass"]) == ({"Lead", "Bass", "Drums"}, bass)


def test_a_four_track_loop_grows_to_16_bars_with_markers_in_one_undo_step(reaper):
    items, before, was = band(reaper, 4), reaper.project.dump(), sounding(reaper)
    generate(reaper, "song", form=FORM)
    song = sounding(reaper)
    assert [item.edges for item in items] == [(8, 72)] * 4
    assert all(song[name][-1].start > 10 * BAR for name in ("Pad", "Sub", "Kit"))
    markers = [(round(reaper.project.qn(seconds) / 4) - 2, name) for seconds, name in reaper.project.markers.values()]
    assert markers == SECTIONS
    reaper.click("Original")
    assert (sounding(reaper), reaper.project.markers) == (was, {})
    show_take(reaper, 1)
    assert sounding(reaper) == song
    reaper.project.undo()
    assert (reaper.project.dump(), reaper.project.markers, reaper.project.history) == (before, {}, [])


def test_a_prompt_chooses_among_the_selected_tracks(reaper):
    items = band(reaper)
    generate(reaper, prompt="busier drums")
    assert [len(item.takes) for item in items] == [1, 1, 1, 2]


@pytest.mark.parametrize("event", ["edited", "deleted"])
def test_one_track_changed_in_mid_request_stops_them_all(reaper, event):
    items = band(reaper)
    prepare(reaper, "extend", bars=1)
    reaper.relay_is_deaf = True
    reaper.click("Generate")
    if event == "edited":
        items[2].active.source.events[0].ppq = 10
    else:
        reaper.project.tracks.remove(items[3].track)
    before, reaper.relay_is_deaf = reaper.project.dump(), False
    finish(reaper)
    assert f"was {event}" in reaper.text
    assert (reaper.project.dump(), reaper.project.history) == (before, [])


def test_the_pedal_goes_on_under_new_bars(reaper):
    piano = PIANO.excerpt(1, 2)
    item = selected_item(reaper, 0, 8, piano.notes, "Piano", channel=2)
    for bar in (0, BAR):
        item.active.source.events += [Event(bar + 60, b"\xb2\x40\x7f"), Event(bar + BAR - 20, b"\xb2\x40\x00")]
    item.active.source.sort()
    generate(reaper, "extend", bars=1)
    pedal = [(event.ppq, event.message[2]) for event in item.active.source.events if event.message[:2] == b"\xb2\x40"]
    assert pedal[:3] == [(60, 127), (BAR - 20, 0), (BAR + 60, 127)]
    assert [value for _, value in pedal] == [127, 0] * (len(pedal) // 2) and pedal[-2][0] >= 2 * BAR
    assert set(placed(piano.notes, 0)) < set(item.active.heard())

"""Items and moments at which tools of this kind have lost or misplaced their users' notes."""

from itertools import pairwise

import pytest

from motifbridge_models.music.note import Note
from tests.daw_templates.reaper.fake.project import MUTED, Event, Project, Take
from tests.daw_templates.reaper.scenes import (
    BAR,
    both_luas,
    expected,
    finish,
    generate,
    placed,
    prepare,
    selected_item,
    tune,
)


def sent_notes(reaper, name="inpaint"):
    return sorted(reaper.requests(name)[-1][1][0], key=lambda note: (note[1], note))


def other_events(take):
    return [(round(take.qn(e.ppq), 6), e.message) for e in take.source.events if e.message[0] & 0xE0 != 0x80]


@both_luas
@pytest.mark.parametrize(("beats", "unit"), [(4, 4), (6, 8)])
def test_two_bars_looped_to_eight_trimmed_and_at_half_rate(reaper, client, beats, unit):
    bar = 4 * beats // unit
    reaper.project.meters = [(0, beats, unit)]
    item = selected_item(reaper, 2 * bar, 10 * bar, tune(2 * bar), source=2 * bar, rate=0.5, offset=1)
    original = item.active
    original.source.events.append(Event(1200, b"\xb0\x40\x7f"))
    original.source.sort()
    stored = original.source.dump()
    # Each eighth lasts a quarter, and the first two are trimmed off.
    notes = [Note(n.pitch, 960 * at, 960, n.velocity) for at, n in enumerate((tune(2 * bar) * 3)[2 : 2 + 8 * bar])]
    reaper.project.select_time(6 * bar, 8 * bar)
    generate(reaper)
    assert sent_notes(reaper) == notes
    (take,) = expected(client, "inpaint", notes, length=8 * bar * 960, meter=f"{beats}/{unit}", gap="5-6")
    # At half rate the source has only every other tick.
    assert [*sum(item.active.heard(), ())] == pytest.approx([*sum(placed(take.clip.notes, 2 * bar), ())], abs=2)
    assert [qn for qn, _ in other_events(item.active)] == [2 * bar + 0.5, 6 * bar + 0.5]
    reaper.click("Original")
    assert (original.source.dump(), original.heard()) == (stored, placed(notes, 2 * bar))


@pytest.mark.parametrize("loop", [True, False])
def test_an_item_pulled_out_beyond_both_ends_of_its_source(reaper, client, loop):
    item = selected_item(reaper, 8, 24, tune(8), source=8, offset=-4, loop=loop)
    repeats = [*placed(tune(8)[8:], -4), *placed(tune(4), 12)]
    notes = [*placed(tune(8), 4), *repeats * loop]
    generate(reaper, gap="1,4")
    (take,) = expected(client, "inpaint", notes, length=4 * BAR, gap="1,4")
    assert item.active.heard() == placed(take.clip.notes, 8)


def test_extending_a_trimmed_item_uncovers_no_hidden_notes(reaper, client):
    item = selected_item(reaper, 0, 8, [*tune(16), Note(40, BAR, 2 * BAR)], source=16)
    generate(reaper, "extend", bars=2)
    (take,) = expected(client, "extend", [*tune(8), Note(40, BAR, BAR)], length=2 * BAR, bars=2)
    assert item.active.heard() == placed(take.clip.notes, 0)
    reaper.click("Original")
    assert (item.edges, len(item.active.source.pairs())) == ((0, 8), 33)


def test_bar_lines_are_the_projects_through_changes_of_meter_and_tempo(reaper, client):
    reaper.project.meters = [(0, 4, 4), (8, 3, 4), (11, 12, 8), (19.5, 6, 8)]
    reaper.project.tempos = [(0, 90.0), (10, 140.0)]
    item, meter = selected_item(reaper, 4, 25.5), "4/4 3/4 12/8 5/8 6/8"
    reaper.project.select_time(11, 19.6)
    generate(reaper)
    values = reaper.requests("inpaint")[0][0]
    assert (values["meter"], values["tempo"]) == (meter, 90)
    (take,) = expected(client, "inpaint", tune(21.5), length=20640, meter=meter, tempo=90, gap="3-4")
    assert item.active.heard() == placed(take.clip.notes, 4)


def test_an_item_that_starts_on_beat_four_has_a_pickup(reaper, client):
    item = selected_item(reaper, 3, 16)
    reaper.project.select_time(8, 12)
    generate(reaper)
    (take,) = expected(client, "inpaint", placed(tune(13), -1), length=3 * BAR, gap="2")
    assert item.active.heard() == placed(take.clip.notes, 4)


def test_triplets_and_sixteenths_cross_at_480_ticks_and_a_transposed_take_as_it_sounds(reaper):
    notes = [*(Note(60, 320 * n, 320) for n in range(3)), *(Note(62, 960 + 240 * n, 240) for n in range(4))]
    item = selected_item(reaper, 0, 8, notes, ppq=480)
    item.active.numbers["D_PITCH"] = 3.0
    generate(reaper, gap=2, low=70, high=70)
    raised = [note._replace(pitch=note.pitch + 3) for note in notes]
    assert sent_notes(reaper) == raised == item.active.heard()[:7]
    assert {note.pitch for note in item.active.heard()[7:]} == {70}


def test_nothing_outside_the_gap_changes(reaper):
    item = selected_item(reaper, notes=[*tune(16), Note(48, 0, 3 * BAR)], channel=2)
    original, source = item.active, item.active.source
    source.add_note(100, 200, 90, 50, flags=MUTED)
    source.add_note(BAR + 100, BAR + 200, 20, 50, flags=MUTED)
    release = source.pairs()[0][1]
    release.message = release.message[:2] + b"\x55"
    source.events += [Event(10, b"\xb2\x40\x7f", 0x10), Event(BAR + 5, b"\xe2\x00\x50"), Event(20, b"\xa2\x3c\x20")]
    source.events += [Event(30, b"\xff\x01verse"), Event(40, b"\xf0\x7e\x00\xf7"), Event(50, b"\xc2\x05")]
    source.sort()
    before = source.dump()
    generate(reaper, gap=2)

    def outside(take):
        gap = [pair for pair in take.source.pairs() if BAR <= pair[0].ppq + 120 < 2 * BAR and not pair[0].flags]
        assert {on.message[0] for on, _ in gap} == {0x92}
        return [(e.ppq, e.message, e.flags) for e in take.source.events if not any(e in pair for pair in gap)]

    assert item.active.heard() != original.heard()
    assert outside(item.active) == outside(original)
    assert source.dump() == before


def test_a_new_note_never_overlaps_a_muted_one_of_its_pitch(reaper):
    item = selected_item(reaper, 0, 12, tune(4))
    item.active.source.add_note(BAR - 960, BAR + 960, 70, 50, flags=MUTED)
    item.active.source.add_note(BAR + 1920, 3 * BAR, 70, 51, flags=MUTED)
    item.active.source.sort()
    generate(reaper, gap="2-3", low=70, high=70)
    lane = [(on.ppq, off.ppq, on.flags) for on, off in item.active.source.pairs() if on.message[1] == 70]
    assert lane[0] == (BAR - 960, BAR + 960, MUTED)
    assert len(lane) > 1
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(lane))


def test_drums_are_declared_and_stay_on_their_channel(reaper):
    beat = [note._replace(pitch=(36, 38, 42)[note.pitch % 3], duration=120) for note in tune(16)]
    item = selected_item(reaper, notes=beat, channel=9)
    generate(reaper, gap="2-3")
    assert reaper.requests("inpaint")[0][0]["tracks"].startswith("chosen drums")
    assert len(item.takes) == 2
    assert {on.message[:2] for on, _ in item.active.source.pairs()} == {b"\x99\x24", b"\x99\x26", b"\x99\x2a"}


def test_an_empty_item_gets_music(reaper):
    item = selected_item(reaper, notes=[])
    generate(reaper)
    assert item.active.heard()


def test_640_bars_and_2560_notes(reaper, client):
    notes = [Note(60 + (0, 2, 4, 7, 9)[n % 5], 960 * n, 960) for n in range(2560)]
    item = selected_item(reaper, 0, 2560, notes)
    generate(reaper, gap=640)
    assert sent_notes(reaper) == notes
    assert item.active.heard() == placed(
        expected(client, "inpaint", notes, length=640 * BAR, gap="640")[0].clip.notes, 0
    )


def test_a_take_identical_to_its_input_is_not_a_success(reaper):
    item = selected_item(reaper)
    prepare(reaper, gap=2)
    reaper.slide("amount", 0)
    reaper.click("Generate")
    finish(reaper)
    assert "Nothing was added" in reaper.text
    assert (len(item.takes), reaper.project.history) == (1, [])


def test_a_prompt_with_nothing_understood_is_not_a_plain_success(reaper, client):
    generate(reaper, "compose", prompt="zxqv", bars=2)
    (take,) = expected(client, "compose", [], length=0, prompt="zxqv", bars=2)
    assert f"Note: {take.details['note']}" in reaper.text


@pytest.mark.parametrize("file", ["", "song.mid"])
def test_pooled_copies_and_midi_files_are_left_alone(reaper, file):
    item = selected_item(reaper)
    source, twin = item.active.source, item.track.add_item(16, 32)
    twin.active.source, source.file = source, file
    item.takes.insert(0, None)
    before = source.dump()
    generate(reaper, takes=2, gap=2)
    assert [take.source is source for take in item.takes[1:]] == [True, False, False]
    assert (twin.active.source, source.dump()) == (source, before)


@pytest.mark.parametrize("obstacle", ["locked", "stays pooled"])
def test_an_item_that_takes_no_take_gets_a_new_item_below(reaper, client, obstacle):
    item = selected_item(reaper, 4, 20)
    item.active.source.events.insert(0, Event(0, b"\xb0\x01\x40"))
    item.locked, reaper.can_unpool = obstacle == "locked", obstacle == "locked"
    before = reaper.project.dump()
    generate(reaper, gap=2)
    new = reaper.project.tracks[1].items[0].active
    assert new.heard() == placed(expected(client, "inpaint", tune(16), length=4 * BAR, gap="2")[0].clip.notes, 4)
    assert other_events(new) == [(4, b"\xb0\x01\x40")]
    assert reaper.project.dump()[:1] == before
    assert "a new item" in reaper.text


def test_the_original_is_restored_if_a_pool_goes_unnoticed(reaper):
    source = selected_item(reaper).active.source
    reaper.can_unpool, reaper.hides_pools, before = False, True, source.dump()
    generate(reaper, gap=2)
    assert "restored" in reaper.text
    assert source.dump() == before


def test_ten_clicks_get_ten_answers(reaper):
    item = selected_item(reaper, 0, 8)
    prepare(reaper, "extend", bars=1)
    reaper.relay_is_deaf = True
    for _ in range(10):
        reaper.action("generate")
    reaper.relay_is_deaf = False
    reaper.until(lambda: "Cancel" not in reaper.text)
    assert (len(item.takes), len(reaper.project.history), item.edges) == (11, 10, (0, 12))


def test_with_nothing_usable_selected_the_user_is_told_what_to_select(reaper):
    item = selected_item(reaper)
    generate(reaper)
    assert "select the bars to rewrite" in reaper.text
    item.takes = [Take(item, None)]
    item.active = item.takes[0]
    reaper.click("Generate")
    assert "Select a MIDI item" in reaper.text
    assert len(reaper.requests("inpaint")) == 1


def test_the_midi_editors_item_is_the_clip(reaper):
    selected_item(reaper).selected = False
    edited = selected_item(reaper, name="Edited")
    edited.selected = False
    reaper.edited_take = edited.active
    generate(reaper, gap=2)
    assert [len(item.takes) for item in reaper.project.items] == [1, 2]


def _switch_project(reaper, item):
    reaper.project = Project()
    reaper.projects.append(reaper.project)


MEANWHILE = {
    "a note is edited": (lambda reaper, item: setattr(item.active.source.events[0], "ppq", 10), "was edited"),
    "the item is moved": (lambda reaper, item: item.numbers.update(D_POSITION=2.0), "was edited"),
    "the item is trimmed": (lambda reaper, item: item.numbers.update(D_LENGTH=3.0), "was edited"),
    "the meter changes": (lambda reaper, item: reaper.project.meters.append((4, 3, 4)), "was edited"),
    "the item is deleted": (lambda reaper, item: item.track.items.clear(), "was deleted"),
    "the track is deleted": (lambda reaper, item: reaper.project.tracks.clear(), "was deleted"),
    "the project is switched": (_switch_project, "Another project"),
    "the user cancels": (lambda reaper, item: reaper.click("Cancel"), "Cancelled"),
}


def start_held_request(reaper):
    prepare(reaper, gap=2)
    reaper.relay_is_deaf = True
    reaper.click("Generate")


@pytest.mark.parametrize("event", MEANWHILE)
def test_a_change_in_mid_request_gives_a_message_and_no_damage(reaper, client, event):
    item, (change, message) = selected_item(reaper), MEANWHILE[event]
    start_held_request(reaper)
    change(reaper, item)
    before, reaper.relay_is_deaf = [project.dump() for project in reaper.projects], False
    reaper.until(lambda: message in reaper.text and reaper.requests("inpaint"))
    expected(client, "inpaint", tune(16), length=4 * BAR, gap="2")  # by now the first has been answered
    reaper.tick()
    reaper.tick()
    assert [project.dump() for project in reaper.projects] == before
    assert not any(project.history for project in reaper.projects)


def test_selecting_another_track_in_mid_request_misleads_nothing(reaper):
    item = selected_item(reaper)
    start_held_request(reaper)
    item.selected = item.track.selected = reaper.relay_is_deaf = False
    other = selected_item(reaper, name="Other")
    reaper.until('1 take added to the item on "Keys"')
    assert [(len(it.takes), it.selected) for it in (item, other)] == [(2, False), (1, True)]

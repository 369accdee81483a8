"""Every operation, from the panel to the real server and back into the project."""

import pytest

from motifbridge.daw_templates.reaper import build
from motifbridge.operations import COMMON, OPERATIONS
from motifbridge.osc import face
from tests.daw_templates.reaper.scenes import (
    BAR,
    both_luas,
    expected,
    finish,
    generate,
    placed,
    prepare,
    selected_item,
    show_take,
    tune,
)

PROMPT = 'calm, "slow", 欢快 🎹 100% ]] \\'
FIELDS = {"extend": {"bars": 2}, "develop": {"bars": 4}, "compose": {"prompt": PROMPT, "bars": 4}, "folk": {"bars": 4}}


ALONE = [name for name, operation in OPERATIONS.items() if not operation.whole_band]  # the others: test_band.py


@pytest.mark.parametrize(
    ("name", "lua", "route"),
    [*((name, "lua54", "TCP") for name in ALONE), ("folk", "lua53", "TCP"), ("inpaint", "lua54", "mailbox")],
)
def test_an_operation_gives_the_python_clients_takes_as_one_undo_step(reaper, client, name, route):
    item, notes, fields = selected_item(reaper, 128, 136), tune(8), FIELDS.get(name, {})
    original, before = item.active, reaper.project.dump()
    reaper.project.select_time(132, 136)
    if route == "mailbox":
        (reaper.folder / build.RELAY).unlink()
    generate(reaper, name, takes=2, **fields)
    assert route in reaper.text

    reads = OPERATIONS[name].clip != "context"
    values = fields | {"gap": "2" if name == "inpaint" else None, "takes": 2}
    takes = expected(client, name, notes * reads, length=2 * BAR * reads, **values)
    if not takes[0].parts:
        assert f"{takes[0].label}; {takes[0].key}" in reaper.text
        assert all(f"{detail}:" in reaper.text for detail, value in takes[0].details.items() if value != "")
        assert (reaper.project.dump(), reaper.project.history) == (before, [])
        return
    for number, take in enumerate(takes, 1):
        show_take(reaper, number)
        kept = [note for note in notes if 0 not in take.parts or not take.covers(note)]
        assert item.active.heard() == placed([*kept, *take.notes], 128)
        assert item.edges == (128, 128 + max(8, take.end / 960))
        assert f"seed {take.seed}" in reaper.text
        if take.parts.get(1):
            assert reaper.project.tracks[1].items[0].active.heard() == placed(take.parts[1], 128)
    reaper.click("Original")
    assert (item.active, item.active.heard()) == (original, placed(notes, 128))
    assert [label for label, _ in reaper.project.history] == [f"Motifbridge: {name}"]
    reaper.project.undo()
    reaper.tick()
    assert reaper.project.dump() == before


def test_every_parameter_has_a_field_or_is_read_from_the_project(reaper):
    reaper.open_panel()
    for name, operation in OPERATIONS.items():
        reaper.click(name)
        labels = {mark.text for mark in reaper.frame}
        unlabelled = {p.name for p in (*operation.own, *COMMON) if face.label(name, p.name) not in labels}
        assert unlabelled - {"parts"} == {"length", "meter", "tempo", "play"}


@both_luas
def test_each_kind_of_field_reaches_the_server(reaper):
    selected_item(reaper)
    prepare(reaper, gap="2,4", role="bass", low="C2", key="eb MINOR")
    reaper.slide("amount", 0.5)
    reaper.click("ending")
    reaper.click("+", 1)
    reaper.enter("high", 90)
    reaper.click("high", buttons=2)
    reaper.keys.append(13)
    reaper.until("2 takes added")
    ((values, _),) = reaper.requests("inpaint")
    assert values == {
        "gap": "2,4",
        "role": "bass",
        "low": "C2",
        "key": "eb MINOR",
        "amount": "0.5",
        "ending": "1",
        "takes": "2",
        "seed": "7",
        "meter": "4/4",
        "tempo": 120,
        "tracks": f"chosen 0 {4 * BAR} Keys",
        "chunks": 1,
    }


def test_a_prompt_arrives_whole_and_outlasts_the_panel(reaper):
    prepare(reaper, "compose", prompt=PROMPT)
    reaper.close_panel()
    reaper.open_panel()
    reaper.click("Generate")
    assert reaper.requests("compose")[0][0]["prompt"] == PROMPT


@pytest.mark.parametrize("name", ["compose", "folk"])
def test_with_no_item_the_music_goes_to_the_cursors_bar_and_the_user_is_told(reaper, client, name):
    track = reaper.project.add_track("Lead")
    track.selected, reaper.project.cursor = True, reaper.project.seconds(9)
    generate(reaper, name, **FIELDS[name])
    (take,) = expected(client, name, [], length=0, **FIELDS[name])
    assert take.notes
    assert track.items[0].active.heard() == placed(take.notes, 8)
    assert '1 take added to a new item on "Lead"' in reaper.text
    reaper.click("Discard")
    assert reaper.project.items == []


def test_a_second_voice_follows_its_take(reaper):
    selected_item(reaper, 0, 8)
    generate(reaper, "folk", takes=2, bars=4)
    (voice,) = reaper.project.tracks[1].items
    assert 'New parts are on "Second voice"' in reaper.text
    reaper.click("Original")
    assert voice.numbers["B_MUTE"] == 1
    show_take(reaper, 2)
    second = voice.active
    reaper.click("Keep")
    assert (voice.numbers["B_MUTE"], voice.takes) == (0, [second])


def test_other_selected_tracks_are_context_without_their_muted_items(reaper):
    selected_item(reaper, 8, 16)
    bass = reaper.project.add_track("Bass")
    bass.add_item(4, 12, [(36, 0, 960, 90), (38, BAR, 960, 91)])
    bass.add_item(12, 16, [(40, 0, 960, 90)]).numbers["B_MUTE"] = 1.0
    bass.selected = True
    reaper.project.add_track("Drums").add_item(8, 16, [(36, 0, 100, 90)], channel=9).track.selected = True
    reaper.project.add_track("Not selected").add_item(8, 16, [(72, 0, 960, 90)])
    generate(reaper, gap=2)
    reaper.click("Hear others")
    reaper.click("Generate")
    finish(reaper)
    (values, with_context), (_, without) = reaper.requests("inpaint")
    assert with_context == {0: tune(8), 1: [(38, 0, 960, 91)], 2: [(36, 0, 100, 90)]}
    assert values["tracks"] == f"chosen 0 {2 * BAR} Keys;context 0 0 Bass;context drums 0 0 Drums"
    assert list(without) == [0]
    assert [item.selected for item in reaper.project.items] == [True, False, False, False, False]


@pytest.mark.parametrize(
    ("scale", "follow", "key"),
    [
        ((True, 4, 0x5AD), True, "E minor"),
        ((True, 4, 0x5AD), False, None),
        ((False, 4, 0x5AD), True, None),
        ((True, 0, 0xFFF), True, None),
    ],
)
def test_the_key_is_sent_only_while_key_snap_is_on_and_wanted(reaper, scale, follow, key):
    selected_item(reaper).active.scale = scale
    prepare(reaper, gap=2)
    if not follow:
        reaper.click("key snap")
    reaper.click("Generate")
    assert reaper.requests("inpaint")[0][0].get("key") == key


def test_locked_notes_are_the_selected_ones_and_stay(reaper):
    item = selected_item(reaper)
    for event in item.active.source.pairs()[10]:
        event.flags = 1
    prepare(reaper, gap=2)
    reaper.click("lock")
    reaper.click("Generate")
    finish(reaper)
    assert reaper.requests("inpaint")[0][0]["lock"] == "10"
    assert [(on.ppq, on.message[1]) for on, _ in item.active.source.pairs() if on.flags] == [(4800, tune(16)[10].pitch)]


def test_the_servers_refusal_is_shown(reaper):
    selected_item(reaper)
    before = reaper.project.dump()
    generate(reaper, gap=2, key="H sharp")
    assert "Rewrite: key is 'H sharp'" in reaper.text
    assert reaper.project.dump() == before

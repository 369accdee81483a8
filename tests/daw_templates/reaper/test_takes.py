"""Choosing among takes, by mouse and by one-key actions."""

import pytest

from motifbridge.daw_templates.reaper import build
from motifbridge.operations import OPERATIONS
from tests.daw_templates.reaper.scenes import both_luas, generate, selected_item, show_take


def by_number(item):
    return sorted(item.takes[1:], key=lambda take: int(take.texts["P_EXT:motifbridge"].split("|")[2]))


@both_luas
def test_one_key_opens_the_panel_generates_and_steps(reaper):
    item = selected_item(reaper, 0, 8)
    original = item.active
    reaper.action("extend")
    reaper.until("4 takes added")
    takes, seen = by_number(item), []
    for command in ["next take"] * 5 + ["previous take"] * 2 + ["original"]:
        reaper.action(command)
        seen.append((item.active, item.edges[1]))
    order = [*takes[1:], original, takes[0], original, takes[3], original]
    assert seen == [(take, 8 if take is original else 24) for take in order]
    assert len(reaper.project.history) == 1


def test_every_action_is_registered_once_and_understood(reaper):
    for _ in range(2):
        reaper.open_panel()
        reaper.close_panel()
    commands = (*OPERATIONS, *build.COMMANDS)
    assert sorted((section, path.name) for section, path in reaper.actions.values()) == sorted(
        [(0, build.RELAY), *((section, build.action_file(command)) for section in (0, 32060) for command in commands)]
    )
    reaper.open_panel()
    for command in build.COMMANDS:
        reaper.action(command)
        assert "This server has no" not in reaper.text


def test_an_action_without_its_panel_says_so(reaper):
    (reaper.folder / build.PANEL).unlink()
    reaper.action("generate")
    assert "motifbridge install reaper" in reaper.message_boxes[0]


@both_luas
def test_keep_spares_the_original_and_edited_takes_even_after_reopening(reaper):
    item = selected_item(reaper)
    original = item.active
    generate(reaper, takes=4, gap=2)
    takes = by_number(item)
    takes[2].source.events[0].message = b"\x90\x3c\x01"
    takes[3].source.events[0].flags = 1  # selecting a note is no edit
    reaper.close_panel()
    reaper.open_panel()
    show_take(reaper, 2)
    reaper.click("Keep")
    assert (item.active, set(item.takes)) == (takes[1], {original, takes[1], takes[2]})
    assert "1 other take stayed" in reaper.text
    reaper.project.undo()
    assert len(reaper.project.items[0].takes) == 5


def test_discard_goes_back_one_generation_at_a_time(reaper):
    selected_item(reaper, 0, 8)
    before = reaper.project.dump()
    generate(reaper, "extend", takes=2, bars=1)
    between = reaper.project.dump()
    generate(reaper, "extend", takes=2, bars=1)
    assert reaper.project.items[0].edges == (0, 16)
    reaper.click("Discard")
    assert reaper.project.dump() == between
    reaper.click("Discard")
    assert reaper.project.dump() == before


def test_the_users_own_trim_outlasts_stepping(reaper):
    item = selected_item(reaper, 0, 8)
    generate(reaper, "extend", bars=2)
    item.numbers["D_LENGTH"] = reaper.project.seconds(11)
    reaper.click("Original")
    assert item.edges == (0, 11)


@pytest.mark.parametrize(("gap", "cue"), [(1, 8), (4, 16)])
def test_listening_starts_a_bar_before_the_change(reaper, gap, cue):
    selected_item(reaper, 8, 24)
    generate(reaper, gap=gap)
    reaper.click("Listen")
    assert reaper.project.playhead == pytest.approx(reaper.project.seconds(cue))
    reaper.click("Pause")
    assert reaper.project.playhead is None

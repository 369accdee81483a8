"""The window at the sizes that dockers give it. Set MOTIFBRIDGE_PICTURES to a folder to get pictures of it."""

import os
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from motifbridge.operations import OPERATIONS
from tests.daw_templates.band import loop
from tests.daw_templates.reaper.fake.gfx import picture
from tests.daw_templates.reaper.scenes import generate, selected_item

SIZES = {"bottom": (1400, 270), "side": (330, 900), "floating": (420, 560), "square": (760, 520), "retina": (840, 1120)}


def overlap(a, b):
    return a.x < b.x + b.w - 1 and b.x < a.x + a.w - 1 and a.y < b.y + b.h - 1 and b.y < a.y + a.h - 1


def resize(reaper, size):
    reaper.window[b"w"], reaper.window[b"h"] = size
    reaper.tick()
    reaper.tick()


def test_everything_fits_and_no_text_overlaps(reaper):
    selected_item(reaper, 0, 8, loop(2)["Lead"].notes, "Lead")
    generate(reaper, "arrange", takes=4, prompt="lo-fi")
    reaper.click("seed", buttons=2)
    reaper.click("More")
    reaper.click("Live")
    for name, (width, height) in SIZES.items():
        reaper.window[b"ext_retina"] = 2 if name == "retina" else 1
        resize(reaper, (width, height))
        if folder := os.environ.get("MOTIFBRIDGE_PICTURES"):
            picture(reaper.frame, (width, height), Path(folder) / f"reaper-{name}.png")
        texts = [mark for mark in reaper.frame if mark.text]
        assert [m.text for m in texts if m.x < 0 or m.x + m.w > width or m.y + m.h > height] == [], name
        assert [(a.text, b.text) for a, b in combinations(texts, 2) if overlap(a, b)] == [], name


def test_folding_hides_only_controls_that_are_not_in_force(reaper):
    selected_item(reaper, channel=9)
    reaper.open_panel()
    reaper.enter("low", 40)
    reaper.click("More")
    assert {mark.text for mark in reaper.frame} & {"Lowest", "Highest", "Key", "Style"} == {"Lowest", "Key"}


def test_a_small_window_scrolls_and_cuts_text_between_characters(reaper):
    selected_item(reaper, name="钢琴🎹" * 30)
    reaper.open_panel()
    resize(reaper, (240, 300))
    assert "钢琴🎹" in reaper.text and "…" in reaper.text
    assert reaper.mark("MIDI in").y > 300
    reaper.window[b"mouse_wheel"] = -120000
    assert 30 < reaper.mark("MIDI in").y < 280
    resize(reaper, (10, 10))


def test_dragging_across_the_roll_chooses_the_bars(reaper):
    selected_item(reaper, 8, 24)
    reaper.open_panel()
    reaper.enter("gap", "1")
    start, end = reaper.mark("3"), reaper.mark("2")
    reaper.drag((start.x, start.y + 30), (end.x, end.y + 30))
    assert reaper.project.time_selection == (6, 10)
    reaper.click("Generate")
    reaper.until("inpaint 2-3")


def test_no_two_controls_share_a_name(install, jack_server):
    reaper = install(jack_server.port)
    selected_item(reaper)
    reaper.open_panel()
    for operation in OPERATIONS:
        reaper.click(operation)
        names = Counter(mark.text for mark in reaper.frame if mark.text and mark.text[0].isupper())
        assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("system", ["Win64", "macOS-arm64"])
def test_at_200_percent_the_main_button_is_in_sight_and_the_size_is_remembered(reaper, system):
    reaper.system, reaper.density = system, 2
    del reaper.ext_state["motifbridge", "setup.size"]
    reaper.open_panel()
    assert reaper.mark("Generate").y < reaper.window[b"h"] == 1120
    resize(reaper, (900, 700))
    reaper.close_panel()
    reaper.open_panel()
    assert (reaper.window[b"w"], reaper.window[b"h"]) == (900, 700)


def test_undo_and_redo_work_while_the_panel_has_the_keys(reaper):
    selected_item(reaper, 0, 8)
    generate(reaper, gap=2)
    counts = []
    for key, held in [(26, 4), (26, 12), (26, 4), (25, 4)]:  # Ctrl+Z, with Shift, again, and Ctrl+Y
        reaper.keys.append(key)
        reaper.mouse(-1, -1, held)
        counts.append(len(reaper.project.takes))
    assert counts == [1, 2, 1, 2]


def test_the_panel_reopens_docked(reaper):
    reaper.open_panel()
    reaper.click("Dock")
    reaper.close_panel()
    reaper.open_panel()
    assert "Undock" in reaper.text

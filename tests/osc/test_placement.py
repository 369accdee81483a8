"""What a DAW's selection means, and a take as edits. No model runs."""

import pytest

from motifbridge import MotifbridgeError, Note
from motifbridge.examples import MELODY, MOTIF
from motifbridge.operations import OPERATIONS
from motifbridge.osc.edits import edit_of
from motifbridge.osc.placement import place
from motifbridge_models.music.key import Key
from motifbridge_models.music.take import Take
from tests.daw_templates.band import loop

BAR = 3840


def later(notes, ticks):
    return [note._replace(start=note.start + ticks) for note in notes]


def placed(name, parts, tracks, **given):
    return place(OPERATIONS[name], parts, {"tracks": tracks, **given})


@pytest.mark.parametrize(
    ("selection", "gap", "bars"),
    [
        (f"range {4 * BAR - 500} {6 * BAR + 500}", "3-4", 8),
        (f"range {4 * BAR + 100} {4 * BAR + 900}", "3-3", 8),
        (f"range {BAR} {3 * BAR}", "1-2", 9),
        (f"time {BAR} {3 * BAR}", "1-1", 8),
        (f"notes {4 * BAR - 60} {6 * BAR - 500}", "3-4", 8),
        (f"notes {10 * BAR - 60} {10 * BAR - 60}", "8-8", 8),
    ],
)
def test_a_selection_is_the_gap(selection, gap, bars):
    tracks = f"chosen {2 * BAR} {10 * BAR} Lead"
    _, _, given = placed("inpaint", [later(MELODY.notes, 2 * BAR)], tracks, selection=selection)
    assert (given["gap"], given["length"]) == (gap, bars * BAR)


def test_a_time_selection_elsewhere_chooses_nothing():
    arguments = [MELODY.notes], f"chosen 0 {8 * BAR} Lead"
    assert placed("extend", *arguments, selection=f"time {BAR} {2 * BAR}")[1].notes == MELODY.notes
    with pytest.raises(MotifbridgeError, match="select the bars"):
        placed("inpaint", *arguments, selection=f"time {20 * BAR} {22 * BAR}")


@pytest.mark.parametrize(("start", "first"), [(960, 960), (1920, -1920), (2880, -960)])
def test_a_clip_that_starts_in_a_bars_second_half_has_a_pickup(start, first):
    _, clip, given = placed("extend", [[(60, start, 480, 80)]], f"chosen {start} {2 * BAR} A", meter="4/4 4/4 3/4")
    assert (clip.notes[0].start, given["meter"]) == (first, "4/4 3/4" if first < 0 else "4/4 4/4 3/4")


@pytest.mark.parametrize(
    ("name", "names", "parts"),
    [
        ("extend", ["Kit", "Lead", "Pad"], "0 1"),
        ("vary", ["Lead", "Kit", "Pad"], None),
        ("arrange", ["Kit", "Lead", "Pad"], None),
        ("song", ["Kit", "Lead"], None),
    ],
)
def test_which_tracks_an_operation_works_on(name, names, parts):
    tracks = f"chosen drums 0 {2 * BAR} Kit; chosen 0 {2 * BAR} Lead; context 0 0 Pad; context 0 0 Silent"
    _, clip, given = placed(name, [loop(2)[each].notes for each in ("Kit", "Lead", "Pad")], tracks)
    assert ([track.name for track in clip.tracks], given.get("parts")) == (names, parts)


def test_a_chosen_clip_that_lies_outside_the_gap_is_left_alone():
    parts, tracks = [MOTIF.notes, later(MOTIF.notes, BAR)], f"chosen 0 {BAR} A; chosen {BAR} {2 * BAR} B"
    assert [placed("inpaint", parts, tracks, gap=gap)[2]["parts"] for gap in ("2", "1-2")] == ["1", "0 1"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"tracks": "Lead"}, "tracks is 'Lead'"),
        ({"tracks": "context 0 0 A"}, "must be a chosen one"),
        ({"tracks": ";".join(["chosen 0 1 A"] * 65)}, "the limit is 64"),
        ({"tracks": "chosen 0 123456789 A"}, "past the limit"),
        ({"tracks": "chosen 0 1 A", "selection": "5-6"}, "selection is '5-6'"),
        ({"tracks": "chosen 0 1 A", "roles": "bass bass"}, "give one each"),
    ],
)
def test_bad_tracks_and_selections_are_named(given, words):
    with pytest.raises(MotifbridgeError, match=words):
        place(OPERATIONS["extend"], [MOTIF.notes], given)


@pytest.mark.parametrize("name", ["主旋律\uff1b副歌", "808 ①", "drums", ""])
def test_a_tracks_name_stays_as_it_is(name):
    placement, _, _ = placed("extend", [MOTIF.notes], f"chosen 0 {BAR} {name}; context 0 0 Pad")
    assert [(lane.name, lane.drums) for lane in placement.lanes] == [(name, False), ("Pad", False)]


def test_edits_leave_what_is_unchanged_and_never_overlap_a_note_that_stays():
    held, same, nudged = Note(50, 0, BAR + 480, 80), Note(60, BAR, 100, 80), Note(62, BAR, 100, 80)
    muted, buried, after = Note(70, BAR, 100, 0), Note(72, BAR, 100, 0), Note(74, 2 * BAR, 100, 80)
    sent = later([held, same, nudged, muted, buried, after], BAR)
    placement, clip, _ = placed("inpaint", [sent], f"chosen {BAR} {4 * BAR} A", gap="2")
    assert clip.notes == (held, same, nudged, after)
    moved = nudged._replace(start=BAR + 20)
    written = (Note(50, BAR, 960, 9), same, Note(72, BAR, 50, 9), moved, Note(74, 2 * BAR - 200, 900, 9))
    take = Take(clip, {0: written, 1: (same,)}, BAR, 2 * BAR, ((BAR, 2 * BAR),), 1, Key(0), "")
    edit = edit_of(take, placement, "inpaint")
    fitted = [moved, Note(72, BAR, 50, 9), Note(50, BAR + 480, 480, 9), Note(74, 2 * BAR - 200, 200, 9)]
    assert edit.removed == {0: later([nudged, buried], BAR), 1: []}
    assert edit.added == {0: later(fitted, BAR), 1: later([same], BAR)}
    assert (edit.head["start"], edit.head["ends"]) == (2 * BAR, f"{4 * BAR} {3 * BAR}")

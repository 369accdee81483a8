"""Where new bars meet the old: the part's end, the pedal, bends, pushes, keyswitches and held notes."""

import pytest

import motifbridge
from motifbridge import Clip, Note, Track
from motifbridge_models.inpaint.gap import Gap
from motifbridge_models.music.line import is_monophonic
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.note import in_order
from motifbridge_models.music.pedal import pedalled
from motifbridge_models.music.roles.keyswitches import keyswitches
from tests.support.files import (
    at_every_door,
    bass,
    bend,
    chords,
    control,
    in_python_and_over_osc,
    keys,
    program,
    save,
    track,
    value_at,
)
from tests.support.music import BAR, played, restrikes, timed_events, tune


@pytest.fixture
def path(tmp_path):
    return tmp_path / "song.mid"


@pytest.mark.parametrize(
    ("bars", "track_end", "bass_bars", "first"),
    [
        (4, 4, 12, 5),
        (4, 8, 8, 5),
        (4, 100, 0, 5),
        (6, 100, 40, 7),
        (3, 4, 0, 5),  # from here on, a loop's closing rest
        (2, 4, 0, 5),
        (3, 0, 4, 5),
        (3, 4, 12, 5),
        (7, 8, 8, 9),
    ],
)
def test_a_part_goes_on_where_it_ends(path, bars, track_end, bass_bars, first):
    tracks = [track("Melody", *keys(tune(bars).notes), end=track_end * BAR), track("Bass", *keys(bass(bass_bars), 1))]
    clip = Clip.read(save(path, *tracks))
    (take,) = motifbridge.extend(clip, bars=2, seed=1)
    assert (take.start, take.clip.bars) == ((first - 1) * BAR, max(first + 1, bass_bars))


def test_a_given_length_wins_over_the_parts_end(client, path):
    save(path, track("Melody", *keys(tune(4).notes)), track("Bass", *keys(bass(12), 1)))
    take = at_every_door(client, "extend", path)
    assert (take.start, motifbridge.extend(take.clip, bars=1)[0].start) == (4 * BAR, 8 * BAR)
    assert at_every_door(client, "extend", path, length=12 * BAR).start == 12 * BAR
    assert motifbridge.extend(Clip(tune(4).notes, length=12 * BAR), bars=1)[0].start == 12 * BAR


def test_a_gap_may_lie_in_the_silence_before_a_late_end_of_track(path):
    clip = Clip.read(save(path, track("", *keys(tune(2).notes), end=100 * BAR)))
    assert (clip.bars, motifbridge.inpaint(clip, gap=50)[0].start) == (2, 49 * BAR)


def test_a_pedalled_note_sounds_until_the_pedal_lifts(client, path):
    save(path, track("", *keys(chords(3, 300)), control(2 * BAR, 64, 127), control(4 * BAR - 200, 64, 0)))
    assert (Clip.read(path).bars, at_every_door(client, "extend", path).start) == (4, 4 * BAR)


@pytest.mark.parametrize("lift", [0, BAR - 50], ids=["left down", "left up"])
def test_new_bars_are_pedalled_as_the_old_ones_are(client, path, lift):
    moves = [control(bar * BAR + tick, 64, value) for bar in range(4) for tick, value in ((lift, 0), (100, 127))]
    save(path, track("", *moves, *keys(chords(4, 900)), end=4 * BAR))
    take, out = at_every_door(client, "extend", path), path.with_name("take.mid")
    assert Clip.read(out).tracks[0].pedal == take.clip.tracks[0].pedal
    assert take.clip.tracks[0].pedal[:4] == Clip.read(path).tracks[0].pedal
    for note in take.notes:
        assert value_at(out, note.start + 150, "control_change", 64) == 127
        assert note.start % BAR or value_at(out, note.start + 50, "control_change", 64) == 0
    assert value_at(out, 8 * BAR, "control_change", 64) == 0


def test_the_pedal_changes_with_the_chord():
    old = Track(in_order(chords()), pedal=tuple((bar * BAR + 100, (bar + 1) * BAR) for bar in range(4)))
    new = [Note(60, 4 * BAR + tick, 900) for tick in range(0, BAR, 960)]
    presses = pedalled(old, new, 4 * BAR, 5 * BAR, Meter(), [4 * BAR + 1920])
    assert presses == (*old.pedal, (4 * BAR + 100, 4 * BAR + 1920), (4 * BAR + 2020, 5 * BAR))


def test_a_pedal_that_is_lifted_where_the_project_ends_holds_no_bars_open(path):
    save(path, track("", *keys(chords()), control(3 * BAR, 64, 127), control(100 * BAR, 64, 0)))
    assert motifbridge.extend(Clip.read(path), bars=1)[0].start == 4 * BAR


def test_a_pedal_that_holds_only_the_last_note_is_lifted(path):
    save(path, track("", *keys(tune(4).notes), control(4 * BAR - 400, 64, 127)))
    (take,) = motifbridge.extend(Clip.read(path), seed=1)
    take.clip.write(path, overwrite=True)
    assert value_at(path, take.notes[0].start, "control_change", 64) == 0


def test_a_long_pedal_crosses_osc_whole(client):
    clip = Clip.of([Track(in_order(chords(200, 900)), pedal=tuple((n * BAR + 9, n * BAR + 999) for n in range(200)))])
    (take,) = in_python_and_over_osc(client, "inpaint", clip, gap="1,200")
    assert len(take.details["pedal"]) > 2000


@pytest.mark.parametrize(
    ("left", "kind", "number", "usual"),
    [
        ([bend(4 * BAR - 300, 8191)], "pitchwheel", None, 0),
        ([control(0, 7, 90), *(control(3 * BAR + 48 * n, 7, 79 - n) for n in range(80))], "control_change", 7, 90),
        ([control(5 * BAR, 11, 0)], "control_change", 11, 127),
        ([program(73), program(0, tick=4 * BAR)], "program_change", None, 73),
    ],
    ids=["bend", "fade", "later fade", "program"],
)
def test_new_notes_sound_as_the_part_usually_does(path, left, kind, number, usual):
    (take,) = motifbridge.extend(Clip.read(save(path, track("", *left, *keys(tune(4).notes)))), seed=1)
    take.clip.write(out := path.with_name("take.mid"))
    assert {value_at(out, note.start + 10, kind, number) for note in take.notes} == {usual}
    assert [e for e in timed_events(out)[0] if e[0] < 16] == [e for e in timed_events(path)[0] if e[0] < 16]


def test_a_bend_goes_with_its_note_and_a_fade_stays(path):
    bends = [bend(BAR + 100, 4000), bend(2 * BAR + 300, 0)]
    save(path, track("", *bends, control(BAR, 7, 20), control(2 * BAR, 7, 100), *keys(tune(4).notes)))
    (take,) = motifbridge.inpaint(Clip.read(path), gap=2, low=74, seed=1)
    take.clip.write(path, overwrite=True)
    assert {value_at(path, note.end - 10, "pitchwheel") for note in take.notes} == {0}
    assert (value_at(path, 2 * BAR, "pitchwheel"), value_at(path, BAR + 9, "control_change", 7)) == (4000, 20)


def test_notes_that_are_only_nudged_keep_their_bends(path):
    clip = Clip.read(save(path, track("", bend(BAR + 100, 4000), bend(BAR + 400, 0), *keys(tune(4).notes))))
    clip.changed(parts=(tuple(n._replace(start=n.start + 9, duration=400) for n in clip.notes),)).write(
        path, overwrite=True
    )
    assert value_at(path, BAR + 200, "pitchwheel") == 4000


def pushed_chords(push):
    first, second, rest = chords()[:4], chords()[4:8], chords()[8:]
    return [
        *(n._replace(duration=BAR - push) for n in first),
        *(Note(n.pitch, BAR - push, BAR + push) for n in second),
        *rest,
    ]


@pytest.mark.parametrize("push", [480, 240, 320])
def test_a_pushed_chord_belongs_to_the_bar_that_it_fills(client, path, push):
    save(path, track("", *keys(pushed_chords(push))))
    into = at_every_door(client, "inpaint", path, gap=2, low=70)
    assert into.spans == ((BAR - push, 2 * BAR - 120),)
    assert into.notes[0].start == BAR - push
    assert len(into.clip.notes) - len(into.notes) == 12
    before = at_every_door(client, "inpaint", path, gap=1)
    assert before.spans == ((0, BAR - push),)
    assert before.clip.notes[len(before.notes) :] == before.base.notes[4:]
    assert max(note.end for note in before.notes) <= BAR - push


def test_an_upbeat_beside_a_pushed_note_stays():
    upbeat, pushed = Note(40, BAR - 240, 240), Note(90, BAR - 480, 1440)
    (take,) = motifbridge.inpaint(Clip([*chords(), upbeat, pushed]), gap=2, high=80, seed=1)
    assert (upbeat in take.clip.notes, pushed in take.clip.notes) == (True, False)


@pytest.mark.parametrize(("pitches", "duration"), [((24, 25), 96), ((12, 17), BAR), ((36, 38), 60), ((96, 97), 120)])
def test_keyswitches_stay_and_are_not_music(client, path, pitches, duration):
    music, switches = tune(8).notes, [Note(pitches[bar % 2], bar * BAR, duration) for bar in range(8)]
    take = at_every_door(client, "inpaint", save(path, track("Violin", *keys([*music, *switches]))), gap="3-4")
    assert take.clip.notes == in_order([*motifbridge.inpaint(Clip(music), gap="3-4", seed=1)[0].clip.notes, *switches])
    assert "8 notes far from the rest are keyswitches" in take.details["assumed"]


def test_locks_count_keyswitches_too():
    clip = Clip([*tune(4).notes, *(Note(24, bar * BAR, 60) for bar in range(4))])
    (take,) = motifbridge.inpaint(clip, gap=2, lock="9 12", low=80, seed=1)
    assert [note for note in take.notes if note.pitch < 80] == [clip.notes[9], clip.notes[12]]


def test_a_deep_left_hand_is_no_keyswitch():
    right_hand = [note for note in chords(duration=240) if note.pitch > 50]
    for left_hand in (bass(), [note._replace(duration=240) for note in bass()][::2]):
        assert not keyswitches(Clip([*right_hand, *left_hand]).tracks[0].array).any()


def test_a_note_that_is_held_through_the_gap_leaves_a_melody_monophonic(client):
    clip = Clip(
        [*(n for n in tune(8).notes if not 2 * BAR - 960 <= n.start < 4 * BAR), Note(67, 2 * BAR - 960, 2 * BAR + 960)]
    )
    (take,) = in_python_and_over_osc(client, "inpaint", clip, gap="3-4")
    assert (take.clip.notes, take.label) == (clip.notes, "inpaint 3-4 (a held note fills the gap)")
    (take,) = in_python_and_over_osc(client, "inpaint", clip, gap="3,6")
    assert is_monophonic(take.clip.notes)
    assert take.notes
    assert "a held note fills" in take.details["note"]


def test_a_note_played_early_does_not_strike_one_that_ends_by_the_bar_line():
    early = [Note(pitch, tick - 50, 430) for tick in range(480, 4 * BAR, 480) for pitch in (60, 64)]
    clip = Clip([*early[:-2], *(note._replace(duration=520) for note in early[-2:])])
    for each in (clip, played()):
        for take in motifbridge.extend(each, bars=1, takes=8, low=60, high=64, seed=1):
            assert not [pair for pair in restrikes(take.clip.notes) if pair[1] in take.notes]


def test_a_chord_pushed_into_the_bar_after_the_gap_is_heard_there():
    pushed = [Note(pitch, 2 * BAR - 480, BAR + 480) for pitch in (62, 65, 69)]
    clip = Clip([*(Note(pitch, 0, BAR) for pitch in (60, 64, 67)), *pushed])
    heard = Gap.of([range(2, 3)], clip).without_pushes(clip.notes)
    assert heard[3:] == tuple(Note(note.pitch, 2 * BAR, BAR) for note in pushed)

from statistics import fmean, median, pstdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motifbridge
from motifbridge import Clip, Key, MotifbridgeError
from motifbridge.cli.main import main
from motifbridge_models.evaluation.playing import part_of, plays
from motifbridge_models.music.line import is_monophonic
from tests.support.band import BAND, BAR, DRUMS, PAD, TUNE, alone, classes, in_bar
from tests.support.music import clips, restrikes


def test_a_tune_gets_chords_bass_and_drums_on_new_parts():
    takes = motifbridge.arrange(alone(TUNE), takes=3, seed=1)
    for take in takes:
        assert (list(take.parts), take.details["roles"]) == ([1, 2, 3], "chords bass drums")
        assert take.clip.notes == TUNE.notes
        assert all(in_bar(take.parts[part], bar) for part in (2, 3) for bar in range(1, 5))
        chords, bass = (median(note.pitch for note in take.parts[part]) for part in (1, 2))
        assert bass < chords < median(note.pitch for note in TUNE.notes)
        assert is_monophonic(take.parts[2]) and pstdev(note.velocity for note in take.parts[3]) > 2
    assert motifbridge.arrange(alone(TUNE), seed=takes[1].seed)[0].parts == takes[1].parts


def test_only_what_is_missing_is_added():
    assert motifbridge.arrange(alone(PAD, DRUMS), seed=1)[0].details["roles"] == "bass"
    assert motifbridge.arrange(alone(PAD), prompt="no drums", seed=1)[0].details["roles"] == "bass"


def test_from_nothing_parts_count_from_0_and_follow_the_symbols():
    (take,) = motifbridge.arrange(add="bass chords", chords="Fm9 Bb13 Ebmaj9/G C7", bars=4, seed=1)
    assert (list(take.parts), take.details["roles"], take.end) == ([0, 1], "bass chords", 4 * BAR)
    assert [in_bar(take.parts[0], bar)[0].pitch % 12 for bar in range(1, 5)] == [5, 10, 7, 0]
    assert classes(in_bar(take.parts[1], 4)) <= {0, 4, 7, 10}


def test_in_a_file_new_parts_are_tracks_with_names_and_instruments(tmp_path):
    alone(TUNE).write(tmp_path / "tune.mid")
    main(["arrange", str(tmp_path / "tune.mid"), "--instrument", "rhodes", "-o", str(tmp_path / "out.mid")])
    written = Clip.read(tmp_path / "out.mid", "all")
    assert [track.name for track in written.tracks[1:]] == ["Chords", "Bass", "Drums"]
    assert (written.notes, written.tracks[1].instrument, written.roles[3]) == (TUNE.notes, 4, "drums")


@pytest.mark.parametrize(
    ("prompt", "role", "way"),
    [
        ("house drums, 4 bars", "drums", "four on the floor"),
        ("a walking bass over Am D7 G Em, 4 bars", "bass", "walking"),
        ("四小节琶音", "chords", "arpeggio"),
        ("warm pad, 4 bars", "chords", "pad"),
    ],
)
def test_compose_writes_the_part_and_the_way_that_the_prompt_names(prompt, role, way):
    takes = motifbridge.compose(prompt, takes=4, seed=1)
    assert {(take.details["roles"], *take.parts) for take in takes} == {(role, 0)}
    assert fmean(part_of(t.notes, t.base.meter) == role and plays(way, t.notes, t.base.meter) for t in takes) >= 0.75


def test_compose_can_write_a_tune_and_its_band():
    (take,) = motifbridge.compose("a happy melody with chords and drums, 4 bars", seed=1)
    assert (list(take.parts), take.details["roles"]) == ([0, 1, 2], "melody chords drums")
    assert all(take.parts.values())


@settings(max_examples=12)
@given(
    clips(max_bars=3),
    st.fixed_dictionaries(
        {"seed": st.integers(0, 2**24 - 1), "add": st.sampled_from(["chords bass", "counter drums", "melody"])},
        optional={
            "key": st.sampled_from(["E minor", "D dorian", "A minor pentatonic"]),
            "low": st.sampled_from([36, 60]),
            "high": st.sampled_from([72, 90]),
            "genre": st.sampled_from(["trap", "jazz", "reggaeton"]),
            "swing": st.sampled_from([0.5, 1]),
            "fill": st.booleans(),
            "ending": st.booleans(),
        },
    ),
)
def test_the_rules_hold_in_any_meter(clip, parameters):
    (take,) = motifbridge.arrange(clip, **parameters)
    assert take.clip.notes == clip.notes
    for notes, role in zip(take.parts.values(), take.details["roles"].split(), strict=True):
        assert notes and not restrikes(notes)
        assert all(take.covers(n) and parameters.get("low", 0) <= n.pitch <= parameters.get("high", 127) for n in notes)
        if "key" in parameters and role != "drums":
            assert classes(notes) <= Key.parse(parameters["key"]).pitch_classes


@pytest.mark.parametrize(
    ("clip", "parameters", "cause"),
    [
        (BAND, {}, "say what to add"),
        (None, {"add": "kazoo"}, "use any of"),
        (None, {"genre": "qwerty"}, "genre"),
        (None, {"prompt": "999 bars of drums"}, "in the prompt, bars is 999"),
        (None, {"bars": 256, "takes": 128}, "limit"),
    ],
)
def test_a_bad_request_names_its_cause(clip, parameters, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        motifbridge.arrange(clip, **parameters)


def test_a_new_beat_crashes_only_where_a_phrase_opens():
    takes = motifbridge.arrange(Clip(), add="drums", takes=16, temperature=1.5, seed=1)
    crashes = {round(note.start / 240) for take in takes for note in take.notes if note.pitch in (49, 52, 55, 57)}
    assert crashes and crashes <= {0, 64}

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifbridge import Clip, Key, Meter, MotifbridgeError, Note, Track
from motifbridge.examples import MELODY, PIANO
from motifbridge_models.music.chord import Chord
from motifbridge_models.music.key import MODES
from motifbridge_models.music.meter import Signature

signatures = st.builds(Signature, st.integers(1, 21), st.sampled_from([2, 4, 8, 16]))


@given(st.lists(signatures, min_size=1, max_size=6), st.integers(-3, 30))
def test_bar_lines_and_text_round_trip(listed, bar):
    meter = Meter(tuple(listed))
    assert Meter.parse(str(meter)) == meter
    assert meter.start(bar + 1) - meter.start(bar) == listed[min(max(bar - 1, 0), len(listed) - 1)].ticks
    assert (meter.bar_at(meter.start(bar)), meter.bar_at(meter.start(bar) - 1)) == (bar, bar - 1)


def test_a_meter_that_changes():
    meter = Meter.parse(" 6 / 4, 6/4  4/4 ")
    assert [meter.start(bar) for bar in range(5)] == [-5760, 0, 5760, 11520, 15360]


@pytest.mark.parametrize("text", ["4", "4/5", "0/4", "four four", "4/4/4", "999/4"])
def test_a_bad_meter_is_named(text):
    with pytest.raises(MotifbridgeError, match="meter"):
        Meter.parse(text)


@pytest.mark.parametrize(
    "text", ["Eb minor", "eb MINOR", "E♭m", "ebm", " E flat  minor", "D#:min", "Eb aeolian", "EB MINOR"]
)
def test_keys_as_people_type_them(text):
    assert Key.parse(text) == Key(3, "minor")


def test_b_is_a_note_and_a_flat():
    assert [Key.parse(text) for text in ("b", "bb", "Bm", "B blues", "CM")] == [
        Key(11),
        Key(10),
        Key(11, "minor"),
        Key(11, "blues"),
        Key(0),
    ]


@given(st.integers(0, 11), st.sampled_from(list(MODES)))
def test_a_key_survives_its_own_name_and_holds_its_tonic(tonic, mode):
    key = Key(tonic, mode)
    assert Key.parse(str(key)) == key
    assert tonic in key.pitch_classes


def test_scales():
    assert Key.parse("E minor").pitch_classes == {4, 6, 7, 9, 11, 0, 2}
    assert Key.parse("D zhi").pitch_classes == {2, 4, 7, 9, 11}


@pytest.mark.parametrize("shift", range(12))
def test_detection_follows_transposition(shift):
    for clip in (PIANO, MELODY):
        assert Key.detect(n._replace(pitch=n.pitch + shift) for n in clip.notes) == Key((9 + shift) % 12, "minor")


@pytest.mark.parametrize(
    ("symbol", "tones"),
    [
        *[
            ("Am", {9, 0, 4}),
            ("F#m7b5", {6, 9, 0, 4}),
            ("Gsus4", {7, 0, 2}),
            ("C/Bb", {0, 4, 7, 10}),
            ("B°7", {11, 2, 5, 8}),
        ],
        *[
            ("E♭maj7", {3, 7, 10, 2}),
            ("Cadd9", {0, 2, 4, 7}),
            ("D5", {2, 9}),
            ("G7sus4", {7, 0, 2, 5}),
            ("Cm(maj7)", {0, 3, 7, 11}),
        ],
    ],
)
def test_chords(symbol, tones):
    assert Chord.parse(symbol).pitch_classes == tones


@given(st.text("ABCGabm#♭/ 0123456789jsudio+-(),²", max_size=12))
def test_parsers_raise_nothing_but_our_error(text):
    for parse, kind in ((Key.parse, Key), (Meter.parse, Meter), (Chord.parse, Chord)):
        with contextlib.suppress(MotifbridgeError):
            assert isinstance(parse(text), kind)


def test_a_clip_is_sorted_checked_and_frozen():
    clip = Clip([(64.0, 960, 2880, 90), (60, -960, 480, 80)])
    assert clip.notes == (Note(60, -960, 480, 80), Note(64, 960, 2880, 90))
    assert (clip.length, clip.bars) == (3840, 1)
    with pytest.raises(AttributeError):
        clip.length = 0


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        ((128, 0, 1, 1), "pitch 128"),
        ((60, 0, 0, 1), "duration 0"),
        ((60, 0, 1, 0), "velocity 0"),
        ((60, float("nan"), 1, 1), "four numbers"),
    ],
)
def test_a_bad_note_is_named(note, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        Clip([note])


def test_a_changed_clip_is_sorted_and_checked_like_a_new_one():
    assert MELODY.changed(parts=[MELODY.notes[::-1]]) == MELODY
    with pytest.raises(TypeError, match="lenght"):
        MELODY.changed(lenght=960)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"parts": [(Note(128, 0, 1),)]}, "pitch 128"),
        ({"tracks": (Track(MELODY.notes, "singer"),)}, "role is 'singer'"),
        ({"length": -1}, "length is -1"),
        ({"tempo": float("nan")}, "tempo is nan"),
        ({"meter": "3/4"}, "use a Meter"),
    ],
)
def test_a_bad_change_is_named(changes, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        MELODY.changed(**changes)

"""Chord text and scale names, as people type them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifbridge_models.music.chord import Chord
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.progression import parse_progression, progression_text
from motifbridge_models.music.scale import MODES, SCALES

TONES = {
    (0, 4, 7): "C CM Cmaj C:maj c Cmajor",
    (0, 3, 7): "Cm Cmi Cmin C- CMI Cminor Ｃｍ",
    (0, 4, 7, 11): "CΔ C∆7 C△7 C^7 Cma7 CMA7 CM7 Cmaj7 C7M Cj7 Cmaj⁷",
    (0, 3, 7, 10): "Cmi7 C-7 Cmin7 Cm7 C−7",
    (0, 3, 7, 11): "CmM7 Cm(maj7) Cmmaj7 C-Δ Cm/maj7 Cminmaj7 Cm#7",
    (0, 4, 8, 10): "C7+ C+7 C7#5 C7+5 Caug7 C7aug C7(♯5)",
    (0, 3, 6, 10): "Cø Cø7 Cm7b5 Cm7-5 C-7(b5)",
    (0, 3, 6, 9): "Cdim7 C°7 Co7 Cº7",
    (0, 7, 10): "C7omit3 C7(no3) C7(no3rd)",
    (0, 7): "C5 Comit3 C(no3)",
    (0, 5, 7): "Csus Csus4 C4",
    (0, 5, 7, 10): "C7sus C7sus4 Csus4(b7) Csus7",
    (0, 2, 4, 7): "Cadd9 C2 C(add9) C(9)",
    (0, 2, 3, 7): "Cmadd9 Cm(add9) C-add9",
    (0, 2, 4, 7, 9): "C6/9 C69 C6add9",
    (0, 1, 4, 6, 7, 10): "C7(b9,#11) C7b9#11 C7(-9,+11)",
    (0, 1, 3, 4, 8, 10): "C7alt Calt",
}


@pytest.mark.parametrize("tones", TONES)
def test_every_spelling_of_a_chord(tones):
    for symbol in TONES[tones].split():
        assert tuple(sorted(Chord.parse(symbol).pitch_classes)) == tones, symbol


@pytest.mark.parametrize("symbol", ["H7", "C/", "Cat", "C8", "Cmy", "C/H", "bass", "dark", ""])
def test_what_is_no_chord_is_refused(symbol):
    with pytest.raises(MotifbridgeError, match="unknown"):
        Chord.parse(symbol)


def test_every_chord_parses_back_from_its_name():
    for shape in range(1, 4096, 2):
        tones = frozenset(tone for tone in range(12) if shape >> tone & 1)
        for bass in (0, max(tones)):
            chord = Chord.on(shape, tones, shape + bass) if shape % 3 else Chord.on(shape + 1, tones, shape + 1 + bass)
            assert Chord.parse(chord.name(Key(shape % 11))) == chord, str(chord)


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("F minor", "Fm9 Db Bbm7 C7b9 Ab/C Gb"),
        ("E major", "C#m G#m7 B/D# F#7 D#dim C"),
        ("C major", "Bb Ab F#dim E/G#"),
    ],
)
def test_chords_are_spelt_for_the_key(key, names):
    assert [Chord.parse(name).name(Key.parse(key)) for name in names.split()] == names.split()


@pytest.mark.parametrize(
    ("typed", "key", "read"),
    [
        ("C7(b9,b13) Fm", "F minor", "C7b9(addb13) | Fm | C7b9(addb13) | Fm"),
        ("C7 (b9, b13), Fm", "F minor", "C7b9(addb13) | Fm | C7b9(addb13) | Fm"),
        ("C7 | | E7 |", "C", "C7 | C7 | E7 | E7"),
        ("| C7 | | E7 | |", "C", "C7 | C7 | E7 | E7"),
        ("C | F | G |", "C", "C | F | G | C"),
        ("|: C | F |\n| G | % :||", "C", "C | F | G | G"),
        ("C / / G | N | % | C/E", "C", "C C C G | N | N | C/E"),
        ("Am-F-C-G", "C", "Am | F | C | G"),
        ("am-f-c-g", "C", "Am | F | C | G"),
        ("A-7-D7-9 -> G- – C", "C", "Am7 | D7b9 | Gm | C"),
        ("I V vi IV", "D", "D | A | Bm | G"),
        ("I-V-vi-IV", "B minor", "D | A | Bm | G"),
        ("i VI III VII", "E minor", "Em | C | G | D"),
        ("i bVII vii° V7", "A minor", "Am | G | G#dim | E7"),
        ("ii7 V7/V Imaj7 I/3", "Bb", "Cm7 | C7 | Bbmaj7 | Bb/D"),
        ("1-5-6-4", "G", "G | D | Em | C"),
        ("i IV", "D dorian", "Dm | G | Dm | G"),
    ],
)
def test_progressions(typed, key, read):
    key = Key.parse(key)
    assert progression_text(parse_progression(typed, Meter(), 3, 4, key), Meter(), 3, 4, key) == read


@pytest.mark.parametrize("meter", ["4/4", "3/4", "7/8"])
@pytest.mark.parametrize("text", ["C G |", "C F G | N Am"])
def test_a_progression_parses_back_from_its_text(meter, text):
    meter, bars = Meter.parse(meter), len(text.strip("|").split("|"))
    assert progression_text(parse_progression(text, meter, 1, bars), meter, 1, bars) == text


@given(st.text("ACIViv1b#m7-/|(),% \n:N", max_size=14))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(MotifbridgeError):
        assert all(span.end > span.start for span in parse_progression(text, Meter(), 1, 4))


@pytest.mark.parametrize(
    ("typed", "name", "notes"),
    [
        ("A-", "A minor", {9, 11, 0, 2, 4, 5, 7}),
        ("E phrygian dominant", "E phrygian dominant", {4, 5, 8, 9, 11, 0, 2}),
        ("whole tone", "C whole tone", {0, 2, 4, 6, 8, 10}),
        ("Db Whole-Tone scale", "Db whole tone", {1, 3, 5, 7, 9, 11}),
        ("C Half-whole Dim.", "C half-whole diminished", {0, 1, 3, 4, 6, 7, 9, 10}),
        ("D pentatonic", "D major pentatonic", {2, 4, 6, 9, 11}),
        ("A Minor Blues", "A blues", {9, 0, 2, 3, 4, 7}),
        ("D 0 1 5 6", "D 0 1 5 6", {2, 3, 7, 8}),
        ("D 0,2,3,5,7,9,10", "D dorian", {2, 4, 5, 7, 9, 11, 0}),
    ],
)
def test_scales(typed, name, notes):
    key = Key.parse(typed)
    assert (str(key), key.pitch_classes) == (name, notes)
    assert {(note + key.to_white_keys) % 12 for note in notes} == set(MODES[key.mode][1])


def test_the_modes_that_the_models_were_trained_with_keep_their_white_keys():
    assert [MODES[name][0] for name in list(SCALES)[:17]] == [0, 9, 2, 4, 5, 7, 11, 9, 9, 0, 9, 9, 0, 2, 4, 7, 9]


def test_a_detected_key_has_the_simpler_signature():
    assert [str(key) for key in (Key(1), Key(8, "minor"), Key(3, "minor"), Key(6))] == [
        "Db major",
        "G# minor",
        "Eb minor",
        "F# major",
    ]

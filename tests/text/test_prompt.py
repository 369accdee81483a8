import contextlib
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.instruments import parse_instruments
from motifbridge_models.music.playing import parse_playing
from motifbridge_models.runtime.runners import Runners
from motifbridge_models.text.mood import Mood
from motifbridge_models.text.prompt.reading import read_prompt

RULES = {"key", "meter", "tempo", "low", "high", "bars", "chords"}
SHARED = RULES | {"genre", "energy", "fill", "playing", "swing", "colour", "octave"}
ARRANGE, INPAINT = SHARED | {"add", "instrument"}, SHARED - {"bars"} | {"parts", "density", "keep", "ending", "amount"}


def rules(prompt):
    reading = read_prompt(prompt, RULES - {"key"})
    found = reading.values | {"tonic": reading.tonic and reading.tonic.tonic, "mode": reading.mode}
    return {name: value for name, value in found.items() if value is not None}


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (
            "sad, in F# minor, 6/8, 12 bars at 72 bpm",
            {"tonic": 6, "mode": "minor", "meter": "6/8", "bars": 12, "tempo": 72},
        ),
        ("E♭m lament", {"tonic": 3, "mode": "minor"}),
        ("a sixteen-bar tune in b flat dorian", {"tonic": 10, "mode": "dorian", "bars": 16}),
        ("A minor, slow", {"tonic": 9, "mode": "minor"}),
        ("dark riff in a minor", {"tonic": 9, "mode": "minor"}),
        ("a happy song in a minor key", {"mode": "minor"}),
        ("A happy song. Am I asking a lot?", {}),
        ("not minor", {"mode": "major"}),
        ("gentle waltz in G", {"tonic": 7, "meter": "3/4"}),
        ("waltz in 6/8", {"meter": "6/8"}),
        ("between C4 and G5, tempo 140", {"low": 60, "high": 79, "tempo": 140}),
        ("no higher than E5", {"high": 76}),
        ("party 24/7 with a blues feel", {}),
        (
            "降B大调的欢快旋律，十六小节，四三拍，速度１２０",
            {"tonic": 10, "mode": "major", "bars": 16, "meter": "3/4", "tempo": 120},
        ),
        ("dark trap F#m 140bpm", {"tonic": 6, "mode": "minor", "tempo": 140}),
        ("happy in g", {"tonic": 7}),
        ("a tune in a hurry", {}),
        ("D pentatonic", {"tonic": 2, "mode": "major pentatonic"}),
        ("not a waltz", {}),
        ("E phrygian dominant, with chromatic runs", {"tonic": 4, "mode": "phrygian dominant"}),
        ("A Bb major tune @ 96", {"tonic": 10, "mode": "major", "tempo": 96}),
        ("D羽调式，C4到C5", {"tonic": 2, "mode": "yu", "low": 60, "high": 72}),
    ],
)
def test_rules_in_a_prompt(prompt, expected):
    assert rules(prompt) == expected


@pytest.mark.parametrize(
    ("prompt", "chords"),
    [
        ("8 bars over Am F C G", "Am F C G"),
        ("keys over am f c g", "am f c g"),
        ("in C, Am-F-G7", "Am F G7"),
        ("a Dm7 G7 | Cmaj7 vamp", "Dm7 G7 | Cmaj7"),
        ("vamp over Em", "Em"),
        ("I V vi IV", "I V vi IV"),
        ("1-5-6-4", "1 5 6 4"),
        ("4536251的钢琴", "4 5 3 6 2 5 1"),
        ("I am a fan", None),
        ("go a bit faster", None),
    ],
)
def test_chords_in_a_prompt(prompt, chords):
    assert read_prompt(prompt, ARRANGE).values.get("chords") == chords


@pytest.mark.parametrize(
    ("prompt", "values"),
    [
        ("funky bass line", {"add": "bass", "genre": "funk"}),
        ("sad piano chords", {"add": "chords", "instrument": "chords: grand piano"}),
        ("Boom-Bap drum beat", {"add": "drums", "genre": "boom bap"}),
        (
            "epic string ostinato",
            {"add": "chords", "playing": "chords: ostinato", "instrument": "chords: strings", "energy": 0.85},
        ),
        ("drums and bass", {"add": "drums bass"}),
        ("drum n bass beat", {"add": "drums", "genre": "drum and bass"}),
        ("add a bassline to my melody", {"add": "bass"}),
        ("bass that locks with the kick", {"add": "bass"}),
        ("melody, on piano", {"add": "melody", "instrument": "melody: grand piano"}),
        ("melody and piano", {"add": "melody chords", "instrument": "chords: grand piano"}),
        ("a tune, chords Am F", {"add": "melody", "chords": "Am F"}),
        ("808 drums", {"add": "drums", "instrument": "drums: 808"}),
        ("metal guitar", {"add": "chords", "genre": "metal", "instrument": "chords: distortion guitar"}),
        ("off-beat chords, walkin bass", {"add": "chords bass", "playing": "chords: off-beats, bass: walking"}),
        ("kick on each quarter, with a fill", {"add": "drums", "playing": "drums: four on the floor", "fill": True}),
        ("full band, no drums or bass", {"add": "chords"}),
        ("house with a funky feel, 58% swing", {"genre": "house", "swing": 0.48}),
        ("a long walk in the rain", {}),
        ("给这段旋律配上和弦和贝斯", {"add": "chords bass"}),
        ("很重的摇滚鼓点，不要贝斯", {"add": "drums", "genre": "rock", "energy": 1}),
        ("重逢的喜悦", {}),
        ("singing while camping", {}),
        ("drum solo", {"add": "drums"}),
        ("rolling arps", {"add": "chords", "playing": "chords: arpeggio, chords: rolling"}),
    ],
)
def test_words_choose_parts_and_how_they_play(prompt, values):
    assert read_prompt(prompt, ARRANGE).values == values


@pytest.mark.parametrize(
    ("prompt", "values"),
    [
        ("make it busier", {"density": 1.6}),
        ("a bit simpler", {"density": 0.74}),
        ("too busy", {"density": 0.62}),
        ("not too busy", {"density": 0.62}),
        ("more syncopated", {"playing": "syncopated"}),
        ("less syncopated", {"playing": "straight"}),
        ("an octave lower", {"octave": -1}),
        ("up 2 octaves", {"octave": 2}),
        ("jazzier chords", {"colour": 0.85}),
        ("make it swing", {"swing": 0.6}),
        ("no swing, same rhythm", {"swing": 0, "keep": "rhythm"}),
        ("低八度，简单一点", {"octave": -1, "density": 0.6}),
    ],
)
def test_words_edit_a_clip(prompt, values):
    reading = read_prompt(prompt, INPAINT)
    assert (reading.values, reading.ignored) == (values, ())


@pytest.mark.parametrize(
    "prompt",
    ["intro 4, verse 8, chorus 16", "4-bar intro, a verse, then 16 bars of chorus", "前奏，主歌八小节，副歌16"],
)
def test_a_form(prompt):
    assert read_prompt(prompt, {"form", "bars"}).values == {"form": "intro 4, verse 8, chorus 16"}


def test_every_word_is_accounted_for():
    reading = read_prompt("please make it gloomy and busier, zorblax, 16 bars, on rhodes, no backbeat", INPAINT)
    assert reading.understood == ("density 1.6",)
    assert (reading.unused, reading.unknown) == (("16 bars", "rhodes", "no backbeat"), ("gloomy", "zorblax"))
    assert Mood.of(Runners(), reading).ignored == (*reading.unused, "zorblax")


def test_a_mood_gives_energy_and_the_mode():
    prompts = ("sleepy, in g", "furious, in g", "bass in g")
    sleepy, furious, plain = (Mood.of(Runners(), read_prompt(prompt, ARRANGE)) for prompt in prompts)
    assert sleepy.energy < 0.35 and furious.energy > 0.7 and plain.energy is None
    assert (str(furious.key()), str(plain.key())) == ("G minor", "G major")


_PIECES = [
    *"AbE#m/0479十两 -,I|%",
    *"minor bars bpm 小调 降 ² ſharp octave verse pad 808 bass synth kick 鼓 不".split(),
]


@given(st.lists(st.sampled_from([*_PIECES, "in ", "key of ", "not ", " and ", "over ", "less "]), max_size=10))
def test_any_text_gives_readable_values_or_our_error(pieces):
    values = {}
    with contextlib.suppress(MotifbridgeError):
        values = read_prompt("".join(pieces), ARRANGE | INPAINT | {"form"}).values
    assert parse_playing(values.get("playing", "pad")) and parse_instruments(values.get("instrument", "piano"))


def test_the_reader_imports_no_numpy():
    code = "import sys, motifbridge_models.text.prompt.reading; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

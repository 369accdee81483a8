from pathlib import Path

import pytest

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.genre import GENRES, LEARNED_GENRES, genre_named, genre_phrases
from motifbridge_models.music.instruments import GENERAL_MIDI, programs_for
from motifbridge_models.music.lexicon import Lexicon
from motifbridge_models.music.playing import WAYS, ways_for

BAND = ("chords", "bass", "drums")


def test_every_genre_has_a_learned_neighbour_and_every_alias_one_genre():
    assert {genre.learned for genre in GENRES.values()} == set(LEARNED_GENRES) <= set(GENRES)
    assert all(genre_named(phrase) is genre for phrase, genre in genre_phrases())


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *[(typed, "drum and bass") for typed in ("DnB", "drum & bass", "drum'n'bass", "D&B")],
        *[("Boom-Bap", "boom bap"), ("boombap", "boom bap"), ("LoFi", "lo-fi"), ("R&B", "soul-rnb")],
        *[("Reggaetón", "reggaeton"), ("regaeton", "reggaeton"), ("tehcno", "techno"), ("funky house", "house")],
        ("爵士", "jazz"),
    ],
)
def test_a_genre_as_people_type_it(typed, name):
    assert genre_named(typed).name == name


def test_a_real_word_is_not_taken_for_a_slip():
    lexicon = Lexicon([("string", 1), ("walking", 2), ("arpeggio", 3)])
    found = lexicon.scan("strong spring waking talking arpegio arpeggios walkign")
    assert [each.meanings for each in found] == [(), (), (), (), (3,), (3,), (2,)]


@pytest.mark.parametrize("text", ["walking bass, pad", "bass: walking chords: pad", "Pads and a walkin bassline"])
def test_ways_go_to_their_parts(text):
    assert ways_for(text, BAND) == ({"chords": ("pad",), "bass": ("walking",), "drums": ()}, [])


def test_a_way_that_several_parts_can_play():
    assert ways_for("off-beats", BAND)[0] == {"chords": ("off-beats",), "bass": (), "drums": ()}
    assert ways_for("offbeat bass", BAND)[0] == {"chords": (), "bass": ("off-beats",), "drums": ()}
    assert ways_for("syncopated", BAND)[0] == dict.fromkeys(BAND, ("syncopated",))
    assert ways_for("4 on the floor, strum", ["drums"]) == ({"drums": ("four on the floor",)}, ["strum"])


def test_every_way_and_instrument_is_read_by_its_own_name():
    for way in WAYS.values():
        assert all(ways_for(f"{role}: {way.name}", [role]) == ({role: (way.name,)}, []) for role in way.roles)
    assert [programs_for(name, ["bass"])[0]["bass"] for name in GENERAL_MIDI] == list(range(128))


def test_instruments_go_to_their_parts():
    assert programs_for("rhodes, 808", BAND) == ({"chords": 4, "bass": 39}, [])
    assert programs_for("808 drums, synth, synth", BAND) == ({"drums": 25, "chords": 90, "bass": 38}, [])
    assert programs_for("piano, flute melody", ["melody"]) == ({"melody": 73}, ["grand piano"])


@pytest.mark.parametrize("read", [genre_named, lambda t: ways_for(t, BAND), lambda t: programs_for(t, BAND)])
def test_an_unknown_word_is_refused_by_name(read):
    with pytest.raises(MotifbridgeError, match="zorblax"):
        read("zorblax")


def test_the_manual_lists_every_way_and_genre():
    page = (Path(__file__).parents[2] / "docs/prompts.md").read_text(encoding="utf-8")
    assert all(f"| {way.name} |" in page and way.meaning in page for way in WAYS.values())
    assert all(f"{name} ({genre.learned})" in page for name, genre in GENRES.items() if name not in LEARNED_GENRES)

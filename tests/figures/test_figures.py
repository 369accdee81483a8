import numpy as np
import pytest

from motifbridge_models.evaluation.playing import JUDGES, part_of, plays
from motifbridge_models.figures.choice import figures_for, fills_for
from motifbridge_models.figures.notation import library, read_figure
from motifbridge_models.figures.realise import Room, realise, realise_fill
from motifbridge_models.music.genre import GENRES
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter, Signature
from motifbridge_models.music.note import Note
from motifbridge_models.music.playing import WAYS
from motifbridge_models.music.progression import parse_progression

BAND, FOUR = ("drums", "bass", "chords"), Meter()


def played(figure, chords="Am F C G", meter=None, bars=4, **room):
    meter = meter or Meter((figure.signature,))
    return realise(figure, meter, 1, bars, parse_progression(chords, meter, 1, bars), Room(**room))


def written(kind, *lines):
    return read_figure("\n".join(["Test | 4/4 | 0.5 | |", *lines]), kind)


@pytest.mark.parametrize("role", BAND)
def test_the_library_is_whole_and_each_figure_is_what_it_says(role):
    figures = library(role)
    assert len({(figure.signature, figure.strokes) for figure in figures}) == len(figures)
    for figure in figures:
        assert figure.ticks % figure.signature.ticks == 0 and set(figure.genres) <= set(GENRES), figure.name
        assert all(role in WAYS[way].roles for way in figure.ways), figure.name
        notes, meter = played(figure, bars=8), Meter((figure.signature,))
        assert part_of(notes, meter) == role, figure.name
        assert all(plays(way, notes, meter) for way in figure.ways if way in JUDGES), figure.name


@pytest.mark.parametrize("role", BAND)
def test_every_way_and_modern_genre_has_four_figures(role):
    for way in WAYS.values():
        if role in way.roles and way.name not in ("staccato", "legato"):
            assert [way.name in figure.ways for figure in figures_for(role, ways=[way.name])][:4] == [True] * 4
    for genre in set(GENRES) - {"classical"}:
        assert [genre in figure.genres for figure in figures_for(role, genre)][:4] == [True] * 4, genre


def test_the_genre_gives_way_to_the_way_and_the_meter_and_energy_ranks():
    assert all("walking" in figure.ways for figure in figures_for("bass", "techno", ["walking"]))
    assert {figure.signature for figure in figures_for("drums", "trap", signature=Signature(12, 8))} == {(6, 8)}
    assert figures_for("drums", "house", energy=0.1)[0].energy < figures_for("drums", "house", energy=1)[0].energy
    assert figures_for("melody") == []


def test_the_bass_opens_each_chord_on_its_bass_note():
    for figure in library("bass"):
        notes, bar = played(figure, "Dm9 G13 C/E Fmaj9"), figure.signature.ticks
        firsts = [next(note.pitch for note in notes if note.start >= bar * n) for n in range(4)]
        assert [pitch % 12 for pitch in firsts] == [2, 7, 4, 5], figure.name
        assert 28 <= min(note.pitch for note in notes) <= max(note.pitch for note in notes) <= 55, figure.name


def test_chords_move_smoothly_and_stay_under_the_tune():
    pad = written("chords", "C - - -")
    voiced = np.array([note.pitch for note in played(pad)]).reshape(4, 3)
    assert np.abs(np.diff(voiced, axis=0)).max() <= 4
    assert max(note.pitch for note in played(pad, under=[Note(64, 0, 15360)])) < 64


def test_a_held_chord_changes_with_the_harmony_and_a_push_takes_the_next_chord():
    assert {note.start for note in played(written("chords", "C - - -"), "Am F | C", bars=1)} == {0, 1920}
    pushed = played(written("bass", "R - - -R | - - - -"), "Am F", bars=2)
    assert [(note.pitch % 12, note.start, note.end) for note in pushed] == [(9, 0, 3360), (5, 3360, 7680)]


def test_range_key_and_bars_hold_in_any_meter():
    rng, key = np.random.default_rng(0), Key.parse("A minor pentatonic")
    for figure in (*library("bass"), *library("chords")):
        meter, low = Meter.parse(str(rng.choice(["5/4", "7/8", "2/4", "12/8", "4/4 3/4"]))), int(rng.integers(24, 80))
        high = low + int(rng.integers(12, 30))
        notes = played(figure, "Am F", meter, low=low, high=high, key=key)
        assert notes and all(low <= n.pitch <= high and 0 <= n.start < n.end <= meter.start(5) for n in notes)
        assert {note.pitch % 12 for note in notes} <= key.pitch_classes | {5}, figure.name


@pytest.mark.parametrize("meter", ["4/4", "3/4", "6/8"])
@pytest.mark.parametrize("energy", [0, 0.5, 1])
def test_a_fill_uses_snare_and_toms_and_ends_with_its_bar(meter, energy):
    meter = Meter.parse(meter)
    for fill in fills_for(energy, meter.signature(1)):
        start, notes = realise_fill(fill, meter, 4)
        assert meter.start(4) <= start <= notes[0].start and notes[-1].end <= meter.start(5)
        assert 38 in (pitches := {note.pitch for note in notes}) and pitches & {43, 47, 50}


def test_a_build_swells():
    snare = [note.velocity for note in realise_fill(fills_for(1, build=True)[0], FOUR, 8)[1] if note.pitch == 38]
    assert snare == sorted(snare) and snare[-1] > 2 * snare[0]


def test_the_judges_say_no():
    rock = played(written("drums", "kick X . Xx .", "snare . X . X", "hat xx xx xx xx"))
    assert [way for way in ("four on the floor", "backbeat", "half time", "off-beats") if plays(way, rock, FOUR)] == [
        "backbeat"
    ]
    assert not plays("walking", played(written("bass", "R R R R")), FOUR)
    assert not any(plays(way, played(written("chords", "C C C C")), FOUR) for way in ("pad", "arpeggio", "off-beats"))
    tune = [Note(pitch, 1440 * n, 900) for n, pitch in enumerate((72, 74, 76, 74, 72, 71, 69, 71))]
    assert part_of(tune, FOUR) == "melody"

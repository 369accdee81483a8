"""`inpaint` and `extend` among other parts."""

from itertools import combinations
from statistics import fmean

import pytest

import motifbridge
from motifbridge import Clip, Note, Track
from motifbridge_models.decoding.takes import note_f1
from motifbridge_models.evaluation.band.harmony import played_triads, stalls, triads
from motifbridge_models.music.kit import CRASH, PIECE_OF_PITCH, SNARE, TOM
from motifbridge_models.music.progression import parse_progression
from motifbridge_models.operations.song.material import repeated
from tests.support.band import BAND, BAR, BASS, DRUMS, PAD, ROOTS, TUNE, alone, classes, in_bar
from tests.support.music import restrikes


def pieces(notes):
    return set(PIECE_OF_PITCH[[note.pitch for note in notes]].tolist())


def test_a_whole_loop_grows_on_one_plan_of_chords():
    takes = motifbridge.extend(BAND, bars=8, parts="all", takes=3, seed=1)
    for take in takes:
        assert take.details["roles"] == "melody chords bass drums"
        assert take.clip.excerpt(1, 4).parts == BAND.parts
        assert all(in_bar(take.parts[part], bar) for part in (1, 2, 3) for bar in range(5, 13))
        planned = triads(parse_progression(take.details["chords"], BAND.meter, 5, 8), 12)[8:]
        assert fmean(played_triads(take.clip, [1, 2])[8:] == planned) >= 0.75
    assert sum(stalls(take.clip) for take in takes) <= 1
    assert motifbridge.extend(BAND, bars=8, parts="all", seed=takes[2].seed)[0].parts == takes[2].parts


def test_given_chords_are_played_and_the_bass_takes_their_bass_note():
    (take,) = motifbridge.extend(BAND, bars=4, parts="1 2", chords="Dm Bb C/E A7", seed=1)
    assert take.details["chords"] == "Dm | Bb | C/E | A7"
    assert [in_bar(take.parts[2], bar)[0].pitch % 12 for bar in range(5, 9)] == [2, 10, 4, 9]
    early = [[note for note in in_bar(take.parts[1], bar) if note.start % BAR < 3000] for bar in range(5, 9)]
    wanted = [{2, 5, 9}, {10, 2, 5}, {0, 4, 7}, {9, 1, 4, 7}]
    assert all(notes and classes(notes) <= tones for notes, tones in zip(early, wanted, strict=True))


def test_a_key_binds_the_melody_but_not_the_parts_that_spell_given_chords():
    (take,) = motifbridge.extend(BAND, bars=2, parts="0 1 2", chords="Bb Eb", key="A minor", seed=1)
    assert classes(take.parts[0]) <= {9, 11, 0, 2, 4, 5, 7}
    assert 10 in classes(take.parts[1]) & classes(take.parts[2])


def test_more_chords_than_the_gap_has_bars_are_the_whole_clips():
    assert motifbridge.inpaint(alone(PAD), gap="3", chords="Am F Dm E", seed=1)[0].details["chords"] == "Dm"


def test_a_part_hears_the_drums():
    other = Track(tuple(note._replace(start=note.start + 240) for note in DRUMS.notes), "drums")
    empty = Track(role="bass")
    written = [motifbridge.inpaint(alone(empty, PAD, beat), seed=1, takes=2) for beat in (DRUMS, other)]
    assert [take.notes for take in written[0]] != [take.notes for take in written[1]]


@pytest.mark.parametrize("track", [TUNE, PAD, BASS, DRUMS], ids=lambda track: track.role)
def test_no_take_is_the_bar_that_was_there_and_none_are_twins(track):
    loop = repeated(alone(track), 8)
    written = [{note[:2] for note in take.notes} for take in motifbridge.inpaint(loop, gap="8", takes=6, seed=1)]
    assert {note[:2] for note in in_bar(loop.notes, 8)} not in written
    assert max(note_f1(*pair) for pair in combinations(written, 2)) < 0.9


def test_where_the_harmony_is_free_takes_offer_other_chords():
    assert len({take.details["chords"] for take in motifbridge.inpaint(alone(PAD), gap="4", takes=8, seed=1)}) >= 3


@pytest.mark.parametrize(("words", "low", "high"), [("make it busier", 1.2, 2.2), ("simpler", 0.3, 0.8)])
def test_an_edited_loop_keeps_its_register_and_chords(words, low, high):
    for take in motifbridge.inpaint(alone(BASS), prompt=words, takes=3, seed=1):
        assert low < len(take.notes) / len(BASS.notes) < high
        assert all(24 <= note.pitch <= 41 for note in take.notes)
        assert fmean((note.pitch - ROOTS[note.start // BAR]) % 12 in (0, 7) for note in take.notes) > 0.6


def test_an_octave_lower_is_the_same_notes():
    (take,) = motifbridge.inpaint(alone(PAD), prompt="an octave lower")
    assert take.notes == tuple(note._replace(pitch=note.pitch - 12) for note in PAD.notes)


def test_jazzier_chords_keep_their_roots_and_gain_tones():
    (take,) = motifbridge.inpaint(alone(PAD), prompt="jazzier chords", seed=1)
    assert [name[0] for name in take.details["chords"].split(" | ")] == list("AFCG")
    assert fmean(len(classes(in_bar(take.notes, bar))) for bar in range(1, 5)) > 3.4


def test_a_prompt_names_the_part_and_says_what_it_ignored():
    (take,) = motifbridge.inpaint(BAND, prompt="half time drums, zxqv", seed=1)
    assert (list(take.parts), take.details["ignored"]) == ([3], "zxqv")
    assert "half time" in take.details["understood"]


def test_a_fill_has_snare_and_toms_and_lands_on_a_crash():
    for take in motifbridge.inpaint(repeated(alone(DRUMS), 8), gap="4", fill=1, takes=4, seed=1):
        assert {SNARE, TOM} <= pieces(in_bar(take.notes, 4))
        landed = in_bar(take.clip.notes, 5)
        assert {note.start for note in landed if PIECE_OF_PITCH[note.pitch] == CRASH} == {4 * BAR}
        assert len(landed) == len(in_bar(DRUMS.notes, 1)) + 1


def test_a_fill_keeps_to_a_kit_that_is_not_general_midi():
    rack = Clip([note._replace(pitch=note.pitch + 48) for note in DRUMS.notes], drums=True)
    for take in motifbridge.inpaint(rack, gap="4", fill=1, takes=3, seed=1):
        assert {note.pitch for note in take.notes} <= {84, 86, 90}
        assert not restrikes(take.clip.notes)


def test_a_gap_between_quiet_and_loud_builds():
    quiet = [Note(p, bar * BAR, BAR, 45) for bar in range(4) for p in (57, 60, 64)]
    loud = [Note(p, at, 400, 110) for at in range(6 * BAR, 10 * BAR, 480) for p in (57, 60, 64)]
    for take in motifbridge.inpaint(Clip(quiet + loud), gap="5-6", takes=3, seed=1):
        first, second = (fmean(note.velocity for note in in_bar(take.notes, bar)) for bar in (5, 6))
        assert 40 < first < second - 10 < 100


def test_energy_moves_both_the_notes_and_the_loudness():
    calm, intense = (motifbridge.extend(alone(DRUMS), energy=energy, seed=1)[0].notes for energy in (0.1, 0.9))
    assert len(calm) < len(DRUMS.notes) < len(intense)
    assert max(note.velocity for note in calm) < 100 < min(note.velocity for note in intense)


@pytest.mark.parametrize("kick, snare, hat", [(35, 40, 44), (60, 62, 64)])
def test_a_way_of_playing_is_played_on_the_parts_own_drums(kick, snare, hat):
    places = {kick: (0, 1920), snare: (960, 2880), hat: range(0, 3840, 480)}
    beat = Clip([(pitch, bar * 3840 + at, 120, 90) for bar in range(4) for pitch in places for at in places[pitch]])
    for take in motifbridge.inpaint(beat, gap="1-2", drums=True, playing="half time", takes=4, seed=1):
        assert {(snare, 1920), (kick, 0)} <= {(note.pitch, round(note.start / 240) * 240) for note in take.notes}
        assert kick == 35 or {note.pitch for note in take.notes} <= set(places)


def test_low_and_high_bind_a_starter_figures_drums():
    (take,) = motifbridge.arrange(Clip(), add="drums", genre="house", low=40, high=50, seed=1)
    assert {note.pitch for note in take.notes} <= set(range(40, 51)) and take.notes


def test_the_key_of_a_long_song_is_that_around_the_gap():
    song = repeated(alone(PAD), 80)
    song = song.changed(parts=[[n._replace(pitch=n.pitch + 2 * (n.start >= 48 * BAR)) for n in song.notes]])
    early, late = (motifbridge.inpaint(song, gap=gap, seed=1)[0].key for gap in ("5", "75"))
    assert {(tone + 2) % 12 for tone in early.pitch_classes} == late.pitch_classes

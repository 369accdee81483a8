"""Planning chords: what is read, what is written, and the rules that hold."""

import numpy as np
import pytest

from motifbridge import Clip, Note
from motifbridge.examples import MELODY, written
from motifbridge_models.harmony.sheet import BASS_LINE, HELD, STRUCK, TUNE, line_cells
from motifbridge_models.harmony.vocabulary import CHORDS, TRACK_OF, chord_numbers
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.progression import parse_progression, progression_text
from motifbridge_models.operations.chord_plan import coloured, notes_that_stay, plan_chords
from motifbridge_models.runtime.runners import Runners
from tests.support.files import bass, beat, chords
from tests.support.music import BAR

RUNNERS = Runners()
BAND = Clip(chords(), others=[bass(), beat()]).with_roles(["chords", "bass", "drums"])
LOOP = ["C", "Am", "F", "G"]
SEEDS = range(16)


def planned(clip, first, last, parts=(), seeds=SEEDS, temperature=0.8, **wishes):
    bars = [range(first, last + 1)]
    return plan_chords(RUNNERS, clip, bars, notes_that_stay(clip, bars, parts), seeds, temperature, **wishes)


def by_bar(progression, bars):
    return progression_text(progression, Meter(), 1, bars).split(" | ")


def test_chords_are_read_where_a_chord_part_stays_and_no_model_is_needed():
    bars = [range(2, 4)]
    plans = plan_chords(None, BAND, bars, notes_that_stay(BAND, bars, [1]), [1, 2], 0.8)
    assert [by_bar(plan, 4) for plan in plans] == [LOOP, LOOP]


def test_a_part_rewritten_whole_keeps_its_chords_and_takes_a_colour():
    assert {tuple(by_bar(plan, 4)) for plan in planned(Clip(bass()), 1, 4, [0])} == {tuple(LOOP)}
    assert by_bar(planned(BAND, 1, 4, [0], colour=0.7)[0], 4) == ["Cmaj9", "Am9", "Fmaj9", "G9"]


def test_written_chords_stand_on_the_bass_that_stays():
    closing = [
        [span.chord.bass for span in plan if span.start <= 3 * BAR < span.end] for plan in planned(BAND, 4, 4, [0])
    ]
    assert closing.count([7]) >= 14


def test_free_bars_get_other_chords_and_the_rest_stay():
    plans = [by_bar(plan, 4) for plan in planned(BAND, 4, 4, [0, 1])]
    assert all(plan[:3] == LOOP[:3] for plan in plans)
    assert len({plan[3] for plan in plans}) >= 4


def test_a_loop_comes_round_again():
    plans = [by_bar(plan, 16) for plan in planned(BAND, 5, 16)]
    assert sum(plan[4:8] == LOOP for plan in plans) >= 6
    assert len(set(map(tuple, plans))) >= 4


def test_a_bridge_leaves_the_loop_and_a_grown_loop_does_not_freeze():
    assert all(by_bar(plan, 8)[4:] != LOOP for plan in planned(BAND, 5, 8, section="bridge"))
    assert max(span.end - span.start for plan in planned(BAND, 5, 20) for span in plan) <= 4 * BAR


def test_chords_for_a_tune_hold_most_of_its_notes():
    fits = [
        note.pitch % 12 in span.chord.pitch_classes
        for plan in planned(MELODY, 1, 8)
        for span in plan
        for note in MELODY.notes
        if span.start <= note.start < span.end
    ]
    assert len(fits) == len(SEEDS) * len(MELODY.notes) and np.mean(fits) > 0.6


def test_a_plan_depends_on_its_seed_alone_and_at_temperature_0_on_none():
    for clip, first, last, parts in ((Clip(), 1, 20, ()), (BAND, 3, 4, (0, 1))):
        assert planned(clip, first, last, parts, [9, 3, 4])[1] == planned(clip, first, last, parts, [3])[0]
    assert len(set(planned(MELODY, 1, 8, seeds=[1, 2], temperature=0))) == 1


@pytest.mark.parametrize("key", ["F# minor", "E phrygian dominant", "A minor pentatonic", "whole tone", "Db lydian"])
@pytest.mark.parametrize("clip", [Clip(meter="7/8"), BAND])
def test_a_key_binds_every_written_chord(clip, key):
    key, start = Key.parse(key), clip.meter.start(5)
    for plan in planned(clip, 5, 8, temperature=1.5, key=key, colour=1.0, ending=True):
        written = [span for span in plan if span.end > start]
        assert sum(span.end - max(span.start, start) for span in written) == clip.meter.start(9) - start
        assert all(span.chord.pitch_classes <= key.pitch_classes for span in written)


def test_an_ending_closes_on_the_tonic():
    assert {plan[-1].chord.root for plan in planned(BAND, 5, 8, ending=True)} == {0}


def test_given_chords_stand_even_off_the_beat():
    given = parse_progression("Dm Em F |", Meter(), 2, 1)
    assert all(by_bar(plan, 3)[1] == "Dm Em F" for plan in planned(Clip().changed(progression=given), 1, 3))


def test_colour_and_mood_are_heard():
    def share(has, **wishes):
        return np.mean([has(span.chord) for plan in planned(Clip(), 1, 8, **wishes) for span in plan])

    def is_rich(chord):
        return len(chord.pitch_classes - {chord.bass} | {chord.root}) > 3

    def is_minor(chord):
        return (chord.root + 3) % 12 in chord.pitch_classes

    assert share(is_rich, colour=0) == 0 and share(is_rich, colour=0.9) > 0.85
    assert share(is_minor, mood=(2, 3)) > share(is_minor, mood=(8, 6)) + 0.2


@pytest.mark.parametrize(
    ("colour", "symbols"), [(0, "Dm G C/E Am"), (0.5, "Dm7 G7 Cmaj7/E Am9"), (1, "Dm11 G13 Cmaj9/E Am11")]
)
def test_colouring(colour, symbols):
    assert by_bar(coloured(parse_progression("Dm G7 C/E Am9", Meter(), 1, 4), colour), 4) == symbols.split()


def test_a_colour_keeps_clear_of_the_tune():
    tune = np.array([Note(72, 0, BAR)])
    assert by_bar(coloured(parse_progression("C F G", Meter(), 1, 3), 0.5, tune=tune), 3) == ["C", "Fmaj7", "G7"]


def test_every_chord_of_the_vocabulary_is_its_own_nearest():
    assert (TRACK_OF[chord_numbers(TRACK_OF)] == TRACK_OF).all() and chord_numbers(TRACK_OF)[-1] == CHORDS


def test_a_line_is_its_top_or_bottom_notes_held_over_short_rests():
    notes, lines = np.array([Note(60, -20, 200), Note(67, 0, 200), Note(62, 470, 480)]), np.array([0, 960, 1920])
    assert line_cells(notes, lines, TUNE).tolist() == [[STRUCK + 7, HELD + 7, STRUCK + 2, HELD + 2], [0] * 4]
    assert line_cells(notes, lines, BASS_LINE).tolist() == [[STRUCK, STRUCK + 2], [0, 0]]


def test_a_tune_that_could_stand_on_one_chord_gets_a_progression():
    tune = Clip(written("A4:4 C5:4 E5:4 C5:4 | " * 4)).with_roles(["melody"])
    plans = plan_chords(RUNNERS, tune, [range(1, 5)], None, range(16), 0.8)
    assert sum(len({span.chord.root for span in chords}) == 1 for chords in plans) <= 2


def test_a_new_section_moves_on_from_a_loop_of_one_chord():
    loop = Clip(length=16 * 3840)
    loop = loop.changed(progression=parse_progression("Am7", loop.meter, 1, 8))
    plans = plan_chords(RUNNERS, loop, [range(9, 17)], None, range(16), 0.8, section="chorus")
    assert all(len({span.chord.root for span in chords if span.end > 8 * 3840}) > 1 for chords in plans)


def test_later_takes_offer_other_chords_for_a_tune():
    def roots(seeds):
        plans = plan_chords(RUNNERS, MELODY, [range(1, 9)], None, seeds, 0.8)
        return {tuple(span.chord.root for span in chords) for chords in plans}

    assert len(roots(range(2 * 10**6, 2 * 10**6 + 16)) - roots(SEEDS)) >= 6

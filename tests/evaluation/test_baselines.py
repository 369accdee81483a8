from math import exp

import pytest

from motifbridge import Note
from motifbridge_models.evaluation.copying import best_copy_f1, copy_rule, note_f1
from motifbridge_models.evaluation.melodies import copied_share
from motifbridge_models.evaluation.ngram import NGram
from motifbridge_models.evaluation.texture import texture
from tests.support.music import tune


def bars(letters):
    return [{(0, ord(letter))} for letter in letters]


def test_note_f1():
    assert note_f1([{(0, 60), (1, 62)}], [{(0, 60), (1, 64), (2, 64)}]) == 0.4


def test_the_copy_rule_goes_by_the_neighbours_and_never_by_the_gap():
    music = bars("abXYcdabefcdXYgh")
    assert copy_rule(music, range(8, 10)) == bars("XY")
    assert best_copy_f1(music, range(8, 10)) == 0


def test_the_n_gram_is_a_distribution_that_learns():
    model = NGram([[(symbol, 0) for symbol in [0, 1, 2] * 9]], order=3, symbols=4)
    odds = [exp(model.loss([[(0, 0)]]) - 2 * model.loss([[(0, 0), (symbol, 0)]])) for symbol in range(4)]
    assert (sum(odds), max(odds)) == (pytest.approx(1), odds[1])


def test_a_copied_run_is_found_in_any_key():
    source = tune(4).notes
    moved = [Note(note.pitch + 3, note.start + 960, 100) for note in source]
    assert copied_share([moved[5:21], moved[5:20], tune(4, seed=1).notes], [source]) == pytest.approx(1 / 3)


def test_texture_counts_chords_seconds_and_repeats():
    clustered = [{(0, 60), (0, 62), (0, 67)}, {(0, 67), (480, 69)}]
    assert texture([clustered, bars("aa")]) == pytest.approx([3.5, 7 / 5, 100 / 7, 2 / 3, 2.5])

from motifbridge import Clip, Meter, Note
from motifbridge.examples import MELODY, PIANO
from motifbridge_models.music.encoded import encode
from motifbridge_models.music.grid import bar_steps, quantised
from motifbridge_models.music.line import top_line
from motifbridge_models.music.phrases import phrase_ends
from tests.support.music import BAR, played


def test_triplets_sixteenths_and_32nds_all_survive():
    notes = Clip([Note(60, start, 100) for start in (0, 240, 320, 480, 640, 960, 1080, 1920, 2080)]).notes
    assert quantised(notes, Meter()) == notes


def test_loose_playing_is_read_as_it_was_written():
    assert sorted(n[:2] for n in quantised(played().notes, Meter())) == sorted(n[:2] for n in PIANO.notes)


def test_the_top_line_leaves_out_what_moves_under_a_held_note():
    clip = Clip([(72, 0, 1920), (48, 0, 480), (55, 480, 480), (74, 1920, 960), (50, 1920, 960)])
    assert [note.pitch for note in top_line(clip.notes, clip.meter)] == [72, 74]


def test_phrases_end_where_the_tune_rests_even_off_the_four_bar_grid():
    six = [note for note in MELODY.notes if note.start < 3 * BAR] + [
        note._replace(start=note.start - 2 * BAR) for note in MELODY.notes if note.start >= 5 * BAR
    ]
    notes = [note._replace(start=note.start + repeat * 6 * BAR) for repeat in range(3) for note in six]
    assert phrase_ends(encode(notes, Meter()), bar_steps(Meter(), 18)) == [6, 12, 18]

"""The sketcher, and the choice of the likeliest take."""

import numpy as np
import pytest
import torch
from hypothesis import given

import motifbridge
from motifbridge import Clip
from motifbridge.examples import PIANO
from motifbridge.worker.warm_up import warm_up
from motifbridge_models.inpaint.consensus import Consensus
from motifbridge_models.inpaint.problem import Problem
from motifbridge_models.inpaint.rules import Rules
from motifbridge_models.inpaint.sketch.odds import note_odds
from motifbridge_models.inpaint.sketch.roll import Roll
from motifbridge_models.inpaint.tokens import Marks
from motifbridge_models.music.encoded import between, encode, merge
from motifbridge_models.music.grid import bar_steps
from motifbridge_models.runtime.batching import stack
from motifbridge_models.runtime.runner import Runners, shipped_weights
from motifbridge_models.runtime.torch_runner import load_network
from motifbridge_models.training.corpora.song import Song
from motifbridge_models.training.inpaint.corpus import to_piece
from motifbridge_models.training.inpaint.examples import draw_exercise
from motifbridge_models.training.inpaint.sketch import with_answer
from tests.support.music import BAR, clips, tune


def hiding(clip, first, last, others=()):
    """The problem of bars first <= bar < last, and their notes from the gap's start."""
    notes, lines = encode(clip.notes, clip.meter), bar_steps(clip.meter, clip.bars)
    own = merge([between(notes, 0, lines[first]), between(notes, lines[last], lines[-1])])
    hidden = np.isin(np.arange(clip.bars), range(first, last))
    problem = Problem(own, encode(others, clip.meter), lines, hidden, first, last, Marks())
    return problem, between(notes, problem.start, problem.end) - [problem.start, 0, 0]


def arpeggios(roots):
    """One figure, on each bar's degree of C major."""
    scale = [36 + 12 * octave + step for octave in range(4) for step in (0, 2, 4, 5, 7, 9, 11)]
    figure = (0, 4, 7, 9, 11, 9, 7, 4)
    return [(scale[r + d], bar * BAR + 480 * i, 480) for bar, r in enumerate(roots) for i, d in enumerate(figure)]


@pytest.mark.parametrize("every", [240, 320])
@pytest.mark.parametrize("transposition", [0, -3, 5])
def test_the_roll_holds_a_clips_own_scale_and_grid(every, transposition):
    problem, answer = hiding(tune(8, every=every, pitches=(63, 65, 67, 68, 70, 72, 74)), 4, 6)
    roll = Roll.of(problem, transposition)
    table = roll.spread(roll.cells(answer + np.array([problem.start, 0, 0]))[roll.beats.in_gap])
    assert np.array_equal(np.argwhere(table == 1), answer[:, :2])
    assert np.isnan(table[:, 64]).all() and np.isnan(table[1]).all()


@given(clips())
def test_any_clip_gets_odds(runners, clip):
    problem, _ = hiding(clip, clip.bars // 2, clip.bars // 2 + 1)
    odds = note_odds(runners.get("inpaint.sketch"), problem, 0)
    seen = odds[~np.isnan(odds)]
    assert odds.shape == (problem.end - problem.start, 128)
    assert len(seen) and ((seen >= 0) & (seen <= 1)).all()


def test_onnx_runtime_and_torch_agree_on_windows_of_any_size(runners):
    plain = Runners("torch-cpu").get("inpaint.sketch")
    for problem, _ in (hiding(PIANO, 2, 6), hiding(tune(1, "7/8"), 0, 1), hiding(tune(20, "3/4"), 9, 10)):
        odds = note_odds(runners.get("inpaint.sketch"), problem, 0)
        assert np.allclose(odds, note_odds(plain, problem, 0), atol=1e-4, equal_nan=True)


def test_the_sketch_moves_a_figure_onto_a_chord_that_it_has_not_been_played_on(runners):
    roots = [0, 5, 0, 4, 3, 4, 5, 0]
    chords = Clip([n._replace(start=n.start // BAR * BAR, duration=BAR) for n in Clip(arpeggios(roots)).notes[::2]])
    problem, answer = hiding(Clip(arpeggios(roots)), 4, 5, chords.notes)
    odds = np.nan_to_num(note_odds(runners.get("inpaint.sketch"), problem, 0))
    copies = [hiding(Clip(arpeggios(roots)), bar, bar + 1)[1] for bar in range(8) if bar != 4]
    moved, *copied = (odds[notes[:, 0], notes[:, 1]].mean() for notes in (answer, *copies))
    assert moved > max(copied)


def test_an_example_hides_its_answer_and_padding_does_not_change_its_odds():
    piece, rng = to_piece(Song("piano", PIANO)), np.random.default_rng(0)
    examples = [with_answer(drawn) for bars in (2, 4, 8) * 3 if (drawn := draw_exercise(piece, bars, rng))]
    network = load_network("motifbridge_models.inpaint.sketch", shipped_weights("inpaint.sketch"))

    def logits(group):
        return network({name: torch.from_numpy(array) for name, array in stack(group).items()})[0]

    assert len({example["gap_shifts"].shape for example in examples}) > 3
    for example, padded in zip(examples, logits(examples), strict=True):
        assert example["true_cells"].any() and not example["cells"][example["gap_beats"]].any()
        (alone,) = logits([example])
        assert torch.allclose(alone, padded[: len(alone)], atol=1e-3)


def free_bars(bars=1, **rules):
    return Rules(96 * np.arange(bars + 1), np.ones(128, bool), np.ones(96 * bars, bool), [], 6, **rules)


def draw(**chords):
    return np.array([(int(onset[2:]), pitch, 9) for onset, pitches in chords.items() for pitch in pitches])


def test_the_likeliest_notes_may_come_from_different_draws():
    draws = [draw(at0=(48, 64), at48=(55, 71)), draw(at0=(48, 67), at48=(55, 74)), draw(at0=(41, 64), at48=(55, 74))]
    assert Consensus(draws, None, free_bars()).best_notes().tolist() == [[0, 48], [0, 64], [48, 55], [48, 74]]


def test_alternatives_a_second_apart_are_not_struck_together():
    draws = [draw(at0=(48, 64, 72))] * 4 + [draw(at0=(48, 65, 76))] * 3 + [draw(at0=(48, 65, 79))]
    assert Consensus(draws, None, free_bars()).best_notes()[:, 1].tolist() == [48, 64, 72]


def test_rival_bass_notes_are_not_left_ringing_together():
    draws = [draw(at0=(46, 62), at48=(65,))] * 4 + [draw(at0=(62,), at24=(48,), at72=(67,))] * 3
    draws += [draw(at0=(62,), at24=(48,), at72=(69,))]
    assert len({46, 48} & set(Consensus(draws, None, free_bars()).best_notes()[:, 1])) == 1


def test_the_sketch_decides_between_draws_but_cannot_break_a_rule():
    draws, sketch = [draw(at0=(48, 64)), draw(at0=(48, 67))], np.full((96, 128), np.nan, np.float32)
    sketch[0, [64, 67, 70, 90]] = 0.1, 0.6, 1, 0
    rules = free_bars(locked=draw(at0=(48,)))
    rules.pitches[70] = False
    consensus = Consensus(draws, sketch, rules)
    assert consensus.best_notes()[:, 1].tolist() == [48, 67]
    assert consensus.best_draw() is draws[1]


def test_a_doubtful_bar_gets_its_share_of_the_notes():
    draws = [draw(at0=(48, 55, 64), **{f"at{96 + 12 * n}": (50 + n, 62 + n)}) for n in range(6)]
    assert np.bincount(Consensus(draws, None, free_bars(2)).best_notes()[:, 0] // 96).tolist() == [3, 2]


def test_the_likeliest_piano_ending_is_a_tonic_chord():
    (take,) = motifbridge.inpaint(PIANO, gap="5-6", temperature=0, ending=True, key="C major")
    last = [note.pitch for note in take.notes if note.start >= 5 * BAR - 120]
    assert min(last) % 12 == 0 and {pitch % 12 for pitch in last} <= {0, 4, 7}


def test_warming_up_loads_the_sketcher(monkeypatch):
    runners, asked = Runners(), set()
    get = runners.get
    monkeypatch.setattr(runners, "get", lambda model, style=None: asked.add(model) or get(model, style))
    warm_up(runners)
    assert "inpaint.sketch" in asked

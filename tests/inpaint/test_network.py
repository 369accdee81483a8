import numpy as np
import pytest
import torch
from hypothesis import given

from motifbridge.examples import PIANO
from motifbridge_models.inpaint.company import Company, band_notes
from motifbridge_models.inpaint.decode import decode
from motifbridge_models.inpaint.features import Problem
from motifbridge_models.inpaint.marks import Marks
from motifbridge_models.inpaint.rules import Rules
from motifbridge_models.inpaint.tokens import NO_PITCH, from_steps, to_steps
from motifbridge_models.music.encoded import between, encode, merge
from motifbridge_models.music.grid import bar_steps
from motifbridge_models.music.progression import beat_lines, parse_progression, to_chord_track
from motifbridge_models.runtime.runner import shipped_weights
from motifbridge_models.runtime.torch_runner import load_network
from motifbridge_models.training.corpora.song import Song
from motifbridge_models.training.inpaint import examples
from motifbridge_models.training.inpaint.corpus import to_piece
from motifbridge_models.training.inpaint.recipe import RECIPE
from tests.support.music import clips


@given(clips())
def test_tokens_round_trip(clip):
    notes = between(encode(clip.notes[::5], clip.meter), 0, clip.length // 40)
    assert np.array_equal(from_steps(to_steps(notes, clip.length // 40)), notes)


def test_the_two_masking_schemes():
    rng = np.random.default_rng(0)
    runs = [examples.mask_consecutive_bars(16, rng) for _ in range(50)]
    assert all(np.abs(np.diff(hidden, prepend=0, append=0)).sum() == 2 and hidden[first] for hidden, first in runs)
    scattered = [examples.mask_random_bars(16, rng) for _ in range(50)]
    assert all(hidden[first] and not hidden[:first].any() for hidden, first in scattered)
    assert max(hidden.sum() for hidden, _ in scattered) == 8


def test_cached_decoding_chooses_what_the_plain_network_finds_likeliest(runners):
    """Over more notes than the cache holds, so that its sliding is covered."""
    notes, lines = encode(PIANO.notes, PIANO.meter), bar_steps(PIANO.meter, 8)
    notes, hidden = merge([notes, notes + np.array([0, 12, 0])]), np.arange(8) >= 4
    chords = to_chord_track(parse_progression("Am F C/E G7 Dm", PIANO.meter, 1, 8), beat_lines(lines * 40))
    band = Company(band_notes([(notes[::3] - [0, 12, 0], "bass"), (notes[1::4], "drums")]), chords)
    marks = Marks("chords", chord_source="given")
    problem = Problem(between(notes, 0, lines[4]), band, lines, hidden, np.zeros(8, int), 4, 8, marks)
    anything = np.ones((lines[4], 128), bool)
    rules = Rules(lines[4:] - lines[4], anything, np.ones(lines[4], bool), [], largest_chord=128, patience=4)
    (written,) = decode(runners.get("inpaint"), [problem], [rules], [0], [0], 0, 0)
    example = examples.with_answer(problem, written + np.array([problem.start, 0, 0]), 0)
    network = load_network("motifbridge_models.inpaint", shipped_weights("inpaint"))
    logits = network.logits({name: torch.tensor(array)[None] for name, array in example.items()})
    pitch, distance, duration = (head[0].argmax(dim=-1).numpy() for head in logits)
    steps = example["steps"]
    sounds = steps[:, 1] != NO_PITCH
    assert len(steps) > 50
    assert np.array_equal(np.stack([pitch, duration, distance], axis=1)[sounds], steps[sounds, 1:])


@pytest.mark.parametrize("phrase_share", [0, 1])
def test_an_example_never_shows_its_own_answer(phrase_share):
    piece, rng = to_piece(Song("piano", PIANO), "tavern"), np.random.default_rng(0)
    drawn = list(filter(None, (examples.draw_exercise(piece, 6, rng, phrase_share) for _ in range(60))))
    assert len(drawn) > 5
    for example in (examples.with_answer(*exercise) for exercise in drawn):
        in_gap = example["beats"][:, 449] > 0
        assert in_gap.any() and not example["beats"][in_gap, :200].any()
        assert example["marks"][3] >= phrase_share


def test_the_paper_preset_has_the_papers_size():
    config = RECIPE.presets["paper"]
    assert (config.encoder_layers, config.decoder_layers, config.width, config.inner, config.heads) == (
        4,
        4,
        768,
        1024,
        8,
    )

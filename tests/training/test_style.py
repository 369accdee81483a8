"""Training a style, as a user's machine may interrupt it."""

import os
import subprocess
import sys
from itertools import islice

import numpy as np

from motifbridge import Clip
from motifbridge_models.training.corpora.song import Song
from motifbridge_models.training.inpaint import style
from motifbridge_models.training.inpaint.corpus import parts_of, to_piece
from tests.support.music import tune


def test_a_style_that_is_stopped_resumes_and_leaves_only_its_file(tmp_path):
    for seed in range(3):
        tune(4, every=320, seed=seed, pitches=(48, 54, 61, 67)).write(tmp_path / f"{seed}.mid")
    home = tmp_path / "home"
    command = [sys.executable, "-m", "motifbridge", "train", "inpaint", "--from", tmp_path, "--style", "mine"]
    options = {"env": os.environ | {"MOTIFBRIDGE_HOME": str(home)}, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--updates", "6"], **options) as first:
        next(line for line in first.stderr if "3 updates" in line)
        first.terminate()
    assert not list(home.glob("styles/*"))
    assert "resuming" in subprocess.run([*command, "--updates", "6"], check=True, **options).stderr
    assert [path.name for path in home.rglob("*") if path.is_file()] == ["mine.style"]


def test_a_lone_line_that_leaps_is_also_learned_as_a_tune():
    leaps = Clip([(60 + 12 * (n % 2), 480 * n, 440, 90) for n in range(64)])
    pieces = style._also_as_tunes([to_piece(Song("leaps", leaps))])
    assert [parts_of(piece)[0].role for piece in pieces] == ["chords", "melody"]


def test_files_with_a_rest_in_every_other_bar_still_give_examples():
    stabs = Clip([(pitch, bar * 3840, 480, 90) for bar in range(0, 16, 2) for pitch in (60, 64, 67)])
    updates = style._RECIPE.batches([to_piece(Song("stabs", stabs))], np.random.default_rng(0))
    assert len(list(islice(updates, 8))) == 8

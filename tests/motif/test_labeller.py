import numpy as np
import pytest

import motifbridge
from motifbridge.examples import MELODY, PIANO
from motifbridge_models.motif.labeller import label


def line(pitches, onsets=(0, 12, 24, 48, 72)):
    return np.array([(onset, pitch, 0) for onset, pitch in zip(onsets, pitches, strict=True)])


MOTIF = line([60, 62, 62, 62, 67])


@pytest.mark.parametrize(
    ("candidate", "kind"),
    [
        (MOTIF, "repetition"),
        (line([60, 62, 62, 62, 69]), "repetition"),
        (line([62, 64, 64, 64, 69]), "progression"),
        (line([60, 62, 60, 64, 67]), "transformation"),
        (line([60, 58, 58, 58, 53]), "inversion"),  # half of its trends match, and it is a mirror all the same
        (line([60, 62, 62, 62, 65, 67], (0, 12, 24, 48, 60, 72)), "expansion"),
        (line([60, 62, 67], (0, 24, 72)), "compression"),
        (line([67, 62, 60], (0, 24, 72)), None),
        (line([60, 62, 62, 62, 67], (0, 12, 36, 48, 72)), None),
    ],
)
def test_algorithm_1(candidate, kind):
    assert label(MOTIF, candidate) == kind


def test_analyze_finds_the_key_the_phrases_and_the_hooks_return():
    (take,) = motifbridge.analyze(MELODY)
    assert (str(take.key), take.details["phrases"], take.clip) == ("A minor", "1-4 5-8", MELODY)
    assert take.details["variants"].startswith("1 motif")
    assert "5 repetition" in take.details["variants"]


def test_analyze_reads_a_piano_part():
    assert "5 repetition" in motifbridge.analyze(PIANO)[0].details["variants"]

from itertools import pairwise
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import motifbridge
from motifbridge import Clip, Key, MotifbridgeError, Note
from motifbridge.examples import MELODY, written
from motifbridge.job import Job
from motifbridge.operations import OPERATIONS
from motifbridge_models.evaluation.melodies import sounding_at
from motifbridge_models.folk import coding
from motifbridge_models.folk.breeding import Goal, breed
from motifbridge_models.music.line import is_monophonic
from motifbridge_models.runtime.runners import Runners
from tests.support.music import BAR, played, tune

OPENING = Clip(written("D5:4 B4:2 A4:2 | G4:2 A4:2 D5:4"), meter="2/4")


@given(st.lists(st.tuples(st.sampled_from([60, 60, 62, 79]), st.integers(0, 3), st.integers(1, 9)), max_size=20))
def test_repeated_notes_and_rests_survive_the_coding(steps):
    notes, tick = [], 0
    for pitch, rest, length in steps:
        notes.append(Note(pitch, tick + 240 * rest, 240 * length))
        tick = notes[-1].end
    assert coding.downsample(coding.to_frames(coding.to_actions(coding.upsample(notes, tick + 960)))) == notes


@pytest.mark.parametrize("gong", range(12))
def test_mode_unification_finds_gong(gong):
    assert coding.gong_of([Note(60 + gong + step, 0, 1) for step in (0, 2, 4, 9, 7)]) == gong


def test_breeding_improves_on_its_first_generation():
    goal = Goal.drawn(np.array([60, 62, 64, 67, 69, 72, 74, 76]), 7, 4, np.random.default_rng(0))
    first, last = (
        fmean(breed(goal, np.random.default_rng(seed), generations)[1] for seed in range(8)) for generations in (0, 14)
    )
    assert last > first + 0.3


@given(
    st.sampled_from(coding.FOLK_MODES),
    st.sampled_from(["C", "F#", "bb"]),
    st.sampled_from(["2/4", "3/4", "4/4"]),
    st.sampled_from([2, 3, 5, 8, 17]),
    st.sampled_from([0, 0.8, 2]),
    st.sampled_from([30, 62, 100]),
)
def test_a_song_keeps_its_mode_ranges_and_length(mode, tonic, meter, bars, temperature, low):
    ranges = {"low": low, "high": low + 17, "low2": 43, "high2": 62}
    (take,) = motifbridge.folk(
        mode=mode, tonic=tonic, meter=meter, bars=bars, temperature=temperature, seed=bars, **ranges
    )
    first, second = take.clip.parts
    assert take.key == Key.parse(f"{tonic} {mode}")
    assert (first[-1].pitch % 12, first[-1].end, second[-1].end) == (
        take.key.tonic,
        *[take.clip.meter.start(bars + 1)] * 2,
    )
    assert {note.pitch % 12 for note in first + second} <= take.key.pitch_classes
    assert all(low <= note.pitch <= low + 17 for note in first)
    assert all(43 <= note.pitch <= 62 for note in second)
    assert is_monophonic(first)
    assert is_monophonic(second)


def test_phrases_breathe_and_the_motif_returns():
    takes = motifbridge.folk(meter="2/4", bars=64, takes=3, seed=1, voices=1)
    for take in takes:
        motif, *rest = ([note[:2] for note in take.clip.excerpt(bar, 2).notes] for bar in range(1, 64, 2))
        assert motif in rest
        assert all(sounding_at(take.notes, bar * 1920 - 1) is None for bar in range(4, 64, 4))
        assert list(take.parts) == [0]
    assert motifbridge.folk(meter="2/4", bars=64, seed=takes[2].seed, voices=1)[0].notes == takes[2].notes


def test_a_motif_is_continued_in_its_own_scale():
    (take,) = motifbridge.folk(OPENING, bars=8, seed=1)
    assert take.notes[:6] == OPENING.notes
    assert (str(take.key), take.notes[-1].end) == ("D zhi", 8 * 1920)


@pytest.mark.parametrize("clip", [MELODY, played(MELODY), tune(8, "6/8", pitches=range(60, 73))])
def test_any_tune_gets_a_real_second_part_and_is_left_alone(clip):
    (take,) = motifbridge.folk(clip, seed=1)
    first, second = take.clip.parts
    assert (first, list(take.parts)) == (clip.notes, [1])
    beats = [clip.meter.start(bar) + 100 for bar in range(1, 9)]
    assert all(
        abs(sounding_at(first, tick) - sounding_at(second, tick)) % 12 not in (1, 2, 6, 10, 11) for tick in beats
    )
    assert len(second) != len(first)
    heard = [(sounding_at(first, note.start + 100), note.pitch) for note in second]
    assert sum((a2 - a1) * (b2 - b1) < 0 for (a1, b1), (a2, b2) in pairwise(pair for pair in heard if pair[0])) >= 4


def test_the_second_voice_is_a_new_track_and_replaces_none(tmp_path):
    Clip(MELODY.notes, others=[[(40, 0, BAR)]]).write(tmp_path / "tune.mid")
    (take,) = motifbridge.folk(Clip.read(tmp_path / "tune.mid"), seed=1)
    take.clip.write(tmp_path / "duet.mid")
    assert Clip.read(tmp_path / "duet.mid").parts == (MELODY.notes, (Note(40, 0, BAR),), take.parts[1])


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"mode": "dorian"}, "gong, shang, jue, zhi, yu"),
        ({"tonic": "H"}, "tonic is"),
        ({"tonic": "D", "low": 64, "high": 70}, "leave no D"),
        ({"meter": "7/8"}, "2/4, 3/4 or 4/4"),
    ],
)
def test_a_bad_request_names_its_cause(parameters, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        motifbridge.folk(**parameters)


def test_too_many_second_voices_for_a_long_tune_are_refused():
    tune = motifbridge.Clip([(60 + 2 * (bar % 3), 3840 * bar, 3840) for bar in range(600)])
    with pytest.raises(motifbridge.MotifbridgeError, match="limit"):
        motifbridge.folk(tune, takes=128)


def test_a_tune_that_is_not_pentatonic_has_the_key_that_analyze_names():
    pad = [(pitch, bar * BAR, BAR) for bar in range(8) for pitch in (45, 48, 52)]
    clip = Clip(tune(8).notes, others=[pad])
    assert motifbridge.folk(clip, seed=1)[0].key == motifbridge.analyze(clip)[0].key == Key.parse("A minor")


def test_a_very_long_tune_can_be_cancelled_before_its_line_is_read(monkeypatch):
    def cancel():
        raise MotifbridgeError("cancelled", "cancelled")

    monkeypatch.setattr("motifbridge_models.operations.folk.top_line", lambda *_: pytest.fail("it was read"))
    with pytest.raises(MotifbridgeError, match="cancelled"):
        Job.of(OPERATIONS["folk"], tune(1000, every=240), {}).run(Runners("cpu", cancel))

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motifbridge
from motifbridge import Clip, Key, MotifbridgeError
from motifbridge.examples import MOTIF, written
from motifbridge_models.motif.labeller import KINDS, label
from motifbridge_models.music.encoded import encode
from motifbridge_models.music.line import is_monophonic
from tests.support.music import clips, restrikes


def kind_of(take, motif):
    return label(encode(motif.notes, motif.meter), encode(take.notes, motif.meter))


@settings(max_examples=200)
@given(
    clips(max_bars=4),
    st.sampled_from(KINDS),
    st.sampled_from([0, 0.5, 1]),
    st.integers(0, 2**24 - 1),
    st.sampled_from([None, "E minor"]),
)
def test_the_kind_asked_for_comes_back_in_any_meter(clip, kind, amount, seed, key):
    try:
        (take,) = motifbridge.vary(clip, type=kind, amount=amount, seed=seed, key=key)
    except MotifbridgeError as error:
        assert error.code == "impossible" or "at least two notes" in str(error)
        return
    assert not restrikes(take.notes)
    assert not key or {n.pitch % 12 for n in set(take.notes) - set(clip.notes)} <= Key.parse(key).pitch_classes
    if is_monophonic(clip.notes) and all(note.start % 40 == 0 for note in clip.notes):
        assert kind_of(take, clip) == kind


@pytest.mark.parametrize("kind", KINDS)
def test_eight_takes_differ_and_seeds_recall_them(kind):
    takes = motifbridge.vary(MOTIF, type=kind, takes=8, seed=2)
    assert {kind_of(take, MOTIF) for take in takes} == {kind}
    assert len({take.notes for take in takes} - {MOTIF.notes}) == 8
    assert motifbridge.vary(MOTIF, type=kind, seed=takes[-1].seed)[0].notes == takes[-1].notes


def test_amount_goes_from_close_to_free():
    def unchanged(amount):
        takes = [motifbridge.vary(MOTIF, type="expansion", amount=amount, seed=seed)[0] for seed in range(12)]
        return sum(note[:2] in [old[:2] for old in MOTIF.notes] for take in takes for note in take.notes)

    assert unchanged(0) > unchanged(0.6) > unchanged(1)


@pytest.mark.parametrize("kind", ["compression", "transformation"])
def test_what_two_notes_cannot_be_is_said(kind):
    with pytest.raises(MotifbridgeError, match="two notes"):
        motifbridge.vary(Clip(written("C4:8 E4:8")), type=kind)


def test_one_note_is_no_motif():
    for operation in (motifbridge.vary, motifbridge.develop):
        with pytest.raises(MotifbridgeError, match="at least two notes"):
            operation(Clip(written("C4:8")))


def test_an_identical_variant_is_not_a_plain_success():
    (take,) = motifbridge.vary(MOTIF, type="repetition", amount=0)
    assert take.notes == MOTIF.notes
    assert "identical" in take.label


def test_of_chords_the_top_line_is_varied_and_that_is_said():
    below = [(pitch, start, 1920, 60) for start in (0, 1920) for pitch in (45, 52, 57)]
    (take,) = motifbridge.vary(Clip([*MOTIF.notes, *below]), type="inversion", seed=1)
    assert set(below) < set(take.notes)
    assert "top line" in take.label


@pytest.mark.parametrize("pitches", [(0, 2, 7, 4), (127, 125, 120, 124)])
@pytest.mark.parametrize("kind", ["inversion", "progression"])
def test_near_the_ends_of_the_keyboard(pitches, kind):
    motif = Clip([(pitch, 960 * beat, 960) for beat, pitch in enumerate(pitches)])
    for take in motifbridge.vary(motif, type=kind, takes=4, seed=1):
        assert kind_of(take, motif) == kind
        assert all(0 <= note.pitch <= 127 for note in take.notes)

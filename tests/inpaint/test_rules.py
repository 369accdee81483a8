"""Hard rules, over any meter, texture and timing."""

from hypothesis import given, settings
from hypothesis import strategies as st

import motifbridge
from motifbridge import Key, MotifbridgeError
from motifbridge_models.music.line import is_monophonic
from tests.support.music import clips, restrikes

rules = st.fixed_dictionaries(
    {"seed": st.integers(0, 2**24 - 1), "temperature": st.sampled_from([0, 0.8, 2])},
    optional={
        "key": st.sampled_from(["E minor", "F# major", "D dorian", "A minor pentatonic"]),
        "low": st.sampled_from([0, 40, 60]),
        "high": st.sampled_from([76, 90, 127]),
        "density": st.sampled_from([0.25, 4]),
        "ending": st.booleans(),
    },
)


def inpainted(clip, data, **parameters):
    first = data.draw(st.integers(1, clip.bars))
    gap = f"{first}-{data.draw(st.integers(first, clip.bars))}" + data.draw(st.sampled_from(["", ",1"]))
    (take,) = motifbridge.inpaint(clip, gap=gap, **parameters)
    assert all(map(take.covers, take.notes))
    assert [note for note in take.clip.notes if not take.covers(note)] == [n for n in clip.notes if not take.covers(n)]
    for note in set(take.notes) - set(clip.notes):
        assert parameters.get("low", 0) <= note.pitch <= parameters.get("high", 127)
        assert "key" not in parameters or note.pitch % 12 in Key.parse(parameters["key"]).pitch_classes
        assert any(start <= note.start < end and note.end <= end + 120 for start, end in take.spans)
    assert not restrikes(take.clip.notes)
    return take


@settings(max_examples=150)
@given(clips(), rules, st.data())
def test_key_range_edges_and_locks(clip, parameters, data):
    lock = data.draw(st.lists(st.integers(0, len(clip.notes) - 1), max_size=6))
    take = inpainted(clip, data, lock=lock, amount=data.draw(st.sampled_from([1, 1, 0.5])), **parameters)
    assert {clip.notes[index] for index in lock} <= set(take.clip.notes)
    assert take.notes
    if is_monophonic(clip.notes):
        assert is_monophonic(take.clip.notes)


def kept(clip, data, **parameters):
    try:
        return inpainted(
            clip, data, lock=data.draw(st.lists(st.integers(0, len(clip.notes) - 1), max_size=3)), **parameters
        )
    except MotifbridgeError as error:
        assert "no notes to keep" in str(error)
        return None


@given(clips(), rules, st.data())
def test_keep_rhythm(clip, parameters, data):
    if take := kept(clip, data, keep="rhythm", **parameters):
        assert sorted((n.start, n.velocity) for n in take.clip.notes) == sorted(
            (n.start, n.velocity) for n in clip.notes
        )
        assert {n[1:] for n in take.notes if n.end % 120} <= {n[1:] for n in clip.notes}


@given(clips(), st.integers(0, 999), st.data())
def test_keep_pitches(clip, seed, data):
    if take := kept(clip, data, keep="pitches", seed=seed):
        order = list if is_monophonic(clip.notes) else sorted
        assert order(n.pitch for n in take.clip.notes) == order(n.pitch for n in clip.notes)

from itertools import pairwise
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import motifbridge
from motifbridge import Clip, Key, MotifbridgeError
from motifbridge.examples import MOTIF
from motifbridge_models.motif.labeller import KINDS
from motifbridge_models.music.line import is_monophonic
from tests.support.music import BAR, clips, restrikes

CHORDS = [{9, 0, 4}, {5, 9, 0}, {0, 4, 7}, {7, 11, 2}]


@given(
    clips(max_bars=4),
    st.integers(5, 20),
    st.integers(0, 2**24 - 1),
    st.sampled_from([0, 0.8, 2]),
    st.sampled_from([(40, 90), (84, 100)]),
)
def test_it_opens_with_the_motif_fills_its_bars_and_closes_on_the_tonic(clip, bars, seed, temperature, limits):
    try:
        (take,) = motifbridge.develop(
            clip, bars=bars, seed=seed, temperature=temperature, key="E minor", low=limits[0], high=limits[1]
        )
    except MotifbridgeError as error:
        assert "at least two notes" in str(error)
        return
    new = [note for note in take.notes if note not in clip.notes]
    assert take.notes[: len(clip.notes)] == clip.notes
    assert (new[-1].pitch % 12, new[-1].end) == (4, take.end)
    assert take.end >= clip.meter.start(bars + 1)
    assert all(limits[0] <= n.pitch <= limits[1] and n.pitch % 12 in Key.parse("E minor").pitch_classes for n in new)
    assert is_monophonic(new)
    assert not restrikes(take.notes)


@pytest.mark.parametrize("bars", [2, 3, 64])
def test_the_shortest_and_longest(bars):
    (take,) = motifbridge.develop(MOTIF, bars=bars, seed=1)
    assert (take.clip.length, take.notes[-1].end, take.notes[-1].pitch % 12) == (bars * BAR, bars * BAR, take.key.tonic)


@pytest.mark.parametrize(("bars", "planned"), [(7, range(2, 8)), (8, range(2, 8)), (16, (3, 5, 7, 10, 12, 14))])
@pytest.mark.parametrize("chords", [None, "Am F C G"])
def test_a_plan_puts_each_variant_in_its_bar(bars, planned, chords):
    for take in motifbridge.develop(MOTIF, bars=bars, plan=" ".join(KINDS), chords=chords, takes=4, seed=1):
        found = dict(entry.split() for entry in take.details["variants"].split(", "))
        assert [found.get(str(bar)) for bar in (1, *planned)] == ["motif", *KINDS]


@pytest.mark.parametrize("past_the_bar_line", [80, 200, 480, 2080, 5000])
@pytest.mark.parametrize("plan", [None, "repetition inversion"])
def test_new_notes_wait_for_a_held_note_of_the_motif(past_the_bar_line, plan):
    hook = Clip([(64, 0, 900), (67, 960, 900), (69, 1920, 1920 + past_the_bar_line)], length=BAR)
    for take in motifbridge.develop(hook, plan=plan, takes=8, seed=1):
        assert take.notes[:3] == hook.notes
        assert all(first.end <= second.start for first, second in pairwise(take.notes))
        assert take.notes[-1].end == take.end


def test_a_motif_held_to_the_very_end_still_gets_a_closing_note():
    hook = Clip([(64, 0, 900), (67, 960, 2 * BAR)], length=BAR)
    (take,) = motifbridge.develop(hook, bars=2, key="C major", seed=1)
    assert [(note.pitch % 12, note.end) for note in take.notes[2:]] == [(0, 2 * BAR)]


def test_takes_differ_and_seeds_recall_them():
    takes = motifbridge.develop(MOTIF, takes=4, seed=1)
    assert len({take.notes for take in takes}) == 4
    assert motifbridge.develop(MOTIF, seed=takes[2].seed)[0].notes == takes[2].notes


def test_chords_or_a_context_part_draw_the_strong_beats():
    def fit(clip, **parameters):
        takes = motifbridge.develop(clip, bars=16, takes=6, seed=1, **parameters)
        return fmean(
            n.pitch % 12 in CHORDS[n.start // BAR % 4] for take in takes for n in take.notes if n.start % 1920 == 0
        )

    pad = [(48 + tone, bar * BAR, BAR) for bar in range(16) for tone in CHORDS[bar % 4]]
    assert min(fit(MOTIF, chords="Am F C G"), fit(Clip(MOTIF.notes, others=[pad]))) > max(fit(MOTIF) + 0.08, 0.65)


def new_notes(clip, **parameters):
    return [
        n
        for take in motifbridge.develop(clip, takes=8, seed=1, **parameters)
        for n in take.notes
        if n not in clip.notes
    ]


@pytest.mark.parametrize(
    ("key", "chords"), [("E minor", "Bb F"), ("A minor pentatonic", "Am F C G"), ("A minor", "Am E")]
)
def test_a_given_key_binds_over_any_chords(key, chords):
    assert {note.pitch % 12 for note in new_notes(MOTIF, key=key, chords=chords)} <= Key.parse(key).pitch_classes


def test_a_chord_tone_displaces_its_neighbour():
    hook = Clip([(pitch, 480 * n, 450) for n, pitch in enumerate((69, 72, 76, 74, 72, 71, 67, 69))])
    over_e7 = {n.pitch % 12 for n in new_notes(hook, chords="Am E7") if (n.start // BAR) % 2 or (n.end - 1) // BAR % 2}
    assert 8 in over_e7 and 7 not in over_e7


def test_the_fourth_is_not_held_or_accented_over_a_major_chord():
    fourths = [n for n in new_notes(MOTIF, key="C major", chords="G", bars=16) if n.pitch % 12 == 0]
    assert fourths and all(n.start % 1920 and n.duration <= 960 for n in fourths)


def test_drums_beside_the_motif_change_nothing():
    beat = [(pitch, 480 * n, 100) for n in range(64) for pitch in (42, (36, 42, 39, 46)[n % 4]) if n % 4 != 1]
    with_drums = Clip(MOTIF.notes, others=[beat]).with_roles([None, "drums"])
    for operation in (motifbridge.develop, motifbridge.vary, motifbridge.folk):
        alone, heard = (operation(clip, seed=1, length=8 * BAR)[0] for clip in (MOTIF, with_drums))
        assert (heard.key, heard.notes) == (alone.key, alone.notes)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"plan": "inversoin"}, "did you mean inversion"),
        ({"plan": "inversion " * 9}, "at least 10 bars"),
        ({"plan": "repetition", "low": 30, "high": 50}, "lies outside low and high"),
        ({"chords": "Am Hx"}, "'Hx'"),
        ({"bars": 65}, "2 to 64"),
    ],
)
def test_a_bad_request_names_its_cause(parameters, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        motifbridge.develop(MOTIF, **parameters)


def test_numerals_count_from_the_key_and_the_take_names_them():
    (take,) = motifbridge.develop(MOTIF, key="E minor", chords="i VI | VII", bars=4, seed=1)
    assert take.details["chords"] == "Em C | D | Em C | D"

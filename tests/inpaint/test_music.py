"""The clips that producers really bring."""

from collections import Counter
from itertools import pairwise
from statistics import fmean, pstdev

import pytest

import motifbridge
from motifbridge import Clip, MotifbridgeError, Note
from motifbridge.examples import MELODY, PIANO
from motifbridge_models.evaluation.copying import by_bar, note_f1
from motifbridge_models.inpaint import writing
from motifbridge_models.inpaint.decode import decode
from tests.support.music import BAR, played, restrikes, tune

BEAT = Clip(
    [
        (pitch, bar * BAR + start, 120, 100)
        for bar in range(8)
        for pitch, starts in {36: (0, 1920), 38: (960, 2880), 42: range(0, BAR, 480)}.items()
        for start in starts
    ]
)


def all_notes(takes):
    return [note for take in takes for note in take.notes]


def test_fifty_takes_in_e_minor_are_in_e_minor_and_all_differ():
    takes = motifbridge.inpaint(PIANO, gap="5-6", key="E minor", takes=50, seed=1)
    assert {note.pitch % 12 for note in all_notes(takes)} <= {4, 6, 7, 9, 11, 0, 2}
    assert len({take.notes for take in takes}) == 50


@pytest.mark.parametrize("temperature", [0.05, 0.8])
def test_takes_of_an_exact_loop_differ_and_each_seed_recalls_its_own(temperature):
    loop = Clip(
        [(pitch, bar * BAR + 960 * beat, 960) for bar in range(16) for beat, pitch in enumerate((60, 64, 67, 64))]
    )
    takes = motifbridge.inpaint(loop, gap="9-14", takes=6, seed=7, temperature=temperature)
    assert len({take.notes for take in takes}) == 6
    for take in takes:
        assert take.seed < 2**24
        assert motifbridge.inpaint(loop, gap="9-14", seed=take.seed, temperature=temperature)[0].notes == take.notes


def test_the_likeliest_reading_of_a_loop_is_the_loop_whatever_the_seed():
    loop = Clip(
        [n._replace(start=n.start + repeat * 4 * BAR) for repeat in range(4) for n in PIANO.excerpt(1, 4).notes]
    )
    first, second = (motifbridge.inpaint(loop, gap="9-10", temperature=0, seed=seed)[0] for seed in (1, 2))
    assert first.notes == second.notes
    assert note_f1(by_bar(first.clip.notes, loop)[8:10], by_bar(loop.notes, loop)[8:10]) > 0.9


def test_a_long_gap_is_written_more_freely_than_a_short_one(monkeypatch):
    temperatures = []

    def spy(*arguments):
        temperatures.append(arguments[5])
        return decode(*arguments)

    monkeypatch.setattr(writing, "decode", spy)
    motifbridge.inpaint(tune(24), gap="2-3,6-9,12-19", temperature=1, seed=1)
    assert temperatures == pytest.approx([0.6, 0.9, 1.2, 1.2])


def test_the_gap_is_not_read():
    emptied = PIANO.changed(parts=(tuple(note for note in PIANO.notes if not 4 * BAR <= note.start < 6 * BAR),))
    assert len({motifbridge.inpaint(clip, gap="5-6", seed=3)[0].notes for clip in (PIANO, emptied)}) == 1


@pytest.mark.parametrize(
    ("bars", "first", "last"), [(1, 1, 1), (6, 1, 2), (9, 8, 9), (64, 3, 60), (640, 320, 321), (640, 640, 640)]
)
def test_any_length_and_any_gap(bars, first, last):
    clip = tune(bars)
    (take,) = motifbridge.inpaint(clip, gap=f"{first}-{last}", seed=1)
    assert (take.start, take.end, take.clip.length) == ((first - 1) * BAR, last * BAR, clip.length)
    gap, struck = set(range(first, last + 1)), {note.start // BAR + 1 for note in take.notes}
    rests = gap - struck  # in a gap of over four bars, a tune may breathe for a bar
    assert struck <= gap and len(rests) <= len(gap) // 8 and not any(bar + 1 in rests for bar in rests)


@pytest.mark.parametrize(
    ("meter", "start", "end"),
    [("3/4", 5760, 11520), ("6/8", 5760, 11520), ("12/8", 11520, 23040), ("6/4 6/4 4/4 7/8", 11520, 18720)],
)
def test_bar_lines_are_where_the_daw_has_them(meter, start, end):
    (take,) = motifbridge.inpaint(tune(6, meter), gap="3-4", seed=1)
    assert (take.start, take.end, take.spans) == (start, end, ((start - 120, end - 120),))


def test_a_fill_stays_on_the_clips_grid_and_continues_its_triplets():
    assert all(note.start % 480 == 0 for note in all_notes(motifbridge.inpaint(tune(8), gap="4-5", takes=8, seed=1)))
    mixed = Clip(
        [
            (60 + index, bar * 1920 + start, 240)
            for bar in range(16)
            for index, start in enumerate((0, 320, 640, 960, 1200, 1440, 1680))
        ]
    )
    places = {note.start % 960 for note in all_notes(motifbridge.inpaint(mixed, gap="4-5", takes=4, seed=1))}
    assert places == {0, 240, 320, 480, 640, 720}


def test_swing_is_carried_on():
    swung = Clip(
        [note._replace(start=note.start + 80 * (note.start % 960 > 0), duration=380) for note in tune(8).notes]
    )
    assert {note.start % 960 for note in all_notes(motifbridge.inpaint(swung, gap="4-5", takes=4, seed=1))} == {0, 560}


def test_a_played_clip_gets_a_played_fill():
    notes = all_notes(motifbridge.inpaint(played(), gap="5-6", takes=4, seed=1))
    offsets = [(note.start + 120) % 240 - 120 for note in notes]
    assert 12 < pstdev(offsets) < 40
    assert 55 < fmean(note.velocity for note in notes) < 85
    assert pstdev(note.velocity for note in notes) > 12


def test_early_notes_belong_to_the_next_bar_but_a_written_32nd_stays():
    early_in, early_after, written = (
        Note(80, 2 * BAR - 50, 500),
        Note(81, 3 * BAR - 50, 500),
        Note(82, 2 * BAR - 120, 120),
    )
    (take,) = motifbridge.inpaint(Clip([*tune(4).notes, early_in, early_after, written]), gap="3", seed=1, high=72)
    assert [note for note in take.clip.notes if note.pitch > 72] == [written, early_after]


def test_a_pickup_is_context_and_stays():
    clip = Clip([(67, -960, 960), *MELODY.notes])
    (take,) = motifbridge.inpaint(clip, gap="1", seed=1)
    assert (take.clip.notes[0], take.spans) == (clip.notes[0], ((0, BAR - 120),))


def test_a_held_note_is_untouched_and_not_struck_again():
    held = Note(64, 3 * BAR, 3 * BAR, 70)
    clip = Clip([held, *(n for n in PIANO.notes if n.pitch != 64 or not 3 * BAR <= n.start < 6 * BAR)])
    for take in motifbridge.inpaint(clip, gap="5-6", takes=8, seed=1):
        assert held in take.clip.notes
        assert not restrikes(take.clip.notes)


@pytest.mark.parametrize("clip", [Clip(), Clip(tune(1).notes, length=40 * BAR)])
def test_silence_around_still_gives_music(clip):
    (take,) = motifbridge.inpaint(clip, gap="30-33", seed=1)
    assert {note.start // BAR for note in take.notes} == {29, 30, 31, 32}


@pytest.mark.parametrize("pitches", [(0, 2, 4, 5), (122, 124, 125, 127)])
def test_the_ends_of_the_keyboard(pitches):
    notes = all_notes(motifbridge.inpaint(tune(8, pitches=pitches), gap="4", takes=4, seed=1))
    assert all(0 <= note.pitch <= 127 and abs(note.pitch - pitches[1]) < 24 for note in notes)


def test_a_range_far_from_the_clip_is_used_and_not_hugged():
    assert (
        len({n.pitch for n in all_notes(motifbridge.inpaint(MELODY, gap="5-6", low=24, high=48, takes=2, seed=1))}) > 4
    )


def test_drums_stay_in_their_kit_whatever_the_key():
    assert {
        n.pitch for n in all_notes(motifbridge.inpaint(BEAT, gap="4", drums=1, key="B major", takes=8, seed=1))
    } == {36, 38, 42}
    with pytest.raises(MotifbridgeError, match="drums"):
        motifbridge.vary(BEAT.excerpt(1, 1), drums=1)


def test_a_kept_drum_rhythm_does_not_run_out_of_drums():
    ringing = Clip([note._replace(duration=900) for note in BEAT.notes])
    for take in motifbridge.inpaint(ringing, gap="4", drums=1, keep="rhythm", takes=8, seed=1):
        assert [note.start for note in take.clip.notes] == [note.start for note in BEAT.notes]


def test_extend_keeps_every_note_and_adds_exactly_its_bars():
    clip = Clip([*tune(4).notes[:-1], (70, 4 * BAR - 480, 360), (71, 4 * BAR - 120, 120)])
    (take,) = motifbridge.extend(clip, bars=3, seed=1)
    assert (take.start, take.end, take.clip.length) == (4 * BAR, 7 * BAR, 7 * BAR)
    assert take.clip.notes[: len(clip.notes)] == clip.notes


def test_density_moves_the_note_count():
    counts = [
        len(all_notes(motifbridge.inpaint(MELODY, gap="5-6", density=d, takes=12, seed=1)))
        for d in (0.25, 0.5, 1, 2, 4)
    ]
    assert all(fewer < more for fewer, more in pairwise(counts))


@pytest.mark.parametrize("density", [0.25, 0.5, 2])
@pytest.mark.parametrize(("clip", "drums"), [(BEAT, True), (PIANO, False), (tune(8, every=480), False)])
def test_density_is_met_even_in_a_strict_loop(clip, drums, density):
    notes = all_notes(motifbridge.inpaint(clip, gap="5-6", density=density, drums=drums, takes=6, seed=1))
    assert len(notes) / 6 == pytest.approx(density * len(clip.notes) / 4, rel=0.3)


def test_high_density_and_heat_do_not_stack_chords():
    for take in motifbridge.inpaint(PIANO, gap="5-6", density=4, temperature=2, takes=6, seed=1):
        assert 28 < len(take.notes) < 28 * 5
        assert max(Counter(note.start for note in take.notes).values()) <= 6


def test_amount_goes_from_the_same_to_something_new():
    shared = [
        len(
            [
                n
                for n in all_notes(motifbridge.inpaint(tune(8), gap="5-6", amount=a, takes=8, seed=1))
                if n in tune(8).notes
            ]
        )
        for a in (0, 0.3, 0.7, 1)
    ]
    assert shared[0] == 8 * 16
    assert all(more > fewer for more, fewer in pairwise(shared))


def test_a_bass_on_an_empty_track_follows_the_chords():
    roots = (57, 53, 60, 55) * 2
    chords = [
        (root + step, bar * BAR, BAR) for bar, root in enumerate(roots) for step in (0, 3 if root == 57 else 4, 7)
    ]
    notes = all_notes(motifbridge.inpaint(Clip(others=[chords]), role="bass", takes=4, seed=1))
    assert fmean(note.pitch for note in notes) < 55
    assert fmean((n.pitch - roots[n.start // BAR]) % 12 in (0, 3, 4, 7) for n in notes) > 0.75


def test_a_closing_chord_fits_two_hands():
    for take in motifbridge.extend(PIANO.excerpt(1, 4), bars=4, ending=1, takes=6, seed=2):
        chord = [note.pitch for note in take.notes if note.start == 7 * BAR]
        assert {pitch % 12 for pitch in chord} <= {9, 0, 4}
        assert chord[0] % 12 == 9
        assert len(chord) <= 7


def test_an_ending_comes_to_rest_on_the_tonic():
    for take in motifbridge.extend(MELODY, bars=2, ending=1, takes=4, seed=1):
        assert (take.notes[-1].pitch % 12, take.notes[-1].end) == (9, take.end)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({}, "gap is missing"),
        ({"gap": "9-10"}, "has 8 bars"),
        ({"gap": "6-5"}, "earlier"),
        ({"gap": "five"}, "bar numbers"),
        ({"gap": 5, "lock": "999"}, "lock has 999"),
        ({"gap": 5, "low": 61, "high": 61, "key": "C"}, "no note of C major"),
        ({"gap": 5, "keep": "pitches", "key": "B"}, "outside the key"),
        ({"gap": 5, "style": "../x"}, "style is"),
    ],
)
def test_a_bad_request_names_its_cause(parameters, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        motifbridge.inpaint(MELODY, **parameters)

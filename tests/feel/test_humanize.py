"""`humanize` and `perform`, on the shipped weights."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motifbridge import Clip, MotifbridgeError, Note
from motifbridge_models.music.genre import genre_named
from motifbridge_models.music.line import is_monophonic
from motifbridge_models.music.note import in_order
from motifbridge_models.music.section import Section
from motifbridge_models.music.take import Ask
from motifbridge_models.music.track import Track
from motifbridge_models.operations.humanize import humanize, perform
from tests.support.music import BAR, clips, played, restrikes, tune

TRIADS = ((45, 60, 64), (41, 60, 65), (48, 64, 67), (43, 62, 67))


def beat(bars=4, hats=480, hat_velocity=90):
    kick_and_snare = [Note((36, 38)[n % 2], 960 * n, 100, 90) for n in range(4 * bars)]
    return Track(
        in_order(kick_and_snare + [Note(42, t, 100, hat_velocity) for t in range(0, bars * BAR, hats)]), "drums"
    )


def bass(bars=4):
    return Track(tuple(Note(TRIADS[t // BAR % 4][0] - 12, t, 480, 90) for t in range(0, bars * BAR, 480)), "bass")


def piano(**fields):
    """Broken chords under held ones."""
    left = [Note(TRIADS[t // BAR][0] + (0, 7, 12, 7)[t // 480 % 4], t, 480, 80) for t in range(0, 4 * BAR, 480)]
    right = [Note(p + 12, t, 1920, 80) for t in range(0, 4 * BAR, 1920) for p in TRIADS[t // BAR][1:]]
    return Track(in_order(left + right), "chords", **fields)


def by_pitch(track):
    """So that the notes before and after line up."""
    return track.array[np.argsort(track.array[:, 0], kind="stable")]


def humanized(runners, *tracks, parts=(0,), meter="4/4", seed=1, temperature=0.8, **own):
    ask = Ask(seed=seed, temperature=temperature)
    return humanize(runners, Clip.of(tracks, meter=meter), ask, parts, **own)[0].clip.tracks


@settings(max_examples=60)
@given(clips(), st.sampled_from([0.1, 0.5, 1]), st.sampled_from([0, 0.5, 1]), st.sampled_from([0, 0.8, 2]))
def test_every_note_is_kept_and_none_clashes(runners, clip, amount, swing, temperature):
    clip = clip.changed(tracks=(clip.tracks[0], beat(1)))
    take = humanize(runners, clip, Ask(temperature=temperature), amount=amount, swing=swing)[0]
    before, after = by_pitch(clip.tracks[0]), by_pitch(take.clip.tracks[0])
    assert (before[:, 0] == after[:, 0]).all() and take.clip.parts[1] == clip.parts[1]
    assert np.abs(after[:, 1] - before[:, 1]).max() <= 160 * swing + 170
    assert after[:, 2].min() >= 1 and after[:, 3].min() >= 1 and after[:, 3].max() <= 127
    assert not restrikes(take.notes) and is_monophonic(take.notes) >= is_monophonic(clip.notes)
    assert take.notes[0].start >= min(clip.notes[0].start, 0) and take.notes[-1].start < clip.length
    assert max(note.end for note in take.notes) <= max(clip.length, *(note.end for note in clip.notes))


def test_a_stiff_beat_gets_a_drummers_dynamics_and_stays_as_loud(runners):
    pitch, start, duration, velocity = humanized(runners, beat(hats=240))[0].array.T
    sixteenth = np.round(start / 240)
    assert velocity[pitch == 38].mean() > velocity[pitch == 42].mean() + 10
    assert velocity[(pitch == 42) & (sixteenth % 2 == 0)].mean() > velocity[(pitch == 42) & (sixteenth % 2 == 1)].mean()
    assert abs(velocity.mean() - 90) < 3 and 2 < (start - 240 * sixteenth).std() < 30 and set(duration) == {100}


def test_takes_differ_by_seed_and_a_seed_recalls_one(runners):
    takes = humanize(runners, clip := Clip.of([piano()]), Ask(takes=4, seed=5))
    assert len({take.notes for take in takes}) == 4
    assert humanize(runners, clip, Ask(seed=takes[2].seed))[0].clip == takes[2].clip
    assert humanized(runners, piano(), seed=1, temperature=0) == humanized(runners, piano(), seed=2, temperature=0)


def test_amount_0_changes_nothing_and_says_so(runners):
    take = humanize(runners, clip := Clip.of([piano()]), Ask(), amount=0)[0]
    assert take.clip == clip and "changed nothing" in take.label


def test_more_amount_goes_further(runners):
    spreads = [humanized(runners, piano(), amount=amount)[0].array[:, 3].std() for amount in (0.1, 0.5, 1)]
    assert 0 < 2 * spreads[0] < spreads[1] < spreads[2] / 1.3


def test_drawn_dynamics_stay(runners):
    rising = Track(tuple(note._replace(velocity=40 + note.start // 200) for note in bass().notes), "bass")
    assert np.corrcoef(humanized(runners, rising)[0].array[:, 3], rising.array[:, 3])[0, 1] > 0.93
    accented = Track(tuple(n._replace(velocity=105 if n.start % 960 else 70) for n in bass().notes), "bass")
    velocities = humanized(runners, accented, amount=1)[0].array[:, 3]
    assert velocities[1::2].min() > velocities[::2].max()
    pitch, _, _, velocity = humanized(runners, beat(hat_velocity=110))[0].array.T
    assert abs(velocity[pitch == 42].mean() - 110) < 2


def test_a_part_at_full_velocity_still_gets_dynamics(runners):
    velocities = humanized(runners, Track(tuple(n._replace(velocity=127) for n in piano().notes)))[0].array[:, 3]
    assert velocities.mean() > 116 and (velocities == 127).mean() < 0.3


def test_a_played_part_changes_less_than_a_stiff_one(runners):
    stiff, loose = piano(), played(Clip.of([piano()])).tracks[0]
    changes = [np.abs(by_pitch(humanized(runners, t)[0]) - by_pitch(t)).mean(axis=0) for t in (stiff, loose)]
    assert changes[1][3] < 0.6 * changes[0][3]


@pytest.mark.parametrize("parts", [(0, 1, 2), (1,)])
def test_parts_that_strike_together_stay_together(runners, parts):
    late = Track(tuple(n._replace(start=n.start + 50 * (n.start % 960 > 0)) for n in beat().notes), "drums")
    drums, low, _ = humanized(runners, late, bass(), piano(), parts=parts, amount=1, temperature=2)
    apart = drums.array[drums.array[:, 0] == 42, 1] - low.array[:, 1]
    assert np.abs(apart).max() <= 28  # 15 ms


def test_a_strum_keeps_its_shape(runners):
    strums = [Note(p, t + 22 * n, 800, 90) for t in range(0, 2 * BAR, 960) for n, p in enumerate((43, 47, 50, 55, 59))]
    starts = humanized(runners, Track(tuple(strums), "chords", 25))[0].array[:, 1].reshape(-1, 5)
    assert (np.diff(starts[1:]) == 22).all()


@pytest.mark.parametrize(("hats", "places"), [(480, {0, 640}), (240, {0, 320, 480, 800}), (320, {0, 320, 640})])
def test_full_swing_puts_what_the_music_moves_in_on_triplets(runners, hats, places):
    once = humanized(runners, beat(hats=hats), amount=0, swing=1)[0]
    assert set(once.array[:, 1] % 960) == places and set(once.array[:, 3]) == {90}
    assert humanized(runners, once, amount=0, swing=1)[0] == once


def test_swing_that_has_nothing_to_move_is_reported(runners):
    take = humanize(runners, tune(2, meter="6/8"), Ask(), swing=1)[0]
    assert "swing" in take.details["ignored"] and "swung" not in take.label


def test_swung_legato_stays_legato(runners):
    _, start, duration, _ = humanized(runners, bass(), amount=0, swing=1)[0].array.T
    assert (start[1:] == (start + duration)[:-1]).all()


def test_a_piano_is_pedalled_with_its_chords(runners):
    track = humanized(runners, piano())[0]
    assert [round(down / BAR) for down, _ in track.pedal] == [0, 1, 2, 3]
    for (down, up), bar in zip(track.pedal, range(4), strict=True):
        caught = {note.pitch % 12 for note in track.notes if note.start < up and note.end > down}
        assert caught <= {note.pitch % 12 for note in piano().notes if note.start // BAR == bar}


def test_only_a_flowing_piano_gets_a_pedal_and_its_own_stays(runners):
    stabs = Track(tuple(note._replace(duration=120) for note in piano().notes), "chords", 0)
    for track in (piano(instrument=25), piano(name="Synth Arp"), stabs, bass(), beat(), piano(pedal=((100, 5000),))):
        assert humanized(runners, track)[0].pedal == track.pedal


def test_no_note_comes_before_its_keyswitch(runners):
    switched = replace(bass(), keyswitches=tuple(Note(12, note.start, 10) for note in bass().notes))
    assert (humanized(runners, switched, amount=1)[0].array[:, 1] >= switched.array[:, 1]).all()


def test_a_long_part_is_played_to_its_end(runners):
    velocities = humanized(runners, beat(bars=120, hats=240), temperature=0)[0].array[:, 3].reshape(120, -1)
    assert velocities.std(axis=1).min() > 5 and np.ptp(velocities.mean(axis=1)) < 8


def test_refusals_name_their_cause(runners):
    with pytest.raises(MotifbridgeError, match="part 0 has no notes"):
        humanize(runners, Clip(others=[bass().notes]), Ask())
    with pytest.raises(MotifbridgeError, match="for 8000 notes the limit is 125"):
        humanize(runners, Clip.of([bass(1000)]), Ask(takes=128))


def test_perform_sets_loudness_by_energy_and_leaves_the_company(runners):
    clip = Clip.of([piano(), beat(), bass()])
    built = perform(runners, [clip], {1, 2}, [3], energy=[0.1, 0.4, 0.7, 1], keep_timing=True)[0]
    assert built.tracks[0] == clip.tracks[0]
    for part in (1, 2):
        assert (built.tracks[part].array[:, :2] == clip.tracks[part].array[:, :2]).all()
        assert (np.diff(built.tracks[part].array[:, 3].reshape(4, -1).mean(axis=1)) > 3).all()


def test_perform_depends_on_each_takes_own_seed_and_keeps_to_sections(runners):
    sections = tuple(Section("verse", bar * BAR, (bar + 1) * BAR) for bar in range(4))
    first, second = (Clip.of([track]).changed(sections=sections) for track in (beat(), bass()))
    how = {"genre": genre_named("jazz"), "swing": 0.5}
    both = perform(runners, [first, second], {0}, [1, 2], **how)
    assert both[1] == perform(runners, [second], {0}, [2], **how)[0] != perform(runners, [second], {0}, [1], **how)[0]
    assert (both[1].tracks[0].array[:, 1] // BAR == bass().array[:, 1] // BAR).all()


def test_the_pedal_lifts_for_a_rest(runners):
    broken_off = Track(tuple(note for note in piano().notes if not 1.5 * BAR <= note.start < 3 * BAR), "chords", 0)
    assert [round(2 * up / BAR) for _, up in humanized(runners, broken_off)[0].pedal] == [2, 3, 8]


def test_four_on_the_floor_stays_tight_under_loose_hats(runners):
    house = Track(
        tuple(note._replace(pitch=36) if note.pitch == 38 else note for note in beat(hats=240).notes), "drums"
    )
    pitch, start, _, _ = humanized(runners, house)[0].array.T
    strayed = (start + 120) % 240 - 120
    assert np.abs(strayed[pitch == 36]).max() <= 12 and strayed[pitch == 36].std() < 0.6 * strayed[pitch == 42].std()

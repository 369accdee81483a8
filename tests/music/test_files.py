"""Files as producers save them: which parts they hold, and how parts are added to them."""

import tracemalloc
from dataclasses import replace
from itertools import pairwise

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

import motifbridge
from motifbridge import Clip, Key, Meter, MotifbridgeError, Note, Track
from motifbridge.examples import MELODY
from motifbridge_models.music.note import in_order
from motifbridge_models.music.section import Section
from tests.support.files import (
    at_every_door,
    bass,
    beat,
    bend,
    chords,
    command,
    control,
    keys,
    meta,
    program,
    save,
    track,
    value_at,
)
from tests.support.music import BAR, midi_bytes, timed_events, tune

TUNE = MELODY.excerpt(1, 4).notes


@pytest.fixture
def path(tmp_path):
    return tmp_path / "song.mid"


def sysex(*data):
    return 0, mido.Message("sysex", data=data)


@pytest.mark.parametrize("name", ["Drum Rack", ""])
def test_drums_on_channel_1_stay_in_their_kit(client, path, name):
    save(path, track(name, *keys(beat())))
    assert at_every_door(client, "extend", path).details["assumed"] == "track 1 is drums"
    assert "extend 5-8 (seed 1)" in command("extend", path, "--seed", 1, "-o", path.parent)
    takes = motifbridge.extend(Clip.read(path), takes=16, seed=1)
    assert {note.pitch for take in takes for note in take.notes} == {36, 38, 42}


@pytest.mark.parametrize(
    ("setup", "is_drums"),
    [
        ([control(0, 0, 127, 10), program(0, 10)], True),
        ([control(0, 0, 120, 10)], True),
        ([sysex(0x41, 0x10, 0x42, 0x12, 0x40, 0x1A, 0x15, 2, 0x0F)], True),
        ([sysex(0x43, 0x10, 0x4C, 8, 10, 7, 2)], True),
        ([sysex(0x41, 0x10, 0x42, 0x12, 0x40, 0, 0x7F, 0, 0x41), control(0, 0, 127, 10)], False),
        ([], False),
    ],
)
def test_a_kit_is_known_by_its_bank_whatever_it_plays(path, setup, is_drums):
    assert Clip.read(save(path, track("", *setup, *keys(TUNE, 10)))).drums == is_drums


def test_a_tenth_track_that_is_named_as_a_tune_is_no_kit(path):
    assert Clip.read(save(path, track("Lead", *keys(TUNE, 9)), track("Lead", *keys(beat(), 9)))).roles == (
        "melody",
        "drums",
    )


def test_drums_are_context_but_do_not_sway_the_key(client, path):
    hats = [Note(pitch, tick, 480) for tick in range(0, 4 * BAR, 480) for pitch in (42, 46)]
    save(path, track("Drums", *keys(hats)), track("Keys", *keys(chords())))
    take = at_every_door(client, "extend", path)
    assert (take.clip.roles, take.key) == (("chords", "drums"), Key(0))


def test_a_band_in_one_track_is_not_mpe_and_loses_no_note(client, path):
    lines = {
        channel: tune(8, every=960, pitches=(low, low + 2, low + 7)).notes
        for channel, low in enumerate((72, 36, 60, 55, 48))
    }
    save(path, track("Band", *(e for c, notes in lines.items() for e in keys(notes, c)), *keys(beat(8), 9)))
    clip, take = Clip.read(path), at_every_door(client, "inpaint", path, gap="5-6")
    assert sorted(each.name for each in clip.tracks) == sorted(f"channel {n}" for n in (1, 2, 3, 4, 5, 10))
    assert take.clip.parts[1:] == clip.parts[1:]
    assert Clip.read(path, "drums").notes == in_order(beat(8))


@pytest.mark.parametrize("sign", ["configuration", "expression"])
def test_chords_in_mpe_are_one_part(path, sign):
    events = [control(0, 101, 0), control(0, 100, 6), control(0, 6, 15)] if sign == "configuration" else []
    for index, note in enumerate(chords()):
        events += [bend(note.start, 0, 1 + index % 4)] * (sign == "expression") + keys([note], 1 + index % 4)
    clip = Clip.read(save(path, track("Seaboard", *events)))
    assert clip.parts == (in_order(chords()),)
    nudged = tuple(note._replace(start=note.start + 9, duration=BAR - 20) for note in clip.notes)
    clip.changed(parts=(nudged,)).write(path, overwrite=True)
    assert [message.channel for _, message in timed_events(path)[0] if message.type == "note_on"] == [1, 2, 3, 4] * 4


def test_a_guitar_on_two_channels_is_one_part_but_a_duet_is_two(client, path):
    notes, setup = tune(4).notes, (program(29), program(29, 1))
    save(path, track("Guitar", *setup, *keys(set(notes) - set(notes[3::4])), *keys(notes[3::4], 1)))
    take = at_every_door(client, "inpaint", path, gap="2-3")
    assert (take.base.parts, take.base.tracks[0].instrument, take.base.tracks[0].name) == ((notes,), 29, "Guitar")
    assert len(Clip.read(save(path, track("Duet", *setup, *keys(notes), *keys(TUNE, 1)))).parts) == 2


@pytest.mark.parametrize(
    "names", [("", ""), ("Backing Vocals", "Melody"), tuple(n.encode().decode("latin-1") for n in ("贝斯", "主旋律"))]
)
@pytest.mark.parametrize("first", [bass(), chords()])
def test_the_tune_is_the_clip_and_the_take_says_so(path, names, first):
    clip = Clip.read(save(path, track(names[0], *keys(first)), track(names[1], program(73, 3), *keys(TUNE, 3))))
    assert clip.notes == TUNE
    assert "the part is track 2" in motifbridge.analyze(clip)[0].details["assumed"]
    assert "the part is" not in motifbridge.analyze(Clip.read(path, 2))[0].details["assumed"]


def test_a_track_with_a_garbled_name_can_still_be_chosen(path):
    save(path, track("Basse", program(33), *keys(bass())), track("Mélodie", program(73, 1), *keys(TUNE, 1)))
    with pytest.raises(SystemExit, match=r"1 'Basse' \(bass, .*\), 2 'M.lodie' \(melody, [Ff]lute\)"):
        command("analyze", path, "--track", "Mélodie")
    assert [Clip.read(path, word).notes for word in (2, "2", "Melody", "flute")] == [TUNE] * 4


@pytest.mark.parametrize("options", [("--track", "Bass"), ("--role", "bass"), ("--track", "bass", "--role", "bass")])
def test_a_bass_goes_to_the_empty_track_of_that_name(path, options):
    save(path, track("Song"), track("Vocal", *keys(TUNE)), track("Chords"), track("Bass"), track("Drums"))
    command("inpaint", path, "--gap", "1-4", "--seed", 1, "-o", path.with_name("take.mid"), *options)
    before, after = timed_events(path), timed_events(path.with_name("take.mid"))
    assert [a == b for a, b in zip(before, after, strict=True)] == [True, True, True, False, True]
    assert {message.channel for _, message in after[3][1:]} == {1}
    assert max(note.pitch for note in Clip.read(path.with_name("take.mid"), "Bass").notes) < 60


def test_a_role_chooses_its_own_part_or_adds_one(path):
    clip = Clip.read(save(path, track("", *keys(TUNE)), track("", *keys(bass(), 1))))
    rewritten, added = (motifbridge.inpaint(clip, gap="1-4", role=role, seed=1)[0].clip for role in ("bass", "chords"))
    assert (rewritten.roles, rewritten.parts[1]) == (("bass", "melody"), TUNE)
    assert (added.roles[0], added.parts[1:]) == ("chords", clip.parts)


def test_a_key_signature_is_read(path):
    for name, key in (("Fm", "F minor"), ("C#", "C# major"), ("Abm", "Ab minor")):
        assert str(Clip.read(save(path, track("", meta("key_signature", key=name), *keys(TUNE)))).key_signature) == key
    assert Clip.read(save(path, track("", *keys(TUNE)))).key_signature is None


def test_a_meter_that_is_restated_in_mid_bar_changes_nothing(client, path):
    save(path, track("", meta("time_signature"), meta("time_signature", 240), *keys(TUNE)))
    assert at_every_door(client, "inpaint", path, gap=3).start == 2 * BAR


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("C", "4/4"),
        ("common time", "4/4"),
        ("C|", "2/2"),
        ("¢", "2/2"),
        ("Cut time", "2/2"),
        ("alla breve", "2/2"),
        ("3/4 C", "3/4 4/4"),
        ("¾", "3/4"),
    ],
)
def test_meters_by_their_signs(text, plain):
    assert motifbridge.analyze(MELODY, meter=text)[0].base.meter == Meter.parse(plain)


def test_only_the_named_file_is_replaced(path):
    save(path, track("", *keys(TUNE)))
    path.with_suffix(".wav").write_bytes(b"the mix")
    command("inpaint", path, "--gap", 2, "-o", path, "--overwrite", "--wav")
    assert path.with_suffix(".wav").read_bytes() == b"the mix"
    assert path.with_name("song-1.wav").read_bytes().startswith(b"RIFF")


def test_tracks_that_a_type_0_file_lacks_are_added(path):
    save(path, track("Song", program(73), *keys(TUNE), *keys(chords(), 1), control(0, 7, 0, 2)))
    clip, out = Clip.read(path), path.with_name("out.mid")
    new = (Track(in_order(bass()), "bass", 38), Track(in_order(beat()), "drums", 25, "Ритм"))
    clip.changed(tracks=(*clip.tracks, *new)).write(out)
    written = timed_events(out)
    assert (mido.MidiFile(out).type, written[0]) == (1, timed_events(path)[0])
    assert [{message.channel for _, message in events[1:]} for events in written[1:]] == [{3}, {9}]
    back = Clip.read(out, "all")
    assert back.parts == (*clip.parts, *(each.notes for each in new))
    assert [(t.name, t.instrument) for t in back.tracks[2:]] == [("Bass", 38), ("Ритм", 25)]


def test_a_part_shares_a_channel_without_changing_its_sound_when_none_is_free(path):
    channels = [channel for channel in range(16) if channel != 9]
    clip = Clip.read(save(path, *(track("", program(8 * c, c), *keys(TUNE, c)) for c in channels)))
    clip.changed(tracks=(*clip.tracks, Track(in_order(bass()), "bass", 33))).write(path, overwrite=True)
    assert {(m.type, m.channel) for _, m in timed_events(path)[-1][1:]} == {("note_on", 4), ("note_off", 4)}


def test_a_clip_with_no_file_keeps_its_tracks_pedal_and_sections(path):
    tracks = [Track(TUNE, "melody", 73), Track(in_order(chords()), "chords", 4, "Keys", ((100, BAR), (BAR, 2 * BAR)))]
    sections = (Section("verse", 0, 2 * BAR), Section("副歌", 2 * BAR, 4 * BAR))
    Clip.of([*tracks, Track(in_order(beat()), "drums")]).changed(sections=sections).write(path)
    back = Clip.read(path)
    assert (back.roles, back.sections, back.tracks[1].pedal) == (
        ("melody", "chords", "drums"),
        sections,
        tracks[1].pedal,
    )
    assert [(t.name, t.instrument) for t in back.tracks] == [("Melody", 73), ("Keys", 4), ("Drums", None)]


def test_only_the_presses_that_changed_are_written(path):
    played = [
        control(bar * BAR + t, 64, v) for bar in range(4) for t, v in ((50, 40), (90, 100), (500, 120), (3800, 9))
    ]
    clip = Clip.read(save(path, track("Piano", *keys(chords()), *played)))
    first, _, third, last = clip.tracks[0].pedal
    presses = (first, (third[0], 2 * BAR + 400), (2 * BAR + 600, third[1]), last)
    clip.changed(tracks=(replace(clip.tracks[0], pedal=presses),)).write(path.with_name("out.mid"))
    assert Clip.read(path.with_name("out.mid")).tracks[0].pedal == presses
    before, after = ([e for e in timed_events(p)[0] if not 4 < e[0] < 12] for p in (path, path.with_name("out.mid")))
    assert before == after
    assert value_at(path.with_name("out.mid"), 2 * BAR + 100, "control_change", 64) == 100


@given(old=st.sets(st.integers(0, 12)), new=st.sets(st.integers(0, 12)), is_legato=st.booleans())
def test_any_pedalling_replaces_any_other(path, old, new, is_legato):
    moves = [control(beat * 960, 64, 127 * (1 - index % 2)) for index, beat in enumerate(sorted(old))]
    clip = Clip.read(save(path, track("", *moves, *keys(chords()))))
    presses = tuple(pairwise(beat * 960 for beat in sorted(new)))[:: 1 if is_legato else 2]
    clip.changed(tracks=(replace(clip.tracks[0], pedal=presses),)).write(path, overwrite=True)
    assert Clip.read(path).tracks[0].pedal == presses


def test_a_pedal_on_a_track_of_its_own_belongs_to_its_channel(path):
    save(path, track("Piano", *keys(chords())), track("Pedal", control(10, 64, 127), control(BAR, 64, 0)))
    assert Clip.read(path).tracks[0].pedal == ((10, BAR),)


def test_a_file_that_is_mostly_controllers_takes_little_memory(path):
    count = 40_000
    path.write_bytes(midi_bytes(b"\0\x90\x3c\x50\x60\x3c\0\0\xb0\1\0" + b"\0\1\x40" * count))
    Clip.read(path)
    tracemalloc.start()
    Clip.read(path).write(path.with_name("out.mid"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert path.with_name("out.mid").read_bytes()[12:] == path.read_bytes()[12:]
    assert peak < 150 * count


def test_too_many_notes_are_refused_before_they_are_paired(path):
    path.write_bytes(midi_bytes(b"\0\x90\x3c\x50" + b"\0\x3c\x50" * 200_000))
    with pytest.raises(MotifbridgeError, match="200001 notes"):
        Clip.read(path)

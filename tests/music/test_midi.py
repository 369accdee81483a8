import contextlib
import errno
from pathlib import Path

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

import motifbridge
from motifbridge import Clip, MotifbridgeError, Note
from motifbridge.examples import MELODY
from tests.support.music import BAR, clips, midi_bytes, timed_events

TWO_NOTES = b"\0\x90\x3c\x50\x83\x60\x80\x3c\0" + b"\0\x90\x3e\x50\x83\x60\x80\x3e\0"
EXPECTED = (Note(60, 0, 960, 80), Note(62, 960, 960, 80))
CLEAN = midi_bytes(TWO_NOTES)


def read(tmp_path, data, **options):
    (tmp_path / "in.mid").write_bytes(data)
    return Clip.read(tmp_path / "in.mid", **options)


def named(name):
    return b"\0\xff\x03" + bytes([len(name)]) + name


@given(clip=clips())
def test_round_trip(tmp_path, clip):
    clip.write(tmp_path / "a.mid", overwrite=True)
    back = Clip.read(tmp_path / "a.mid")
    assert (back.notes, back.meter) == (clip.notes, clip.meter)


def test_a_pickup_a_second_part_and_closing_silence_round_trip(tmp_path):
    clip = Clip(
        [(60, -960, 960), (62, 0, 320)], others=[[(40, 0, 2880)]], meter="3/4 3/4 6/8", length=4 * 2880, tempo=90
    )
    clip.write(tmp_path / "a.mid")
    assert Clip.read(tmp_path / "a.mid") == clip


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(midi_bytes(TWO_NOTES, type=0), id="type 0"),
        pytest.param(b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + CLEAN + b"DISP\0\0\0\0", id="RMID"),
        pytest.param(CLEAN[:14] + b"Junk\0\0\0\4MTrk" + CLEAN[14:], id="unknown chunk"),
        pytest.param(CLEAN + b"\0\x1a", id="trailing bytes"),
        pytest.param(CLEAN[:11] + b"\3" + CLEAN[12:], id="too high a track count"),
        pytest.param(midi_bytes(b"\0\xff\x59\x02\x20\xff" + TWO_NOTES), id="odd key signature"),
        pytest.param(midi_bytes(named("旋律".encode("shift-jis")) + TWO_NOTES), id="Shift-JIS name"),
        pytest.param(
            midi_bytes(b"\0\x90\x3c\x50\x83\x60\x3c\0\0\xf0\x01\xf7\0\x3e\x50\x83\x60\x3e\0"), id="running status"
        ),
        pytest.param(midi_bytes(TWO_NOTES[:-3] + b"\xb0\x07\x40"), id="missing note-off"),
        pytest.param(midi_bytes(TWO_NOTES, division=(-24 << 8) | 40), id="SMPTE"),
        pytest.param(midi_bytes(TWO_NOTES.replace(b"\x83\x60", b"\x18"), division=24), id="24 ticks a beat"),
    ],
)
def test_files_as_they_really_come_read_like_a_clean_one(tmp_path, data):
    clip = read(tmp_path, data)
    assert clip.notes == EXPECTED
    take = motifbridge.extend(clip, bars=1, seed=1)[0]
    take.clip.write(tmp_path / "out.mid")
    assert Clip.read(tmp_path / "out.mid").notes == take.clip.notes


def test_type_2_tracks_follow_each_other(tmp_path):
    assert read(tmp_path, midi_bytes(TWO_NOTES, TWO_NOTES, type=2)).parts[1][0].start == 1920


def test_mpe_is_one_part(tmp_path):
    track = b"".join(
        bytes([0, 0x90 | channel, 60 + channel, 80, 60, 0x80 | channel, 60 + channel, 0]) for channel in range(1, 13)
    )
    clip = read(tmp_path, midi_bytes(track))
    assert ([len(part) for part in clip.parts], clip.drums) == ([12], False)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"hello", "not a MIDI file"),
        (CLEAN[:-9], "cut short"),
        (midi_bytes(TWO_NOTES, division=0), "no ticks"),
        (midi_bytes(b"\0\x3c\x50"), "damaged"),
        (CLEAN + bytes(5 * 2**20), "limit"),
    ],
    ids=range(6),
)
def test_an_unreadable_file_is_named_with_its_cause(tmp_path, data, cause):
    with pytest.raises(MotifbridgeError, match=f"in.mid.*{cause}"):
        read(tmp_path, data)


@given(changes=st.dictionaries(st.integers(4, len(CLEAN) - 1), st.integers(0, 255), max_size=4))
def test_a_damaged_file_raises_only_our_error(tmp_path, changes):
    with contextlib.suppress(MotifbridgeError):
        assert isinstance(read(tmp_path, bytes(changes.get(at, byte) for at, byte in enumerate(CLEAN))), Clip)


def test_the_tune_is_chosen_and_another_track_can_be(tmp_path):
    drums = named(b"Kit") + TWO_NOTES.replace(b"\x90", b"\x99").replace(b"\x80", b"\x89")
    data = midi_bytes(drums, named("贝斯".encode()) + TWO_NOTES, named(b"Lead") + TWO_NOTES)
    assert [read(tmp_path, data, track=track).source.order[0] for track in (None, "贝斯", 1, "LEAD")] == [2, 1, 0, 2]
    assert read(tmp_path, data, track=1).drums
    with pytest.raises(MotifbridgeError, match=r"1 'Kit' \(drums\), 2 '贝斯' \(bass\), 3 'Lead' \(melody\)"):
        read(tmp_path, data, track=4)


def test_a_take_keeps_every_other_event_of_its_file(tmp_path):
    MELODY.write(tmp_path / "plain.mid")
    file = mido.MidiFile(tmp_path / "plain.mid")
    file.tracks[0].insert(2, mido.MetaMessage("set_tempo", tempo=400_000, time=5000))
    extras = [
        mido.Message("control_change", control=64, value=127),
        mido.Message("pitchwheel", pitch=99),
        mido.Message("sysex", data=[1]),
    ]
    file.tracks[1][9:9] = extras
    file.add_track("Drums").extend(
        mido.Message(kind, channel=9, note=36, time=4 * BAR // 2) for kind in ("note_on", "note_off") * 2
    )
    file.save(tmp_path / "song.mid")

    take = motifbridge.inpaint(Clip.read(tmp_path / "song.mid"), gap="5-6", seed=1)[0]
    take.clip.write(tmp_path / "take.mid")
    before, after = (timed_events(tmp_path / name) for name in ("song.mid", "take.mid"))

    def outside(track):
        return [(beat, m) for beat, m in track if not hasattr(m, "note") or not 16 <= beat <= 24]

    assert (after[0], after[2], outside(after[1])) == (before[0], before[2], outside(before[1]))
    assert Clip.read(tmp_path / "take.mid").notes == take.clip.notes != MELODY.notes


def test_a_file_is_replaced_only_when_asked(tmp_path):
    (tmp_path / "mine.mid").write_bytes(b"mine")
    with pytest.raises(MotifbridgeError, match="exists"):
        MELODY.write(tmp_path / "mine.mid")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "No space left"), (errno.EROFS, "Read-only")])
def test_a_full_or_read_only_disk_leaves_nothing_half_written(tmp_path, monkeypatch, number, cause):
    def fail(path, data):
        path.write_text("half")
        raise OSError(number, cause)

    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(MotifbridgeError, match=cause):
        MELODY.write(tmp_path / "take.mid")
    assert not list(tmp_path.iterdir())

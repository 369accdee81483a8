import pytest

import motifbridge
from motifbridge import Clip, MotifbridgeError
from motifbridge.examples import MOTIF
from motifbridge_models.music.kit import CRASH, PIECE_OF_PITCH, SNARE, TOM
from motifbridge_models.operations.song.form import KINDS, parse_form
from tests.support.band import BAND, BAR, DRUMS, alone, in_bar
from tests.support.music import restrikes


def drums_of(clip):
    return [note for notes, role in zip(clip.parts, clip.roles, strict=True) if role == "drums" for note in notes]


def test_the_loop_stands_unchanged_and_each_section_is_fuller(tmp_path):
    (take,) = motifbridge.song(BAND, form="intro 4, verse 4, chorus 4, verse 4", seed=1)
    song = take.clip
    assert take.details["sections"] == "intro 4, verse 4, chorus 4, verse 4"
    assert song.excerpt(5, 4).parts[:4] == BAND.parts
    assert song.excerpt(13, 4).parts[:3] == BAND.parts[:3]
    intro, verse, chorus = (sum(map(len, song.excerpt(bar, 4).parts)) for bar in (1, 5, 9))
    assert 0 < intro < verse < chorus
    for bar in (4, 8, 12):
        assert {SNARE, TOM} <= {PIECE_OF_PITCH[note.pitch] for note in in_bar(drums_of(song), bar)}
        assert CRASH in {PIECE_OF_PITCH[note.pitch] for note in drums_of(song) if abs(note.start - bar * BAR) <= 120}
    assert not any(map(restrikes, song.parts))
    song.write(tmp_path / "song.mid")
    assert Clip.read(tmp_path / "song.mid").sections == song.sections


def test_a_hook_gets_a_band_and_a_chorus_of_its_own():
    (take,) = motifbridge.song(MOTIF, form="verse 4, chorus 4", seed=1)
    verse, chorus = (take.clip.excerpt(bar, 4).notes for bar in (1, 5))
    assert take.details["roles"].split()[:4] == ["melody", "chords", "bass", "drums"]
    assert verse[: len(MOTIF.notes)] == MOTIF.notes
    assert [note[:2] for note in in_bar(chorus, 1)] != [note[:2] for note in MOTIF.notes]
    assert max(note.pitch for note in chorus) > max(note.pitch for note in MOTIF.notes)


def test_every_kind_of_section_sounds_even_from_a_beat_alone():
    (take,) = motifbridge.song(alone(DRUMS).excerpt(1, 2), form=", ".join(f"{name} 2" for name in KINDS), seed=1)
    assert all(any(take.clip.excerpt(bar, 2).parts) for bar in range(1, 2 * len(KINDS), 2))
    assert not any(map(restrikes, take.clip.parts))


def test_a_form_as_people_type_it():
    assert parse_form("Intro: 2 bars | Pre Chorus (4), hook x8 > build-up; outro") == [
        ("intro", 2),
        ("pre-chorus", 4),
        ("chorus", 8),
        ("build", 4),
        ("outro", 4),
    ]


@pytest.mark.parametrize(
    ("clip", "form", "cause"),
    [
        (BAND, "intro 4, vrse 8", "did you mean verse"),
        (BAND, "intro 2, verse 2", "at least that long"),
        (BAND, "verse 0", "1 to 32 bars"),
        (BAND, "verse 32, " * 9, "the limit is 256"),
        (Clip(), "verse 8", "no notes"),
    ],
)
def test_a_bad_request_names_its_cause(clip, form, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        motifbridge.song(clip, form=form)

import pytest

from motifbridge_models.music.note import Note, in_order
from motifbridge_models.music.roles import detect_roles, likeliest_tune
from motifbridge_models.music.roles.names import hint_of
from motifbridge_models.music.track import Track

BAR = 3840
TRIADS = [(57, 60, 64), (53, 57, 60), (55, 60, 64), (55, 59, 62)]


def hits(pitch, sixteenths, bars=2, duration=120):
    return [Note(pitch, bar * BAR + step * 240, duration) for bar in range(bars) for step in sixteenths]


BEAT = in_order([*hits(36, (0, 7, 10)), *hits(38, (4, 12)), *hits(42, range(0, 16, 2))])
PAD = in_order(Note(pitch, bar * BAR, BAR) for bar, triad in enumerate(TRIADS) for pitch in triad)
ARPEGGIO = in_order(
    Note(triad[step % 3] + 12, bar * BAR + step * 240, 200) for bar, triad in enumerate(TRIADS) for step in range(16)
)
BASS = in_order(
    Note(root, bar * BAR + step * 480, 400) for bar, root in enumerate((33, 29, 36, 31)) for step in (0, 3, 4, 6)
)
PHRASE = [(69, 0, 2), (72, 2, 1), (74, 3, 2), (76, 5, 3), (74, 9, 1), (72, 10, 1), (72, 11, 1), (71, 12, 2)]
TUNE = in_order(Note(p, half * 2 * BAR + s * 480, d * 450) for half in range(2) for p, s, d in PHRASE)


@pytest.mark.parametrize(
    ("notes", "role"),
    [
        (BEAT, "drums"),
        (hits(42, range(0, 16, 2)), "drums"),
        (hits(36, (0, 4, 8, 12), duration=240), "drums"),
        (hits(39, (4, 12), bars=4), "drums"),
        (PAD, "chords"),
        (ARPEGGIO, "chords"),
        (in_order([*PAD, *BASS, *TUNE]), "chords"),
        (BASS, "bass"),
        (TUNE, "melody"),
        (hits(60, (0, 4, 8, 12), duration=900), "melody"),
    ],
)
def test_a_lone_loop_is_known_by_its_notes(notes, role):
    assert detect_roles([Track(tuple(notes))]) == (role,)


def test_an_unnamed_band_has_one_tune():
    band = [Track(notes) for notes in (BEAT, BASS, ARPEGGIO, PAD, TUNE)]
    assert detect_roles(band) == ("drums", "bass", "chords", "chords", "melody")
    assert likeliest_tune(band) == 4
    assert likeliest_tune(band[:2]) == 1


def test_a_stated_role_stands_and_leaves_no_room_for_a_second_tune():
    assert detect_roles([Track(TUNE), Track(BASS, "melody"), Track(BEAT, "bass")]) == ("counter", "melody", "bass")


def test_empty_tracks_are_known_by_name():
    names = ("Drums", "Sub Bass", "Rhodes", "Vocal", "")
    assert detect_roles([Track(name=name) for name in names]) == ("drums", "bass", "chords", "melody", "counter")


def test_a_name_outweighs_the_notes():
    assert detect_roles([Track(TUNE, name="Drum Rack")]) == ("drums",)
    assert detect_roles([Track(TUNE, name="Backing Vocals"), Track(ARPEGGIO, name="Melody")]) == ("counter", "melody")


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("Bass Drum", "drums"),
        ("01_HiHat_140bpm", "drums"),
        ("Steel Drums", None),
        ("Trap Drum Kit - Melody 3", None),
        ("Clap", "drums"),
        ("Bassoon", None),
        ("SynBass2", "bass"),
        ("Drum & Bass Lead", "lead"),
        ("Mélodie", "melody"),
        ("主旋律", "melody"),
        ("ベース", "bass"),
    ],
)
def test_names(name, hint):
    assert hint_of(name) == hint

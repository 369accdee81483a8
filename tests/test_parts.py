"""Roles, several parts at once, and what a take says that it ignored or assumed."""

import pytest

import motifbridge
from motifbridge import Clip, MotifbridgeError, Note, Track
from motifbridge.examples import EXAMPLES, MELODY, MOTIF
from motifbridge_models.runtime.styles import style_path
from tests.support.files import bass, beat, chords, command, in_python_and_over_osc, keys, save, track
from tests.support.music import BAR

TUNE = MELODY.excerpt(1, 4).notes
BAND = Clip(beat(), others=[bass(), chords(), TUNE])


@pytest.fixture
def path(tmp_path):
    return save(tmp_path / "band.mid", *(track("", *keys(notes)) for notes in BAND.parts))


def test_chosen_parts_are_rewritten_under_their_own_numbers(client):
    for take in in_python_and_over_osc(client, "inpaint", BAND, gap=3, parts="3 1", takes=2):
        assert (list(take.parts), take.details["roles"]) == ([1, 3], "bass melody")
        assert [new == old for new, old in zip(take.clip.parts, BAND.parts, strict=True)][::2] == [True, True]
        assert motifbridge.inpaint(BAND, gap=3, parts=[1, 3], seed=take.seed)[0].parts == take.parts


def test_all_parts_go_on_together(client):
    (take,) = in_python_and_over_osc(client, "extend", BAND, bars=2, parts="all")
    assert (take.details["roles"], take.clip.bars) == ("drums bass chords melody", 6)
    assert [{note.start // BAR for note in notes} for notes in take.parts.values()] == [{4, 5}] * 4
    assert {note.pitch for note in take.parts[0]} <= {36, 38, 42}
    assert "part 0 is drums" in take.details["assumed"]


def test_an_empty_last_part_is_written_in_the_role_given(client):
    (take,) = in_python_and_over_osc(client, "inpaint", Clip(chords(), others=[[]]), parts=1, roles="auto, Bass")
    assert take.details["roles"] == "bass"
    assert max(note.pitch for note in take.parts[1]) < 60


def test_a_stated_role_is_no_guess(client):
    (take,) = in_python_and_over_osc(client, "extend", Clip(beat()), roles="bass", key="D")
    assert (take.details["roles"], take.details["assumed"]) == ("bass", "")


@pytest.mark.parametrize(
    ("options", "changed"),
    [(("--track", 4, "--track", "bass"), [1, 3]), (("--track", "all"), [0, 1, 2, 3]), (("--parts", "0 2"), [0, 2])],
)
def test_a_command_takes_several_tracks(path, options, changed):
    command("extend", path, "--bars", 1, "-o", path, "--overwrite", *options)
    assert [part for part, notes in enumerate(Clip.read(path, "all").parts) if notes != BAND.parts[part]] == changed


def test_a_commands_roles_follow_the_files_order(path):
    assert "working on track 3 of" in command("analyze", path, "--roles", "drums bass melody counter")
    assert "roles: counter" in command("extend", path, "--track", 2, "--roles", "counter", "-o", path.parent)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"parts": 4}, "parts has 4"),
        ({"parts": "first"}, "numbers from 0"),
        ({"roles": "drums tuba"}, "roles has 'tuba'"),
        ({"roles": "auto " * 5}, "5 words"),
        ({"roles": "bass", "drums": 1}, "drums is on"),
        ({"roles": "melody", "role": "bass"}, "roles says"),
        ({"parts": "all", "role": "bass"}, "one part"),
    ],
)
def test_a_bad_request_names_its_cause(client, values, cause):
    for ask in (motifbridge.extend, lambda *clip, **values: client.request("extend", *clip, **values)):
        with pytest.raises(MotifbridgeError, match=cause):
            ask(BAND, **values)


@pytest.mark.parametrize("pedal", ["down", "0: 900-100", "0: 0-500 400-900", "7: 0-100"])
def test_a_bad_pedal_is_refused(client, pedal):
    with pytest.raises(MotifbridgeError, match="pedal"):
        client.request("extend", BAND, pedal=pedal)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.operation)
def test_an_unknown_style_is_an_error_everywhere(client, example):
    name, values = example.operation, example.parameters | {"style": "nosuch"}
    for ask in (getattr(motifbridge, name), lambda *clip, **values: client.request(name, *clip, **values)):
        with pytest.raises(MotifbridgeError, match="no style 'nosuch'"):
            ask(example.clip, **values)


def test_what_had_no_effect_is_named(client):
    style = style_path("unread")
    style.parent.mkdir(parents=True, exist_ok=True)
    style.touch()
    try:
        assert client.request("vary", MOTIF, style="unread").takes[0].details["ignored"] == "style"
    finally:
        style.unlink()
    assert motifbridge.analyze(MELODY, low=60, temperature=0.8, seed=0)[0].details["ignored"] == "low, seed"
    assert motifbridge.extend(Clip(beat()), key="D", ending=1)[0].details["ignored"] == "key, ending"
    assert motifbridge.extend(MELODY, key="D")[0].details["ignored"] == ""
    with pytest.raises(SystemExit, match="none was given"):
        command("compose", "calm", "--track", 2)


def test_roles_do_not_drift_as_a_part_is_rewritten():
    low = Clip([Note(33 + step % 5, step * 960, 900) for step in range(16)], others=[TUNE])
    assert motifbridge.inpaint(low, gap="1-4", low=72, seed=1)[0].clip.roles == ("bass", "melody")


def test_tracks_from_python_are_checked_and_put_in_order():
    clip = Clip(Track([(40, 960.0, 480), (36, 0, 480)], role="bass"), others=[Track(TUNE, name="Lead")])
    assert (clip.notes, clip.roles) == ((Note(36, 0, 480), Note(40, 960, 480)), ("bass", "melody"))
    for fields in ({"role": "tuba"}, {"instrument": 128}, {"pedal": ((9, 0),)}, {"notes": (Note(200, 0, 9),)}):
        with pytest.raises(MotifbridgeError, match=r"tuba|128|pedal|pitch 200"):
            Clip.of([Track(**fields)])

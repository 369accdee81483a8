"""Asking for takes and moving between them: the built device, in a fake Live, against the real server."""

import pytest

from motifbridge.examples import MELODY, MOTIF, PIANO
from motifbridge.operations import OPERATIONS
from motifbridge_models.music.clip import Clip
from motifbridge_models.music.track import Track
from tests.daw_templates.live.amxd import built
from tests.daw_templates.live.picture import page
from tests.daw_templates.live.studio import as_live_holds, live_notes, notes_of, on_keys, open_studio

ASKED = {"seed": 7, "takes": 2, "tempo": 120}
REQUESTS = {
    "inpaint": (MELODY, {"gap": "5-6", "density": 1.5}),
    "extend": (MELODY, {"bars": 2}),
    "vary": (MOTIF, {"type": "inversion"}),
    "develop": (MOTIF, {"bars": 4, "chords": "Am F | C"}),
    "compose": (None, {"prompt": 'calm, "slow" café; 宁静 🌙', "bars": 4}),
    "folk": (None, {"mode": "yu", "bars": 4}),
}


@pytest.mark.parametrize("operation", [name for name, row in OPERATIONS.items() if not row.whole_band])
def test_every_operation_gives_what_the_python_client_gets(studio, device, client, operation):
    clip, own = REQUESTS.get(operation, (MELODY, {}))
    takes = client.request(operation, on_keys(clip), **ASKED, **own, meter="4/4").takes
    id = clip and studio.add(clip)
    device.choose(operation, **own)
    device.operate("device_view", "Simple")
    assert set(device.visible()) == {box["varname"] for box in page(built(), operation)}

    device.generate()
    assert own.items() <= studio.sent(f"/{operation}")[0].items()
    for number, take in enumerate(takes, 1):
        told = " ".join([device.message, *device.maxWindow()])
        assert all(words in told for words in (take.label, str(take.key), take.details.get("chords", "")))
        if not take.parts:
            assert studio.set.undoDepth() == 0
            break
        written = studio.clip(id or operation)
        assert notes_of(written) == as_live_holds(take.clip.notes)
        assert written["loop_end"] * 960 == take.clip.length
        if 1 in take.parts:
            assert notes_of(studio.clip("Second voice")) == as_live_holds(take.parts[1])
        assert (device.text("counter"), studio.set.undoDepth()) == (f"Take {number} of {len(takes)}", number)
        device.press("takes_next")


def test_the_original_is_saved_and_comes_back(studio, device):
    notes = live_notes(MELODY.notes, probability=0.5, release_velocity=20, velocity_deviation=9)
    id = studio.add(MELODY, notes=notes, envelope="pedal")
    studio.add(MOTIF, scene=1, name="Neighbour", select=False)
    before, neighbour = studio.clip(id), studio.clip("Neighbour")
    device.choose("inpaint", gap="5-6")
    assert 'The original is saved in Session slot 3 of "Keys"' in device.generate()
    for button in ("next", "previous", "previous", "keep", "original"):
        device.press(f"takes_{button}")

    def content(clip):
        return sorted(sorted((note | {"note_id": 0}).items()) for note in clip["notes"]), clip["envelope"]

    saved = studio.clip("Tune (original)")
    assert content(studio.clip(id)) == content(saved) == content(before)
    assert (saved["muted"], len(studio.clips()), studio.clip("Neighbour")) == (1, 3, neighbour)


def test_one_undo_takes_everything_back_and_stepping_goes_on(studio, device):
    id = studio.add(MELODY)
    before = studio.set.tracks()
    device.choose("inpaint", gap="5-6")
    device.generate()
    first = notes_of(studio.clip(id))
    studio.set.undo()
    assert studio.set.tracks() == before
    device.press("takes_next")
    device.press("takes_previous")
    assert notes_of(studio.clip(id)) == first
    assert notes_of(studio.clip("Tune (original)")) == MELODY.notes


def test_stepping_goes_on_wherever_an_undo_stops_within_a_take(server):
    with open_studio(server.port, splitsUndo=True) as studio:
        device, id = studio.connected(), studio.add(MOTIF)
        device.set("common", seed=7, takes=1)
        device.choose("vary", type="inversion")
        device.generate()
        take = notes_of(studio.clip(id))
        for undos in (1, 2):  # a removal and an addition
            for _ in range(undos):
                studio.set.undo()
            assert notes_of(studio.clip(id)) != take
            device.press("takes_next")
            assert notes_of(studio.clip(id)) == take
        assert not studio.live_errors()


def test_generate_again_starts_from_the_original_until_a_take_is_kept(studio, device):
    id = studio.add(MELODY)
    device.choose("extend", bars=2)
    device.generate()
    device.generate()
    assert (device.text("counter"), studio.clip(id)["loop_end"]) == ("Take 3 of 4", 40)
    device.press("takes_keep")
    device.generate()
    assert (device.text("counter"), studio.clip(id)["loop_end"]) == ("Take 1 of 2", 48)
    device.press("takes_original")
    assert [(clip["loop_end"], clip["end_marker"]) for clip in studio.clips()] == [(40, 40)]


def test_selected_notes_choose_the_bars_again_and_again(studio, device):
    early = live_notes([(90, 4 * 3840 - 60, 480, 80)])
    id = studio.add(MELODY, extra=early)
    assert "select the bars" in device.generate()
    studio.select_notes(id, lambda note: note["pitch"] == 90 or 20 <= note["start_time"] < 24)
    device.set("inpaint", amount=0.3)
    device.generate()
    survivor = next(note for note in studio.clip(id)["notes"] if note["note_id"] in studio.clip(id)["selected"])
    for still_selected in ([survivor["note_id"]], []):
        studio.set.select(id, still_selected)
        device.generate()
    asked = [(each["selection"], studio.sent_part(each["id"], 0)) for each in studio.sent("/inpaint")[1:]]
    assert asked == asked[:1] * 3 and "inpaint 5-6" in device.message

    studio.select_notes(id, lambda note: note["start_time"] < 3)
    device.generate()
    assert "inpaint 1;" in device.message and device.text("counter") == "Take 1 of 2"


def test_locked_notes_stay_with_their_expression(studio, device):
    id = studio.add(MELODY, notes=live_notes(MELODY.notes, expression="bend"))
    locked = [note for note in studio.clip(id)["notes"] if note["start_time"] in (17, 21.5)]
    studio.select_notes(id, lambda note: note in locked)
    device.choose("inpaint", gap="5-6", lock=True)
    device.generate()
    (request,) = studio.sent("/inpaint")
    sent = studio.sent_part(request["id"], 0)
    assert sorted(sent[int(index)].start / 960 for index in request["lock"].split()) == [17, 21.5]
    assert all(note in studio.clip(id)["notes"] for note in locked)


def test_copy_saves_a_take_and_adds_a_scene_when_none_is_free(studio, device):
    id = studio.add(MELODY, scene=3, name="808")
    device.choose("extend", bars=1)
    device.generate()
    assert "Session slot 5" in device.press("takes_copy")
    assert notes_of(studio.clip("808 take 1")) == notes_of(studio.clip(id))


@pytest.mark.parametrize(("operation", "own"), [("compose", {"prompt": "sad"}), ("folk", {"from_nothing": True})])
def test_music_from_nothing_leaves_the_selected_clip_alone(studio, device, operation, own):
    id = studio.add(MELODY)
    before = studio.clip(id)
    device.choose(operation, bars=4, **own)
    assert 'New clip in Session slot 2 of "Keys"' in device.generate()
    device.generate()
    assert (studio.clip(id), device.text("counter")) == (before, "Take 3 of 4")
    assert studio.clip(operation)["notes"]


def test_a_prompt_that_is_not_understood_is_no_plain_success(studio, device, client):
    device.choose("compose", prompt="xyzzy", bars=4)
    note = client.request("compose", prompt="xyzzy", bars=4).takes[0].details["note"]
    assert note in device.generate() and "New clip in Session slot 1" in device.message


def test_a_prompt_sets_the_meter_when_the_sets_is_switched_off(studio, device):
    device.choose("compose", prompt="a gentle tune in 3/4", bars=4, live_meter=False)
    device.generate()
    assert (studio.clip("compose")["signature_numerator"], studio.clip("compose")["loop_end"]) == (3, 12)


def test_a_second_voice_in_the_session_has_its_tunes_scene_and_loop(studio, device):
    studio.add(MELODY, scene=2, end=30)
    device.choose("folk")
    device.generate()
    first = notes_of(studio.clip("Second voice"))
    device.press("takes_next")
    voice = studio.clip("Second voice")
    assert (voice["track"], voice["scene"], voice["loop_end"], len(studio.clips())) == ("Second voice", 2, 30, 2)
    assert notes_of(voice) != first
    device.press("takes_original")
    assert (notes_of(studio.clip("Tune")), studio.clip("Second voice")["notes"]) == (MELODY.notes, [])


def test_a_second_voice_lines_up_in_the_arrangement(studio, device, client):
    id = studio.add(MELODY, songStart=128)
    studio.add(MOTIF, studio.set.addTrack({"name": "Second voice"}), songStart=132, name="Busy", select=False)
    before = studio.clips()
    device.choose("folk")
    assert 'New parts are on "Second voice"' in device.generate()
    voice = studio.clip("Second voice")
    assert notes_of(voice) == as_live_holds(client.request("folk", on_keys(MELODY), **ASKED).takes[0].parts[1])
    assert (voice["start_time"], voice["end_time"], studio.set.undoDepth()) == (128, 160, 1)
    assert studio.clips() == [*before, voice] and before[0]["id"] == id


@pytest.mark.parametrize(
    ("song", "controls", "key"),
    [
        ({"scale_mode": 1, "root_note": 4, "scale_intervals": [0, 2, 3, 5, 7, 8, 10]}, {}, "E minor"),
        ({"scale_mode": 1, "root_note": 3, "scale_intervals": [0, 3, 5, 7, 10]}, {}, "Eb minor pentatonic"),
        ({"scale_mode": 1, "scale_intervals": [0, 1, 2, 6, 8, 10]}, {}, None),
        ({"scale_mode": 1}, {"key": "D dorian"}, "D dorian"),
        ({"scale_mode": 1}, {"live_scale": False}, None),
        ({"scale_mode": 0}, {}, None),
        ({"version": 11, "scale_mode": 1}, {}, None),
    ],
)
def test_the_key_is_sent_only_when_live_has_one(server, song, controls, key):
    with open_studio(server.port, tempo=93.5, **song) as studio:
        device = studio.connected()
        studio.add(MOTIF)
        device.set("common", takes=1, low="C3", **controls)
        device.choose("extend", bars=1)
        assert ("was not used" in device.generate()) == (len(song.get("scale_intervals", [])) == 6)
        sent = studio.answered("/extend")
        assert (sent.get("key"), sent["tempo"], sent["low"]) == (key, 93.5, 60)


def test_other_tracks_in_the_scene_are_context(studio, device, client):
    bass = Clip([(45, 0, 3840, 80), (41, 3840, 3840, 80)])
    for clip, fields in [
        (bass, {"is_part_of_selection": 1}),
        (PIANO, {}),
        (MOTIF, {"drums": True, "is_part_of_selection": 1}),
        (MOTIF, {"mute": 1}),
    ]:
        studio.add(clip, studio.set.addTrack(fields), scene=1)
    id = studio.add(MELODY, scene=1)
    device.choose("inpaint", gap="5-6")
    device.set("common", context="selected")
    device.generate()
    unrolled = [note._replace(start=note.start + 7680 * n) for n in range(4) for note in bass.notes]
    kit = Track(tuple(n._replace(start=n.start + 3840 * bar) for bar in range(8) for n in MOTIF.notes), "drums")
    take = client.request("inpaint", on_keys(Clip(MELODY.notes, others=[unrolled, kit])), gap="5-6", **ASKED).takes[0]
    assert notes_of(studio.clip(id)) == as_live_holds(take.clip.notes)

    device.set("common", context="all")
    device.generate()
    counts = [[len(studio.sent_part(each["id"], part)) for part in (1, 2, 3)] for each in studio.sent("/inpaint")]
    assert counts == [[8, 56, 0], [8, 56, len(PIANO.notes)]]


def test_context_in_the_arrangement_is_what_sounds_at_the_same_time(studio, device):
    loop = Clip([(40, 0, 960, 80), (43, 1920, 960, 80)])
    studio.add(loop, studio.set.addTrack(), songStart=124, songEnd=133, start_marker=2)
    studio.add(MOTIF, songStart=128, shift=8, looping=0)
    device.set("common", context="all")
    device.choose("extend", bars=1)
    device.generate()
    sent = studio.sent_part(studio.answered("/extend")["id"], 1)
    heard = sorted((note for note in sent if note.start >= 7680), key=lambda note: note.start)
    assert [(note.pitch, note.start) for note in heard] == [(43, 7680), (40, 9600), (43, 11520)]

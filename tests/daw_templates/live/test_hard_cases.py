"""Situations in which tools of this kind have failed their users."""

import socket

import pytest

from motifbridge.examples import MELODY, MOTIF
from motifbridge_models.music.clip import Clip
from tests.daw_templates.live.studio import as_live_holds, live_notes, notes_of, on_keys, open_studio
from tests.support.jack import wait_until

ASKED = {"seed": 7, "takes": 2, "tempo": 120}


def scale(bars, meter="4/4", step=480):
    length = Clip(meter=meter).meter.start(bars + 1)
    pitches = (60, 62, 64, 65, 67, 69, 71)
    return Clip([(pitches[n % 7], n * step, step, 70 + n % 30) for n in range(length // step)], meter=meter)


def expected(client, operation, clip, **own):
    return as_live_holds(client.request(operation, on_keys(clip), **ASKED, **own).takes[0].clip.notes)


def generate_but_hold_the_answer(studio, device):
    studio.network.fault({"way": "in", "action": "hold"})
    device.click("takes_generate")
    studio.answered("/inpaint")


@pytest.mark.parametrize(
    ("clip", "gap"),
    [
        (scale(1), "1"),
        (scale(6, "3/4"), "6"),
        (scale(9, "6/8"), "1-2"),
        (scale(4, "12/8"), "3"),
        (scale(640, step=240), "639"),
        (Clip([*scale(2, step=320).notes, *((72, 7680 + 240 * n, 240, 90) for n in range(32))]), "3"),
        (Clip([(55, -960, 960, 90), *MELODY.notes]), "1"),
        (Clip(length=4 * 3840), ""),
    ],
    ids=["1 bar", "3/4", "6/8", "12/8", "640 bars", "triplets", "pickup", "empty"],
)
def test_clips_of_every_shape_are_read_whole_and_filled_in_place(studio, device, client, clip, gap):
    id = studio.add(clip, start=min([0, *(note.start / 960 for note in clip.notes)]))
    device.choose("inpaint", gap=gap)
    device.generate()
    assert sorted(studio.sent_part(studio.answered("/inpaint")["id"], 0)) == sorted(clip.notes)
    assert notes_of(studio.clip(id)) == expected(client, "inpaint", clip, gap=gap) != ()
    assert studio.clip(id)["loop_end"] * 960 == clip.length


def test_a_loop_that_starts_late_keeps_the_rulers_bars(studio, device, client):
    id = studio.add(MELODY, start=4, end=30)
    device.choose("inpaint", gap="8")
    device.generate()
    assert notes_of(studio.clip(id)) == expected(client, "inpaint", MELODY.changed(length=30 * 960), gap="8")
    assert (studio.clip(id)["loop_start"], studio.clip(id)["loop_end"]) == (4, 30)


def test_a_trimmed_clip_is_continued_from_what_is_heard(studio, device, client):
    hidden = live_notes([(30, 0, 960, 90), (31, 99 * 960, 960, 90)])
    id = studio.add(MOTIF, shift=8, extra=hidden)
    device.choose("extend", bars=2)
    device.generate()
    first, *heard, last = notes_of(studio.clip(id), shift=8)
    assert (first.pitch, tuple(heard), last.pitch) == (30, expected(client, "extend", MOTIF, bars=2), 31)
    assert studio.clip(id)["loop_end"] == 20


def test_nothing_outside_the_gap_is_touched(studio, device):
    loose = [
        note | {"start_time": note["start_time"] + 0.0123456, "velocity": 77.7} for note in live_notes(MELODY.notes)
    ]
    held, muted = live_notes([(48, 15 * 960, 3840, 90)]), live_notes([(20, 0, 9, 9), (20, 17 * 960, 9, 9)], mute=1)
    id = studio.add(MELODY, notes=[note | {"expression": "bend"} for note in loose + held + muted], envelope="pedal")
    before = studio.clip(id)
    device.choose("inpaint", gap="5-6")
    device.generate()
    device.press("takes_next")
    after = studio.clip(id)
    assert all(n in after["notes"] for n in before["notes"] if n["mute"] or not 16 <= n["start_time"] < 24)
    assert after | {"notes": []} == before | {"notes": []} and after != before
    assert studio.clip("Tune (original)")["notes"] == before["notes"]


def test_a_new_note_never_cuts_a_muted_one_from_outside_the_gap(studio, device):
    id = studio.add(MELODY, extra=live_notes([(50, 15 * 960, 3840, 90)], mute=1))
    muted = studio.clip(id)["notes"][-1]
    device.set("common", low="D2", high="D2")
    device.choose("inpaint", gap="5-6")
    assert "seed" in device.generate()
    assert muted in studio.clip(id)["notes"]
    assert min(note.start for note in notes_of(studio.clip(id)) if note.pitch == 50) >= 19 * 960


def test_a_drum_rack_is_sent_as_drums(studio, device):
    beat = Clip([((36, 42, 38, 42)[n % 4], 480 * n, 120, 100) for n in range(32)])
    id = studio.add(beat, studio.set.addTrack({"drums": True}))
    device.choose("inpaint", gap="3")
    device.generate()
    assert {note.pitch for note in notes_of(studio.clip(id))} == {36, 38, 42}
    device.set("common", drums="off")
    device.generate()
    assert [(each["tracks"].split()[1], each.get("drums")) for each in studio.sent("/inpaint")] == [
        ("drums", None),
        ("drums", "off"),
    ]


def test_an_arrangement_clip_at_bar_33(studio, device, client):
    id = studio.add(MELODY, songStart=128)
    device.choose("inpaint", gap="5-6")
    assert 'In the Arrangement of "Keys"' in device.generate()
    assert notes_of(studio.clip(id)) == expected(client, "inpaint", MELODY, gap="5-6")
    assert notes_of(studio.clip("Tune (original)")) == MELODY.notes
    assert (studio.clip(id)["start_time"], studio.set.undoDepth()) == (128, 1)


@pytest.mark.parametrize(("looping", "next_at", "grows"), [(0, 168, True), (0, 164, False), (1, 200, False)])
def test_an_arrangement_clip_grows_only_where_it_can(studio, device, client, looping, next_at, grows):
    studio.add(MOTIF, songStart=next_at, name="Next")
    id = studio.add(MELODY, songStart=128, looping=looping)
    before = studio.clips()
    device.choose("extend", bars=2)
    assert ("cannot grow" in device.generate()) != grows
    assert notes_of(studio.clip(id if grows else "Tune extend")) == expected(client, "extend", MELODY, bars=2)
    assert (studio.clip(id)["end_time"], studio.clip("Next")) == (168 if grows else 160, before[1])
    device.press("takes_original")
    assert studio.clips()[:2] == before


def test_with_nothing_to_work_on_it_says_what_to_do(studio, device):
    assert "Select a MIDI clip" in device.generate()
    studio.add(Clip(length=3840), studio.set.addTrack({"has_midi_input": 0}), is_midi_clip=0)
    assert "Select a MIDI clip" in device.generate()
    assert "Select a MIDI clip" in device.press("loop_evolve")
    for button in ("next", "previous", "original", "keep", "copy", "audition"):
        assert "no takes yet" in device.press(f"takes_{button}")


def test_bad_input_gets_a_clear_message(studio, device):
    studio.add(MELODY)
    device.choose("inpaint", gap="12")
    assert "the clip has 8 bars" in device.generate()
    device.choose("compose", prompt="宁" * 2000)
    assert "Shorten the text" in device.generate()
    assert studio.set.undoDepth() == 0


@pytest.mark.parametrize(
    ("meddle", "words"),
    [
        (lambda s, id: s.set.edit(id, {"notes": s.clip(id)["notes"][1:]}), "was edited"),
        (lambda s, id: s.set.edit(id, {"loop_end": 16}), "was edited"),
        (lambda s, id: s.set.edit(id, {"is_recording": 1}), "is recording"),
        (lambda s, id: s.set.remove(id), "was deleted"),
        (lambda s, id: (s.set.remove(id), s.add(MELODY)), "was deleted"),
        (lambda s, id: s.set.remove(s.set.tracks()[1]["id"]), "was deleted"),
        (lambda s, id: s.set.edit(s.set.tracks()[1]["id"], {"is_frozen": 1}), "is frozen"),
    ],
    ids=["edited", "trimmed", "recording", "deleted", "replaced", "track deleted", "frozen"],
)
def test_a_change_in_mid_request_gives_a_message_and_no_damage(studio, device, meddle, words):
    id = studio.add(MELODY, studio.set.addTrack())
    device.choose("inpaint", gap="5-6")
    generate_but_hold_the_answer(studio, device)
    meddle(studio, id)
    before = studio.set.tracks()
    studio.network.mend()
    assert words in device.outcome()
    assert studio.set.tracks() == before


def test_takes_go_to_their_own_clip_when_the_selection_and_tracks_move(studio, device, client):
    doomed, track = studio.set.addTrack(), studio.set.addTrack({"name": "Keys 2"})
    id = studio.add(MELODY, track)
    device.choose("inpaint", gap="5-6")
    generate_but_hold_the_answer(studio, device)
    other = studio.add(MELODY)
    studio.set.remove(doomed)
    studio.network.mend()
    assert '"Keys 2"' in device.outcome()
    assert notes_of(studio.clip(id)) == expected(client, "inpaint", MELODY, gap="5-6")
    assert notes_of(studio.clip(other)) == MELODY.notes


def test_an_edit_to_a_take_is_never_written_over(studio, device):
    id = studio.add(MELODY)
    device.choose("inpaint", gap="5-6")
    device.generate()
    studio.set.edit(id, {"notes": [note | {"probability": 0.5} for note in studio.clip(id)["notes"]]})
    before = studio.set.tracks()
    for button in ("takes_next", "takes_original"):
        assert "was edited" in device.press(button) and "saved in Session slot 2" in device.message
    assert studio.set.tracks() == before


def test_with_no_room_to_save_the_original_nothing_is_replaced(server):
    with open_studio(server.port, scenes=1, maxScenes=1) as studio:
        device, id = studio.connected(), studio.add(MELODY)
        device.choose("inpaint", gap="5-6")
        assert "could not add a scene" in device.generate()
        assert notes_of(studio.clip(id)) == MELODY.notes


def test_a_write_that_live_refuses_is_reported(server):
    with open_studio(server.port) as studio:
        device, _ = studio.connected(), studio.add(MELODY, deaf=True)
        device.choose("inpaint", gap="5-6")
        assert "did not accept" in device.generate()
        assert notes_of(studio.clip("Tune (original)")) == MELODY.notes


def test_live_11_with_floats_for_whole_numbers_in_a_rack(server, client):
    with open_studio(server.port, {"wholeAsFloat": True}, version=11) as studio:
        device, id = studio.connected(inRack=True), studio.add(MELODY)
        device.set("common", seed=7, takes=2)
        device.choose("inpaint", gap="5-6")
        device.generate()
        assert notes_of(studio.clip(id)) == expected(client, "inpaint", MELODY, gap="5-6")


def test_with_no_server_it_says_how_to_start_one():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with open_studio(silent.getsockname()[1]) as studio:
            device, _ = studio.load(), studio.add(MELODY)
            device.choose("extend")
            device.click("takes_generate")
            studio.host.advance(50, False)
            assert "motifbridge serve" in device.message and "No server" in device.text("server")
            assert studio.set.undoDepth() == 0


def test_a_server_lost_in_mid_request_does_no_harm_and_is_found_again(studio, device):
    studio.add(MELODY)
    device.choose("inpaint", gap="5-6")
    generate_but_hold_the_answer(studio, device)
    studio.network.fault({"way": "out", "action": "drop"})
    studio.host.advance(50, False)
    assert "does not answer" in device.message and "No server" in device.text("server")
    studio.network.mend()
    wait_until(lambda: "is ready" in device.text("server") or studio.host.advance(1, True))
    assert studio.set.undoDepth() == 0
    assert "seed" in device.generate()

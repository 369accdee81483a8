"""The installed actions in real headless Ardour, against the real server. Only the selection and dialogs stand in."""

import os
import signal
import socket
from functools import partial

import pytest

from motifbridge import Clip, Note
from motifbridge.daw_templates.ardour.build import COMMANDS, files
from motifbridge.daw_templates.lua import literal
from motifbridge.examples import MELODY, MOTIF, PIANO, written
from motifbridge.operations import OPERATIONS
from motifbridge.osc import face
from motifbridge.osc.packets import decode
from motifbridge.osc.wire import pairs
from tests.daw_templates import first_release
from tests.daw_templates.ardour.rig import BAR, headless, install, placed
from tests.daw_templates.band import loop
from tests.support.jack import wait_until

SEEDED = {"seed": "7", "takes": 2}
FILL = {**SEEDED, "gap": "5-6"}
AUDITION, KEEP = 1, 2


@pytest.fixture(scope="module")
def ardour(server, tmp_path_factory):
    with headless(tmp_path_factory.mktemp("ardour"), server.port) as running:
        yield running


@pytest.fixture
def track(ardour, request):
    """A name for this test's track, with nothing remembered from the last."""
    ardour.run("motifbridge_memory = nil")
    return f"T{request.session.items.index(request.node)}"


def asked(client, operation, clip, **values):
    return client.request(operation, clip.changed(tempo=120), **values).takes


def fill(ardour, track, clip=MELODY, at=0, answers=FILL):
    ardour.add(track, clip, at)
    ardour.select(track)
    assert not ardour.act("inpaint", answers)["messages"]


def test_the_build_is_reproducible_and_has_an_action_for_everything():
    assert files(9001) == files(9001) != files(9002)
    assert {f"scripts/motifbridge_{name}.lua" for name in (*OPERATIONS, *COMMANDS)} < set(files())


@pytest.mark.parametrize("name", [name for name, operation in OPERATIONS.items() if not operation.whole_band])
def test_every_operation_at_bar_33(ardour, client, track, name):
    operation = OPERATIONS[name]
    clip = MOTIF if name in ("vary", "develop") else MELODY
    own = {"inpaint": {"gap": "5-6"}, "compose": {"prompt": 'calm, "warm" 夜曲 🌙 <b> \\ %s'}}.get(name, {})
    ardour.add(track, clip, 32 * BAR)
    ardour.select(track)
    seen = ardour.act(name, SEEDED | own)

    sent = Clip() if operation.clip == "context" else clip
    take = asked(client, name, sent, **SEEDED, **own)[0]
    controls = {parameter.name for parameter in operation.parameters} - {"length", "meter", "tempo", "parts"}
    first, more = (set(dialog["defaults"]) for dialog in seen["dialogs"][:2])
    assert (first, first | more) == ({*face.main(operation), "takes", "more"}, {*controls, "more"})
    said = " ".join((seen["dialogs"][2]["text"] if take.parts else seen["messages"][0]).split())
    for words in (take.label, str(take.key), take.details.get("chords", ""), take.details.get("understood", "")):
        assert " ".join(words.split()) in said
    untouched = [note for note in clip.notes if 0 not in take.parts or not take.covers(note)]
    assert ardour.sounding(track) == placed([*untouched, *take.notes], 32 * BAR)
    if 1 in take.parts:
        assert ardour.sounding("Second voice") == placed(take.parts[1], 32 * BAR)
    regions = ardour.regions(track)
    assert regions[track]["notes"] == placed(clip.notes, 32 * BAR)
    if 0 in take.parts:
        assert regions[f"{track} take 1"]["to"] == 32 * BAR + 2 * max(take.end, clip.length)


def test_stepping_keeping_and_going_back(ardour, client, track):
    first, second = (placed(take.clip.notes) for take in asked(client, "inpaint", MELODY, **FILL))
    original = placed(MELODY.notes)
    fill(ardour, track)
    for command, expected in [("next_take", second), ("next_take", original), ("previous_take", second)]:
        assert not ardour.act(command)["messages"]
        assert ardour.sounding(track) == expected
    ardour.act("original")
    assert (ardour.sounding(track), list(ardour.regions(track))) == (original, [track])

    ardour.act("takes", {"take": 1, "step": KEEP})
    assert "no takes yet" in ardour.act("next_take")["messages"][0]
    assert ardour.sounding(track) == first
    ardour.select((track, f"{track} take 1"))
    assert not ardour.act("original")["messages"]
    assert ardour.sounding(track) == original
    assert ardour.regions(track)[f"{track} take 1"]["notes"] == first


def test_asking_again_replaces_the_take_and_remembers_the_controls(ardour, client, track):
    fill(ardour, track)
    seen = ardour.act("", {"choice": 1}, {"seed": "8"})
    assert seen["dialogs"][1]["defaults"]["gap"] == "5-6"
    assert ardour.sounding(track) == placed(asked(client, "inpaint", MELODY, **FILL | {"seed": 8})[0].clip.notes)


def test_a_take_that_was_edited_is_muted_and_not_removed(ardour, track):
    fill(ardour, track)
    ardour.run(f"rig.add_notes(rig.region('{track}', '{track} take 1'), {{{{100, 0, 100, 99, 0}}}})")
    ardour.act("next_take")
    edited = ardour.regions(track)[f"{track} take 1"]
    assert edited["muted"] and [100, 0, 100, 99, 0] in edited["notes"]


def test_audition_rolls_from_a_bar_before_the_gap(ardour, track):
    fill(ardour, track, at=100 * BAR)
    ardour.act("takes", {"step": AUDITION})
    wait_until(lambda: ardour.run("return Session:transport_rolling()"))
    assert 206 <= ardour.run("return Session:transport_sample()") / 48_000 < 216
    ardour.run("Session:request_stop(false, false, ARDOUR.TransportRequestSource.TRS_UI)")
    wait_until(lambda: not ardour.run("return Session:transport_rolling()"))


def test_a_range_is_the_gap_and_other_tracks_are_context(ardour, client, track):
    bass, drums = Clip(written("A2:16 F2:16 C3:16 G2:16 " * 2)), Clip(written("C2:4 D2:4 " * 16))
    ardour.add(track, MELODY, 4 * BAR)
    ardour.add(f"{track} bass", bass, 4 * BAR)
    ardour.add(f"{track} drums", drums, 4 * BAR, channel=9)
    ardour.select(tracks=[f"{track} bass", track, f"{track} drums"], ranges=[(10 * BAR - 900, 12 * BAR + 900)])
    seen = ardour.act("inpaint", SEEDED | {"place": 3})
    assert not seen["messages"]
    band = Clip(MELODY.notes, others=[bass.notes, drums.notes])
    take = asked(client, "inpaint", band, gap="7-8", roles="auto bass drums", **SEEDED)[0]
    assert take.notes != asked(client, "inpaint", MELODY, gap="7-8", **SEEDED)[0].notes
    assert ardour.sounding(track) == placed(take.clip.notes, 4 * BAR)
    assert list(ardour.regions(f"{track} bass")) == [f"{track} bass"]


def test_a_range_is_the_clip_of_an_operation_with_no_gap(ardour, client, track):
    ardour.add(track, MELODY)
    ardour.select(tracks=[track], ranges=[(2 * BAR, 4 * BAR)])
    ardour.act("extend", SEEDED | {"bars": 2})
    take = asked(client, "extend", MELODY.excerpt(3, 2), bars=2, **SEEDED)[0]
    outside = [note for note in MELODY.notes if not 4 * 3840 <= note.start < 6 * 3840]
    assert ardour.sounding(track) == sorted(placed(outside) + placed(take.notes, 2 * BAR))


def test_a_range_on_an_empty_track_with_an_instrument_gets_music(ardour, client, track):
    ardour.run(f"""
        rig.track('{track}')
        sleep(0.5) -- Ardour 7 can deadlock if a plugin is added while it is still connecting a new track
        local synth = ARDOUR.LuaAPI.new_plugin(Session, "ACE Reasonable Synth", ARDOUR.PluginType.LV2, "")
        assert(rig.track('{track}'):add_processor_by_index(synth, 0, nil, true) == 0)
    """)
    ardour.select(tracks=[track], ranges=[(2 * BAR, 4 * BAR)])
    assert not ardour.act("inpaint", SEEDED)["messages"]
    take = asked(client, "inpaint", Clip(length=7680), gap="1-2", **SEEDED)[0]
    assert ardour.sounding(track) == placed(take.notes, 2 * BAR) != []
    ardour.act("original")
    assert not ardour.regions(track)


def test_a_gap_that_starts_before_its_region_loses_no_note(ardour, client, track):
    ardour.add(track, MELODY, 4 * BAR)
    ardour.select(tracks=[track], ranges=[(3 * BAR, 5 * BAR)])
    ardour.act("inpaint", SEEDED)
    later = Clip([note._replace(start=note.start + 3840) for note in MELODY.notes])
    take = asked(client, "inpaint", later, gap="1-2", **SEEDED)[0]
    assert ardour.sounding(track) == placed(take.clip.notes, 3 * BAR)


@pytest.mark.parametrize("name", ["compose", "folk"])
def test_music_from_nothing_fills_the_selected_bars(ardour, client, track, name):
    own = {"prompt": "bright"} if name == "compose" else {}
    ardour.run(f"rig.track('{track}')")
    ardour.select(tracks=[track], ranges=[(4 * BAR, 10 * BAR)])
    assert not ardour.act(name, SEEDED | own)["messages"]
    take = asked(client, name, Clip(), bars=6, **SEEDED, **own)[0]
    assert ardour.sounding(track) == placed(take.notes, 4 * BAR)
    assert len(ardour.regions(track)) == 1


CLIPS = {
    "pickup": (Clip([Note(64, -960, 960, 80), *MELODY.notes]), "1-2"),
    "last note ends at the end": (Clip(written("C4:4 D4:4 E4:4 G4:4 " * 4)), "2"),
    "triplets beside sixteenths": (Clip([*MELODY.notes, *[Note(48, 320 * n, 320, 70) for n in range(96)]]), "5"),
    "held into the gap": (Clip([Note(45, 3 * 3840, 6000, 70), *MELODY.notes]), "5-6"),
    "one bar": (MOTIF, "1"),
    "2,000 notes": (Clip([Note(48 + n * 7 % 24, 480 * n, 400, 80) for n in range(2000)]), "200"),
}


@pytest.mark.parametrize("case", CLIPS)
def test_hard_clips_land_in_the_right_place(ardour, client, track, case):
    clip, gap = CLIPS[case]
    fill(ardour, track, clip, 8 * BAR, SEEDED | {"gap": gap})
    assert ardour.sounding(track) == placed(asked(client, "inpaint", clip, gap=gap, **SEEDED)[0].clip.notes, 8 * BAR)


def test_notes_outside_the_gap_keep_their_channel_and_ardours_finer_timing(ardour, track):
    notes = [[60 + n, n * 1920 + 7, 901, 50 + n, n % 3] for n in range(16)]
    ardour.call("add_region", track, 0, 4 * BAR, notes)
    ardour.select(track)
    ardour.act("inpaint", SEEDED | {"gap": "2"})
    assert [note for note in ardour.sounding(track) if not BAR - 240 <= note[1] < 2 * BAR - 240] == notes[:4] + notes[
        8:
    ]
    assert ardour.sounding(track) != notes


def test_what_was_trimmed_away_is_not_sent_and_stays_silent(ardour, client, track):
    ardour.call("add_region", track, 10 * BAR, 4 * BAR - 3840, placed(MELODY.notes), BAR)
    ardour.select(track)
    heard = ardour.sounding(track)
    ardour.act("extend", SEEDED | {"bars": 2})
    visible = Clip([(p, (at - 10 * BAR) / 2, length / 2, v) for p, at, length, v, _ in heard], length=2 * BAR - 1920)
    assert ardour.sounding(track) == placed(asked(client, "extend", visible, bars=2, **SEEDED)[0].clip.notes, 10 * BAR)


def test_drums_stay_on_their_channel(ardour, client, track):
    beat = Clip(written("C2:2 F#2:2 D2:2 F#2:2 " * 8), drums=True)
    ardour.add(track, beat, channel=9)
    ardour.select(track)
    ardour.act("inpaint", SEEDED | {"gap": "3"})
    assert ardour.sounding(track) == placed(asked(client, "inpaint", beat, gap="3", **SEEDED)[0].clip.notes, channel=9)


def test_all_the_parts_are_stepped_through_and_go_back_together(ardour, track):
    names = [f"{track} {name}" for name in ("Lead", "Kit")]
    for name in names:
        ardour.add(name, loop(2)[name.split()[1]], channel=9 * name.endswith("Kit"))
    ardour.select(*names)
    heard = [[ardour.sounding(name) for name in names]]
    for command, *answers in [("extend", SEEDED | {"bars": 1}), ("next_take",), ("original",)]:
        assert not ardour.act(command, *answers)["messages"]
        heard.append([ardour.sounding(name) for name in names])
    original, first, second, last = heard
    assert last == original and first != second
    assert all(len(new) > len(old) for take in (first, second) for new, old in zip(take, original, strict=True))
    assert {note[4] for note in first[1]} == {9}


def test_the_pedal_goes_on_under_new_bars(ardour, track):
    own = [[120, 127], [BAR - 40, 0], [BAR + 120, 127], [2 * BAR - 40, 0]]
    ardour.add(track, PIANO.excerpt(1, 2))
    ardour.call("add_pedal", track, own)
    ardour.select(track)
    assert not ardour.act("extend", {"bars": 1, "takes": 1})["messages"]
    regions = ardour.regions(track)
    pedal = regions[f"{track} take 1"]["pedal"]
    assert (regions[track]["pedal"], pedal[:3]) == (own, own[:3])
    assert [value for _, value in pedal] == [127, 0] * (len(pedal) // 2) and pedal[-2][0] >= 2 * BAR


def test_the_first_releases_actions_get_their_takes(ardour, server, client, track):
    install(ardour.home, server.port, partial(first_release.files, "ardour"))
    try:
        fill(ardour, track)
        assert not ardour.act("next_take")["messages"]
    finally:
        install(ardour.home, server.port)
    assert ardour.sounding(track) == placed(asked(client, "inpaint", MELODY, **FILL)[1].clip.notes)


def test_a_bad_selection_and_a_bad_value_each_get_a_message(ardour, track):
    ardour.add(track, MELODY)
    ardour.select()
    assert "Select a MIDI region" in ardour.act("inpaint")["messages"][0]
    ardour.select(tracks=[track], ranges=[(0, BAR), (3 * BAR, 4 * BAR)])
    assert "Select one range" in ardour.act("inpaint")["messages"][0]
    ardour.select(track)
    assert "H minor" in ardour.act("inpaint", FILL | {"key": "H minor"})["messages"][0]
    assert list(ardour.regions(track)) == [track]


def test_status_and_play_say_why_there_is_no_midi(ardour, server, track):
    fill(ardour, track)
    (status,) = ardour.act("status")["messages"]
    assert f"answers on port {server.port}" in status and "MIDI is off" in status
    assert "MIDI is off" in ardour.act("play")["messages"][0]


MEANWHILE = {
    "edited": ("rig.add_notes(region, {{100, 0, 100, 99, 0}})", "edited or moved"),
    "moved": ("region:set_position(rig.at(7680))", "edited or moved"),
    "deleted": ("track:playlist():remove_region(region)", "no longer on its track"),
    "another playlist": ("track:use_new_playlist(ARDOUR.DataType('midi'))", "no longer on its track"),
}


@pytest.fixture
def pauses_on_ok(ardour, server, track):
    """The server freezes as the dialog closes, so that the request is surely under way."""
    ardour.add(track, PIANO)
    ardour.select(track)
    ardour.run(f"rig.on_ok = function() os.execute('kill -STOP {server.process.pid}') end")
    yield
    os.kill(server.process.pid, signal.SIGCONT)


@pytest.mark.parametrize("case", MEANWHILE)
def test_a_region_changed_mid_request_is_left_alone(ardour, server, track, pauses_on_ok, case):
    change, message = MEANWHILE[case]
    ardour.run(f"""rig.meanwhile = function()
        local track, region = rig.track('{track}'), rig.region('{track}', '{track}')
        {change}
        rig.meanwhile, rig.left = nil, rig.regions('{track}')
        os.execute('kill -CONT {server.process.pid}')
    end""")
    assert message in ardour.act("inpaint", FILL)["messages"][0]
    assert ardour.call("regions", track) == ardour.run("return rig.left")


@pytest.mark.parametrize("case", ["edited", "deleted"])
def test_one_of_several_tracks_changed_mid_request_stops_them_all(ardour, server, track, pauses_on_ok, case):
    change, message = MEANWHILE[case]
    ardour.add(f"{track} Sub", loop(2)["Sub"])
    ardour.select(track, f"{track} Sub")
    ardour.run(f"""rig.meanwhile = function()
        local track, region = rig.track('{track} Sub'), rig.region('{track} Sub', '{track} Sub')
        {change}
        rig.meanwhile = nil
        os.execute('kill -CONT {server.process.pid}')
    end""")
    assert message in ardour.act("inpaint", {"gap": "2", "takes": 1})["messages"][0]
    assert list(ardour.regions(track)) == [track]


def test_a_server_that_stops_answering_gets_a_message(ardour, track, pauses_on_ok):
    assert "does not answer" in ardour.act("inpaint", FILL)["messages"][0]
    assert ardour.sounding(track) == placed(PIANO.notes)


def test_cancel_changes_nothing(ardour, track, pauses_on_ok):
    ardour.run("rig.meanwhile = function() return true end")
    assert not ardour.act("inpaint", FILL)["messages"]
    assert list(ardour.regions(track)) == [track]


@pytest.fixture
def listener(ardour, server):
    """The template, pointed at a socket of ours where no server is."""
    with socket.socket(type=socket.SOCK_DGRAM) as held:
        held.bind(("127.0.0.1", 0))
        held.settimeout(30)
        install(ardour.home, held.getsockname()[1])
        yield held
    install(ardour.home, server.port)


def test_with_no_server_it_says_how_to_start_one(ardour, listener):
    assert f"motifbridge serve --port {listener.getsockname()[1]}" in ardour.act("inpaint")["messages"][0]


@pytest.fixture(scope="module")
def changing_meter(ardour):
    """Far from the other tests' bars: two of 3/4 from bar 1001, then 6/8 and, from bar 1005, 12/8."""
    start = 1000 * BAR
    meters = [(start, 3, 4), (start + 2 * 5760, 6, 8), (start + 4 * 5760, 12, 8)]
    ardour.run(f"""rig.change_map(function(map)
        for _, m in ipairs({literal(meters)}) do map:set_meter(Temporal.Meter(m[2], m[3]), rig.at(m[1])) end
        map:set_tempo(Temporal.Tempo(90, 90, 4), rig.at({start}))
    end)""")
    return start


def test_bar_lines_and_tempo_are_ardours(ardour, client, track, changing_meter):
    clip = Clip(written("C4:2 E4:2 G4:2 " * 16), meter="3/4 3/4 6/8 6/8 12/8", tempo=90)
    ardour.add(track, clip, changing_meter)
    ardour.select(tracks=[track], ranges=[(changing_meter + 3 * 5760, changing_meter + 6 * 5760)])
    ardour.act("inpaint", SEEDED)
    take = client.request("inpaint", clip, gap="4-5", **SEEDED).takes[0]
    assert ardour.sounding(track) == placed(take.clip.notes, changing_meter)


def test_the_hook_reports_the_transport(ardour, client, listener, changing_meter):
    ardour.run(f"""
        local sample = rig.at({changing_meter + 2 * 5760 + 1920}):samples()
        local stopped = ARDOUR.LocateTransportDisposition.MustStop
        Session:request_locate(sample, false, stopped, ARDOUR.TransportRequestSource.TRS_UI)
        repeat sleep(0.01) until Session:transport_sample() == sample
        rig.instance("motifbridge_transport")()
    """)
    (message,) = decode(listener.recv(1024))
    fields = pairs(message.arguments[1:])
    expected = {"playing": 0, "tempo": 90, "beat": 4007, "meter": "6/8", "bar_start": 4006}
    assert (message.address, fields) == ("/transport", pytest.approx(expected, abs=0.01))
    client.control("transport", **fields)

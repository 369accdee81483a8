"""Evolve, capture, call and response and MIDI triggers, through a real server on real JACK."""

import os
import signal
import subprocess

import pytest

from motifbridge import Clip, MotifbridgeError
from motifbridge.examples import MELODY, MOTIF
from motifbridge.osc.client import Client
from tests.daw_templates.band import loop
from tests.support.jack import RATE, Probe, wait_until
from tests.support.processes import worker_of

LOOP = MELODY.excerpt(1, 2)
TEMPO = 720
BEAT = 60 / TEMPO


@pytest.fixture
def client(jack_server):
    with Client(port=jack_server.port) as client:
        yield client
        client.control("transport", playing=0)
        client.control("stop")
        wait_until(lambda: not client.control("status")["playing"])


@pytest.fixture
def probe(jack_server):
    with Probe("motifbridge:out", "motifbridge:out2", into="motifbridge:in") as probe:
        yield probe


def passes(probe, beats=8):
    """The complete passes heard so far, each as (tick, pitch)."""
    strikes, found = probe.strikes(), {}
    for frame, pitch, _ in strikes:
        number, tick = divmod(round((frame - strikes[0][0]) / RATE / BEAT * 960), 960 * beats)
        found.setdefault(number, []).append((tick, pitch))
    return [found.get(number, []) for number in range(max(found, default=0))]


def as_heard(notes):
    return [(note.start, note.pitch) for note in notes]


def phrase(clip, channel=0, beat=BEAT):
    return [
        pair
        for n in clip.notes
        for pair in (
            (n.start / 960 * beat, [0x90 | channel, n.pitch, 77]),
            ((n.end - 20) / 960 * beat, [0x80 | channel, n.pitch, 0]),
        )
    ]


def test_evolve_hold_keep_and_original(client, probe):
    client.request("evolve", LOOP, gap="2", drift=1, tempo=TEMPO)
    heard = wait_until(lambda: len(set(map(tuple, passes(probe)))) >= 3 and passes(probe))
    assert heard[0] == as_heard(LOOP.notes)
    assert all(each[:7] == heard[0][:7] and len(each) > 7 for each in heard)

    client.control("steer", hold=1)
    count = len(passes(probe))
    held = wait_until(lambda: passes(probe)[count + 4 :] and passes(probe)[count + 2 :])
    (kept,) = client.request("keep").takes
    assert held[0] == held[1] == held[2] == as_heard(kept.notes)

    client.control("original")
    wait_until(lambda: passes(probe)[-2:] == [heard[0]] * 2)
    client.control("stop")
    wait_until(lambda: not probe.hanging())
    assert client.control("status")["evolving"] == ""


def test_a_motif_can_evolve_by_varying_every_second_pass(client, probe):
    client.request("evolve", LOOP, type="progression", every=2, tempo=TEMPO)
    heard = wait_until(lambda: len(passes(probe)) >= 5 and passes(probe))
    assert heard[0] == heard[1] != heard[2] == heard[3]
    assert {tuple(tick for tick, _ in each) for each in heard} == {tuple(note.start for note in LOOP.notes)}


def test_a_whole_loop_evolves_on_its_own_channels(client, probe):
    band = Clip(LOOP.notes, others=[loop(2)[name].notes for name in ("Pad", "Sub", "Kit")])
    client.request("evolve", band, parts="0 2 3", roles="melody chords bass drums", drift=1, tempo=TEMPO)
    kept = wait_until(lambda: (take := client.request("keep").takes[0]).label != "original" and take)
    assert list(kept.parts) == [0, 2, 3] and all(kept.parts[part][0] == band.parts[part][0] for part in kept.parts)
    assert {data[0] & 0x0F for _, data in probe.heard[0] if data[0] & 0xF0 == 0x90} == {0, 1, 9}


@pytest.mark.parametrize(
    ("given", "cleared"), [({"gap": "1"}, {"gap": "auto"}), ({"type": "inversion"}, {"type": "off"})]
)
def test_steer_clears_the_gap_and_the_type(client, given, cleared):
    client.request("evolve", LOOP, tempo=TEMPO, **given)
    client.control("steer", **cleared)
    wait_until(lambda: client.request("keep").takes[0].label.startswith("inpaint 2"))


def test_a_loop_has_the_key_that_other_operations_hear(client):
    band = Clip(loop(4)["Lead"].notes, others=[loop(4)[name].notes for name in ("Pad", "Sub")])
    client.request("evolve", band, hold=1, tempo=TEMPO)
    (kept,), (heard,) = client.request("keep").takes, client.request("analyze", band).takes
    assert (kept.label, kept.key) == ("original", heard.key)


def test_a_bad_evolve_or_steer_is_an_error_and_the_loop_goes_on(client):
    client.request("evolve", LOOP, tempo=TEMPO)
    for name, clip in (("evolve", LOOP), ("steer", None)):
        with pytest.raises(MotifbridgeError, match="has 2 bars"):
            client.request(name, clip, gap="7")
    assert client.control("status")["evolving"] == "1"


@pytest.mark.parametrize("fault", [signal.SIGSTOP, signal.SIGKILL])
def test_no_bar_is_missed_while_the_worker_is_stuck_or_dead(jack_server, client, probe, fault):
    client.request("evolve", LOOP, gap="2", tempo=TEMPO)
    wait_until(lambda: passes(probe))
    worker = worker_of(jack_server)
    os.kill(worker, fault)
    heard = wait_until(lambda: len(passes(probe)) >= 5 and passes(probe))
    if fault == signal.SIGSTOP:
        os.kill(worker, signal.SIGCONT)
    assert all(each[:7] == heard[0][:7] for each in heard)
    wait_until(lambda: passes(probe)[-1] not in heard)


def test_captured_bars_are_the_clip_of_any_operation(client, probe):
    client.control("transport", playing=0, tempo=240, meter="4/4")
    start = probe.send(phrase(MOTIF, beat=0.25))
    wait_until(lambda: probe.frame > start + 1.2 * RATE)
    (take,) = client.request("develop", capture=2, bars=4).takes
    assert [(note.start, note.pitch, note.velocity) for note in take.notes[:7]] == [
        (n.start, n.pitch, 77) for n in MOTIF.notes
    ]
    (longer,) = client.request("extend", capture=2, bars=1).takes
    assert (longer.start, longer.notes[:7]) == (0, take.notes[:7])


def test_a_call_is_answered_in_the_next_bar_and_our_own_echo_is_not_a_call(client, probe):
    client.control("transport", playing=0, tempo=120, meter="4/4")
    client.control("respond", bars=1)
    subprocess.run(["jack_connect", "motifbridge:out", "motifbridge:in"], check=True)
    try:
        start = probe.send((2.6 + seconds, data) for seconds, data in phrase(MOTIF, beat=0.5)) + round(2.6 * RATE)
        wait_until(lambda: probe.frame > start + 6.6 * RATE)
    finally:
        subprocess.run(["jack_disconnect", "motifbridge:out", "motifbridge:in"], check=True)
    assert {(frame - start + 100) // (2 * RATE) for frame, _, _ in probe.strikes()} == {1}
    assert not probe.hanging()


def test_midi_alone_can_start_keep_and_stop_a_loop(client, probe):
    client.control("transport", playing=0, tempo=240, meter="4/4")
    probe.send(
        [
            (0, [0xBF, 113, 0]),
            *((2.6 + seconds, data) for seconds, data in phrase(MOTIF, beat=0.25)),
            (3.7, [0x9F, 36, 100]),
        ]
    )
    assert [pitch for _, pitch, _ in wait_until(lambda: probe.strikes()[7:] and probe.strikes()[:7])] == [
        n.pitch for n in MOTIF.notes
    ]
    probe.send([(0, [0xBF, 105, 127])])
    wait_until(lambda: probe.strikes(1))
    probe.send([(0, [0x9F, 41, 100])])
    wait_until(lambda: not client.control("status")["playing"] and not probe.hanging())


def test_midi_clock_places_the_loop_on_its_beats(client, probe):
    start = probe.send([(0, [0xFA]), *((0.01 + clock / 96, [0xF8]) for clock in range(24 * 16))]) + RATE // 100
    request = client.request("vary", Clip([(60 + beat, 960 * beat, 480) for beat in range(4)]), type="progression").id
    wait_until(lambda: probe.frame > start + RATE // 4)
    client.control("play", request=request, loop=1)
    wait_until(lambda: not probe.due)
    probe.send([(0, [0xFC])])
    beats = [(frame - start) / RATE * 4 for frame, _, _ in probe.strikes()]
    assert len(beats) >= 4
    # The probe both sends and listens, and JACK closes that circle with one period's delay.
    assert beats == pytest.approx([round(beats[0] / 4) * 4 + n + 512 * 4 / RATE for n in range(len(beats))], abs=0.004)

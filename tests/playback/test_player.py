"""The player against a fake clock: timing becomes list equality."""

import random
from statistics import quantiles

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motifbridge import Clip
from motifbridge.perform.evolve import whole_take
from motifbridge.perform.midi_clock import MidiClock
from motifbridge.playback.pattern import Pattern
from motifbridge.playback.player import Player
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Signature


def pattern(*notes, beats=4, **route):
    return Pattern.of(whole_take(Clip(notes, length=960 * beats), "test", Key(0)), **route)


def pulse(pitch, beats=4, **route):
    return pattern(*((pitch, 960 * beat, 480) for beat in range(beats)), beats=beats, **route)


class Rig:
    def __init__(self):
        self.player, self.now, self.sent = Player(), 0.0, []
        self.player.render(0)

    def run(self, seconds, each=lambda: None):
        for _ in range(round(seconds * 100)):
            self.now = round(self.now + 0.01, 6)
            each()
            self.sent += self.player.render(self.now)

    def strikes(self):
        return [(round(seconds, 3), data[1]) for seconds, _, data in self.sent if data[0] & 0xF0 == 0x90]

    def hanging(self):
        sounding = set()
        for _, port, (status, pitch, _) in self.sent:
            key = (port, status & 0x0F, pitch)
            if status & 0xF0 == 0x90:
                assert key not in sounding, "struck twice"
                sounding.add(key)
            elif status & 0xF0 == 0x80:
                sounding.remove(key)
        return sounding


@pytest.fixture
def rig():
    return Rig()


def test_once_and_at_once_without_a_transport(rig):
    rig.run(0.13)
    rig.player.play(rig.now, pattern((60, 0, 960, 70), (60, 960, 320, 80)), tempo=60)
    rig.run(5)
    assert [(round(s, 3), data) for s, _, data in rig.sent] == [
        (0.13, b"\x90<F"),
        (1.13, b"\x80<\0"),
        (1.13, b"\x90<P"),
        (1.463, b"\x80<\0"),
    ]
    assert rig.player.is_idle


def test_an_early_first_note_is_heard(rig):
    rig.player.play(0, pattern((60, -96, 480), (62, 960, 480)))
    rig.run(2)
    assert rig.strikes() == [(0, 60), (0.55, 62)]


@pytest.mark.parametrize(
    ("quantize", "meter", "first"),
    [(None, (4, 4), 2.0), ("beat", (4, 4), 0.5), ("beat", (6, 8), 0.75), ("bar", (3, 4), 1.5), ("none", (4, 4), 0.3)],
)
def test_launching_under_a_transport(rig, quantize, meter, first):
    rig.player.follow(0, True, 120, 0, Signature(*meter))
    rig.run(0.3)
    rig.player.play(rig.now, pulse(60), quantize=quantize, tempo=33)
    rig.run(3)
    assert rig.strikes()[:2] == [(first, 60), (first + 0.5, 60)]


def test_a_swap_waits_for_the_bar_and_ends_the_old_note_there(rig):
    rig.player.follow(0, True, 120, 0)
    rig.player.play(0, pattern((60, 0, 7680), beats=8), loop=True)
    rig.run(1)
    rig.player.play(rig.now, pulse(70))
    rig.player.play(rig.now, pulse(72, beats=1))
    rig.run(9)
    assert [(round(s, 3), data[:2]) for s, _, data in rig.sent] == [
        (0, b"\x90<"),
        (2, b"\x80<"),
        (2, b"\x90H"),
        (2.25, b"\x80H"),
    ]


def test_slots_play_side_by_side_on_their_own_routes(rig):
    rig.player.play(0, pulse(60), slot=1, loop=True)
    rig.player.play(0, pulse(40, port=1, channel=3), slot=2, loop=True)
    rig.run(1)
    rig.player.stop(rig.now, slot=1)
    rig.run(2)
    assert {(port, data[0]) for seconds, port, data in rig.sent if seconds > 1.1} == {(1, 0x92), (1, 0x82)}


def test_a_loop_follows_locate_stop_and_tempo(rig):
    rig.player.follow(0, True, 120, 0)
    rig.player.play(0, pattern(*((60 + beat, 960 * beat, 900) for beat in range(4))), loop=True)
    rig.run(0.75)
    rig.player.follow(rig.now, True, 120, 34.5)
    rig.run(0.5)
    rig.player.follow(rig.now, False)
    rig.run(1)
    assert not rig.hanging()
    rig.player.follow(rig.now, True, 60, 1.01)
    rig.run(1.5)
    assert rig.strikes() == [(0, 60), (0.5, 61), (1, 63), (2.25, 61), (3.24, 62)]


def test_jitter_a_stall_and_the_daws_own_loop_are_smoothed_over(rig):
    rng = random.Random(1)

    def report():
        if round(rig.now * 100) % 10 == 0:
            delay = 0.25 if round(rig.now, 2) == 15 else rng.uniform(0, 0.04)
            rig.player.follow(rig.now, True, 120, 2 * (rig.now - delay) % 8)

    rig.player.follow(0, True, 120, 0)
    rig.player.play(0, pulse(60), loop=True)
    rig.run(29.9, report)
    lateness = [seconds - beat / 2 for beat, (seconds, _) in enumerate(rig.strikes())]
    assert len(lateness) == 60
    assert max(lateness[10:]) - min(lateness[10:]) < 0.015


def test_latency_sends_notes_early(rig):
    rig.player.latency_seconds = 0.03
    rig.player.follow(0, True, 120, 1)
    rig.player.play(0, pulse(60))
    rig.run(2)
    assert rig.strikes()[0] == (1.47, 60)


@pytest.mark.parametrize("jitter", [0, 0.001])
def test_midi_clock_through_a_tempo_change(rig, jitter):
    clock, rng = MidiClock(rig.player), random.Random(0)
    times = [1 + min(n, 192) / 48 + max(n - 192, 0) / 36 for n in range(480)]
    due = [(time + rng.uniform(-jitter, jitter), b"\xf8") for time in times]
    due[:0] = [(0.5, b"\xf2\x10\0"), (0.9, b"\xfb")]

    def receive():
        while due and due[0][0] <= rig.now:
            clock.receive(*due.pop(0))

    rig.run(1.5, receive)
    rig.player.play(rig.now, pulse(60), loop=True)
    rig.run(11, receive)
    errors = [abs(seconds - times[96 + 24 * beat]) for beat, (seconds, _) in enumerate(rig.strikes()[:16])]
    assert quantiles(errors, n=10)[-1] < 0.005
    assert rig.player.transport.offset + rig.player.transport.timeline.beat_at(times[400]) == pytest.approx(
        4 + 400 / 24, abs=0.03
    )


def test_a_clock_that_the_daws_own_reports_contradict_stops_leading(rig):
    clock = MidiClock(rig.player)
    clock.receive(0, b"\xfa")
    leading = []
    for number in range(192):
        clock.receive(number / 48, b"\xf8")
        if number % 6 == 5:
            clock.compare(number / 48, 120 if number < 96 else 90)
            leading.append(clock.is_leading(number / 48))
    assert (all(leading[:16]), any(leading[20:])) == (True, False)


PATTERNS = [
    pulse(60),
    pulse(60, beats=3, channel=2),
    pattern((60, -100, 9000), (64, 0, 10), (60, 3800, 2000)),
    pattern((60, -960, 480)),
]
quanta, slots = st.sampled_from([None, "none", "beat", "bar"]), st.integers(1, 2)
actions = st.one_of(
    st.tuples(
        st.just("play"), st.sampled_from(PATTERNS), slots, st.booleans(), quanta, st.sampled_from([None, 5, 999])
    ),
    st.tuples(st.just("swap_after"), slots, st.sampled_from(PATTERNS), st.integers(0, 2)),
    st.tuples(st.just("stop"), st.none() | slots, quanta),
    st.tuples(st.just("follow"), st.booleans(), st.none() | st.floats(20, 300), st.none() | st.floats(-4, 64)),
    st.just(("panic",)),
)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(actions, st.sampled_from([0, 0.01, 0.3, 2.1])), max_size=14), st.sampled_from(["stop", "panic"])
)
def test_every_note_started_is_ended_whatever_happens(script, ending):
    rig = Rig()
    for (name, *arguments), seconds in [*script, ((ending,), 0.02)]:
        getattr(rig.player, name)(rig.now, *arguments)
        rig.run(seconds)
    assert not rig.hanging()
    assert rig.player.is_idle
    assert [seconds for seconds, _, _ in rig.sent] == sorted(seconds for seconds, _, _ in rig.sent)

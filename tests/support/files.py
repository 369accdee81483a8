"""MIDI files as other programs save them, and a request at each door."""

from contextlib import redirect_stdout
from io import StringIO

import mido

import motifbridge
from motifbridge import Clip, Note
from motifbridge.cli.main import main
from tests.support.music import BAR

TRIADS = [(48, 60, 64, 67), (45, 60, 64, 69), (41, 60, 65, 69), (43, 59, 62, 67)]


def beat(bars=4):
    pattern = {36: (0, 1920), 38: (960, 2880), 42: range(0, BAR, 480)}
    return [Note(p, bar * BAR + t, 240, 100) for bar in range(bars) for p, ticks in pattern.items() for t in ticks]


def chords(bars=4, duration=BAR):
    return [Note(pitch, bar * BAR, duration) for bar in range(bars) for pitch in TRIADS[bar % 4]]


def bass(bars=4):
    return [Note(TRIADS[bar % 4][0] - 12, bar * BAR + t, 900) for bar in range(bars) for t in range(0, BAR, 960)]


def control(tick, number, value, channel=0):
    return tick, mido.Message("control_change", channel=channel, control=number, value=value)


def bend(tick, amount, channel=0):
    return tick, mido.Message("pitchwheel", channel=channel, pitch=amount)


def program(number, channel=0, tick=0):
    return tick, mido.Message("program_change", channel=channel, program=number)


def meta(kind, tick=0, **fields):
    return tick, mido.MetaMessage(kind, **fields)


def keys(notes, channel=0):
    releases = [(n.end, mido.Message("note_off", channel=channel, note=n.pitch)) for n in notes]
    return releases + [
        (n.start, mido.Message("note_on", channel=channel, note=n.pitch, velocity=n.velocity)) for n in notes
    ]


def track(name, *events, end=0):
    """Each event is (tick, message). A name's characters stand for its bytes."""
    messages, before = mido.MidiTrack([mido.MetaMessage("track_name", name=name)] * bool(name)), 0
    for tick, message in sorted(events, key=lambda event: event[0]):
        messages.append(message.copy(time=tick - before))
        before = tick
    messages.append(mido.MetaMessage("end_of_track", time=max(end - before, 0)))
    return messages


def save(path, *tracks):
    mido.MidiFile(type=int(len(tracks) > 1), ticks_per_beat=960, tracks=list(tracks)).save(path)
    return path


def command(*words):
    """What it prints."""
    with redirect_stdout(StringIO()) as printed:
        main([str(word) for word in words])
    return printed.getvalue()


def in_python_and_over_osc(client, operation, clip, **values):
    """The takes, which must be the same at both doors."""
    values = {"seed": 1} | values
    takes, answered = getattr(motifbridge, operation)(clip, **values), client.request(operation, clip, **values).takes
    assert [(t.clip, t.spans, t.label) for t in answered] == [(t.clip, t.spans, t.label) for t in takes]
    return takes


def at_every_door(client, operation, path, **values):
    """The first take of a file; the command's is written beside it as take.mid."""
    (take,) = in_python_and_over_osc(client, operation, Clip.read(path), **values)
    options = [word for name, value in ({"seed": 1} | values).items() for word in (f"--{name}", value)]
    command(operation, path, "-o", path.with_name("take.mid"), "--overwrite", *options)
    assert sorted(Clip.read(path.with_name("take.mid")).parts) == sorted(take.clip.parts)
    return take


def value_at(path, tick, kind, number=None):
    """The last controller value, bend or program that was sent by that tick."""
    file, found = mido.MidiFile(path), None
    for messages in file.tracks:
        time = 0
        for message in messages:
            time += message.time * 960 / file.ticks_per_beat
            if time <= tick and message.type == kind and getattr(message, "control", None) == number:
                found = getattr(message, {"control_change": "value", "pitchwheel": "pitch"}.get(kind, "program"))
    return found

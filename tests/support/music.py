"""Clips and files for tests, made on the spot."""

import random

import mido
from hypothesis import strategies as st

from motifbridge import Clip, Meter, Note
from motifbridge.examples import PIANO

BAR = 3840
SCALE = (60, 62, 64, 65, 67, 69, 71, 72)


def tune(bars, meter="4/4", every=480, seed=0, pitches=SCALE):
    meter, rng = Meter.parse(meter), random.Random(seed)
    length = meter.start(bars + 1)
    return Clip(
        [Note(rng.choice(pitches), t, min(every, length - t), 80) for t in range(0, length, every)], meter=meter
    )


def played(clip=PIANO, looseness=38, seed=0):
    """As if played in: 20 ms loose at 120 bpm, with velocities from 30 to 110."""
    rng = random.Random(seed)
    notes = [
        Note(n.pitch, n.start + rng.randint(-looseness, looseness), int(n.duration * 0.8), rng.randint(30, 110))
        for n in clip.notes
    ]
    return Clip(notes, meter=clip.meter, length=clip.length)


def restrikes(notes):
    """Pairs of one pitch that sound at once."""
    return [
        (a, b)
        for i, a in enumerate(notes)
        for b in notes[i + 1 :]
        if a.pitch == b.pitch and a.start < b.end and b.start < a.end
    ]


@st.composite
def clips(draw, max_bars=8):
    """Any meter, grid and texture, quantised or played, with no pitch struck while it sounds."""
    meter = Meter.parse(draw(st.sampled_from(["4/4", "3/4", "6/8", "7/8", "2/2", "5/4 4/4 3/8 2/4", "12/8", "7/16"])))
    rng, bars = random.Random(draw(st.integers(0, 10**6))), draw(st.integers(2, max_bars))
    grid, chord, loose = (
        draw(st.sampled_from([240, 320, 480, 960])),
        draw(st.sampled_from([1, 1, 3])),
        draw(st.sampled_from([0, 0, 40])),
    )
    notes = []
    for bar in range(1, bars + 1):
        for start in range(meter.start(bar), meter.start(bar + 1) - 200, grid):
            for pitch in rng.sample(range(48, 84), rng.randint(1, chord)) if rng.random() < 0.7 else ():
                length = (
                    min(grid, meter.start(bar + 1) - start) * (rng.choice([1, 1, 4]) if chord > 1 else 1) - 2 * loose
                )
                note = Note(pitch, start + rng.randint(-loose, loose), length, rng.randint(30, 110))
                notes += [note] * (not restrikes([*notes[-24:], note]))
    return Clip(notes or [Note(60, 0, 240)], meter=meter, length=meter.start(bars + 1))


def midi_bytes(*tracks, division=480, type=1):
    """Each track is raw event bytes, without its end."""
    header = b"MThd\0\0\0\6" + type.to_bytes(2) + len(tracks).to_bytes(2) + division.to_bytes(2, signed=True)
    return header + b"".join(b"MTrk" + (len(track) + 4).to_bytes(4) + track + b"\0\xff\x2f\0" for track in tracks)


def timed_events(path):
    """As mido reads them: for each track, (quarter notes, message) without the end of track."""
    file, tracks = mido.MidiFile(path), []
    for track in file.tracks:
        time, events = 0, []
        for message in track:
            time += message.time
            events += [(time / file.ticks_per_beat, message.copy(time=0))] * (message.type != "end_of_track")
        tracks.append(events)
    return tracks

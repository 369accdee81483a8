"""Drives the fake Live and Max in fake/, as a user would."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from motifbridge.osc import face
from motifbridge.osc.wire import fours, pairs
from motifbridge_models.music.note import Note, in_order
from tests.daw_templates.live.amxd import built
from tests.support.jack import need, wait_until

QUARTER = 960


def live_notes(notes, shift=0, **fields):
    return [
        {"pitch": p, "start_time": start / QUARTER + shift, "duration": ticks / QUARTER, "velocity": v, **fields}
        for p, start, ticks, v in notes
    ]


def notes_of(clip, shift=0):
    """The notes that sound, in ticks."""
    return in_order(
        Note(n["pitch"], round((n["start_time"] - shift) * QUARTER), round(n["duration"] * QUARTER), n["velocity"])
        for n in clip["notes"]
        if not n["mute"]
    )


def as_live_holds(notes):
    """Live cannot overlap two notes of one pitch, so the first ends where the second starts."""
    held, following = [], {}
    for note in reversed(in_order(notes)):
        if (room := following.get(note.pitch, note.end) - note.start) > 0:
            held.append(note._replace(duration=min(note.duration, room)))
            following[note.pitch] = note.start
    return in_order(held)


def on_keys(clip):
    """As the server hears it from the Set's first track, whose name says something of its role."""
    return clip and clip.changed(tracks=(replace(clip.tracks[0], name="Keys"), *clip.tracks[1:]))


class Remote:
    """An object in the fake, whose methods are called by name."""

    def __init__(self, process, name):
        self._process, self._name = process, name

    def __getattr__(self, method):
        def call(*values):
            print(json.dumps([self._name, method, *values]), file=self._process.stdin, flush=True)
            answer = json.loads(self._process.stdout.readline())
            assert not answer["problems"], "\n".join(answer["problems"])
            return answer["result"]

        return call


class Device(Remote):
    @property
    def message(self):
        return self.text("message")

    def set(self, group, **values):
        for name, value in values.items():
            self.use(f"{group}_{name}", value)

    def use(self, control, value):
        """Unfolds it first, if need be."""
        if control not in self.visible():
            self.operate(
                "device_view", "Live" if control.startswith(("loop", "evolve", "respond", "settings")) else "More"
            )
        self.operate(control, value)

    def choose(self, operation, **own):
        self.operate("device_operation", face.title(operation))
        self.set(operation, **own)

    def click(self, button):
        self.use(button, 1)

    def press(self, button):
        """For a button that answers at once."""
        self.click(button)
        return self.message

    def wait_for(self, words):
        try:
            wait_until(lambda: words in self.message, 120)
        except AssertionError:
            raise AssertionError(f"waited for {words!r}, but the device says {self.message!r}") from None
        return self.message

    def outcome(self):
        wait_until(lambda: not self.message.endswith("..."), 120)
        return self.message

    def generate(self):
        self.click("takes_generate")
        return self.outcome()


class Studio:
    """A Set with one MIDI track, "Keys"."""

    def __init__(self, process, port, song, network):
        self._process, self.port, self.devices = process, port, []
        self.host, self.set, self.network = (Remote(process, name) for name in ("host", "set", "network"))
        self.host.open(port, song, network)
        self.track = self.set.addTrack({"name": "Keys"})

    def load(self, track=None, frozen=None, **options):
        frozen = frozen or built(self.port)
        self.devices.append(
            Device(self._process, self.host.load(frozen.patcher, frozen.scripts, track or self.track, options))
        )
        return self.devices[-1]

    def connected(self, track=None, **options):
        device = self.load(track, **options)
        wait_until(lambda: "is ready" in device.text("server") or self.host.advance(1, True))
        return device

    def add(self, clip, track=None, shift=0, extra=(), select=True, **fields):
        beats, unit = clip.meter.signature(1)
        shape = {"name": "Tune", "start": shift, "end": shift + clip.length / QUARTER}
        meter = {"signature_numerator": beats, "signature_denominator": unit}
        notes = [*live_notes(clip.notes, shift), *extra]
        id = self.set.addClip(track or self.track, {"notes": notes} | shape | meter | fields)
        if select:
            self.set.select(id)
        return id

    def clips(self):
        return [
            clip | {"track": track["name"], "scene": scene}
            for track in self.set.tracks()
            for scene, clip in [
                *((None, clip) for clip in track["arrangement_clips"]),
                *enumerate(slot["clip"] for slot in track["clip_slots"]),
            ]
            if clip
        ]

    def clip(self, id_or_name):
        (found,) = (clip for clip in self.clips() if id_or_name in (clip["id"], clip["name"]))
        return found

    def select_notes(self, id, test):
        self.set.select(id, [note["note_id"] for note in self.clip(id)["notes"] if test(note)])

    def sent(self, address):
        """The values of each such message, with its id."""
        return [{"id": m[1], **pairs(m[2:])} for m in self.network.log("sent") if m[0] == address]

    def sent_part(self, id, part):
        chunks = {m[2]: m[5:] for m in self.network.log("sent") if m[:2] == ["/notes", id] and m[4] == part}
        return [Note(*four) for chunk in chunks.values() for four in fours(chunk)]

    def received(self, address, id):
        return [m[2:] for m in self.network.log("received") if m[:2] == [address, id]]

    def answered(self, address):
        """Waits for the server to accept the last such message, and returns that message's values."""
        values = self.sent(address)[-1]
        wait_until(lambda: self.received("/done", values["id"]) or self.received("/error", values["id"]), 120)
        assert not self.received("/error", values["id"])
        return values

    def live_errors(self):
        return [line for device in self.devices for line in device.maxWindow() if line.startswith("error")]


@contextmanager
def open_studio(port, network=None, **song):
    need("node")
    command = ["node", str(Path(__file__).with_name("fake") / "host.js")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        yield Studio(process, port, song, network or {})

"""A real Ardour that runs Lua on request, with the template installed in a home of its own."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from motifbridge.daw_templates.ardour.build import files
from motifbridge.daw_templates.lua import literal
from motifbridge_models.music.files import write_whole
from tests.support.jack import need, wait_until

RIG = Path(__file__).with_name("rig.lua")
BAR = 7680  # of 4/4, in Ardour's ticks


class Ardour:
    def __init__(self, home, process):
        self.home, self.process = home, process

    def run(self, source):
        self.start(source)
        return self.finish()

    def start(self, source):
        write_whole(self.home / "chunk", source.encode())

    def finish(self):
        result = self.home / "result"
        wait_until(lambda: result.exists() or self.process.poll() is not None, 120)
        assert result.exists(), (self.home / "log").read_text()[-3000:]
        outcome = json.loads(result.read_bytes())
        result.unlink()
        assert outcome["ok"], outcome["value"]
        return outcome.get("value")

    def call(self, function, *arguments):
        return self.run(f"return rig.{function}({', '.join(map(literal, arguments))})")

    def act(self, command, *answers):
        """Runs an action, and gives each dialog that it opens the next of `answers`."""
        return self.call("act", f"motifbridge_{command}" if command else "motifbridge", answers)

    def add(self, name, clip, at=0, channel=0):
        """A track with one region, both of this name. The clip's bar 1 is at `at`."""
        start = min([0, *(2 * note.start for note in clip.notes)])
        self.call("add_region", name, at + start, 2 * clip.length - start, placed(clip.notes, -start, channel))

    def select(self, *regions, tracks=(), ranges=()):
        self.call("select", [(r, r) if isinstance(r, str) else r for r in regions], tracks, ranges)

    def regions(self, track):
        return {region["name"]: region | {"notes": sorted(region["notes"])} for region in self.call("regions", track)}

    def band(self, at, bars):
        """What sounds in those bars, by track."""
        heard = {name: self.sounding(name) for name in self.call("track_names")}
        heard = {name: [n for n in notes if at - 240 <= n[1] < at + bars * BAR] for name, notes in heard.items()}
        return {name: notes for name, notes in heard.items() if notes}

    def sounding(self, track):
        return sorted(note for region in self.call("regions", track) if not region["muted"] for note in region["notes"])


def placed(notes, at=0, channel=0):
    """The server's notes as Ardour has them."""
    return sorted([note.pitch, at + 2 * note.start, 2 * note.duration, note.velocity, channel] for note in notes)


def install(home, port, build=files):
    for relative, data in build(port).items():
        path = home / ".config" / "ardour7" / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


@contextmanager
def started(home, command, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            command,
            stdout=log,
            stderr=log,
            stdin=subprocess.DEVNULL,
            env=environment | {"HOME": str(home), **variables},
        )
    try:
        yield Ardour(home, process)
    finally:
        process.kill()
        process.wait()


@contextmanager
def headless(home, port, backend="None (Dummy)", name="ardour"):
    need("ardour7-lua")
    install(home, port)
    (home / "main.lua").write_text(f"""
        AudioEngine:set_backend({literal(backend)}, {literal(name)}, "")
        create_session({literal(str(home / "session"))}, "session", 48000)
        dofile({literal(str(RIG))})
        dofile, require, package, debug, rawget, rawset, coroutine = nil -- as in the editor's own interpreter
        while Session do rig.serve({literal(str(home))}) sleep(0.005) end
    """)
    with started(home, ["ardour7-lua", home / "main.lua"]) as ardour:
        ardour.run("return")  # it has started
        yield ardour
        ardour.run("close_session()")
        ardour.process.wait(30)


def record(ardour, track, source):
    """Arms a track on a JACK port, and returns once Ardour is rolling."""
    ardour.run(f"""
        local track = rig.track({literal(track)})
        for tries_left = 50, 0, -1 do -- JACK may not have a new track's port yet
            if track:input():midi(0):connect({literal(source)}) == 0 then break end
            assert(tries_left > 0, "cannot connect")
            sleep(0.1)
        end
        track:rec_enable_control():set_value(1, PBD.GroupControlDisposition.NoGroup)
        repeat sleep(0.05) until track:rec_enable_control():get_value() == 1
        sleep(0.3)
        Session:maybe_enable_record(false)
        Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)
        repeat sleep(0.01) until Session:transport_sample() > 24000 -- a note at the very start can be lost
    """)


def stop(ardour, track):
    """Returns the name of the region that was recorded."""
    ardour.run("Session:request_stop(false, false, ARDOUR.TransportRequestSource.TRS_UI)")
    wait_until(lambda: ardour.run(f"return Session:transport_stopped() and #rig.regions({literal(track)}) > 0"))
    ardour.run("Session:disable_record(false, true)")
    return next(iter(ardour.regions(track)))

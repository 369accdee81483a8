"""Ardour with its windows, on a display of its own, with the installed scripts assigned as a user would have them."""

import os
import subprocess
from base64 import b64encode
from contextlib import contextmanager

from motifbridge.daw_templates.lua import quote
from tests.daw_templates.ardour.rig import RIG, started
from tests.support.jack import need

_SIGNALS, _TIMER_S, _TIMER_DS = 49, 46, 47  # LuaSignal's numbers in Ardour 7.3
_CONFIG = """<Ardour>
  <Config><Option name="try-autostart-engine" value="1"/><Option name="hide-dummy-backend" value="0"/></Config>
  <Extra><AudioMIDISetup><EngineStates>
    <State backend="None (Dummy)" driver="Normal Speed" device="Silence" input-device="" output-device=""
      sample-rate="48000" buffer-size="1024"
      n-periods="0" input-latency="0" output-latency="0" input-channels="0" output-channels="0" active="1"
      midi-option="No MIDI I/O" use-buffered-io="0" lru="1"><MIDIDevices/></State>
  </EngineStates></AudioMIDISetup></Extra>
</Ardour>"""


def _assigned(name, source):
    """A script as Ardour saves it. Its factory may be source text as well as bytecode."""
    factory = f"local function ardour() end\n{source}\nreturn factory()"
    return f"{{n={quote(name)}, s={quote(source)}, f={quote(factory)}, c='', a={{}}}}"


def _hook(number, name, source, signal):
    state = b64encode(f"s = {_assigned(name, source)}".encode()).decode()
    signals = f"{1 << signal:0{_SIGNALS}b}"
    return f'<LuaCallback lua="Lua 5.3" id="{number}" name="{name}" signals="{signals}">{state}</LuaCallback>'


def _configure(home, actions):
    folder = home / ".config" / "ardour7"
    scripts = {path.stem: path.read_text() for path in (folder / "scripts").iterdir()}
    slots = ", ".join(_assigned(name, scripts[f"motifbridge_{name}"]) for name in actions)
    rig = f"""
        ardour {{ ["type"] = "EditorHook", name = "rig" }}
        function factory()
          assert(load({quote(RIG.read_text())}))()
          return function() rig.serve({quote(str(home))}) end
        end"""
    (folder / "ui_scripts").write_text(f"""<UIScripts>
        <ActionScript lua="Lua 5.3">{b64encode(f"scripts = {{{slots}}}".encode()).decode()}</ActionScript>
        <ActionHooks>
          {_hook(900001, "rig", rig, _TIMER_S)}
          {_hook(900002, "transport", scripts["motifbridge_transport"], _TIMER_DS)}
        </ActionHooks></UIScripts>""")
    (folder / ".a7").touch()  # the first-run questions have been answered
    (folder / "instant.xml").write_text("<instant><no-memory-warning/></instant>")
    (folder / "config").write_text(_CONFIG)


@contextmanager
def _display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield f":{process.stdout.readline().strip()}"
        finally:
            process.terminate()


@contextmanager
def with_windows(home, actions):
    """Opens the session that a headless Ardour saved in `home`. Yields Ardour, and a function that runs xdotool."""
    for program in ("ardour", "Xvfb", "xdotool"):
        need(program)
    _configure(home, actions)
    # -a keeps Ardour from asking its website for news.
    command = ["ardour", "-a", "-n", home / "session" / "session.ardour"]
    with _display() as display, started(home, command, DISPLAY=display, LC_ALL="C.UTF-8") as ardour:

        def xdotool(*arguments):
            environment = os.environ | {"DISPLAY": display}
            return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout

        yield ardour, xdotool

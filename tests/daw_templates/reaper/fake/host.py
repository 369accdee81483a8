"""A fake REAPER that runs the installed scripts, and a user's hands on it."""

import re
import time
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from motifbridge.daw_templates.reaper import build
from motifbridge.operations import OPERATIONS
from motifbridge.osc import face
from motifbridge.osc.wire import fours, pairs

from .api import api_for
from .gfx import VARIABLES, Gfx
from .project import Project
from .relay import Relay
from .strict import Misuse, expose


@dataclass(eq=False)
class Script:
    path: Path
    deferred: list = field(default_factory=list)
    at_exit: object = None
    ends_on_relaunch: bool = False


class Host:
    """`lua` is "lua53" for REAPER 6, or "lua54" for 7. The clock moves only with ticks, so load causes no timeout."""

    def __init__(self, folder, port, lua):
        self.resources = folder
        self.install(build.files(port))
        self.folder, self.lua, self.system = folder / build.FOLDER, lua, "Other"
        self.project = Project()
        self.projects, self.edited_take, self.play_rate, self.midi_inputs = [self.project], None, 1.0, []
        self.clock, self.scripts, self.actions, self.ext_state = time.monotonic(), [], {}, {}
        self.undo_depth, self.frozen, self.can_unpool, self.hides_pools = 0, 0, True, False
        self.relay, self.relay_ids, self.relay_is_deaf, self.sent = None, set(), False, []
        self.window, self.frame, self.keys = None, [], []
        self.density = 1  # 2 on a screen at 200%
        for name, value in {"more": "1", "live": "1", "size": "1500 700"}.items():  # so that every control is in view
            self.ext_state["motifbridge", f"setup.{name}"] = value
        self.answers, self.message_boxes, self.misuses = [], [], []
        self.execute = lambda command, mode: None

    def install(self, files):
        for name, content in files.items():
            (self.resources / name).parent.mkdir(parents=True, exist_ok=True)
            (self.resources / name).write_bytes(content)

    def launch(self, path):
        running = next((script for script in self.scripts if script.path == path), None)
        if running and running.ends_on_relaunch:
            return self._end(running)
        if running or (path.suffix == ".eel" and self.relay):
            raise Misuse(f"{path.name} is still running, so REAPER opens its task control dialog")
        if path.suffix == ".eel":
            self.relay = Relay(self)
            return None
        runtime = import_module(f"lupa.{self.lua}").LuaRuntime(encoding=None, unpack_returned_tuples=True)
        script, variables = Script(path), runtime.table_from(VARIABLES)
        api = api_for(type(runtime.eval(b"print")))(self, script)
        absent = ["set_action_options"] if self.lua == "lua53" else []
        expose(runtime, "reaper", api, self.misuses, self._is_live, absent=absent)
        expose(runtime, "gfx", Gfx(self, variables), self.misuses, self._is_live, variables)
        runtime.execute(b"""python = nil
            local function global(_, name) error("the global " .. name, 2) end
            setmetatable(_G, { __index = global, __newindex = global })""")
        self.scripts.append(script)
        return runtime.execute(path.read_bytes())

    def _is_live(self, pointer):
        return any(project.holds(pointer) for project in self.projects)

    def _end(self, script):
        self.scripts.remove(script)
        if script.at_exit:
            script.at_exit()

    def quit(self):
        for script in list(self.scripts):
            self._end(script)
        if self.relay:
            self.relay.end()

    def tick(self, seconds=0.005):
        self.clock += seconds
        for script in list(self.scripts):
            deferred, script.deferred = script.deferred, []
            for function in deferred:
                function()
            if not script.deferred:
                self._end(script)
        if self.relay and not self.relay.tick():
            self.relay = None
        assert not self.misuses
        assert not re.search(r"\]:\d+:", self.text), "a Lua error was shown"
        assert (self.undo_depth, self.frozen) == (0, 0)
        assert all(take.source.is_sorting for take in self.project.takes if take.source)

    def until(self, condition, step=0.005):
        """`condition` is a function, or text to appear in the panel."""
        deadline = time.monotonic() + 120
        self.tick(step)
        while not (condition in self.text if isinstance(condition, str) else condition()):
            assert time.monotonic() < deadline, f"waited for {condition}; the panel says: {self.text}"
            time.sleep(0.03)
            self.tick(step)

    @property
    def text(self):
        return " ".join(mark.text for mark in self.frame if mark.text)

    def requests(self, name):
        """The values and parts of each such request that went over TCP."""
        found = []
        for _, (id, *arguments) in (message for message in self.sent if message.address == f"/{name}"):
            parts = {}
            for _, chunk in (m for m in self.sent if m.address == "/notes" and m.arguments[0] == id):
                parts.setdefault(chunk[3], []).extend(fours(chunk[4:]))
            found.append((pairs(arguments), parts))
        return found

    def open_panel(self, until="Ready"):
        self.launch(self.folder / build.PANEL)
        self.until(until)

    def close_panel(self):
        self.window = None
        self.until(lambda: not self.scripts and not self.relay)

    def action(self, command):
        self.launch(self.folder / build.action_file(command))
        self.tick()
        self.tick()

    def mark(self, text, nth=0):
        """An operation or a parameter may go by its name in the tables."""
        self.tick()
        if text.islower() and not any(mark.text == text for mark in self.frame):
            text = face.title(text) if text in OPERATIONS else face.label("", text)
        found = [mark for mark in self.frame if mark.text == text]
        assert found, f"{text!r} is not in the panel: {self.text}"
        return found[nth]

    def mouse(self, x, y, buttons):
        self.window[b"mouse_x"], self.window[b"mouse_y"], self.window[b"mouse_cap"] = x, y, buttons
        self.tick()

    def drag(self, start, end, buttons=1):
        for point, held in ((start, buttons), (end, buttons), (end, 0), ((-1, -1), 0)):
            self.mouse(*point, held)

    def click(self, text, nth=0, buttons=1):
        mark = self.mark(text, nth)
        middle = mark.x + mark.w / 2, mark.y + mark.h / 2
        self.drag(middle, middle, buttons)

    def enter(self, name, answer, nth=0):
        """Types into a field, or chooses from its menu."""
        self.answers.append(str(answer))
        self.click(name, nth)
        assert not self.answers

    def slide(self, name, share):
        label = self.mark(name)
        boxes = (m for m in self.frame if m.text is None and m.x < label.x < m.x + m.w and m.y < label.y < m.y + m.h)
        box = max((box for box in boxes if box.h < 30), key=lambda box: box.w)
        self.drag((label.x, label.y), (box.x + share * box.w, label.y))

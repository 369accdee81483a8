"""The `reaper` table of one running script: the project's calls, and those of the application."""

from pathlib import Path

from .project import Item, Project, Take, Track
from .project_api import ItemApi, MidiApi, Proj, TimeApi, TrackApi
from .strict import Misuse

_ITEM_ACTIONS, _PLAY_OR_STOP = (40639, 40129, 41613, 40684), 40044
_UNDO, _REDO = 40029, 40030
_POINTERS = {"ReaProject*": Project, "MediaTrack*": Track, "MediaItem*": Item, "MediaItem_Take*": Take}


def api_for(function_type):
    """Each Lua version has a function type of its own."""

    class ScriptApi(Api):
        def defer(self, function: function_type):
            self._script.deferred.append(function)

        def atexit(self, function: function_type):
            self._script.at_exit = function

    return ScriptApi


class Api(ItemApi, MidiApi, TimeApi, TrackApi):
    def __init__(self, host, script):
        self._host, self._script, self._listed = host, script, (None, [])

    @property
    def _project(self):
        return self._host.project

    def get_action_context(self):
        return False, str(self._script.path), 0, 0

    def set_action_options(self, flags: int):
        self._script.ends_on_relaunch = bool(flags & 1)

    def time_precise(self):
        return self._host.clock

    def GetOS(self):
        return self._host.system

    def EnumProjects(self, index: int, _: str):
        return self._project, ""

    def GetProjectStateChangeCount(self, _: Proj):
        return len(self._project.history)

    def ValidatePtr2(self, project: Proj, pointer: Project | Track | Item | Take, kind: str):
        if kind == "ReaProject*":
            return pointer in self._host.projects
        return type(pointer) is _POINTERS[kind] and (project or self._project).holds(pointer)

    def GetExtState(self, section: str, key: str):
        return self._host.ext_state.get((section.lower(), key.lower()), "")

    def HasExtState(self, section: str, key: str):
        return (section.lower(), key.lower()) in self._host.ext_state

    def SetExtState(self, section: str, key: str, value: str, persist: bool):
        if "\0" in value or (persist and not (value.isascii() and value.isprintable())):
            raise Misuse(f"{value!r} would not survive")
        self._host.ext_state[section.lower(), key.lower()] = value

    def DeleteExtState(self, section: str, key: str, persist: bool):
        self._host.ext_state.pop((section.lower(), key.lower()), None)

    def GetProjExtState(self, _: Proj, section: str, key: str):
        value = self._project.state.get((section.lower(), key.lower()), "")
        return len(value), value

    def SetProjExtState(self, _: Proj, section: str, key: str, value: str):
        self._project.state[section.lower(), key.lower()] = value

    def AddRemoveReaScript(self, add: bool, section: int, path: str, commit: bool):
        """Adding twice gives a second id, which is the worse of what REAPER may do."""
        if not Path(path).is_file():
            return 0
        self._host.actions[id := 60000 + len(self._host.actions)] = section, Path(path)
        return id

    def ReverseNamedCommandLookup(self, id: int):
        return f"RS{id:x}"

    def NamedCommandLookup(self, name: str):
        return next((id for id in self._host.actions if name == f"_RS{id:x}"), 0)

    def Main_OnCommand(self, command: int, flag: int):
        if command in _ITEM_ACTIONS:
            self._item_action(command)
        elif command in (_UNDO, _REDO):
            self._project.undo() if command == _UNDO else self._project.redo()
        elif command == _PLAY_OR_STOP:
            (self.OnStopButton if self.GetPlayStateEx(0) else self.OnPlayButton)()
        else:
            self._host.launch(self._host.actions[command][1])

    def Undo_BeginBlock2(self, _: Proj):
        self._host.undo_depth += 1
        self._before = self._project.snapshot()

    def Undo_EndBlock2(self, _: Proj, label: str, flags: int):
        self._host.undo_depth -= 1
        self._project.history.append((label, self._before))

    def PreventUIRefresh(self, change: int):
        self._host.frozen += change

    def UpdateArrange(self):
        pass

    def GetUserInputs(self, title: str, count: int, captions: str, defaults: str):
        """Modal: time passes and nothing ticks. Without `separator`, what follows a comma is the next field."""
        self._host.clock += 60
        answer = self._host.answers.pop(0)
        return answer is not None, (answer or "").split("\n" if ",separator=\n" in captions else ",")[0]

    def ShowMessageBox(self, message: str, title: str, kind: int):
        self._host.message_boxes.append(message)

    def ExecProcess(self, command: str, milliseconds: int):
        if milliseconds >= 0:
            raise Misuse("waiting would freeze REAPER")
        return self._host.execute(command, milliseconds)

    def GetNumMIDIInputs(self):
        return len(self._host.midi_inputs)

    def GetMIDIInputName(self, device: int, _: str):
        return True, self._host.midi_inputs[device]

"""The files for Ardour's config folder.

Ardour keeps its own copy of a script from the day it is assigned. So each script only loads one of our programs
when it runs, and an upgrade or a new port needs no assigning again.
"""

from pathlib import Path

from motifbridge.operations import OPERATIONS
from motifbridge.osc import DEFAULT_PORT, face
from motifbridge.osc.mailbox import mailbox_folder

from ..lua import bundle, literal, modules, quote
from ..lua.paths import openable

# Each is a function in actions.lua.
COMMANDS = {
    "takes": ("Takes", "Choose among the takes, with what the server said of each"),
    "next_take": ("Next take", "Put the next take in place"),
    "previous_take": ("Previous take", "Put the previous take in place"),
    "audition": ("Audition", "Play the take within its region, through the track"),
    "play": ("Play on the MIDI port", "Have the server play the take within its region"),
    "stop": ("Stop the MIDI port", "Stop what the server is playing"),
    "keep": ("Keep", "Keep the take that is in place, mark its sections, and forget the others"),
    "original": ("Back to the original", "Unmute the original, and take the take away"),
    "status": ("Server status", "Whether the server is there, and its MIDI ports"),
}

_HEADER = """\
ardour {{
  ["type"] = "{kind}",
  name = {name},
  license = "MIT",
  author = "Motifbridge",
  description = {about},
}}
"""
_LOAD = """\
  local function program()
    local folder, home, openable_home = ARDOUR.user_config_directory(-1), {home}, {openable_home}
    if folder:sub(1, #home) == home then folder = openable_home .. folder:sub(#home + 1) end
    local file = assert(io.open(folder .. "/motifbridge/{program}.lua", "rb"))
    local source = file:read("a")
    file:close()
    return assert(load(source, "={program}.lua"))()
  end
"""
_ACTION = """\
function factory()
{load}
  return function()
    -- Ardour unassigns an action that raises an error.
    local ok, problem = pcall(function() program()({command}) end)
    if ok then return end
    LuaDialog.Message("Motifbridge", tostring(problem), LuaDialog.MessageType.Warning, LuaDialog.ButtonType.Close):run()
  end
end
"""
_HOOK = """\
function signals() return LuaSignal.Set():add({{ [LuaSignal.LuaTimerDS] = true }}) end

function factory()
{load}
  local report
  return function()
    report = report or program()
    report()
  end
end
"""


def files(port: int = DEFAULT_PORT) -> dict[str, bytes]:
    titles = {name: (face.title(name), operation.help) for name, operation in OPERATIONS.items()} | COMMANDS
    settings = {
        "port": port,
        "mailbox": openable(mailbox_folder(port)),
        "menu": [{"command": command, "title": title} for command, (title, _) in titles.items()],
    }
    own = modules(__package__) | {"settings": f"return {literal(settings)}"}
    texts = {f"motifbridge/{name}.lua": bundle(own[name], own) for name in ("actions", "transport")}
    texts["scripts/motifbridge.lua"] = _action("menu", "Motifbridge", "Every operation and command, from one window")
    for command, (title, about) in titles.items():
        texts[f"scripts/motifbridge_{command}.lua"] = _action(command, f"Motifbridge: {title}", about)
    header = _header("EditorHook", "Motifbridge: Send transport", "Keeps what the server plays in time with Ardour")
    texts["scripts/motifbridge_transport.lua"] = header + _HOOK.format(load=_load("transport"))
    return {path: text.encode() for path, text in texts.items()}


def _load(program: str) -> str:
    return _LOAD.format(program=program, home=quote(str(Path.home())), openable_home=quote(openable(Path.home())))


def _header(kind: str, name: str, about: str) -> str:
    return _HEADER.format(kind=kind, name=quote(name), about=quote(about)) + "\n"


def _action(command: str, name: str, about: str) -> str:
    body = _ACTION.format(load=_load("actions"), command=quote(command))
    return _header("EditorAction", name, about) + body

"""The files that go into REAPER's resource folder."""

import sys
from importlib import resources

from motifbridge.operations import OPERATIONS
from motifbridge.osc import DEFAULT_PORT
from motifbridge.osc.mailbox import mailbox_folder
from motifbridge.perform.controls import CONTROLS

from ..lua import bundle, literal, modules, quote
from ..lua.paths import openable

FOLDER = "Scripts/Motifbridge"
PANEL = "Motifbridge panel.lua"
RELAY = "Motifbridge relay.eel"
TRACK_TEMPLATE = "Motifbridge.RTrackTemplate"

# The panel's commands that are also actions; each operation is one too.
COMMANDS = ("generate", "next take", "previous take", "original", "listen", "keep", "evolve", "hold", "stop")


def action_file(command: str) -> str:
    return f"Motifbridge - {command}.lua"


def files(port: int = DEFAULT_PORT) -> dict[str, bytes]:
    commands = (*OPERATIONS, *COMMANDS)
    latency = next(parameter for parameter in CONTROLS["settings"].parameters if parameter.name == "latency")
    installed = {
        "port": port,
        "python": sys.executable,
        "mailbox": openable(mailbox_folder(port)),
        "relay": RELAY,
        "actions": [action_file(command) for command in commands],
        "latency": {name: getattr(latency, name) for name in ("name", "kind", "help", "low", "high")}
        | {"label": "Latency"},
    }
    own = {"installed": f"return {literal(installed)}"}
    for package in ("link", "project", "panel"):
        own |= modules(f"{__package__}.{package}")
    scripts = {PANEL: 'require("main")'} | {
        action_file(command): f'require("actions").send({quote(command)}, {quote(PANEL)})' for command in commands
    }
    here = resources.files(__package__)
    return {
        **{f"{FOLDER}/{name}": bundle(f"{main}\n", own).encode() for name, main in scripts.items()},
        f"{FOLDER}/{RELAY}": (here / "link" / "relay.eel").read_bytes(),
        f"TrackTemplates/{TRACK_TEMPLATE}": (here / TRACK_TEMPLATE).read_bytes(),
    }

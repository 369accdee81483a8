"""The DAWs that have a template: where each keeps its files, and what to click once ours are there."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError

from .places import Places


@dataclass(frozen=True)
class Daw:
    name: str
    title: str
    usual_folder: Callable[[Places], Path]
    folder_hint: str
    next_steps: tuple[str, ...]

    def files(self, port: int) -> dict[str, bytes]:
        return import_module(f"motifbridge.daw_templates.{self.name}.build").files(port)

    def find_folder(self, places: Places) -> Path:
        """Never a new one: files in a folder that the DAW does not read would only look installed."""
        if not (folder := self.usual_folder(places)).is_dir():
            advice = f"start {self.title} once, or give its folder with --to ({self.folder_hint})"
            raise MotifbridgeError(f"{self.title} has no folder at {folder}; {advice}")
        return folder


def _live_folder(places: Places) -> Path:
    return (places.documents if places.system == "win32" else places.home / "Music") / "Ableton" / "User Library"


def _ardour_folder(places: Places) -> Path:
    """Each major version has its own; the newest is the one in use."""
    parent = places.home / "Library" / "Preferences" if places.system == "darwin" else places.local_config
    versions = {
        int(version[1]): folder
        for folder in parent.glob("[Aa]rdour*")
        if (version := re.fullmatch(r"[Aa]rdour(\d+)", folder.name)) and int(version[1]) >= 7
    }
    return versions[max(versions)] if versions else parent / "ardour7"


DAWS = {
    daw.name: daw
    for daw in (
        Daw(
            "reaper",
            "REAPER",
            lambda places: places.config / "REAPER",
            "Options > Show REAPER resource path",
            (
                "In REAPER, choose Actions > Show action list > New action > Load ReaScript.",
                "Load Scripts/Motifbridge/Motifbridge panel.lua, and run it.",
                "Click Start server, and select a MIDI item.",
            ),
        ),
        Daw(
            "live",
            "Ableton Live",
            _live_folder,
            "Settings > Library > Location of User Library",
            (
                "Run `motifbridge serve`.",
                "In Live's browser, open User Library > Presets > MIDI Effects > Max MIDI Effect.",
                "Drag Motifbridge onto a MIDI track, and select a clip.",
            ),
        ),
        Daw(
            "ardour",
            "Ardour",
            _ardour_folder,
            "the one that holds Ardour's `config` file, version 7 or later",
            (
                "Run `motifbridge serve`, and start Ardour again if it is open.",
                "Choose Edit > Lua Scripts > Script Manager, select a free action, and click Add/Set.",
                'Choose "Motifbridge", which offers everything. The other actions are shortcuts.',
                "Select a MIDI region, and run the action from Edit > Lua Scripts.",
            ),
        ),
    )
}

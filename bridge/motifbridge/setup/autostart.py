"""The one file that makes each system start the server at login."""

import plistlib
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError, quoted

from .places import Places

NAME = "autostart"
_LABEL = "org.motifbridge.server"


@dataclass(frozen=True)
class LoginItem:
    path: Path
    content: bytes


def login_item(places: Places, serve_options: Sequence[str] = (), python: str = sys.executable) -> LoginItem:
    command = [python, "-P", "-m", "motifbridge", "serve", *serve_options]
    for word in command:
        if re.search(r"[\x00-\x1f]", word):
            raise MotifbridgeError(f"{quoted(word)} holds a control character, which a login item cannot")
    if places.system == "darwin":
        library = places.home / "Library"
        agent = {
            "Label": _LABEL,
            "ProgramArguments": command,
            "RunAtLoad": True,
            "ProcessType": "Interactive",  # or launchd throttles it, and notes come late
            "StandardErrorPath": str(library / "Logs" / "motifbridge.log"),
        }
        return LoginItem(library / "LaunchAgents" / f"{_LABEL}.plist", plistlib.dumps(agent))
    if places.system == "win32":
        startup = places.config / "Microsoft" / "Windows" / "Start Menu" / "Programs" / "Startup"
        start = f'start "Motifbridge" /min {" ".join(map(_batch_word, command))}'
        return LoginItem(startup / "Motifbridge.cmd", f"@echo off\r\nchcp 65001 >nul\r\n{start}\r\n".encode())
    entry = f"[Desktop Entry]\nType=Application\nName=Motifbridge\nExec={' '.join(map(_desktop_word, command))}\n"
    return LoginItem(places.config / "autostart" / "motifbridge.desktop", entry.encode())


def _batch_word(word: str) -> str:
    if '"' in word:
        raise MotifbridgeError(f"{quoted(word)} holds a double quote, which a Windows login item cannot")
    return '"' + re.sub(r"(\\+)$", r"\1\1", word).replace("%", "%%") + '"'


def _desktop_word(word: str) -> str:
    """Escaped once as an argument, and again as a value in the file."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("\\", "\\\\").replace("%", "%%") + '"'

"""Paths that stock Lua can open. On Windows it reads them in the system's code page, and ours are UTF-8."""

import ctypes
import sys
from pathlib import Path

_LONGEST_PATH = 32_768


def openable(path: Path) -> str:
    """On Windows, the folders up to the last one with an accent take their 8.3 names, which are ASCII."""
    if sys.platform != "win32" or str(path).isascii():
        return str(path)
    accented = next(folder for folder in (path, *path.parents) if not folder.name.isascii() or not folder.name)
    accented.mkdir(parents=True, exist_ok=True)  # only what exists has a short name
    short = ctypes.create_unicode_buffer(_LONGEST_PATH)
    ctypes.windll.kernel32.GetShortPathNameW(str(accented), short, len(short))
    return str(Path(short.value or accented, path.relative_to(accented)))

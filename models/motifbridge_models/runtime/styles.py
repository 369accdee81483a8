"""Where a user's trained styles live. A request names a style, never a path."""

import os
import re
import unicodedata
from pathlib import Path

from platformdirs import user_data_path

from ..music.errors import MotifbridgeError, quoted

_SUFFIX = ".style"
_JOINERS = "\u200c\u200d"
_NAME_BYTES = 240  # a file's name holds 255


def data_folder() -> Path:
    return Path(os.environ.get("MOTIFBRIDGE_HOME") or user_data_path("motifbridge", appauthor=False))


def styles_folder() -> Path:
    return data_folder() / "styles"


def style_path(name: str) -> Path:
    """Names differ by more than case, as files do on macOS and Windows."""
    name = unicodedata.normalize("NFKC", name).strip().lower()
    # Many scripts write vowels and tones as marks on a letter, or need joiners, and `\w` matches neither.
    letters = "".join("a" if unicodedata.category(sign)[0] == "M" or sign in _JOINERS else sign for sign in name[1:])
    if not re.fullmatch(r"\w[\w -]{0,63}", name[:1] + letters) or len(name.encode()) > _NAME_BYTES:
        raise MotifbridgeError(f"style is {quoted(name)}; use up to 64 letters, digits, spaces and hyphens")
    return styles_folder() / f"{name}{_SUFFIX}"


def style_names() -> list[str]:
    return sorted(path.stem for path in styles_folder().glob(f"*{_SUFFIX}"))


def existing_style(name: str) -> Path:
    if not (path := style_path(name)).is_file():
        known = f"use {', '.join(names)}" if (names := style_names()) else "none is trained yet"
        raise MotifbridgeError(f"there is no style {quoted(name)}; {known} (see `motifbridge train --help`)")
    return path

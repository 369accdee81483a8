"""Writing a file so that a failure leaves nothing half-written."""

import secrets
from pathlib import Path

from .errors import MotifbridgeError

MIDI_SUFFIXES = (".mid", ".midi", ".kar", ".rmi", ".smf")


def write_whole(path: Path, data: bytes, *, overwrite: bool = True) -> None:
    """Raises FileExistsError if the file exists and `overwrite` is off."""
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.write_bytes(data)
        if not overwrite:
            path.touch(exist_ok=False)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_user_file(path: Path, data: bytes, overwrite: bool) -> None:
    try:
        write_whole(path, data, overwrite=overwrite)
    except FileExistsError:
        advice = "choose another name, or allow it (--overwrite; in Python, overwrite=True)"
        raise MotifbridgeError(f"{path} exists; {advice}") from None
    except OSError as error:
        raise MotifbridgeError(f"cannot write {path}: {error.strerror}") from None

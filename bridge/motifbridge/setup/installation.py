"""Writes files into a folder that is not ours. A receipt of their hashes tells our old files from the user's edits."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.files import write_whole
from motifbridge_models.runtime.styles import data_folder


@dataclass(frozen=True)
class Receipt:
    name: str  # a DAW's, or "autostart"
    folder: str
    port: int
    hashes: dict[str, str]


@dataclass(frozen=True)
class Plan:
    """What installing does, by path within the folder."""

    write: list[str] = field(default_factory=list)  # missing, or ours and out of date
    remove: list[str] = field(default_factory=list)  # ours, and no longer shipped
    edited: list[str] = field(default_factory=list)  # not as we left them, and so never touched


def receipts() -> list[Receipt]:
    return [receipt for path in sorted(_receipts_folder().glob("*.json")) if (receipt := _read(path))]


def plan(name: str, folder: Path, files: Mapping[str, bytes]) -> Plan:
    ours, steps = _our_hashes(name, folder), Plan()
    for relative in sorted({*files, *ours}):
        path = folder / relative
        present = _hash(path.read_bytes()) if path.exists() else None
        wanted = _hash(files[relative]) if relative in files else None
        if present == wanted:
            continue
        if present and present != ours.get(relative):
            steps.edited.append(relative)
        else:
            (steps.write if wanted else steps.remove).append(relative)
    return steps


def install(name: str, folder: Path, files: Mapping[str, bytes], port: int) -> Plan:
    """With no files, this uninstalls."""
    steps, receipt = plan(name, folder, files), _receipt_path(name, folder)
    for relative in (*steps.write, *steps.remove):
        _change(folder / relative, files.get(relative))
    # An edited file keeps its old hash, so it is ours again if the edit is undone.
    hashes = {relative: _hash(data) for relative, data in files.items()}
    hashes |= {relative: old for relative, old in _our_hashes(name, folder).items() if relative in steps.edited}
    if hashes:
        receipt.parent.mkdir(parents=True, exist_ok=True)
        write_whole(receipt, json.dumps(asdict(Receipt(name, str(folder.resolve()), port, hashes)), indent=1).encode())
    else:
        receipt.unlink(missing_ok=True)
    return steps


def _change(path: Path, data: bytes | None) -> None:
    try:
        if data is None:
            return path.unlink()
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
    except OSError as error:  # Windows lets nobody replace an open file
        advice = "; if the DAW has it open, close the DAW and run this again" * isinstance(error, PermissionError)
        raise MotifbridgeError(f"cannot change {path}: {error.strerror}{advice}") from None


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def _receipts_folder() -> Path:
    return data_folder() / "installed"


def _receipt_path(name: str, folder: Path) -> Path:
    return _receipts_folder() / f"{name}-{_hash(bytes(folder.resolve()))[:12]}.json"


def _our_hashes(name: str, folder: Path) -> dict[str, str]:
    return receipt.hashes if (receipt := _read(_receipt_path(name, folder))) else {}


def _read(path: Path) -> Receipt | None:
    """Without a readable receipt, every file that differs counts as the user's."""
    try:
        return Receipt(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None

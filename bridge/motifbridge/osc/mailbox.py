"""OSC through files, for scripts that have no sockets: REAPER's fallback, and Ardour's way to hear replies.

A client renames each batch of length-prefixed packets to `<client>.<n>.in`, and finds ours as
`<client>.<n>.out`; both count n from 0. The folder is the user's own, and closed to other users.
"""

import asyncio
import logging
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.files import write_whole
from motifbridge_models.runtime.styles import data_folder

from .. import limits
from .framing import Framing
from .sockets import Peer
from .wire import error_packet

log = logging.getLogger(__name__)

_LETTER = re.compile(r"([A-Za-z0-9_-]{1,64})\.(\d{1,9})\.in")
_BUSY_POLL_SECONDS, _IDLE_POLL_SECONDS, _BUSY_SECONDS = 0.01, 0.1, 60
_STALE_SECONDS = 10  # a request that waited longer was meant for a server that has gone


def mailbox_folder(port: int) -> Path:
    return data_folder() / "mailbox" / str(port)


@dataclass(eq=False)
class MailPeer:
    folder: Path
    name: str
    sent: int = 0
    host: str = "127.0.0.1"

    def send(self, packets: Sequence[bytes]) -> None:
        try:
            if not self.folder.is_dir():
                _make(self.folder)
            write_whole(self.folder / f"{self.name}.{self.sent}.out", b"".join(map(Framing().frame, packets)))
            self.sent += 1
        except OSError as error:
            log.warning("cannot answer in the mailbox %s: %s", self.folder, error.strerror)


async def watch_mailbox(port: int, handle: Callable[[bytes, Peer], None]) -> None:
    """The folder is made again whenever it is gone, as after a clean-up of the disk."""
    folder, peers, warned = mailbox_folder(port), dict[str, MailPeer](), False
    try:
        while True:
            try:
                _make(folder)
                await _watch(folder, peers, handle)
            except OSError as error:
                if not warned and not isinstance(error, FileNotFoundError):
                    log.warning("the file mailbox %s is off until it can be opened: %s", folder, error.strerror)
                    warned = True
                await asyncio.sleep(_IDLE_POLL_SECONDS)
    finally:
        with suppress(OSError):
            for path in folder.iterdir():
                path.unlink()
            folder.rmdir()


def _make(folder: Path) -> None:
    for level in (folder.parent, folder):
        level.mkdir(0o700, parents=True, exist_ok=True)
        level.chmod(0o700)


async def _watch(folder: Path, peers: dict[str, MailPeer], handle: Callable[[bytes, Peer], None]) -> None:
    busy_until = 0.0
    while True:
        for name, _, path in _letters(folder):
            peers[name] = peer = peers.pop(name, None) or MailPeer(folder, name)
            for forgotten in list(peers)[: -limits.UNFINISHED_REQUESTS]:
                del peers[forgotten]
            busy_until = time.monotonic() + _BUSY_SECONDS
            await _deliver(path, peer, handle)
        await asyncio.sleep(_BUSY_POLL_SECONDS if time.monotonic() < busy_until else _IDLE_POLL_SECONDS)


def _letters(folder: Path) -> list[tuple[str, int, Path]]:
    """In order. Whatever has lain unread for too long is thrown away."""
    letters = []
    for path in folder.iterdir():
        with suppress(OSError):  # its owner may take it at any moment
            letter = _LETTER.fullmatch(path.name)
            if time.time() - path.stat().st_mtime > (_STALE_SECONDS if letter else limits.KEPT_SECONDS):
                path.unlink()
            elif letter:
                letters.append((letter[1], int(letter[2]), path))
    return sorted(letters)


async def _deliver(path: Path, peer: MailPeer, handle: Callable[[bytes, Peer], None]) -> None:
    try:
        with path.open("rb") as file:
            data = file.read(limits.UNFINISHED_BYTES)
        path.unlink()
        for packet in Framing().packets(data):
            handle(packet, peer)
            await asyncio.sleep(0)
    except MotifbridgeError as error:
        peer.send([error_packet("", error)])
    except OSError:
        return  # withdrawn, or on Windows still open: the next look decides

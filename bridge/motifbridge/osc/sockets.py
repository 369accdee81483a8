"""One port, over UDP and TCP. Packets go to a handler together with the peer to answer."""

from __future__ import annotations

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Protocol

from motifbridge_models.music.errors import MotifbridgeError

from .. import limits
from .framing import Framing
from .wire import error_packet

_UDP_BUFFER_BYTES = 4 * 2**20
_LINGER_SECONDS = 10
_BURST, _PAUSE_SECONDS = 24, 0.003  # a receiver's default buffer holds about 90 chunks


class Peer(Hashable, Protocol):
    @property
    def host(self) -> str: ...

    def send(self, packets: Sequence[bytes]) -> None: ...


@dataclass(frozen=True)
class UdpPeer:
    udp: socket.socket
    host: str
    port: int

    def send(self, packets: Sequence[bytes], first: int = 0) -> None:
        for packet in packets[first : first + _BURST]:
            with suppress(OSError):  # a datagram may be lost; the client can ask again
                self.udp.sendto(packet, (self.host, self.port))
        if first + _BURST < len(packets):
            asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self.send, packets, first + _BURST)


@dataclass(frozen=True)
class TcpPeer:
    writer: asyncio.StreamWriter
    framing: Framing
    host: str

    def send(self, packets: Sequence[bytes]) -> None:
        if self.writer.transport.get_write_buffer_size() > limits.UNSENT_BYTES:
            self.writer.transport.abort()
        if not self.writer.is_closing():
            self.writer.write(b"".join(map(self.framing.frame, packets)))


class Sockets:
    def __init__(self, handle: Callable[[bytes, Peer], None]) -> None:
        self._handle = handle
        self._heard: dict[TcpPeer, float] = {}

    async def _receive(self, udp: socket.socket) -> None:
        """Not a datagram transport: on Windows, early 3.11 and 3.12 stop reading after a reply to a closed port."""
        while True:
            with suppress(OSError):
                data, address = await asyncio.get_running_loop().sock_recvfrom(udp, 2**16)
                self._handle(data, UdpPeer(udp, *address[:2]))
            await asyncio.sleep(0)

    def at_port(self, peer: Peer, port: int) -> Peer:
        """The sender's host over UDP; a reply never goes to a host that a message names."""
        return UdpPeer(self._udp, peer.host, port)

    async def _accept(self, tcp: socket.socket) -> None:
        """Not asyncio's server: on Windows it stops listening for good when a client resets before it is accepted."""
        conversations: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly
        while True:
            try:
                connection, address = await asyncio.get_running_loop().sock_accept(tcp)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                reader, writer = await asyncio.open_connection(sock=connection)
            except OSError:
                await asyncio.sleep(_PAUSE_SECONDS)  # some faults last, such as too many open files
                continue
            conversations.add(task := asyncio.create_task(self._converse(reader, writer, address[0])))
            task.add_done_callback(conversations.discard)

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, host: str) -> None:
        peer = TcpPeer(writer, Framing(), host)
        if len(self._heard) >= limits.CONNECTIONS:  # the quietest goes, so silent clients lock nobody out
            quietest = min(self._heard, key=self._heard.__getitem__)
            full = MotifbridgeError(f"closed as the quietest of {limits.CONNECTIONS} connections, the limit", "limit")
            quietest.send([error_packet("", full)])
            quietest.writer.close()
            del self._heard[quietest]
        self._heard[peer] = 0
        try:
            while (data := await reader.read(2**14)) and peer in self._heard:
                self._heard[peer] = asyncio.get_running_loop().time()
                for packet in peer.framing.packets(data):
                    self._handle(packet, peer)
                    await asyncio.sleep(0)  # a flood from one client takes turns with the others
            if peer in self._heard:  # a client may close its sending half and still wait; it is the first to make room
                self._heard[peer] = -1
                await asyncio.sleep(_LINGER_SECONDS)
        except MotifbridgeError as error:
            peer.send([error_packet("", error)])
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            self._heard.pop(peer, None)
            writer.close()

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[int]:
        """Yields the port, which the system chooses if `port` is 0."""
        udp, tcp = _bind(host, port)
        udp.setblocking(False)
        tcp.setblocking(False)
        self._udp, tasks = udp, [asyncio.create_task(self._receive(udp)), asyncio.create_task(self._accept(tcp))]
        try:
            yield tcp.getsockname()[1]
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            udp.close()
            tcp.close()
            for peer in list(self._heard):
                peer.writer.transport.abort()


def _bind(host: str, port: int, tries: int = 8) -> tuple[socket.socket, socket.socket]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    udp = socket.socket(family, socket.SOCK_DGRAM)
    try:
        with suppress(OSError):
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _UDP_BUFFER_BYTES)
        udp.bind((host, port))
        return udp, socket.create_server((host, udp.getsockname()[1]), family=family)
    except OSError as error:
        udp.close()
        if error.errno != errno.EADDRINUSE:
            raise MotifbridgeError(f"cannot listen on {host}:{port}: {error.strerror}") from None
        if port == 0 and tries:
            return _bind(host, port, tries - 1)
        raise MotifbridgeError(f"port {port} is in use", "port") from None

"""One port, over UDP and TCP. Packets go to a handler together with the peer to answer."""

from __future__ import annotations

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol

from motifbridge_models.music.errors import MotifbridgeError

from .. import limits
from .framing import Framing
from .wire import error_packet

_UDP_BUFFER_BYTES = 4 * 2**20
_BURST, _PAUSE_SECONDS = 24, 0.003  # a receiver's default buffer holds about 90 chunks


class Peer(Hashable, Protocol):
    @property
    def host(self) -> str: ...

    def send(self, packets: Sequence[bytes]) -> None: ...


@dataclass(frozen=True)
class UdpPeer:
    transport: asyncio.DatagramTransport
    host: str
    port: int

    def send(self, packets: Sequence[bytes], first: int = 0) -> None:
        if self.transport.is_closing():
            return
        for packet in packets[first : first + _BURST]:
            self.transport.sendto(packet, (self.host, self.port))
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


class Sockets(asyncio.DatagramProtocol):
    def __init__(self, handle: Callable[[bytes, Peer], None]) -> None:
        self._handle = handle
        self._heard: dict[TcpPeer, float] = {}

    def connection_made(self, transport: Any) -> None:
        self._udp = transport

    def datagram_received(self, data: bytes, address: tuple[Any, ...]) -> None:
        self._handle(data, UdpPeer(self._udp, *address[:2]))

    def at_port(self, peer: Peer, port: int) -> Peer:
        """The sender's host over UDP; a reply never goes to a host that a message names."""
        return UdpPeer(self._udp, peer.host, port)

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = TcpPeer(writer, Framing(), (writer.get_extra_info("peername") or ("",))[0])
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
        transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(lambda: self, sock=udp)
        server = await asyncio.start_server(self._converse, sock=tcp)
        try:
            yield tcp.getsockname()[1]
        finally:
            server.close()
            transport.close()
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

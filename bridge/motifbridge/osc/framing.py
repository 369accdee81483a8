"""OSC over a TCP stream: a 32-bit length before each packet (1.0), or SLIP (1.1)."""

from collections.abc import Iterator

from pythonosc import slip

from motifbridge_models.music.errors import MotifbridgeError

from .. import limits


class Framing:
    """The stream's first byte tells which: no allowed length starts with END, "/" or "#"."""

    def __init__(self) -> None:
        self.slip: bool | None = None
        self._buffer = bytearray()

    def frame(self, packet: bytes) -> bytes:
        return slip.encode(packet) if self.slip else len(packet).to_bytes(4) + packet

    def packets(self, data: bytes) -> Iterator[bytes]:
        """Raises when a frame is past the limit, after which the stream cannot be followed."""
        if self.slip is None and data:
            self.slip = data[:1] in (slip.END, b"/", b"#")
        self._buffer += data
        while (packet := self._slip_packet() if self.slip else self._counted_packet()) is not None:
            if packet:
                yield packet

    def _counted_packet(self) -> bytes | None:
        if len(self._buffer) < 4:
            return None
        size = _checked(int.from_bytes(self._buffer[:4]))
        return self._cut(4 + size)[4:] if len(self._buffer) >= 4 + size else None

    def _slip_packet(self) -> bytes | None:
        end = self._buffer.find(slip.END)
        _checked(len(self._buffer) if end < 0 else end)
        if end < 0:
            return None
        return (
            self._cut(end + 1)[:-1]
            .replace(slip.ESC + slip.ESC_END, slip.END)
            .replace(slip.ESC + slip.ESC_ESC, slip.ESC)
        )

    def _cut(self, size: int) -> bytes:
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken


def _checked(size: int) -> int:
    if size > limits.FRAME_BYTES:
        raise MotifbridgeError(f"a TCP frame has {size} bytes or more; the limit is {limits.FRAME_BYTES}", "limit")
    return size

"""One RtMidi port. Its binding is python-rtmidi, or supriya-midi where that has no wheels, as from Python 3.13."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec

APIS = {"alsa": "LINUX_ALSA", "coremidi": "MACOSX_CORE", "windows": "WINDOWS_MM"}


class RtMidiPort:
    """An output or an input. Either binding's failures are raised as OSError."""

    def __init__(self, api: str, client: str, is_input: bool = False) -> None:
        self.name = ""  # of the port, while it is open
        self._is_input = is_input
        is_supriya = not find_spec("rtmidi") and find_spec("supriya_midi")
        self._binding = binding = import_module("supriya_midi" if is_supriya else "rtmidi")
        number = binding.RtMidiAPI[api] if is_supriya else getattr(binding, f"API_{api}")
        with self._os_errors():
            self._port = (binding.MidiIn if is_input else binding.MidiOut)(number, client)

    @contextmanager
    def _os_errors(self) -> Iterator[None]:
        try:
            yield
        except (self._binding.RtMidiError, RuntimeError) as error:
            raise OSError(str(error)) from None

    def existing(self) -> list[str]:
        """The other programs' and devices' ports that this one could open."""
        with self._os_errors():
            return self._port.get_ports()

    def open(self, wanted: str, own_name: str) -> bool:
        """Opens the port that has `wanted` in its name, if there is one: as whole words first, then the shortest."""
        names = self.existing()
        if not (matches := [name for name in names if wanted.casefold() in name.casefold()]):
            return False
        whole = re.compile(rf"{re.escape(wanted)}(?!\w)", re.IGNORECASE)
        best = min(matches, key=lambda name: (not whole.search(name), len(name)))
        self._opened(best, lambda: self._port.open_port(names.index(best), own_name))
        return True

    def open_virtual(self, name: str, shown_as: str) -> None:
        self._opened(shown_as, lambda: self._port.open_virtual_port(name))

    def _opened(self, name: str, open_port: Callable[[], object]) -> None:
        with self._os_errors():
            open_port()
            if self._is_input:
                self._port.ignore_types(True, False, True)  # of system exclusive, clock and sensing, we need the clock
        self.name = name

    def send(self, message: bytes) -> None:
        with self._os_errors():
            self._port.send_message(message)

    def received(self) -> Iterator[bytes]:
        """Polled, because closing a port waits for a callback under way, which waits for Python: for ever."""
        while self.name and (event := self._port.get_message()):
            yield bytes(event[0])

    def close(self) -> None:
        """It can be opened again, unless it was virtual."""
        self.name = ""
        with self._os_errors():
            self._port.close_port()

    def delete(self) -> None:
        """Only this makes a virtual port go."""
        self._port.delete()

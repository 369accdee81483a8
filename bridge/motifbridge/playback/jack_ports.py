"""JACK, sample-accurate: the process callback asks the player for exactly its own period.

libjack ends its threads by cancelling them. One that is cancelled inside Python keeps the GIL, and the
whole process freezes; so no callback of ours may be running when a client is closed.
"""

import logging
import time
from contextlib import suppress
from threading import Event, Thread

from motifbridge_models.music.errors import MotifbridgeError

from .pattern import PORTS
from .player import Player
from .ports import CLIENT, Ports, Receive

log = logging.getLogger(__name__)

_LOST = "the JACK server has gone; the ports return when it does"
_SETTLE_SECONDS = 0.2
_RETRY_SECONDS = 0.5
_LONGEST_PERIOD_SECONDS = 0.3
_CLOSING_PERIODS = 3  # one to write the last notes' ends, and more for others to read them


class JackPorts(Ports):
    system = "jack"

    def __init__(self, player: Player, receive: Receive) -> None:
        super().__init__()
        try:
            import jack
        except (ImportError, OSError):
            raise MotifbridgeError("install and start JACK (apt install jackd2)") from None
        self._jack, self._player, self._receive = jack, player, receive
        self._cycle = (0.0, time.perf_counter())  # the present period's start: on our clock, and on the wall
        self._lost, self._closing, self._cycled = Event(), Event(), Event()
        try:
            self._connect()
        except jack.JackError:
            raise MotifbridgeError("start a JACK server (under PipeWire, run us through pw-jack)") from None
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def now(self) -> float:
        """Counted in JACK's frames, so that it cannot drift from the DAW's audio."""
        seconds, wall = self._cycle
        return seconds + time.perf_counter() - wall

    def _connect(self) -> None:
        self._jack.set_error_function(lambda message: None)  # five lines for a server that is not running
        try:
            client = self._jack.Client(CLIENT, no_start_server=True)
        finally:
            self._jack.set_error_function(None)
        self._outputs = [client.midi_outports.register(name) for name in PORTS]
        self._input = client.midi_inports.register("in")
        self._frame: int | None = None
        self._client = client
        self._rate = client.samplerate
        client.set_process_callback(self._process)
        client.set_shutdown_callback(lambda status, reason: self._lost.set())
        client.activate()
        self.names, self.advice = [port.name for port in (*self._outputs, self._input)], ""

    def _process(self, frames: int) -> None:
        if self._closing.is_set():
            self._cycled.set()
            raise self._jack.CallbackExit
        frame = self._client.last_frame_time
        start = self.now() if self._frame is None else self._cycle[0] + (frame - self._frame) % 2**32 / self._rate
        self._frame, self._cycle = frame, (start, time.perf_counter())
        for offset, data in self._input.incoming_midi_events():
            self._receive(start + offset / self._rate, bytes(data))
        for port in self._outputs:
            port.clear_buffer()
        for seconds, port, message in self._player.render(start + frames / self._rate):
            with suppress(self._jack.JackError):  # a full buffer must not end the callback for good
                offset = round(min(max((seconds - start) * self._rate, 0), frames - 1))
                self._outputs[port].write_midi_event(offset, message)
        self._cycled.set()

    def _watch(self) -> None:
        while self._lost.wait() and not self._closing.is_set():
            log.warning(_LOST)
            self.names, self.advice = [], _LOST
            time.sleep(_SETTLE_SECONDS)
            self._client.close()
            self._lost.clear()
            while self.advice and not self._closing.wait(_RETRY_SECONDS):
                self._player.render(self.now())  # time goes on, and what cannot be heard is dropped
                with suppress(self._jack.JackError):
                    self._connect()
                    log.info("JACK is back: %s", ", ".join(self.names))

    def close(self) -> None:
        for _ in range(0 if self.advice else _CLOSING_PERIODS):
            self._cycled.clear()
            self._cycled.wait(_LONGEST_PERIOD_SECONDS)
        self._cycled.clear()
        self._closing.set()
        self._lost.set()
        self._watcher.join(2)
        if not self.advice:
            self._cycled.wait(_LONGEST_PERIOD_SECONDS)
            time.sleep(_SETTLE_SECONDS)
            self._client.close()

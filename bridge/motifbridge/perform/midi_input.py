"""Sorts what arrives on `in`: clock, triggers on channel 16, and notes to capture."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from inspect import isawaitable

from motifbridge_models.music.errors import MotifbridgeError

from ..job import Job
from ..operations import OPERATIONS
from ..parameters import read_values
from ..playback.voices import CONTROL, NOTE_OFF, NOTE_ON
from .controls import CONTROLS
from .evolve import Steering
from .performance import Performance, Values

log = logging.getLogger(__name__)

TRIGGER_CHANNEL = 15  # from 0
FIRST_NOTE, FIRST_CONTROLLER = 36, 102
ACTIONS = ("evolve", "hold", "original", "keep", "respond", "stop", "vary", "extend", "develop", "panic")
DRIFT_CONTROLLER, BARS_CONTROLLER = 112, 113
ANSWER_SLOT, KEEP_SLOT = 2, 16
_FIRST_BARS = 4  # captured, until the controller says otherwise
_PRESSED = 64  # a controller at this or more


class MidiInput:
    def __init__(self, performance: Performance) -> None:
        self.performance, self._loop = performance, asyncio.get_running_loop()
        self.bars, self.drift = _FIRST_BARS, Steering.drift
        self._tasks: set[asyncio.Task[None]] = set()

    def receive(self, seconds: float, message: bytes) -> None:
        """Called on the ports' thread."""
        performance = self.performance
        with performance.player.lock:
            if message and message[0] >= 0xF0:
                return performance.clock.receive(seconds, message)
            if len(message) != 3 or max(message[1:]) > 127:
                return None
            kind, channel, number, value = message[0] & 0xF0, message[0] & 0x0F, *message[1:]
            struck = kind == NOTE_ON and value > 0
            if struck and performance.player.voices.is_echo(seconds, message):
                return None
            if channel == TRIGGER_CHANNEL and self._trigger(kind, number, value):
                return None
            if kind in (NOTE_ON, NOTE_OFF):
                performance.capture.receive(seconds, channel, number, value * struck)
        return None

    def _trigger(self, kind: int, number: int, value: int) -> bool:
        index = number - (FIRST_CONTROLLER if kind == CONTROL else FIRST_NOTE)
        if kind == CONTROL and number == BARS_CONTROLLER:
            self.bars = 2 ** (value // 32)
        elif kind == CONTROL and number == DRIFT_CONTROLLER:
            self.drift = round(value / 127, 2)
            self._loop.call_soon_threadsafe(self._start, "drift")
        elif kind not in (CONTROL, NOTE_ON, NOTE_OFF) or not 0 <= index < len(ACTIONS):
            return False
        elif kind != NOTE_OFF and value >= (_PRESSED if kind == CONTROL else 1):
            self._loop.call_soon_threadsafe(self._start, ACTIONS[index])
        return True

    def _start(self, action: str) -> None:
        task = asyncio.create_task(self._act(action))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _act(self, action: str) -> None:
        try:
            if isawaitable(pending := self._action(action)()):
                await pending
            log.log(logging.DEBUG if action == "drift" else logging.INFO, "MIDI %s: done", action)
        except MotifbridgeError as error:
            log.info("MIDI %s: %s", action, error)

    def _action(self, action: str) -> Callable[[], Awaitable[None] | None]:
        show = self.performance
        evolution = show.evolutions.get(1)
        actions: dict[str, Callable[[], Awaitable[None] | None]] = {
            "evolve": lambda: show.evolve(
                show.captured(self.bars), _values("evolve", drift=self.drift, quantize="bar")
            ),
            "hold": lambda: show.steer(_values("steer", hold=not (evolution and evolution.steering.hold))),
            "drift": lambda: show.steer(_values("steer", drift=self.drift)) if evolution else None,
            "original": lambda: show.original(_values("original")),
            # With no template to receive a clip, it is played once on the second port for the DAW to record.
            "keep": lambda: show.play(
                show.keep(_values("keep"))[0], _values("play", slot=KEEP_SLOT, port="out2", quantize="bar")
            ),
            "respond": lambda: show.respond(_values("respond", on=not show.responding, bars=self.bars)),
            "vary": lambda: self._answer("vary"),
            "extend": lambda: self._answer("extend"),
            "develop": lambda: self._answer("develop"),
            "stop": lambda: show.stop({}),
            "panic": lambda: show.panic({}),
        }
        return actions[action]

    async def _answer(self, operation: str) -> None:
        show = self.performance
        (take,) = await show.stage.generate(Job.of(OPERATIONS[operation], show.captured(self.bars), {}))
        show.play(take, _values("play", slot=ANSWER_SLOT, quantize="bar"))


def _values(control: str, **given: object) -> Values:
    return read_values(control, CONTROLS[control].parameters, given)

"""`serve`: starts the sockets, the MIDI ports and the worker, and ends them all together."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module

from motifbridge_models.music.errors import MotifbridgeError

from ..perform.midi_input import MidiInput
from ..perform.performance import Performance, Values
from ..perform.stage import Stage
from ..playback.opening import open_ports
from ..playback.player import Player
from ..playback.ports import MidiChoice, Ports
from ..version import VERSION
from ..worker.handle import WorkerHandle
from . import DEFAULT_PORT
from .client import Client
from .dispatch import Dispatch
from .mailbox import watch_mailbox

log = logging.getLogger(__name__)

_SWITCH_SECONDS = 0.0005  # the MIDI thread must not wait Python's usual 5 ms for its turn
_HOLDER_SECONDS = 1.5  # for whatever has our port to say that it is a Motifbridge server


@dataclass(frozen=True)
class Options:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    device: str = "auto"
    midi: MidiChoice = field(default_factory=MidiChoice)
    settings: Values = field(default_factory=dict)


def serve(options: Options) -> None:
    """Blocks until Ctrl-C or SIGTERM."""
    import_module("numpy")  # takes hold arrays; loaded with the first, it would delay that answer and any MIDI
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        asyncio.run(_serve(options))
    except MotifbridgeError as error:
        if error.code == "port":
            raise MotifbridgeError(f"{_holder(options)} has port {options.port}; choose another with --port") from None
        raise


def _holder(options: Options) -> str:
    with suppress(MotifbridgeError, OSError), Client(port=options.port, timeout=_HOLDER_SECONDS) as client:
        return f"another Motifbridge server (process {client.control('status')['pid']})"
    return "another program"


async def _serve(options: Options) -> None:
    worker = WorkerHandle(options.device)
    stage = Stage(Player(), Ports(), partial(worker.run, client="live", live=True))
    performance = Performance(stage)
    performance.settings(options.settings)
    dispatch = Dispatch(worker, performance)
    async with dispatch.sockets.listening(options.host, options.port) as port:
        stage.ports = open_ports(options.midi, stage.player, MidiInput(performance).receive)
        supervisor = asyncio.create_task(worker.supervise())
        mailbox = asyncio.create_task(watch_mailbox(port, dispatch.on_packet))
        loop = asyncio.get_running_loop()
        for name in {"SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"} & set(vars(signal)):
            if name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
                signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(supervisor.cancel))
        log.info("Motifbridge %s is listening on %s:%d (OSC over UDP and TCP)", VERSION, options.host, port)
        log.info("%s", stage.ports.advice or f"MIDI ({stage.ports.system}): {', '.join(stage.ports.names)}")
        worker.device.add_done_callback(lambda device: log.info("the models are warm on %s", device.result()))
        gc.freeze()  # a full collection of the imports would stall the MIDI thread
        try:
            with suppress(asyncio.CancelledError):
                await supervisor
        finally:
            mailbox.cancel()
            performance.stop({})
            stage.ports.close()

"""Routes each OSC message to its operation or control. Addresses match exactly; there are no patterns."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from inspect import isawaitable
from itertools import pairwise

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError, quoted
from motifbridge_models.music.take import Take
from motifbridge_models.runtime.styles import style_names

from .. import limits
from ..job import Job
from ..operations import OPERATIONS, Operation
from ..parameters import Parameter, read_values
from ..perform.controls import CAPTURE, CONTROLS, REQUEST
from ..perform.performance import Performance, Values
from ..version import VERSION
from ..worker.handle import WorkerHandle
from .assembly import CHUNKS, PEDAL, Assembly, Head
from .description import description_packets
from .edits import edit_of, plain
from .lanes import TRACKS
from .packets import MalformedPacket, Message, Value, decode
from .placement import Placement, job_for, place
from .requests import Requests, answer, outcome_of
from .results import Outcome, Result, Results
from .sockets import Peer, Sockets
from .wire import pairs

log = logging.getLogger(__name__)

REPLY_PORT = Parameter("reply_port", "int", "Answer to this UDP port on the sender's host", low=1, high=65535)
# Never answered, so that no two servers can chatter.
_REPLIES = ("/done", "/error", "/take", "/pedal", "/removed", "/operation", "/parameter")
_QUANTA = {"0": "none", "1": "beat", "4": "bar", "off": "none"}
_EVOLVE = Operation("evolve", "", "", "needed", CONTROLS["evolve"].parameters)  # a selection means the same to it
_QUICK_CHUNKS = 64  # checking more notes than these hold takes long enough to be felt by the player's other clients

Handler = Callable[[Values], Outcome | Awaitable[Outcome] | None]


class Dispatch:
    def __init__(self, worker: WorkerHandle, performance: Performance) -> None:
        self.worker, self.performance = worker, performance
        self.sockets, self.results = Sockets(self.on_packet), Results()
        self.requests = Requests(self.results, self._run)
        self._tasks: set[asyncio.Future[Outcome]] = set()
        self._placed: dict[int, Placement] = {}  # by slot, for the loops that a template started
        self._handlers: dict[str, Handler] = {
            "status": self._status,
            "describe": lambda values: None,  # its messages go ahead of its /done
            "cancel": self._cancel,
            "transport": performance.transport,
            "play": self._play,
            "stop": performance.stop,
            "panic": performance.panic,
            "evolve": self._evolve,
            "steer": self._steer,
            "original": performance.original,
            "keep": self._keep,
            "respond": performance.respond,
            "settings": performance.settings,
        }
        assert self._handlers.keys() == CONTROLS.keys(), "each control message needs a handler"

    def on_packet(self, packet: bytes, peer: Peer) -> None:
        try:
            for message in decode(packet):
                if message.address not in _REPLIES:
                    self._on_message(message, peer)
        except MalformedPacket as error:
            self.requests.refuse(error.id, error, peer, "packet")
        except Exception:  # no packet may end the loop that reads the next
            log.exception("a packet could not be handled")

    def _on_message(self, message: Message, peer: Peer) -> None:
        name, id, arguments = message.address[1:], _id(message), message.arguments[1:]
        try:
            # First, so that even a request whose pairs are broken is answered where its sender listens.
            for word, port in pairwise(arguments if name != "notes" else ()):
                if word == REPLY_PORT.name and (not isinstance(port, str) or port.isdigit()):
                    peer = self.sockets.at_port(peer, REPLY_PORT.read(port))
            if not id:
                raise MotifbridgeError(f"the first argument must be an id: 1 to {limits.ID_CHARACTERS} characters")
            if name == "notes":
                return self.requests.on_chunk(id, arguments, peer)
            if name not in OPERATIONS and name not in CONTROLS:
                known = ", ".join(f"/{name}" for name in (*OPERATIONS, *CONTROLS))
                raise MotifbridgeError(f"there is no {quoted(message.address)}; use {known}")
            given = pairs(arguments)
            REPLY_PORT.read(given.pop(REPLY_PORT.name, 1))
            chunks = CHUNKS.read(given.pop("chunks", 0))
            if name in OPERATIONS or (name == "evolve" and (chunks or TRACKS.name in given)):
                return self.requests.on_head(id, Head(name, given, chunks), peer)
            self._start_control(name, id, given, peer)
        except MotifbridgeError as error:
            self.requests.refuse(id, error, peer, quoted(message.address).strip("'"))

    async def _run(self, assembly: Assembly) -> Outcome:
        assert assembly.head
        name, given = assembly.head.name, dict(assembly.head.given)
        given.pop(PEDAL.name, None)  # it is part of the clip
        bars = read_values(name, [CAPTURE], {"capture": given.pop("capture", None) or None}).get("capture")
        operation, placement, places = OPERATIONS.get(name, _EVOLVE), None, list[int]()
        if TRACKS.name in given and bars:  # what was played goes to a new clip, whatever is selected
            placement, clip = Placement(), Clip()
            given = {key: value for key, value in given.items() if key not in (TRACKS.name, "selection", "ruled")}
        elif TRACKS.name in given:
            placement, clip, given = await asyncio.to_thread(lambda: place(operation, assembly.parts(), given))
        elif len(assembly.chunks) > _QUICK_CHUNKS:
            clip, places = await asyncio.to_thread(assembly.clip)
        else:
            clip, places = assembly.clip()
        if name == "evolve":
            return await self._evolve(_read(name, given | {"capture": bars}), clip, placement)
        clip = self._captured(bars, clip) if bars else clip
        job = (job_for if placement else Job.of)(operation, clip, given)
        if places and (lock := job.own.get("lock")):
            in_clip = [places[index] if 0 <= index < len(places) else index for index in lock]
            job = Job.of(operation, clip, given | {"lock": in_clip})
        takes = await self.worker.run(job, assembly.peer)
        if job.play and (advice := self.performance.stage.ports.advice):
            takes = [replace(take, details={**take.details, "not_played": advice}) for take in takes]
        elif job.play:
            self._sound(takes[0], _read("play", {}))
        # The client has never seen captured notes, so a take must bring them all.
        if bars and (takes[0].parts or not placement):
            takes = [take.whole() for take in takes]
        if placed := placement:
            return await asyncio.to_thread(lambda: list[Take](edit_of(take, placed, name) for take in takes))
        return takes

    def _captured(self, bars: int, sent: Clip) -> Clip:
        captured = self.performance.captured(bars)
        return captured.changed(tracks=(captured.tracks[0], *sent.tracks[1:]))

    def _start_control(self, name: str, id: str, given: Mapping[str, Value], peer: Peer) -> None:
        values = _read(name, given)
        if name == "describe":
            peer.send(description_packets(id))
        if len(self._tasks) >= limits.QUEUED and name in ("status", "steer", "evolve", "play"):
            raise MotifbridgeError(f"{limits.QUEUED} control messages are waiting, which is the limit", "busy")
        pending = self._handlers[name](values)
        quiet = name in ("transport", "status")  # templates send these all the time

        def finish(outcome: Outcome | None) -> None:
            if isinstance(outcome, list):  # so that it can be played like any other take
                self.results.make_room()
                self.results.keep(id, Result(b""), outcome)
            answer(peer, id, f"/{name}", outcome or {}, quiet=quiet and not isinstance(outcome, Exception))

        if not isawaitable(pending):
            return finish(pending)
        task = asyncio.ensure_future(pending)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: finish(outcome_of(task, f"/{name}")))
        return None

    async def _status(self, values: Values) -> dict[str, Value]:
        ports, player = self.performance.stage.ports, self.performance.player
        return {
            "version": VERSION,
            "device": await asyncio.shield(self.worker.device),
            "ports": ", ".join(ports.names),
            "midi": ports.advice or ports.system,
            "playing": " ".join(map(str, sorted(player.slots))),
            "evolving": " ".join(map(str, sorted(self.performance.evolutions))),
            "responding": int(self.performance.responding is not None),
            "working": self.worker.load,
            "styles": ", ".join(style_names()),
            "pid": os.getpid(),
        }

    def _cancel(self, values: Values) -> dict[str, Value]:
        return {"cancelled": int(self.requests.cancel(_request(values)))}

    def _play(self, values: Values) -> dict[str, Value] | Awaitable[dict[str, Value]]:
        """A client that cannot hear replies, such as oscsend, may ask before the request is done."""
        if running := self.requests.running(_request(values)):
            return self._play_after(running, values)
        return self._play_now(values)

    async def _play_after(self, running: asyncio.Future[Outcome], values: Values) -> dict[str, Value]:
        await asyncio.wait([running])
        return self._play_now(values)

    def _play_now(self, values: Values) -> dict[str, Value]:
        self._sound(plain(self.results.take(_request(values), values["take"])), values)
        return {"ports": ", ".join(self.performance.stage.ports.names)}

    def _sound(self, take: Take, values: Values) -> None:
        self.performance.play(take, values)
        self._placed.pop(values["slot"], None)

    def _keep(self, values: Values) -> list[Take]:
        takes = self.performance.keep(values)
        placement = self._placed.get(values["slot"]) if values.get("edits") == "sent" else None
        return [edit_of(take, placement or Placement()) for take in takes] if "edits" in values else takes

    async def _steer(self, values: Values) -> dict[str, Value]:
        placement = self._placed.get(values["slot"], Placement())
        gap = placement.gap(values["selection"]) if "selection" in values else None
        await self.performance.steer({"gap": gap, **values} if gap else values)
        return {}

    async def _evolve(
        self, values: Values, clip: Clip | None = None, placement: Placement | None = None
    ) -> dict[str, Value]:
        clip = clip or Clip()
        if "capture" in values:
            clip = self._captured(values["capture"], clip)
        elif "request" in values:
            clip = self.results.take(values["request"], values["take"]).clip
        await self.performance.evolve(clip, values)
        self._placed[values["slot"]] = placement or Placement()
        return {"ports": ", ".join(self.performance.stage.ports.names)}


def _read(control: str, given: Mapping[str, object]) -> Values:
    if (quantum := str(given.get("quantize")).removesuffix(".0")) in _QUANTA:
        given = {**given, "quantize": _QUANTA[quantum]}
    return read_values(control, CONTROLS[control].parameters, given)


def _request(values: Values) -> str:
    if REQUEST.name not in values:
        raise MotifbridgeError("request is missing; give the id of an earlier request")
    return values[REQUEST.name]


def _id(message: Message) -> str:
    """Max and Pure Data turn an id of digits into a number."""
    first = message.arguments[0] if message.arguments else ""
    id = f"{first:.10g}" if isinstance(first, float) else str(first)
    return id if len(id) <= limits.ID_CHARACTERS else ""

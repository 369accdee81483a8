"""Carries out the playing controls, whether they come over OSC or from `in`. For the event loop's thread only."""

import asyncio
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.take import Take

from ..job import asked, described
from ..parts import parse_parts
from ..playback.pattern import PORTS, Pattern, Route
from .capture import Capture
from .evolve import Evolution, Steering
from .midi_clock import CLOCKS_PER_SIXTEENTH, MidiClock
from .respond import Responder
from .stage import Stage

Values = Mapping[str, Any]  # a control message's, checked against its row in the table


class Performance:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.player = stage, stage.player
        self.capture, self.clock = Capture(stage.player), MidiClock(stage.player)
        self.evolutions: dict[int, Evolution] = {}
        self.responding: asyncio.Task[None] | None = None
        self._starting: dict[int, asyncio.Task[None]] = {}

    def captured(self, bars: int) -> Clip:
        with self.player.lock:
            return self.capture.last_bars(self.stage.now(), bars)

    def transport(self, values: Values) -> None:
        now, meter = self.stage.now(), values.get("meter")
        if "tempo" in values:
            self.clock.compare(now, values["tempo"])
        # MIDI clock is the steadier of the two, but knows nothing of bars.
        position = {} if self.clock.is_leading(now) else values
        playing, tempo, beat = (position.get(name) for name in ("playing", "tempo", "beat"))
        signature = Meter.parse(meter).signature(1) if meter else None
        self.player.follow(now, playing, tempo, beat, signature, values.get("bar_start"))

    def play(self, take: Take, values: Values) -> None:
        self.stage.need_ports()
        self._end_evolutions(values["slot"])
        pattern = Pattern.of(take, values["context"], **_route(values))
        self.player.play(
            self.stage.now(),
            pattern,
            values["slot"],
            values["loop"],
            values.get("quantize"),
            values.get("tempo"),
        )

    def stop(self, values: Values) -> None:
        self._end_evolutions(values.get("slot"))
        self.player.stop(self.stage.now(), values.get("slot"), values.get("quantize"))
        if "slot" not in values:
            self._stop_responding()

    def panic(self, values: Values) -> None:
        self.stop({})
        self.player.panic(self.stage.now())

    async def evolve(self, clip: Clip, values: Values) -> None:
        """What the slot plays goes on until the new loop is ready."""
        self.stage.need_ports()
        slot, clip = values["slot"], described(clip, values)
        parts = parse_parts(values.get("parts"), clip)
        if not any(clip.parts[part] for part in parts):
            raise MotifbridgeError("evolve needs a clip with notes: send /notes, or give capture or request")
        steering = Steering(**_steering(values))
        evolution = Evolution(self.stage, slot, clip, parts, asked(values), steering, _route(values))
        if slot in self._starting:
            self._starting[slot].cancel()

        async def start() -> None:
            await evolution.start(values.get("quantize"), values.get("tempo"))
            if slot in self.evolutions:
                self.evolutions[slot].end()
            self.evolutions[slot] = evolution

        self._starting[slot] = asyncio.create_task(start())
        await self._starting[slot]

    async def steer(self, values: Values) -> None:
        await self._evolution(values).steer(**_steering(values))

    def original(self, values: Values) -> None:
        self._evolution(values).return_to_original()

    def keep(self, values: Values) -> list[Take]:
        with self.player.lock:
            slot = self.player.slots.get(values["slot"])
            launching = slot.change.run if slot and slot.change and not slot.run else None
            pattern = launching.pattern if launching else self.player.last_heard.get(values["slot"])
        if not pattern:
            raise MotifbridgeError(f"slot {values['slot']} has played nothing, so there is nothing to keep")
        return [pattern.take]

    def respond(self, values: Values) -> None:
        ask = asked(values)
        self._stop_responding()
        if values["on"]:
            self.stage.need_ports()
            responder = Responder(self.stage, self.capture, ask, values["bars"], values["slot"], _route(values))
            self.responding = asyncio.create_task(responder.listen())

    def settings(self, values: Values) -> None:
        if "latency" in values:
            self.player.latency_seconds = values["latency"] / 1000
        if "song_position" in values:
            self.clock.clocks_per_position = 1 if values["song_position"] == "clocks" else CLOCKS_PER_SIXTEENTH

    def _evolution(self, values: Values) -> Evolution:
        if values["slot"] not in self.evolutions:
            raise MotifbridgeError(f"slot {values['slot']} is not evolving; start with /evolve")
        return self.evolutions[values["slot"]]

    def _end_evolutions(self, slot: int | None) -> None:
        for number in [number for number in self._starting if slot in (None, number)]:
            self._starting.pop(number).cancel()
            if evolution := self.evolutions.pop(number, None):
                evolution.end()

    def _stop_responding(self) -> None:
        if self.responding:
            self.responding.cancel()
        self.responding = None


def _route(values: Values) -> Route:
    return {"port": PORTS.index(values["port"]), "channel": values.get("channel")}


def _steering(values: Values) -> Values:
    given = {field.name: values[field.name] for field in fields(Steering) if field.name in values}
    return given | {name: None for name in ("gap", "type") if str(given.get(name)).lower() in ("auto", "off", "none")}

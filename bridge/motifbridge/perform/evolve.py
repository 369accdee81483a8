"""A loop whose bars are rewritten ahead of time. A late result only means that the old bars play again."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from motifbridge_models.inpaint.gap import parse_bars
from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.key import Key
from motifbridge_models.music.note import in_order
from motifbridge_models.music.take import SHORT_SEEDS, Ask, Take, whole_span

from ..job import Job
from ..playback.pattern import Pattern, Route
from .stage import Stage

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.02
_RETRY_SECONDS = 0.25  # after a version could not be written
_LONGEST_WALK = 6  # versions in a row that build on each other, at full drift
_CANDIDATES = 3
_MOST_OF_A_WHOLE_LOOP = 0.7
_ALIKE_IN_NOTES = 1.5  # a version with this many times more or fewer notes than the original is a last resort


@dataclass(frozen=True)
class Steering:
    gap: str | None = None  # the bars to rewrite; without it or `type`, the second half
    type: str | None = None  # vary the motif instead
    every: int = 1
    drift: float = 0.5
    hold: bool = False


def whole_take(clip: Clip, label: str, key: Key, seed: int = 0, parts: Sequence[int] = (0,)) -> Take:
    """A clip as a take that replaces all of those parts."""
    span = whole_span(in_order(note for part in parts for note in clip.parts[part]), clip.length)
    return Take(clip, {part: clip.parts[part] for part in parts}, 0, clip.length, (span,), seed, key, label)


class Evolution:
    """For the event loop's thread only."""

    original: Pattern  # once it has started

    def __init__(
        self,
        stage: Stage,
        slot: int,
        clip: Clip,
        parts: Sequence[int],
        ask: Ask,
        steering: Steering,
        route: Route,
    ) -> None:
        self.stage, self.slot, self.ask, self.steering, self._route = stage, slot, ask, steering, route
        self.clip, self.parts = clip, tuple(parts)
        self._random, self._walked = Random(ask.seed), 0
        self._task: asyncio.Task[None] | None = None

    async def start(self, quantize: str | None, tempo: float | None) -> None:
        """The first version is made before anything sounds, so that a bad request is an error and not a silence.

        It also brings the key, which the worker finds as it does for every operation.
        """
        first = await self._next(self.clip)
        self.original = self._pattern(whole_take(self.clip, "original", first.take.key, parts=self.parts))
        self.stage.player.play(self.stage.now(), self.original, self.slot, True, quantize, tempo)
        self._task = asyncio.create_task(self._evolve(self.original, first))

    async def steer(self, **changes: Any) -> None:
        """The newest change wins: work done for the old settings is dropped."""
        if changes.keys() & {"gap", "type"}:
            if changes.get("gap") or changes.get("type"):  # choosing one ends the other
                changes = {"gap": None, "type": None} | changes
            trial = replace(self.steering, **changes)
            await self.stage.generate(self._job(self.clip, trial, self.ask.seed, takes=1))
        self.steering = replace(self.steering, **changes)
        self._restart(None)

    def return_to_original(self) -> None:
        self._walked = 0
        self._restart(self.original)

    def end(self) -> None:
        if self._task:
            self._task.cancel()

    def _restart(self, pattern: Pattern | None) -> None:
        self.end()
        player = self.stage.player
        with player.lock:
            slot = player.slots.get(self.slot)
            if slot and slot.change and (not slot.change.run or slot.change.run.pattern is self.original):
                pattern = self.original  # a launch, a return or a stop is on its way, and stands
            elif pattern:
                player.swap_after(self.stage.now(), self.slot, pattern, passes=0)
            else:
                player.withdraw(self.slot)
                pattern = slot.run.pattern if slot and slot.run else self.original
        self._task = asyncio.create_task(self._evolve(pattern))

    async def _evolve(self, current: Pattern, ready: Pattern | None = None) -> None:
        while await self._hear(current) and not self.steering.hold:
            try:
                current, ready = ready or await self._next(current.take.base), None
            except MotifbridgeError as error:
                log.warning("slot %d plays its bars again: %s", self.slot, error)
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            self.stage.player.swap_after(self.stage.now(), self.slot, current, self.steering.every)

    async def _hear(self, pattern: Pattern) -> bool:
        """Waits until the pattern plays. False if the slot has stopped."""
        while slot := self.stage.player.slots.get(self.slot):
            if slot.run and slot.run.pattern is pattern and not slot.change:
                return True
            await asyncio.sleep(_POLL_SECONDS)
        return False

    async def _next(self, current: Clip) -> Pattern:
        """A walk always starts again from the original, so the loop can neither wander off nor wear down."""
        self._walked = self._walked + 1 if self._walked < self.steering.drift * _LONGEST_WALK - 1 else 0
        source = current if self._walked else self.clip
        seed = self._random.randrange(SHORT_SEEDS)
        takes = await self.stage.generate(self._job(source, self.steering, seed, _CANDIDATES))
        take = max(takes, key=lambda take: self._worth(take.clip, current))
        clip = take.clip.changed(length=source.length)
        return self._pattern(whole_take(clip, take.label, take.key, take.seed, self.parts))

    def _worth(self, clip: Clip, current: Clip) -> tuple[bool, bool]:
        before, now, new = (
            [(part, note.pitch, note.start) for part in self.parts for note in each.parts[part]]
            for each in (self.clip, current, clip)
        )
        return new != now, len(before) / _ALIKE_IN_NOTES <= len(new) <= len(before) * _ALIKE_IN_NOTES

    def _job(self, clip: Clip, steering: Steering, seed: int, takes: int) -> Job:
        ask = replace(self.ask, seed=seed, takes=takes)
        if steering.type and 0 not in self.parts:
            raise MotifbridgeError("type varies part 0, which is not among parts")
        if steering.type:
            return Job("vary", clip, ask, {"type": steering.type, "amount": steering.drift})
        gap = steering.gap or f"{clip.bars // 2 + 1}-{clip.bars}"
        # With no bar left to go by, some beats must stay, or the loop would lose its texture and its key.
        most = _MOST_OF_A_WHOLE_LOOP if sum(map(len, parse_bars(gap))) >= clip.bars else 1
        return Job("inpaint", clip, ask, {"gap": gap, "amount": min(2 * steering.drift, most), "parts": self.parts})

    def _pattern(self, take: Take) -> Pattern:
        return Pattern.of(take, **self._route)

"""Call and response: a phrase played into `in` is answered from the next bar line."""

import asyncio
import logging
from dataclasses import dataclass, replace
from random import Random

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.take import SHORT_SEEDS, Ask

from ..job import Job
from ..playback.pattern import Pattern, Route
from .capture import EARLY_BEATS, Capture
from .stage import Stage

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.01
_LEAD_SECONDS = 0.15  # before the bar line: time enough to write the answer
_RESTING_BEATS = 1.5
_SAME_BEAT = 1e-3  # bar lines this close are one, found twice


@dataclass
class Responder:
    stage: Stage
    capture: Capture
    ask: Ask
    bars: int  # a call is answered when it has this many bars, or sooner if the performer rests
    slot: int
    route: Route

    async def listen(self) -> None:
        player, random = self.stage.player, Random(self.ask.seed)
        answered_to = player.beat(self.stage.now())
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with player.lock:
                if (call := self._finished_call(answered_to)) is None:
                    continue
                bars, line = call
                clip, answered_to = self.capture.last_bars(self.stage.now(), bars, line), line - EARLY_BEATS
            job = Job("extend", clip, replace(self.ask, seed=random.randrange(SHORT_SEEDS)), {"bars": clip.bars})
            try:
                (take,) = await self.stage.generate(job)
                player.play(self.stage.now(), Pattern.of(take, **self.route), self.slot, at=line)
            except MotifbridgeError as error:
                log.warning("no answer to that call: %s", error)

    def _finished_call(self, since: float) -> tuple[int, float] | None:
        """Its length in bars and its closing bar line, once that line is near."""
        transport, notes = self.stage.player.transport, self.capture.notes
        beat = transport.timeline.beat_at(self.stage.now())
        line = transport.next_line(beat, transport.bar)
        if line - beat > transport.timeline.beats(_LEAD_SECONDS):
            return None
        call = [note for note in notes if since <= note.beat < line - EARLY_BEATS]
        if not call or line - EARLY_BEATS - since < _SAME_BEAT:
            return None
        bars = round((line - self.capture.bar_of(call[0].beat)) / transport.bar)
        resting = not self.capture.is_held and line - max(note.end or line for note in call) >= _RESTING_BEATS
        return (min(bars, self.bars), line) if bars >= self.bars or resting else None

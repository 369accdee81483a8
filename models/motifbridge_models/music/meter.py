"""Time signatures and bar lines. Bar 1 starts at tick 0."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from .errors import MotifbridgeError, quoted

QUARTER = 960
EARLY = QUARTER // 8  # a note played up to this early belongs to the bar after it
MAX_TICK = 2**24  # the largest whole number that survives as an OSC float: 4,369 bars of 4/4
MAX_BEATS, MAX_QUARTERS = 64, 1024
UNITS = (1, 2, 4, 8, 16, 32)
_SYMBOLS = {
    **dict.fromkeys(("c", "common", "\N{MUSICAL SYMBOL COMMON TIME}"), "4/4"),
    **dict.fromkeys(("c|", "c/", "¢", "cut", "\N{MUSICAL SYMBOL CUT TIME}"), "2/2"),
}


class Signature(NamedTuple):
    beats: int
    unit: int

    @property
    def ticks(self) -> int:
        return self.beats * 4 * QUARTER // self.unit

    @property
    def pulse(self) -> int:
        """Ticks in one felt beat: a dotted note in compound time."""
        compound = self.unit >= 8 and self.beats % 3 == 0
        return 4 * QUARTER // self.unit * (3 if compound else 1)

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"


@dataclass(frozen=True)
class Meter:
    """One signature per bar from bar 1. The last repeats for ever; pickup bars take the first."""

    signatures: tuple[Signature, ...] = (Signature(4, 4),)

    def __post_init__(self) -> None:
        for signature in set(self.signatures):
            if not 1 <= signature.beats <= MAX_BEATS or signature.unit not in UNITS:
                raise MotifbridgeError(f"meter has {signature}; use 1 to {MAX_BEATS} beats over 1, 2, 4, 8, 16 or 32")
        kept = len(self.signatures)
        while kept > 1 and self.signatures[kept - 1] == self.signatures[kept - 2]:
            kept -= 1
        object.__setattr__(self, "signatures", self.signatures[:kept])

    @classmethod
    def parse(cls, text: str) -> Meter:
        slashed = re.sub(r"(?i)alla[ -]breve|cut[ -]common", "cut", text.replace("\N{FRACTION SLASH}", "/"))
        words = re.sub(r"(?<=\d) ?/ ?", "/", " ".join(slashed.split())).replace("-time", "").replace(",", " ").split()
        words = [_SYMBOLS.get(word.lower(), word) for word in words if word.lower() != "time"]
        matches = [re.fullmatch(r"(\d{1,3})/(\d{1,3})", word) for word in words]
        if not matches or not all(matches):
            raise MotifbridgeError(f'meter is {quoted(text)}; use "6/8", or one per bar: "6/4 6/4 4/4"')
        return cls(tuple(Signature(int(match[1]), int(match[2])) for match in matches if match))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(signature.ticks for signature in self.signatures[:-1])]

    def _listed(self, bar: int) -> int:
        return min(max(bar - 1, 0), len(self.signatures) - 1)

    def signature(self, bar: int) -> Signature:
        return self.signatures[self._listed(bar)]

    def start(self, bar: int) -> int:
        listed = self._listed(bar)
        return self._starts[listed] + (bar - 1 - listed) * self.signatures[listed].ticks

    def bar_at(self, tick: int) -> int:
        listed = max(bisect_right(self._starts, tick) - 1, 0)
        return listed + 1 + (tick - self._starts[listed]) // self.signatures[listed].ticks

    def check_length(self, first_bar: int, bars: int) -> None:
        """For a melody that is written in one piece, whose memory grows with its length."""
        if (quarters := (self.start(first_bar + bars) - self.start(first_bar)) // QUARTER) > MAX_QUARTERS:
            raise MotifbridgeError(
                f"{bars} such bars last {quarters} quarter notes; the limit is {MAX_QUARTERS}", "limit"
            )

    def from_bar(self, bar: int) -> Meter:
        return Meter(self.signatures[self._listed(bar) :])

    def __str__(self) -> str:
        return " ".join(map(str, self.signatures))


def meter_of(changes: Iterable[tuple[int, Signature]]) -> Meter:
    """From each time signature and its tick."""
    bars: list[Signature] = []
    current, bar_line = Signature(4, 4), 0
    for tick, signature in changes:
        if signature == current:  # restated, perhaps in mid-bar
            continue
        if tick > MAX_TICK:
            break
        whole, remainder = divmod(max(tick - bar_line, 0), current.ticks)
        bars += [current] * whole
        bar_line += whole * current.ticks
        # A signature in mid-bar starts a new bar, and cuts the one before it short.
        if remainder >= QUARTER // 8:
            bars.append(signature_lasting(remainder))
            bar_line += bars[-1].ticks
        current = Meter((signature,)).signature(1)
    return Meter((*bars, current))


def signature_lasting(ticks: int) -> Signature:
    """The plainest signature for a bar of about this length."""
    signature = Signature(max(round(ticks / (QUARTER // 8)), 1), 32)
    while signature.unit > 4 and (signature.beats % 2 == 0 or signature.beats > 64):
        signature = Signature((signature.beats + 1) // 2, signature.unit // 2)
    return signature

"""Typed parameters. Every door reads values through these, so "60.0", 60.0 and 60 are one thing."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Real
from typing import Any, Literal

from motifbridge_models.music.errors import MotifbridgeError, quoted
from motifbridge_models.music.note import NAME_PATTERN, semitones_above_c

Kind = Literal["int", "float", "flag", "choice", "text", "pitch", "indices"]

_FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "on"), True),
    **dict.fromkeys(("0", "false", "no", "off"), False),
}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    help: str
    default: bool | int | float | str | None = None  # None leaves it to the operation
    low: float = 0
    high: float = 0  # for text, the limit on its length
    choices: tuple[str, ...] = ()

    @property
    def accepts(self) -> str:
        if self.kind in ("int", "float"):
            return f"{self.low:.10g} to {self.high:.10g}"
        return {
            "flag": "0 or 1",
            "choice": ", ".join(self.choices),
            "text": "text",
            "pitch": "0 to 127, or a name such as C4 (60)",
            "indices": 'whole numbers, as in "3 4 9"',
        }[self.kind]

    def read(self, value: object) -> Any:
        """Its type depends on `kind`."""
        try:
            return getattr(self, f"_{self.kind}")(value)
        except MotifbridgeError:
            raise
        except (TypeError, ValueError, KeyError, OverflowError):
            raise MotifbridgeError(f"{self.name} is {quoted(value)}; use {self.accepts}") from None

    def _float(self, value: object) -> float:
        number = _number(value)
        # A 32-bit float may miss a limit by its last digit.
        if not self.low - 1e-6 <= number <= self.high + 1e-6:
            code = "limit" if number > self.high and self.name in ("takes", "bars", "length") else "invalid"
            raise MotifbridgeError(f"{self.name} is {number:.10g}; use {self.accepts}", code)
        return min(max(round(number, 5), self.low), self.high)

    def _int(self, value: object) -> int:
        return whole(self._float(value))

    def _flag(self, value: object) -> bool:
        return _FLAGS[_word(value).removesuffix(".0")]

    def _choice(self, value: object) -> str:
        return self.choices[self.choices.index(_word(value))]

    def _text(self, value: object) -> str:
        if isinstance(value, list | tuple):
            value = " ".join(map(str, value))
        text = f"{value:.10g}" if isinstance(value, float) else str(value)
        if len(text) > self.high:
            raise MotifbridgeError(f"{self.name} has {len(text)} characters; the limit is {self.high:.0f}", "limit")
        return unicodedata.normalize("NFKC", text).strip()

    def _pitch(self, value: object) -> int:
        named = re.fullmatch(rf"({NAME_PATTERN}) ?(-?\d)", value.strip()) if isinstance(value, str) else None
        pitch = semitones_above_c(named[1]) + 12 * (int(named[2]) + 1) if named else whole(_number(value))
        return range(128).index(pitch)

    def _indices(self, value: object) -> tuple[int, ...]:
        items = value.replace(",", " ").split() if isinstance(value, str) else value
        return tuple(whole(_number(item)) for item in (items if isinstance(items, Iterable) else [items]))


def _word(value: object) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", str(value)) if not unicodedata.combining(c)).strip().lower()


def _number(value: object) -> float:
    if not isinstance(value, str | Real):
        raise TypeError(value)
    number = float(re.sub(r"^(\d+),(\d{1,2})$", r"\1.\2", value.strip()) if isinstance(value, str) else value)
    if not math.isfinite(number):
        raise ValueError(value)
    return number


def whole(number: float) -> int:
    if abs(number - round(number)) > 1e-4:
        raise ValueError(number)
    return round(number)


def read_values(owner: str, parameters: Iterable[Parameter], given: Mapping[str, object]) -> dict[str, Any]:
    """The values that are given or have a default. None and empty text count as not given."""
    known = {parameter.name: parameter for parameter in parameters}
    values = {name: parameter.default for name, parameter in known.items() if parameter.default is not None}
    for name, value in given.items():
        if name not in known:
            close = get_close_matches(name[:40], known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"it takes {', '.join(known) or 'none'}"
            raise MotifbridgeError(f"{owner} has no parameter {quoted(name)}; {advice}")
        if value is not None and not (isinstance(value, str) and not value.strip()):
            values[name] = known[name].read(value)
    return values

"""One checked request, and running it. Every door ends here."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from motifbridge_models.music.clip import Clip, closing_bar_line
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.take import Ask, Take

from .operations import OPERATIONS, Operation
from .parameters import read_values

if TYPE_CHECKING:
    from motifbridge_models.runtime.runner import Runners


@dataclass(frozen=True)
class Job:
    operation: str
    clip: Clip
    ask: Ask
    own: Mapping[str, Any]
    play: bool = False

    @classmethod
    def of(cls, operation: Operation, clip: Clip, given: Mapping[str, Any]) -> Job:
        values = read_values(operation.name, operation.parameters, given)
        own = {parameter.name: values[parameter.name] for parameter in operation.own if parameter.name in values}
        return cls(operation.name, described(clip, values), asked(values), own, values["play"])

    def run(self, runners: Runners) -> list[Take]:
        module, name = OPERATIONS[self.operation].function.split(":")
        function = getattr(import_module(f"motifbridge_models.{module}"), name)
        try:
            return function(runners, self.clip, self.ask, **self.own)
        except RuntimeError as error:
            if not runners.fall_back(error):
                raise
            return self.run(runners)


def described(clip: Clip, values: Mapping[str, Any]) -> Clip:
    """The clip with the meter, length, tempo and kind that the parameters state."""
    meter = Meter.parse(values["meter"]) if "meter" in values else clip.meter
    length = values.get("length", clip.length)
    if "length" not in values and meter != clip.meter:
        notes = [note for part in clip.parts for note in part]
        length = closing_bar_line(notes, meter) if length == closing_bar_line(notes, clip.meter) else length
    clip = clip.with_roles(["drums"]) if values.get("drums") else clip
    return clip.changed(meter=meter, length=length, tempo=values.get("tempo", clip.tempo))


def asked(values: Mapping[str, Any]) -> Ask:
    low, high = values.get("low"), values.get("high")
    if low is not None and high is not None and low > high:
        raise MotifbridgeError(f"low is {low} and high is {high}; low may not be above high")
    return Ask(
        key=Key.parse(values["key"]) if "key" in values else None,
        low=low,
        high=high,
        takes=values.get("takes", 1),
        seed=values.get("seed", secrets.randbelow(10**6)),
        temperature=values["temperature"],
        style=values.get("style"),
        stated=frozenset(name for name in ("meter", "tempo") if name in values),
    )

"""A prompt's words as an operation's own parameters. One that is given wins, and so does a song's own timing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.meter import Meter

from .operations import PARTS, Operation
from .parameters import read_values

if TYPE_CHECKING:
    from motifbridge_models.text.prompt.reading import Reading


@dataclass(frozen=True)
class Prompted:
    reading: Reading
    values: dict[str, Any]  # all of the operation's, read and checked
    understood: tuple[str, ...]
    overruled: tuple[str, ...]

    @classmethod
    def of(cls, operation: Operation, clip: Clip, given: Mapping[str, object], values: Mapping[str, Any]) -> Prompted:
        """`values` are those `given`, with the defaults."""
        from motifbridge_models.text.prompt.reading import read_prompt  # its vocabulary is slow to build

        accepted = [parameter for parameter in operation.parameters if parameter not in operation.unused]
        reading = read_prompt(values["prompt"], {parameter.name for parameter in accepted})
        try:
            wished = read_values(operation.name, [p for p in accepted if p.name in reading.values], reading.values)
        except MotifbridgeError as error:
            raise MotifbridgeError(f"in the prompt, {error}", error.code) from None
        stated = {name: values[name] for name, value in given.items() if name in values and value not in (None, "")}
        overruled = {name: "the given" for name, value in wished.items() if stated.get(name, value) != value}
        if clip.source or any(clip.parts):
            has = {"meter": clip.meter.signature(1), "tempo": clip.tempo}
            wants = {"meter": Meter.parse(wished.get("meter", "4/4")).signature(1), "tempo": wished.get("tempo")}
            overruled |= {n: "the song's" for n in has if n in wished and n not in stated and has[n] != wants[n]}
            wished = {name: value for name, value in wished.items() if name not in has or name in overruled}
        limits = {"low": 0, "high": 127, **wished, **stated}
        if limits["low"] > limits["high"] and len(open_limits := {"low", "high"} - stated.keys()) == 1:
            overruled[open_limits.pop()] = "the given"

        heeded = {name: value for name, value in wished.items() if name not in overruled}
        if PARTS in operation.own and "parts" not in stated and reading.parts:
            heeded |= _parts_named(reading, clip)
        return cls(
            reading,
            {**values, **heeded, **stated},
            tuple(words for words in reading.understood if words.split()[0] not in overruled),
            tuple(f"{_shown(name, wished[name])} ({whose} {name} stays)" for name, whose in overruled.items()),
        )


def _shown(name: str, value: object) -> str:
    return (f"{value:g}" if isinstance(value, float) else str(value)) + " bpm" * (name == "tempo")


def _parts_named(reading: Reading, clip: Clip) -> dict[str, str]:
    """As in "busier drums". A track that the user chose wins, and so does a clip of one part."""
    if len(clip.tracks) == 1 or (clip.source and clip.source.chosen):
        return {}
    parts = [str(part) for part, role in enumerate(clip.roles) if role in reading.parts]
    return {"parts": " ".join(parts)} if parts else {}

"""One checked request, and running it. Every door ends here."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.details import pedal_of, pedal_text, sections_text
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.note import Note
from motifbridge_models.music.take import SHORT_SEEDS, Ask, Take
from motifbridge_models.music.track import closing_bar_line
from motifbridge_models.runtime.styles import existing_style

from .operations import KEY, OPERATIONS, PARTS, PLAY, TAKES, Operation
from .parameters import read_values
from .parts import guesses, parse_parts, parse_roles, part_for_role, pinned, with_stated_roles
from .prompts import Prompted

if TYPE_CHECKING:
    from motifbridge_models.runtime.runners import Runners


@dataclass(frozen=True)
class Job:
    operation: str
    clip: Clip
    ask: Ask
    own: Mapping[str, Any]
    play: bool = False
    ignored: tuple[str, ...] = ()  # what was given, and has no effect on this operation
    prompted: Prompted | None = None

    @classmethod
    def of(cls, operation: Operation, clip: Clip, given: Mapping[str, object]) -> Job:
        values = read_values(operation.name, operation.parameters, given)
        prompted = Prompted.of(operation, clip, given, values) if "prompt" in values else None
        values = prompted.values if prompted else values
        own = {parameter.name: values[parameter.name] for parameter in operation.own if parameter.name in values}
        own.pop("prompt", None)
        ignored = [each.name for each in operation.unused if values.get(each.name) != each.default]
        clip = described(clip, values)
        if PARTS in operation.own:
            clip, own["parts"] = _aimed(clip, values)
        elif clip.source and clip.source.chosen > 1 and TAKES in operation.uses and not operation.whole_band:
            ignored.append("every track but the first")
        play = values["play"] and PLAY not in operation.unused
        return cls(operation.name, clip, asked(values), own, play, tuple(ignored), prompted)

    def run(self, runners: Runners) -> list[Take]:
        """The operation gets a clip whose roles are settled, and which holds only music."""
        from motifbridge_models.music.keyswitches import put_back, set_aside  # numpy is slow to import

        operation = OPERATIONS[self.operation]
        assumed, clip = guesses(self.clip, operation.reads_first_part), set_aside(pinned(self.clip))
        own, ignored = dict(self.own), self.ignored
        if own.get("lock") and clip.tracks[0].keyswitches:
            own["lock"] = _renumbered(own["lock"], self.clip.notes, clip.notes)
        try:
            if self.prompted:
                own["mood"] = mood = _loaded("text.mood:Mood").of(runners, self.prompted.reading)
                ignored += (*self.prompted.overruled, *mood.ignored)
            takes = _loaded(operation.function)(runners, clip, self.ask, **own)
        except RuntimeError as error:
            if not runners.fall_back(error):
                raise
            return self.run(runners)
        if count := sum(len(track.keyswitches) for track in clip.tracks):
            assumed.append(f"{count} notes far from the rest are keyswitches, and stay")
        guesses_key = operation.clip == "needed" and KEY in operation.uses and not self.ask.key
        if self.prompted:
            understood = ", ".join([*self.prompted.understood, *[str(mood)] * bool(mood.words)]) or "nothing"
            takes = [replace(take, details={"understood": understood, **take.details}) for take in takes]
        return [_explained(take, clip, guesses_key).noting(ignored, assumed) for take in put_back(takes)]


def _loaded(name: str) -> Any:
    """By "module:name", so that the server, which only checks jobs, imports no model."""
    module, attribute = name.split(":")
    return getattr(import_module(f"motifbridge_models.{module}"), attribute)


def _aimed(clip: Clip, values: Mapping[str, Any]) -> tuple[Clip, tuple[int, ...]]:
    """The parts to rewrite. `role` says what one part is; in a file whose track was not named, it also chooses it."""
    role, parts = values.get("role"), parse_parts(values.get("parts"), clip)
    if not role:
        return clip, parts
    if len(parts) > 1:
        raise MotifbridgeError("role is for one part; with several, give roles")
    stated = dict(enumerate(parse_roles(values.get("roles", "")))).get(parts[0])
    if clip.source and not clip.source.chosen and "parts" not in values and any(clip.parts):
        clip = clip if values.get("drums") else part_for_role(clip, role)
    elif stated not in (None, role):
        raise MotifbridgeError(f"role is {role}, but roles says that part {parts[0]} is {stated}; send an empty part")
    return clip if clip.tracks[parts[0]].role == "drums" else clip.with_roles([*[None] * parts[0], role]), parts


def _renumbered(indices: Sequence[int], before: Sequence[Note], after: Sequence[Note]) -> list[int]:
    """Those of `before`, among the notes that are left of it. One that is out of range stays so."""
    left = set(after)
    places = {old: new for new, old in enumerate(index for index, note in enumerate(before) if note in left)}
    return [places.get(index, index) for index in indices if index in places or not 0 <= index < len(before)]


def _explained(take: Take, asked_of: Clip, guesses_key: bool) -> Take:
    """With the details that every operation gives alike, where it has not given them itself."""
    base = take.base
    stated = dict(enumerate(track.role for track in base.tracks))
    roles = [stated.get(part) or take.clip.roles[part] for part in take.parts or range(len(base.tracks))]
    details = {"roles": " ".join(roles)}
    if pedal := pedal_of(take):
        details["pedal"] = pedal_text(pedal)
    if base.sections != asked_of.sections:
        details["sections"] = sections_text(base.sections, base.meter)
    take = replace(take, details={**take.details, **{k: v for k, v in details.items() if k not in take.details}})
    return take.noting(assumed=[f"the key is {take.key}"] * (guesses_key and set(roles) != {"drums"}))


def described(clip: Clip, values: Mapping[str, Any]) -> Clip:
    """The clip with the meter, length, tempo and roles that the parameters state."""
    meter = Meter.parse(values["meter"]) if "meter" in values else clip.meter
    length = values.get("length", clip.length)
    if "length" not in values and meter != clip.meter:
        notes = [note for part in clip.parts for note in part]
        length = closing_bar_line(notes, meter) if length == closing_bar_line(notes, clip.meter) else length
    clip = with_stated_roles(clip, values.get("roles", ""), bool(values.get("drums")))
    open_ended = clip.open_ended and "length" not in values
    return clip.changed(meter=meter, length=length, open_ended=open_ended, tempo=values.get("tempo", clip.tempo))


def asked(values: Mapping[str, Any]) -> Ask:
    low, high = values.get("low"), values.get("high")
    if low is not None and high is not None and low > high:
        raise MotifbridgeError(f"low is {low} and high is {high}; low may not be above high")
    if "style" in values:
        existing_style(values["style"])
    return Ask(
        key=Key.parse(values["key"]) if "key" in values else None,
        low=low,
        high=high,
        takes=values.get("takes", 1),
        seed=values.get("seed", secrets.randbelow(SHORT_SEEDS)),
        temperature=values["temperature"],
        style=values.get("style"),
    )

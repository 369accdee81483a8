"""Gives each part a role. Drums and the tune are found by classifiers; the rest follows from register and texture."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..track import Role
from .classifier import log_odds
from .keyswitches import keyswitches
from .names import Hint, hint_of
from .traits import Traits, chroma_of, drum_inputs, traits_of, tune_inputs

_KITS = (None, 0, 8, 16, 24, 25, 32, 40, 48)  # the programs that also choose a drum kit
_BASSES = (*range(32, 40), 43, 58)  # with the contrabass and the tuba
_BASS_TOP, _BASS_INSTRUMENT_TOP = 48, 57  # a line whose median pitch is under this is a bass

# What a name or a program adds to the classifiers' log odds.
_DRUM_ODDS: dict[Hint | None, float] = {None: 0, "percussion": 6, "drums": 12}
_PITCHED_NAME_ODDS, _PITCHED_PROGRAM_ODDS = -8, -4
_TUNE_ODDS: dict[Hint | None, float] = {"melody": 20, "lead": 4, "backing": -20, "chords": -20}
# Chords are the tune only if they are this like one. A line is, unless it is this unlike one and has company.
_THICK_TUNE_ODDS, _NO_TUNE_ODDS, _COMPANY = -1.5, -4, 3
# In the units of `Traits`. A line stays under both of the first pair, and chords reach either of the second.
_LINE_THICKNESS, _LINE_OVERLAP = 1.3, 1.5
_CHORD_THICKNESS, _CHORD_OVERLAP = 1.5, 1.7
_RUN_SIZE, _RUN_PACE, _RUN_STEADINESS, _RUN_BREATHS = 3, -0.3, 0.7, 0.05  # an arpeggio is long, quick and even
_RUN_SKIPS = 0.75  # and this share of its moves are wider than a step


class Part(Protocol):
    """A Track, or a corpus's lighter stand-in for one."""

    @property
    def array(self) -> np.ndarray: ...
    @property
    def role(self) -> Role | None: ...
    @property
    def instrument(self) -> int | None: ...
    @property
    def name(self) -> str: ...


class _Heard(NamedTuple):
    part: Part
    hint: Hint | None
    traits: Traits | None  # None for a part with no notes, and for drums
    is_drums: bool = False


def detect_roles(parts: Sequence[Part]) -> tuple[Role, ...]:
    """A part that states its role keeps it. Of the others, at most one is the melody."""
    stated = tuple(part.role for part in parts if part.role)
    if len(stated) == len(parts):
        return stated
    if any(len(part.array) for part in parts if not part.role):
        band = _heard(parts)
    else:  # only names are left to go by
        band = [_Heard(part, hint_of(part.name), None) if part.role else _heard([part])[0] for part in parts]
    roles = _without_tune(band)
    if "melody" not in roles and (tune := _tune(band, roles)) is not None:
        roles[tune] = "melody"
    return tuple(roles)


def is_drums(part: Part) -> bool:
    return _heard([part])[0].is_drums


def likeliest_tune(parts: Sequence[Part]) -> int:
    """The part to work on when none is named: the melody, or else the part with notes that comes nearest to one."""
    band, roles = _heard(parts), detect_roles(parts)
    odds = _tune_odds(band)

    def rank(index: int) -> tuple[bool, int, float]:
        return bool(len(parts[index].array)), {"melody": 1, "bass": -1, "drums": -2}.get(roles[index], 0), odds[index]

    return max(range(len(parts)), key=rank)


def _heard(parts: Sequence[Part]) -> list[_Heard]:
    uses = Counter(part.name for part in parts if part.role != "drums")
    chromas = [np.zeros(12) if part.role == "drums" else chroma_of(part.array) for part in parts]
    band = np.sum(chromas, axis=0)
    # A name that many share is the song's title.
    hints = [hint_of(part.name) if uses[part.name] < 3 else None for part in parts]
    return [_hear(part, hint, band - chroma) for part, hint, chroma in zip(parts, hints, chromas, strict=True)]


def _hear(part: Part, hint: Hint | None, company: np.ndarray) -> _Heard:
    one = _Heard(part, hint, traits_of(part.array) if len(part.array) and part.role != "drums" else None)
    if part.role == "drums" or (not part.role and _is_drums(one, company)):
        return _Heard(part, hint, None, is_drums=True)
    is_switch = keyswitches(part.array)
    return one._replace(traits=traits_of(part.array[~is_switch])) if is_switch.any() else one


def _without_tune(band: list[_Heard]) -> list[Role]:
    roles: list[Role] = [one.part.role or ("drums" if one.is_drums else _by_texture(one)) for one in band]
    if "bass" not in roles:  # then a low line is the bass, whatever plays it
        low = [
            (one.traits.pitch, index)
            for index, one in enumerate(band)
            if one.traits and not one.part.role and _is_low_line(one, one.traits)
        ]
        if low:
            roles[min(low)[1]] = "bass"
    return roles


def _is_drums(one: _Heard, company: np.ndarray) -> bool:
    if not one.traits:
        return one.hint in ("drums", "percussion")
    program = one.part.instrument
    if one.hint == "drums" and program in _KITS:
        return True
    odds = _DRUM_ODDS.get(one.hint, _PITCHED_NAME_ODDS)
    odds += 0 if program in _KITS else _PITCHED_PROGRAM_ODDS
    return bool(odds + log_odds("drums", drum_inputs(one.part.array, one.traits, company)[None])[0] > 0)


def _by_texture(one: _Heard) -> Role:
    traits, is_bass = one.traits, one.hint == "bass" or one.part.instrument in _BASSES
    if one.hint == "chords":
        return "chords"
    if not traits:
        return "bass" if is_bass else "chords" if one.hint == "keys" else "counter"
    if is_bass and one.hint != "melody" and (traits.pitch < _BASS_INSTRUMENT_TOP or one.hint == "bass"):
        return "bass"
    if not one.part.instrument and not one.hint and _is_low_line(one, traits):
        return "bass"
    return "chords" if _is_thick(traits) or _is_arpeggio(traits) else "counter"


def _is_low_line(one: _Heard, traits: Traits) -> bool:
    is_line = traits.thickness < _LINE_THICKNESS and traits.overlap < _LINE_OVERLAP
    return is_line and traits.pitch < _BASS_TOP and one.hint not in ("melody", "chords")


def _is_thick(traits: Traits) -> bool:
    return traits.thickness >= _CHORD_THICKNESS or traits.overlap >= _CHORD_OVERLAP


def _is_arpeggio(traits: Traits) -> bool:
    """An even run that goes from one chord tone to another, and does not stop for breath."""
    is_running = traits.size >= _RUN_SIZE and traits.pace < _RUN_PACE
    is_even = traits.steadiness >= _RUN_STEADINESS and traits.breaths < _RUN_BREATHS
    return is_running and is_even and traits.skips + traits.leaps >= _RUN_SKIPS


def _tune_odds(band: list[_Heard]) -> np.ndarray:
    odds = np.array([_TUNE_ODDS.get(one.hint, 0.0) for one in band], dtype=float)
    pitched = {index: one.traits for index, one in enumerate(band) if one.traits}
    if pitched:
        instruments = [band[index].part.instrument for index in pitched]
        odds[list(pitched)] += log_odds("tune", tune_inputs(list(pitched.values()), instruments))
    return odds


def _tune(band: list[_Heard], roles: list[Role]) -> int | None:
    odds = _tune_odds(band)
    free = [
        index
        for index, one in enumerate(band)
        if not one.part.role and roles[index] in ("counter", "chords") and one.hint not in ("backing", "chords")
    ]
    company = sum(role in ("counter", "chords") and bool(one.traits) for one, role in zip(band, roles, strict=True))
    # Parts with notes come first, unless an empty one is named as the tune.
    for index in sorted(free, key=lambda i: (band[i].hint != "melody" and not band[i].traits, -odds[i])):
        if band[index].hint == "melody":
            return index
        if roles[index] == "chords":
            if company > 1 and band[index].traits and odds[index] > _THICK_TUNE_ODDS:
                return index
        elif company <= _COMPANY or odds[index] > _NO_TUNE_ODDS:
            return index
    return None

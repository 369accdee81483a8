"""`read_prompt`: words in, an operation's parameters out, with an account of every word."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...music.genre import GENRES, Genre
from ...music.instruments import GENERAL_MIDI, Instrument
from ...music.key import Key
from ...music.playing import Way
from ...music.track import Role
from .clauses import Clause, Word, clauses_of
from .form import take_form
from .parts import Cast
from .rules import CHORDS_WERE_HERE, Stated
from .vocabulary import Control, Grammar, Parts

Value = bool | int | float | str

# Where each control rests when nothing is asked; "less" and "not" move it to the other side, or to its end.
_MIDDLES = {"energy": 0.5, "swing": 0.0, "colour": 0.4, "amount": 0.6}
_BUSIER, _SPARSER = 0.68, -0.74  # doublings: the plain words give densities of 1.6 and 0.6
_SPARSEST, _BUSIEST = 0.25, 4  # the limits of the parameter
_ENERGY_BY_DENSITY = 0.3  # where an operation has no density, "busy" raises its energy by this for each doubling
# Words for a family of programs, from which the genre picks its own.
_FAMILIES = dict.fromkeys(("guitar", "guitars", "吉他"), range(24, 32)) | dict.fromkeys(("keys", "键盘"), range(24))


@dataclass(frozen=True)
class Reading:
    values: dict[str, Any]  # by parameter, as a user would give it; only those that the operation accepts
    understood: tuple[str, ...]  # such as "genre house", to show to the user
    unused: tuple[str, ...]  # known words for which the operation has no parameter
    unknown: tuple[str, ...]  # which may yet be a mood: see text/mood.py
    mood: str  # the prompt without its rules, for the emotion model
    parts: tuple[Role, ...]  # those that it names or implies
    without: tuple[Role, ...]  # those that it rules out
    tonic: Key | None  # with `mode`, they are in `values` as the key; one alone is settled by `Mood.key`
    mode: str | None

    @property
    def ignored(self) -> tuple[str, ...]:
        return (*self.unused, *self.unknown)


class _Wish(NamedTuple):
    said: str
    parameter: str
    value: Value


def read_prompt(text: str, accepted: Container[str]) -> Reading:
    """`accepted` names the operation's parameters. Of two wishes for one parameter, the first wins."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace(CHORDS_WERE_HERE, " ").split())
    form, text = take_form(text) if "form" in accepted else (None, text)
    stated = Stated.of(text)
    clauses = clauses_of(stated.rest)
    words, cast = [word for clause in clauses for word in clause.words], Cast.of(clauses)

    genres = list(_genre(clauses))
    wishes = [*([_Wish("", "form", form)] if form else []), *_stated(stated), *_cast(cast, words, genres), *genres]
    wishes += (wish for word in words for wish in _controls(word, accepted))
    values: dict[str, Value] = {}
    used = set()
    for said, parameter, value in wishes:
        if parameter in accepted and parameter in ("playing", "instrument"):
            values[parameter] = ", ".join(dict.fromkeys([*str(values.get(parameter, value)).split(", "), str(value)]))
        if parameter in accepted and (values.setdefault(parameter, value) == value or parameter not in stated.said):
            used.add(said)
    if "add" in accepted or "parts" in accepted:
        used |= {word.said for word in words if (parts := word.meaning(Parts)) and _heeded(word, parts, cast)}
    used |= {word.said for clause in clauses if clause.opener in ("against", "for") for word in _there(clause)}

    known = [word.said for word in words if word.meanings and (word.is_musical or not word.meaning(Grammar))]
    unused = [said for said in dict.fromkeys([*(wish.said for wish in wishes), *known]) if said and said not in used]
    unknown = [word.said for word in words if not word.meanings and any(map(_is_telling, word.text))]
    understood = [_described(name, value) for name, value in values.items()]
    understood += [f"no {role}" for role in cast.without if "add" in accepted] + [stated.refused] * bool(stated.refused)
    mood = re.sub(rf"(?i:\bover +)?{CHORDS_WERE_HERE}", " ", stated.rest)
    for word in (word for word in words if word.negation and word.is_musical):  # "no drums" is no dark mood
        mood = mood.replace(word.said, " ")
    parts_named, without = tuple(cast.roles), tuple(cast.without)
    lists = tuple(understood), tuple(unused), tuple(dict.fromkeys(unknown))
    return Reading(values, *lists, mood, parts_named, without, stated.tonic, stated.mode)


def _described(name: str, value: Value) -> str:
    if isinstance(value, bool):
        return name if value else f"no {name}"
    return f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"


def _is_telling(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character) == "So"


def _heeded(word: Word, parts: Parts, cast: Cast) -> bool:
    return not word.negation or set(parts.roles) <= set(cast.without)


def _there(clause: Clause) -> list[Word]:
    """The words for what is there already, as in "under my piano chords". They ask for nothing."""
    return [word for word in clause.words if word.meaning(Parts) or word.meaning(Instrument)]


def _stated(stated: Stated) -> Iterator[_Wish]:
    if stated.tonic and stated.mode:
        yield _Wish(stated.said["tonic"], "key", f"{str(stated.tonic).split()[0]} {stated.mode}")
    for name, said in stated.said.items():
        if name not in ("tonic", "mode", "refused"):
            yield _Wish(said, name, str(stated.meter) if name == "meter" else getattr(stated, name))


def _cast(cast: Cast, words: Sequence[Word], genres: Sequence[_Wish]) -> Iterator[_Wish]:
    if cast.roles:
        yield _Wish("", "add", " ".join(cast.roles))
    for word, way, role in cast.ways:
        yield _Wish(word.said, "playing", f"{role}: {way.name}" if role else way.name)
    for word in words:
        if (word.negation or word.degree < 0) and (refused := word.meaning(Way)) and refused.name == "syncopated":
            yield _Wish(word.said, "playing", "straight")
    for word, instrument, role in cast.instruments:
        usual = GENRES[str(genres[0].value)].program("chords") if genres else None
        name = (
            GENERAL_MIDI[usual].lower() if usual and usual in _FAMILIES.get(word.text.lower(), ()) else instrument.name
        )
        yield _Wish(word.said, "instrument", f"{role}: {name}")


def _genre(clauses: Sequence[Clause]) -> Iterator[_Wish]:
    """A noun beats an adjective, as in "house with a funky feel"; then the first clause wins, and its last word."""
    named = [
        (word.text.lower().endswith(("ky", "zy", "sy", "ful", "ier")), number, -place, word.said, genre.name)
        for number, clause in enumerate(clauses)
        for place, word in enumerate(clause.words)
        if (genre := word.meaning(Genre)) and not word.negation and word.degree > 0
    ]
    if named:
        yield from (_Wish(said, "genre", name) for *_, said, name in named if name == min(named)[-1])


def _controls(word: Word, accepted: Container[str]) -> Iterator[_Wish]:
    for parameter, value in (meaning for meaning in word.meanings if isinstance(meaning, Control)):
        degree = -word.degree if word.negation else word.degree
        if parameter == "density":
            doublings = degree * (_BUSIER if float(value) > 1 else _SPARSER)
            if "density" in accepted:
                value = round(min(max(2**doublings, _SPARSEST), _BUSIEST), 2)
            else:
                parameter, value = "energy", _share(0.5 + _ENERGY_BY_DENSITY * doublings)
        elif parameter in _MIDDLES:
            value = _share(_MIDDLES[parameter] + degree * (float(value) - _MIDDLES[parameter]))
        elif parameter in ("fill", "ending"):
            value = degree > 0
        elif degree < 0:
            continue
        yield _Wish(word.said, parameter, value)


def _share(value: float) -> float:
    return round(min(max(value, 0.0), 1.0), 2)

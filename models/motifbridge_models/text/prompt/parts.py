"""Which parts a prompt asks for, and which of them each way of playing and each instrument is meant for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...music.instruments import Instrument
from ...music.playing import WAYS, Way, is_broad
from ...music.track import Role
from .clauses import Clause, Word
from .vocabulary import Grammar, Parts

_FIGURES = ("arpeggio", "ostinato")  # a "lead" that plays one of these is a chords part


@dataclass
class Cast:
    roles: list[Role] = field(default_factory=list)
    without: list[Role] = field(default_factory=list)
    ways: list[tuple[Word, Way, Role | None]] = field(default_factory=list)  # None: whichever part can play it
    instruments: list[tuple[Word, Instrument, Role]] = field(default_factory=list)

    @classmethod
    def of(cls, clauses: Sequence[Clause]) -> "Cast":
        """In "a bass under my piano chords", the chords are there already. In "something for the bass", it is not."""
        cast = cls._from([clause for clause in clauses if clause.opener not in ("against", "for")])
        if not cast.roles:
            cast = cls._from([clause for clause in clauses if clause.opener != "against"])
        for word in (word for clause in clauses for word in clause.words):
            if word.negation and (parts := word.meaning(Parts)) and parts.kind != "piece":
                cast.without += [role for role in parts.roles if role not in cast.without]
        cast.roles = [role for role in cast.roles if role not in cast.without]
        return cast

    @classmethod
    def _from(cls, clauses: Sequence[Clause]) -> "Cast":
        cast, named = cls(), list(map(_named, clauses))
        cast._ask(*(role for parts in named for _, role in parts))
        for clause, parts in zip(clauses, named, strict=True):
            cast._place(clause, parts)
        if not cast.roles:
            words = (word for clause in clauses for word in clause.words if not word.negation)
            cast._ask(*(role for word in words if (vague := word.meaning(Parts)) for role in vague.roles))
        return cast

    def _ask(self, *roles: Role) -> None:
        self.roles = list(dict.fromkeys([*self.roles, *roles]))

    def _place(self, clause: Clause, parts: list[tuple[int, Role]]) -> None:
        wanted = [(place, word) for place, word in enumerate(clause.words) if not word.negation and word.degree > 0]
        # "pad" and "808" are an instrument only where the clause names no other.
        instruments = [(place, word, each) for place, word in wanted if (each := word.meaning(Instrument))]
        instruments = [entry for entry in instruments if not entry[1].meaning(Way)] or instruments
        ways = [(place, word, way) for place, word in wanted if (way := word.meaning(Way))]
        ways.sort(key=lambda entry: is_broad(entry[2]))
        if not parts:
            implied = [self._implied(clause, each, ways) for _, _, each in instruments]
            parts = [(place, role) for (place, _, _), role in zip(instruments, implied, strict=True)][:1]
            self._ask(*(role for _, role in parts))
        for place, word, instrument in instruments:
            role = _nearest(parts, place, instrument.roles)
            if role and role not in (taken for _, _, taken in self.instruments):
                self.instruments.append((word, instrument, role))
        for place, word, way in ways:
            role = _nearest(parts, place, way.roles)
            if not role and parts and word.meaning(Instrument) is not None:  # "808 drums"
                continue
            if not role and not way.manner and not parts:
                earlier = [role for role in self.roles if role in way.roles and clause.opener != "and"]
                role = earlier[-1] if earlier else way.roles[0]
                self._ask(role)
                parts = [(place, role)]
            self.ways.append((word, way, role))

    def _implied(self, clause: Clause, instrument: Instrument, ways: Sequence[tuple[int, Word, Way]]) -> Role:
        """In "a melody, on piano", the piano plays the melody; in "a melody and piano", it plays chords."""
        free = [role for role in instrument.roles if role not in (taken for _, _, taken in self.instruments)]
        own = [way for _, word, way in ways if not way.manner and not word.meaning(Instrument)]
        by_way = [role for role in free if own and role == own[0].roles[0] and len(own[0].roles) < 3]
        described = [role for role in self.roles if role in free and clause.opener == "comma"]
        return next(iter([*by_way, *described, *free]), instrument.roles[0])


def _named(clause: Clause) -> list[tuple[int, Role]]:
    """The parts that a clause names, each with its place. In "bass playing the chords", only the first is asked for."""
    words = [word for word in clause.words if not word.negation]
    has_sound = any(word.meaning(Instrument) or _is_figure(word) for word in words)
    has_part = any(parts.kind == "part" for word in words if (parts := word.meaning(Parts)))
    has_symbols = any(word.meaning(Grammar) == Grammar("chords") for word in words)
    is_figure = any(way.name in _FIGURES for word in words if (way := word.meaning(Way)))
    named: list[tuple[int, Role]] = []
    for place, word in enumerate(clause.words):
        parts = word.meaning(Parts)
        if named and not parts and word.meaning(Grammar) is not None:
            break
        if not parts or word.negation or parts.kind == "vague":
            continue
        if parts.kind == "loose" and (has_part or ("drums" in parts.roles and any(map(_is_pitched, words)))):
            continue
        if parts.roles == ("chords",) and has_symbols and not has_sound:  # "a tune, chords Am F" only labels them
            continue
        named += [(place, "chords" if role == "melody" and is_figure else role) for role in parts.roles]
    return named


def _is_figure(word: Word) -> bool:
    return bool((way := word.meaning(Way)) and not way.manner)


def _is_pitched(word: Word) -> bool:
    sound = word.meaning(Instrument) or word.meaning(Way) or WAYS["backbeat"]
    return "drums" not in sound.roles


def _nearest(parts: Sequence[tuple[int, Role]], place: int, suited: Sequence[Role]) -> Role | None:
    """The next part that suits a word, or else the last one before it."""
    options = [(at < place, abs(at - place), suited.index(role), role) for at, role in parts if role in suited]
    return min(options)[-1] if options else None

"""Cuts a prompt into clauses of known and unknown words, and works out what each negation and degree applies to."""

import re
from dataclasses import dataclass, field
from typing import TypeVar

from ...music.genre import Genre
from ...music.instruments import Instrument
from ...music.lexicon import HAN, Found
from ...music.playing import Way
from .vocabulary import EVERYDAY, Control, Degree, Grammar, Meaning, Parts, lexicon

Kind = TypeVar("Kind")

_LONGEST_CLAUSE = 40  # words; it bounds the work of tying each to its part
_NEAR = r"(?:(?!kick|snare|clap|hat|bass|鼓|镲)[^,;.]){0,24}?"
_AND = r"(?:[ ,&+/和、拍第]|and|the|beat){1,9}"
_KICK = r"(?:kick(?: drum)?s?|bass drum|底鼓)"
_SNARE = r"(?:snares?|claps?|rim(?:[ -]?shots?)?|军鼓|拍手)"
# Ways of playing that people describe, rather than name.
_DESCRIBED = {
    "four on the floor": rf"{_KICK}{_NEAR}(?:(?:every|each|all)(?: \w+)? (?:beat|quarter)s?|每一?拍)",
    "backbeat": rf"{_SNARE}{_NEAR}(?:2(?:nd)?|two|second|二){_AND}(?:4(?:th)?|fourth|four|四)(?: beats?|拍)?",
    "half time": rf"{_SNARE}{_NEAR}(?:on (?:the |beat )?(?:3(?:rd)?|three|third)\b(?: beat)?|第?三拍)",
    "arpeggio": r"(?:one )?note (?:at a time|by note)",
}


@dataclass
class Word:
    text: str
    meanings: tuple[Meaning, ...]  # none for a word that is not known
    negation: str = ""  # the word that negates it, if any does
    degree: float = 1

    def meaning(self, kind: type[Kind]) -> Kind | None:
        return next((meaning for meaning in self.meanings if isinstance(meaning, kind)), None)

    @property
    def said(self) -> str:
        return f"{self.negation}{' ' * self.negation.isascii()}{self.text}".strip()

    @property
    def is_musical(self) -> bool:
        return any(isinstance(meaning, Parts | Way | Instrument | Genre) for meaning in self.meanings)


@dataclass
class Clause:
    opener: str  # the kind of Grammar that opens it
    words: list[Word] = field(default_factory=list)


def clauses_of(text: str) -> list[Clause]:
    for way, described in _DESCRIBED.items():
        text = re.sub(described, f" {way} ", text, flags=re.IGNORECASE)
    clauses, negation, degree = [Clause("comma")], "", 1.0
    last: Word | None = None
    for found in _with_unknown_chinese_joined(text):
        word = Word(found.text, found.meanings)
        if len(clauses[-1].words) >= _LONGEST_CLAUSE:
            clauses.append(Clause("comma"))
        kind = grammar.kind if (grammar := word.meaning(Grammar)) and not word.is_musical else None
        if kind == "not":
            negation = found.text
        elif (kind == "or" or found.text in "/和") and last and last.negation:
            negation = last.negation
        elif kind in ("comma", "and", "with", "against", "for", "or"):
            if not (negation and found.text.lower() in ("add", "加")):
                clauses.append(Clause(kind))
                negation, degree = "", 1
        elif modifier := word.meaning(Degree):
            degree *= modifier.factor
        elif kind:
            clauses[-1].words.append(word)
        else:
            # "not too busy" says no more than "not busy".
            word.negation, word.degree = negation, abs(degree) if negation else degree
            clauses[-1].words.append(last := word)
            negation, degree = "", 1
    _forget_everyday_senses([word for clause in clauses for word in clause.words])
    return clauses


def _with_unknown_chinese_joined(text: str) -> list[Found[Meaning]]:
    """An unknown word is a run of characters, which takes in a known one of one character: 重 in 重逢, 上 in 上海."""
    joined: list[Found[Meaning]] = []
    for each in lexicon().scan(text):
        if joined and joined[-1].end == each.start and _joins(joined[-1], each):
            joined[-1] = Found(joined[-1].text + each.text, (), joined[-1].start, each.end)
        else:
            joined.append(each)
    return joined


def _joins(first: Found[Meaning], second: Found[Meaning]) -> bool:
    def is_loose(found: Found[Meaning]) -> bool:
        return not found.meanings or (len(found.text) == 1 and isinstance(found.meanings[0], Control))

    is_chinese = re.fullmatch(f"[{HAN}]{{2}}", first.text[-1] + second.text[0])
    return bool(is_chinese) and is_loose(first) and is_loose(second) and not (first.meanings and second.meanings)


def _forget_everyday_senses(words: list[Word]) -> None:
    """In "a walk in the rain", no bass is asked for. In "walking", or "jazz bass that walks", it is."""
    firm = [word for word in words if word.is_musical and word.text.lower() not in EVERYDAY]
    roles = {role for word in firm if (parts := word.meaning(Parts)) for role in parts.roles}
    roles |= {instrument.roles[0] for word in firm if (instrument := word.meaning(Instrument))}
    if all(word.meanings for word in words):
        return
    for word in words:
        if word.text.lower() in EVERYDAY:
            way = word.meaning(Way)
            if not (roles & set(way.roles) if way and roles else firm):
                word.meanings = ()

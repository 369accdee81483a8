"""The ways of playing of real parts, kept with the weights. A part written from nothing draws one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..music.track import ROLES, Role
from .marks import Marks, genre_class, tempo_class
from .ways_of_playing import Way, class_of


class Occasion(NamedTuple):
    """Where a way of playing was heard. Each is a class from 1, or 0 where it is not known."""

    role: int
    genre: int
    tempo: int
    off_eighth: int  # of the rest of the band, as in a Way
    off_sixteenth: int

    @classmethod
    def of(cls, marks: Marks, company: Way) -> Occasion:
        classes = (ROLES.index(marks.role) + 1, genre_class(marks.genre), tempo_class(marks.tempo))
        return cls(*classes, company.off_eighth, company.off_sixteenth)


# A row is an Occasion and then a Way. Rows of zeros are unused.
REPERTOIRE_SHAPE = (12_000, len(Occasion._fields) + len(Way._fields))

_OF_OCCASION = len(Occasion._fields)
_STRAIGHT = 1  # the class of `off_sixteenth` for music with no triplets
# How much less likely a way is, in nats: from another genre, for each class of difference, and on another family
# of instruments. A band on triplets and a part on sixteenths clash, so that counts most.
_OTHER_GENRE, _TEMPO, _OFF_EIGHTH, _OFF_SIXTEENTH, _OTHER_FAMILY = 4.0, 0.8, 0.5, 1.5, 4.0
_UNFIT = 4.0
_ENERGY_SPREAD = 0.15


def draw_way(table: np.ndarray, wanted: Occasion, asked: Way, energy: float | None, rng: np.random.Generator) -> Way:
    """One from a like occasion, with the traits that are `asked` for. `energy` is how busy, among those of its role."""
    rows = table[table[:, 0] == wanted.role].astype(np.int64)
    if not len(rows):
        return asked
    heard, ways = Occasion(*rows[:, :_OF_OCCASION].T), Way(*rows[:, _OF_OCCASION:].T)
    triplets = wanted.off_sixteenth or (0 if wanted.genre else _STRAIGHT)
    cost = np.zeros(len(rows))
    cost += _OTHER_GENRE * (heard.genre != wanted.genre if wanted.genre else heard.genre == genre_class("classical"))
    for weight, ours, theirs in (
        (_TEMPO, wanted.tempo, heard.tempo),
        (_OFF_EIGHTH, wanted.off_eighth, heard.off_eighth),
        (_OFF_SIXTEENTH, triplets, heard.off_sixteenth),
        (_OFF_SIXTEENTH, triplets == _STRAIGHT, ways.off_sixteenth),
    ):
        cost += weight * np.abs(ours - theirs) * bool(ours)
    cost += _UNFIT * _unfit(ROLES[wanted.role - 1], ways)
    if asked.instrument:
        cost += _OTHER_FAMILY * ((ways.instrument - 1) // 8 != (asked.instrument - 1) // 8)
    if energy is not None:
        busyness = np.argsort(np.argsort(ways.onsets + 0.5 * ways.thickness)) / len(rows)
        cost += ((busyness - 0.1 - 0.8 * energy) / _ENERGY_SPREAD) ** 2 / 2
    drawn = rows[np.argmax(rng.gumbel(size=len(rows)) - cost), _OF_OCCASION:].tolist()
    return Way(*(ours or theirs for ours, theirs in zip(asked, drawn, strict=True)))


def _unfit(role: Role, ways: Way) -> np.ndarray:
    """How many things keep each way from being its role's only part. A real band had others to make up for them."""
    faults = []
    if role in ("chords", "bass", "drums"):
        faults += [ways.steadiness < class_of("steadiness", 0.7), ways.rests > class_of("rests", 0.1)]
    if role == "drums":
        faults += [piece <= class_of("kicks", 0) for piece in (ways.kicks, ways.snares, ways.hats)]
        faults += [ways.snares > class_of("snares", 1.2)]
    if role in ("melody", "counter"):
        faults += [ways.span < class_of("span", 4), ways.repeats >= class_of("repeats", 0.6)]
    if role == "chords":
        is_arpeggio = (ways.span >= class_of("span", 7)) & (ways.repeats <= class_of("repeats", 0.2))
        faults += [(ways.thickness < class_of("thickness", 2)) & ~np.asarray(is_arpeggio)]
    return np.sum(faults, axis=0)

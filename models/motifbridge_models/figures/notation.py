"""Reads the figures in the text files beside this one.

A figure is a heading, `name | meter | energy | genres | ways`, and a line for each drum or hand. In a line, `|` is a
bar line and a space ends a beat. A beat is cut evenly among its signs, so `x..x` is sixteenths and `x.x` triplets.
`.` rests, `-` holds, and a small letter is played softly. A line of one bar repeats under a line of two.

Drums    X accent, x stroke, o ghost note
Bass     R the chord's bass note, O its octave, v the fifth below, 2 to 7 those degrees, a a step from the next chord
Chords   C the chord, W the chord widened, D and U strummed down and up, P a power chord, 1 to 6 single voices from
         the bottom, B the bass note below the chord, F the fifth below the chord
"""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from ..music.lexicon import phrases
from ..music.meter import Meter, Signature

Kind = Literal["drums", "bass", "chords", "fills"]

# General MIDI
DRUMS = {
    "kick": 36,
    "rim": 37,
    "snare": 38,
    "clap": 39,
    "hat": 42,
    "pedal": 44,
    "open": 46,
    "crash": 49,
    "ride": 51,
    "floor": 43,
    "tom": 47,
    "hightom": 50,
    "tambourine": 54,
    "cowbell": 56,
    "conga": 63,
    "tumba": 64,
    "timbale": 65,
    "shaker": 70,
}


class Stroke(NamedTuple):
    start: int  # ticks from the figure's start
    duration: int
    sign: str
    line: str  # a drum's name, or a hand's number


class Figure(NamedTuple):
    name: str
    kind: Kind
    signature: Signature
    energy: float
    genres: tuple[str, ...]
    ways: tuple[str, ...]
    ticks: int
    strokes: tuple[Stroke, ...]  # in order

    @property
    def bars(self) -> int:
        return -(-self.ticks // self.signature.ticks)


@cache
def library(kind: Kind) -> tuple[Figure, ...]:
    text = files(__package__).joinpath(f"{kind}.txt").read_text(encoding="utf-8")
    return tuple(read_figure(block, kind) for block in text.strip().split("\n\n") if not block.startswith("#"))


def read_figure(block: str, kind: Kind) -> Figure:
    heading, *rows = block.splitlines()
    name, meter, energy, genres, ways = (field.strip() for field in heading.split("|"))
    signature = Meter.parse(meter).signature(1)
    lines = {}
    for number, row in enumerate(rows):
        words = row.replace("|", " ").split()
        line = words.pop(0) if kind in ("drums", "fills") else str(number)
        lines[line] = words
    beats = max(map(len, lines.values()))
    strokes = sorted(
        stroke for line, words in lines.items() for stroke in _strokes(words * (beats // len(words)), signature, line)
    )
    tags = tuple(phrases(genres)), tuple(phrases(ways))
    return Figure(name, kind, signature, float(energy), *tags, beats * signature.pulse, tuple(strokes))


def _strokes(beats: list[str], signature: Signature, line: str) -> list[Stroke]:
    strokes: list[Stroke] = []
    for beat, signs in enumerate(beats):
        step = signature.pulse // len(signs)
        for place, sign in enumerate(signs):
            if sign == "-":
                strokes[-1] = strokes[-1]._replace(duration=strokes[-1].duration + step)
            elif sign != ".":
                strokes.append(Stroke(beat * signature.pulse + place * step, step, sign, line))
    return strokes

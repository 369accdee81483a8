"""General MIDI's instruments under their own names and producers' words, and the `instrument` parameter."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .lexicon import Lexicon, phrases
from .part_words import Mark, marks, tied_words
from .track import Role

# By program, from 0. A drum part's program chooses its kit instead.
GENERAL_MIDI = tuple(
    phrases("""
    Grand Piano, Bright Piano, Electric Grand, Honky-tonk Piano, Electric Piano, FM Piano, Harpsichord, Clavinet,
    Celesta, Glockenspiel, Music Box, Vibraphone, Marimba, Xylophone, Tubular Bells, Dulcimer,
    Drawbar Organ, Percussive Organ, Rock Organ, Church Organ, Reed Organ, Accordion, Harmonica, Bandoneon,
    Nylon Guitar, Steel Guitar, Jazz Guitar, Clean Guitar, Muted Guitar, Overdriven Guitar, Distortion Guitar,
    Guitar Harmonics,
    Acoustic Bass, Finger Bass, Pick Bass, Fretless Bass, Slap Bass, Slap Bass 2, Synth Bass, Synth Bass 2,
    Violin, Viola, Cello, Contrabass, Tremolo Strings, Pizzicato Strings, Harp, Timpani,
    Strings, Slow Strings, Synth Strings, Synth Strings 2, Choir, Voice Oohs, Synth Voice, Orchestra Hit,
    Trumpet, Trombone, Tuba, Muted Trumpet, French Horn, Brass, Synth Brass, Synth Brass 2,
    Soprano Sax, Alto Sax, Tenor Sax, Baritone Sax, Oboe, English Horn, Bassoon, Clarinet,
    Piccolo, Flute, Recorder, Pan Flute, Blown Bottle, Shakuhachi, Whistle, Ocarina,
    Square Lead, Saw Lead, Calliope Lead, Chiff Lead, Charang Lead, Voice Lead, Fifths Lead, Bass Lead,
    New Age Pad, Warm Pad, Polysynth, Choir Pad, Bowed Pad, Metallic Pad, Halo Pad, Sweep Pad,
    Rain FX, Soundtrack FX, Crystal FX, Atmosphere FX, Brightness FX, Goblins FX, Echoes FX, Sci-fi FX,
    Sitar, Banjo, Shamisen, Koto, Kalimba, Bagpipe, Fiddle, Shanai,
    Tinkle Bell, Agogo, Steel Drums, Woodblock, Taiko Drum, Melodic Tom, Synth Drum, Reverse Cymbal,
    Fret Noise, Breath Noise, Seashore FX, Bird Tweet FX, Telephone FX, Helicopter FX, Applause FX, Gunshot FX
    """)
)
USUAL_PROGRAMS: dict[Role, int] = {"melody": 0, "counter": 48, "chords": 0, "bass": 33, "drums": 0}

_BASSES = {*range(32, 40), 43, 58}
_CHORDAL = {*range(8), *range(16, 22), 23, *range(24, 31), 44, 45, 46, *range(48, 56), 61, 62, 63, *range(88, 104), 105}
_ALIASES = {
    0: "piano, acoustic piano, acoustic grand, acoustic grand piano, felt piano, upright piano, keys, keyboard, 钢琴,"
    "鋼琴, 键盘",
    1: "house piano, bright acoustic piano",
    4: "rhodes, fender rhodes, ep, e piano, wurlitzer, wurli, wurly, electric piano 1, electric keys, 电钢琴, 电钢",
    5: "dx7, electric piano 2",
    6: "羽管键琴",
    7: "clav, clavi",
    9: "bell, glock, 钟琴, 铃铛",
    10: "八音盒, 音乐盒",
    11: "vibraphones, 颤音琴",
    12: "mallet, 马林巴",
    13: "木琴",
    14: "chime",
    15: "yangqin, 扬琴",
    16: "organ, hammond, b3, 风琴, 电风琴",
    19: "pipe organ, 管风琴",
    21: "手风琴",
    22: "口琴",
    24: "classical guitar, spanish guitar, nylon, ukulele, uke, 古典吉他, 尤克里里",
    25: "guitar, gtr, acoustic guitar, 吉他, 木吉他, 民谣吉他",
    27: "electric guitar, rhythm guitar, strat, 电吉他",
    29: "overdrive guitar, lead guitar",
    30: "distorted guitar, power chord, 失真吉他",
    32: "upright, upright bass, double bass, stand up bass, string bass, 低音提琴",
    33: "bass guitar, electric bass, fingered bass, 电贝斯",
    34: "picked bass",
    35: "fretless",
    36: "slap, slap bass 1",
    38: "303, acid bass, moog, moog bass, synth bass 1, 合成贝斯",
    39: "sub, sub bass, reese, wobble, wub, log drum",
    40: "小提琴",
    41: "中提琴",
    42: "celli, 大提琴",
    45: "pizzicato, pizz, 拨弦",
    46: "竖琴",
    47: "定音鼓",
    48: "string, string ensemble, string section, orchestra, 弦乐, 弦樂",
    52: "choir aahs, voices, 合唱",
    56: "小号",
    57: "长号",
    60: "圆号",
    61: "horn, brass section, horn section, 铜管",
    65: "sax, saxophone, 萨克斯",
    68: "双簧管",
    71: "单簧管",
    73: "dizi, woodwind, 长笛, 笛子, 竹笛",
    77: "箫, 尺八",
    80: "square, square wave",
    81: "synth lead, lead synth, saw, sawtooth",
    84: "pluck, synth pluck, pluck synth",
    89: "pad, synth pad, 铺底",
    90: "supersaw, poly synth, juno",
    106: "pipa, 琵琶",
    107: "guzheng, zither, 古筝",
    108: "thumb piano, 拇指琴",
    110: "erhu, 二胡",
    111: "suona, 唢呐",
    114: "steel pan, steel drum",
}


class Instrument(NamedTuple):
    name: str
    programs: tuple[tuple[Role, int], ...]  # for each part that it can play, with the one that it implies first

    @property
    def roles(self) -> tuple[Role, ...]:
        return tuple(role for role, _ in self.programs)


def _general(program: int) -> Instrument:
    roles: tuple[Role, ...] = ("melody", "counter", "chords", "bass")
    if program in _BASSES:
        roles = ("bass",)
    elif program in _CHORDAL or program == 84:
        roles = ("chords", "melody", "counter", "bass")
    return Instrument(GENERAL_MIDI[program].lower(), tuple((role, program) for role in roles))


# Words whose sound depends on the part, and the kits.
_OTHERS = {
    Instrument("synth", (("chords", 90), ("melody", 81), ("counter", 80), ("bass", 38), ("drums", 24))): (
        "synthesizer, synthesiser, 合成器"
    ),
    Instrument("808", (("bass", 39), ("drums", 25))): "tr 808, eight o eight",
    Instrument("drum machine", (("drums", 24),)): "909, tr 909, 707, electronic kit, 鼓机, 电子鼓",
    Instrument("acoustic kit", (("drums", 0),)): "standard kit, acoustic drums, live drums, real drums",
    Instrument("power kit", (("drums", 16),)): "",
    Instrument("jazz kit", (("drums", 32),)): "",
    Instrument("brushes", (("drums", 40),)): "brush, brushed, brush kit, 鼓刷",
    Instrument("orchestra kit", (("drums", 48),)): "",
}


def instrument_phrases() -> list[tuple[str, Instrument]]:
    listed = {_general(program): _ALIASES.get(program, "") for program in range(len(GENERAL_MIDI))} | _OTHERS
    return [(phrase, each) for each, aliases in listed.items() for phrase in (each.name, *phrases(aliases))]


@cache
def _lexicon() -> Lexicon[Instrument | Mark]:
    return Lexicon([*instrument_phrases(), *marks()])


def parse_instruments(text: str) -> list[tuple[Instrument, Role | None]]:
    """Each instrument that the text names, with the part that it is tied to."""
    examples = (
        'a General MIDI name or a word such as rhodes, strings or 808; or with parts, as in "flute melody, piano"'
    )
    return tied_words(text, _lexicon(), "instrument", examples)


def programs_for(text: str | None, roles: Sequence[Role]) -> tuple[dict[Role, int], list[str]]:
    """The programs of those of these parts that the text gives one, and the words that suit none of them."""
    programs: dict[Role, int] = {}
    unused = []
    for instrument, tied in sorted(parse_instruments(text) if text else (), key=lambda pair: pair[1] is None):
        free = [pair for pair in instrument.programs if pair[0] in {*roles} - {*programs} and tied in (None, pair[0])]
        programs.update(free[:1])
        if not free:
            unused.append(f"{instrument.name} {tied or ''}".strip())
    return programs, unused

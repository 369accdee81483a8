"""The ways in which a part can be played, and the `playing` parameter that asks for them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .lexicon import Lexicon, phrases
from .part_words import Mark, marks, tied_words
from .track import Role


class Way(NamedTuple):
    name: str
    roles: tuple[Role, ...]  # those that can play it, with the one that it implies first
    meaning: str
    aliases: str
    manner: bool = False  # it colours any figure, implies no part, and applies to every part unless tied to one


_DRUMS: tuple[Role, ...] = ("drums",)
_BASS: tuple[Role, ...] = ("bass",)
_CHORDS: tuple[Role, ...] = ("chords",)
_PITCHED: tuple[Role, ...] = ("chords", "bass", "melody", "counter")

# fmt: off
WAYS = {way.name: way for way in (
    Way("four on the floor", _DRUMS, "A kick on every beat",
        "four to the floor, 4 on the floor, 4 to the floor, four on floor, 4 on floor, four on the four, 4x4, 4otf,"
        "four by four, kick on every beat, kicks on every beat, kick on each beat, kick on all fours,"
        "quarter note kick,"
        "kick on every quarter, kick on all four beats, kick every beat, untz, 四四拍底鼓, 四踩, 动次打次, 每拍底鼓,"
        "每拍一个底鼓, 每拍都有底鼓, 底鼓每拍, 四拍底鼓, 四落地"),
    Way("backbeat", _DRUMS, "A snare on beats 2 and 4",
        "2 and 4, two and four, 2nd and 4th, money beat, 反拍军鼓, 二四拍军鼓, 军鼓在二四拍, 基本节奏, 后拍, 背拍"),
    Way("half time", _DRUMS, "One snare a bar, on beat 3",
        "half tempo, half speed, snare on 3, snare on three, snare on the 3, snare on the three, snare on beat 3,"
        "snare on beat three, clap on 3, 半速, 半拍速, 减半"),
    Way("double time", _DRUMS, "A snare between all the beats", "d beat, blast beat, skank beat, 倍速, 双倍速"),
    Way("breakbeat", _DRUMS, "A broken kick, and ghost notes on the snare",
        "breaks, drum break, amen, amen break, broken beat, ghost note, 碎拍"),
    Way("shuffle", ("drums", "bass", "chords"), "Long and short triplet eighths",
        "shuffled, shuffling, boogie, boogie woogie, 曳步, 三连音"),
    Way("dembow", _DRUMS, "Reggaeton's snare, 3 + 3 + 2 against an even kick", "dem bow"),
    Way("one drop", _DRUMS, "Reggae's kick and rim together, with beat 1 left empty", ""),
    Way("ride", _DRUMS, "Jazz time on the ride cymbal", "ride cymbal, spang a lang, 叮叮镲"),
    Way("clave", _DRUMS, "A Latin key pattern on the rim", "cross stick, side stick, 克拉维"),
    Way("hat rolls", _DRUMS, "Bursts of fast hi-hats",
        "hi hat roll, hat roll, rolling hats, rolling hi hats, trap hats, stutter hats, triplet hats, 滚镲, 踩镲滚奏"),
    Way("toms", _DRUMS, "A groove on the toms", "tom, tom tom, tribal, taiko, war drum, 通鼓, 嗵鼓, 战鼓, 太鼓"),
    Way("walking", _BASS, "A new note on every beat, leading to the next chord",
        "walk, walkin, 行走, 走路, 走动, 漫步, 步行, 行进"),
    Way("roots", _BASS, "The chord's bass note only", "root, root note, 根音"),
    Way("root and fifth", _BASS, "The bass note and the fifth in turn",
        "root fifth, roots and fifths, root 5th, two feel, alternating, 根五, 根音五音"),
    Way("octaves", _BASS, "The bass note and its octave in turn", "octave, octave jump, jumping octave, 八度"),
    Way("rolling", ("bass", "chords"), "Running sixteenths", "sixteenth, 16th, sixteenth note, 16th note, gallop,"
    "galloping,"
    "十六分音符"),
    Way("driving eighths", ("bass", "chords"), "Even, repeated eighths",
        "eighth, 8th, eighth note, 8th note, pumping, chugging, chug, pulsing, palm muted, 八分音符, 八分"),
    Way("sustained", ("chords", "bass", "melody", "counter"), "Long notes, held through the chord",
        "held, hold, holding, long, long note, whole note, sustain, sustaining, drone, droning, 808, sub, sub bass,"
        "reese, 长音,"
        "持续, 延音, 全音符"),
    Way("pad", _CHORDS, "Chords held until they change", "synth pad, swell, wash, 铺底, 垫底, 铺垫, 音垫"),
    Way("block", _CHORDS, "A whole chord on every beat", "quarter note, four to the bar, 柱式"),
    Way("comping", _CHORDS, "Chords in a loose, pushed rhythm", "comp, comped, charleston, vamp"),
    Way("stabs", _CHORDS, "Short, syncopated chords", "stab, stabby, chord hit, chop, choppy, chopped, 短促, 刺"),
    Way("off-beats", ("chords", "bass", "drums"), "Between the beats",
        "off beat, off the beat, up beats, on the upbeat, on the and, upstroke, skank, skanking, between the beats,"
        "between the kicks, donk, 反拍, 弱拍, 后半拍"),
    Way("strum", _CHORDS, "A guitar's down and up strokes", "strummed, strumming, strummy, 扫弦"),
    Way("arpeggio", ("chords", "bass"), "The chord's notes one at a time",
        "arp, arpeggiated, arpeggiate, arpeggiating, arpeggiator, arpeggi, arped, broken chord, finger picked,"
        "finger picking, finger style, picking, alberti, 琶音, 分解, 分解和弦, 指弹"),
    Way("ostinato", ("chords", "bass"), "A short figure, over and over",
        "ostinati, riff, repeating figure, repeated figure, sequenced, 固定音型, 重复音型, 连复段"),
    Way("oom-pah", _CHORDS, "A low note, answered by chords", "oom pah pah, um pah, stride, boom chick, 蹦恰恰"),
    Way("syncopated", (*_PITCHED, "drums"), "Accents off the beat",
        "syncopation, syncopate, synco, pushed, slap, slap bass, tresillo, 切分, 切分音", manner=True),
    Way("straight", (*_PITCHED, "drums"), "On the beat", "on the beat, steady, unsyncopated, 正拍, 平直", manner=True),
    Way("staccato", _PITCHED, "Short notes", "short note, detached, clipped, plucky, spiccato, 断奏, 跳音,"
    "顿音", manner=True),
    Way("legato", _PITCHED, "Each note held until the next", "connected, slurred, 连奏, 连音, 连贯", manner=True),
)}
# fmt: on
# These say little of a figure, so in "rolling arpeggio" or "off-beat stabs" the other way comes first.
_BROAD = ("rolling", "driving eighths", "block", "sustained", "stabs", "ostinato", "comping", "roots", "hat rolls")


def is_broad(way: Way) -> bool:
    return way.manner or way.name in _BROAD


def way_phrases() -> list[tuple[str, Way]]:
    return [(phrase, way) for way in WAYS.values() for phrase in (way.name, *phrases(way.aliases))]


@cache
def _lexicon() -> Lexicon[Way | Mark]:
    return Lexicon([*way_phrases(), *marks()])


def parse_playing(text: str) -> list[tuple[Way, Role | None]]:
    """Each way that the text names, with the part that it is tied to."""
    return tied_words(text, _lexicon(), "playing", f'{", ".join(WAYS)}; or with parts, as in "walking bass, pad"')


def ways_for(text: str | None, roles: Sequence[Role]) -> tuple[dict[Role, tuple[str, ...]], list[str]]:
    """The names of the ways asked of each of these parts, and the words that suit none of them."""
    ways: dict[Role, tuple[str, ...]] = dict.fromkeys(roles, ())
    unused = []
    for way, tied in parse_playing(text) if text else ():
        suited = [role for role in way.roles if role in ways and tied in (None, role)]
        for role in suited if way.manner else suited[:1]:
            ways[role] += (way.name,)
        if not suited:
            unused.append(f"{way.name} {tied or ''}".strip())
    return ways, unused

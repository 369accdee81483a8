"""Every word that the reader knows: parts, genres, ways and instruments, controls, and the words between them."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from ...music.genre import Genre, genre_phrases
from ...music.instruments import Instrument, instrument_phrases
from ...music.lexicon import Lexicon, phrases
from ...music.part_words import KIT_PIECES, PART_WORDS
from ...music.playing import WAYS, Way, way_phrases
from ...music.track import Role
from .rules import CHORDS_WERE_HERE


class Parts(NamedTuple):
    roles: tuple[Role, ...]
    # A "piece" is one drum of the kit. A "loose" word, such as "beat", names a part only where no other word of its
    # clause does, and a "vague" one, such as "groove", only where no other word at all does.
    kind: Literal["part", "piece", "loose", "vague"] = "part"


class Control(NamedTuple):
    parameter: str
    value: float | bool | str


class Degree(NamedTuple):
    factor: float  # on how far a control is moved from its middle; below 0 it is moved the other way


class Grammar(NamedTuple):
    kind: Literal["not", "or", "comma", "and", "with", "against", "for", "filler", "chords"]


Meaning = Parts | Control | Degree | Grammar | Genre | Way | Instrument

# fmt: off
_WORDS: list[tuple[Meaning, str]] = [
    (Parts(("drums",), "loose"), "beat, break beat, riddim, 节拍"),
    (Parts(("drums",)), "drum fill, tom fill, snare roll"),
    (Parts(("drums",), "vague"), "fill, 过门, groove, rhythm, 节奏, 律动, 节奏型"),
    (Parts(("melody",), "loose"), "solo"),
    (Parts(("chords",), "vague"), "changes, accompany, 进行"),
    (Parts(("chords", "bass", "drums")), "band, full band, rhythm section, 乐队, 编曲"),
    (Parts(("chords", "bass", "drums"), "loose"), "backing, backing track, accompaniment, 伴奏"),
    (Parts(("melody", "chords", "bass", "drums")), "type beat, full beat, whole beat, full track, whole track,"
    "full arrangement, full loop, all parts, every part"),
    (Control("density", 1.6), "busy, busier, dense, denser, complex, complicated, intricate, fuller, active,"
    "elaborate, more notes, extra notes, more movement, more going on, more hits, spice it up, 密, 密集, 更密, 复杂,"
    "丰富, 加花, 繁忙, 多一些音符"),
    (Control("density", 0.6), "simple, simpler, simplify, simplified, sparse, sparser, minimal, minimalist, basic,"
    "thinner, thin out, thin it out, emptier, stripped, strip back, strip it back, strip it down, pare back,"
    "fewer notes, less notes, fewer hits, more space, leave space, spacious, less going on, 简单, 简化, 简洁, 稀疏,"
    "稀, 留白, 少一些音符"),
    (Control("energy", 0.85), "energetic, energy, high energy, intense, intensity, hard, harder, hard hitting, heavy,"
    "heavier, aggressive, driving, banging, banger, hype, big, bigger, huge, epic, powerful, loud, louder, punchy,"
    "upbeat, chorus, drop, 激烈, 有力, 强烈, 劲爆, 燃, 炸, 重, 能量, 副歌, 高潮"),
    (Control("energy", 0.2), "calm, calmer, chill, chilled, mellow, soft, softer, gentle, gentler, quiet, quieter,"
    "relaxed, laid back, low energy, light, lighter, intro, outro, breakdown, 安静, 轻柔, 柔和, 舒缓, 平静, 放松,"
    "温柔, 前奏"),
    (Control("swing", 0.6), "swing, swung, swingy, swinging, swingin, shuffle, shuffled, 摇摆"),
    (Control("swing", 0.0), "straight, straighter, straighten, unswung, 平直"),
    (Control("colour", 0.85), "jazzy, jazzier, jazz up, jazz it up, lush, lusher, rich, richer, colourful, colorful,"
    "colour, color, extended, extension, seventh, 7th, ninth, 9th, 11th, 13th, maj7, sophisticated, spicy, spicier,"
    "七和弦, 九和弦, 色彩, 爵士化, 爵士味"),
    (Control("colour", 0.0), "triad, plain, plainer, 三和弦"),
    (Control("octave", -1), "lower, deeper, low register, 更低, 低一点, 低一些, 低音区"),
    (Control("octave", 1), "higher, high register, up high, 更高, 高一点, 高一些, 高音区"),
    (Control("fill", True), "fill, drum fill, fill in, tom fill, snare roll, 过门, 加花, 过鼓"),
    (Control("ending", True), "ending, cadence, resolve, resolving, resolution, finish, end it, 结尾, 收尾, 终止"),
    (Control("keep", "rhythm"), "same rhythm, keep rhythm, keep the rhythm, keep its rhythm, keep the groove,"
    "same groove, new notes, different notes, 保持节奏, 保留节奏, 节奏不变"),
    (Control("keep", "pitches"), "same notes, same pitches, keep notes, keep the notes, keep pitches,"
    "keep the pitches, new rhythm, different rhythm, 保持音高, 保留音高, 音高不变"),
    (Control("amount", 0.3), "subtle, subtly, small change, slight variation, similar, tight, tighter, 微调, 细微"),
    (Control("amount", 1.0), "loose, looser, sloppy, drunk, completely different, totally different, from scratch,"
    "完全不同, 松散"),
    (Degree(1.5), "much, way, very, really, super, a lot, lots, far, extra, extremely, heavily, 很, 非常, 特别, 超"),
    (Degree(0.6), "a bit, a little, a touch, a tad, slightly, slight, somewhat, lightly, 稍微, 稍, 略, 有点"),
    (Degree(-1), "less, fewer, too, reduce, 少, 少点, 太, 减少"),
    (Grammar("not"), "no, not, non, without, w/o, never, avoid, except, minus, skip, don't, dont, remove, lose,"
    "but no, 不, 不要, 不用, 不是, 没有, 没, 无, 别, 去掉, 不需要, 不加, 不带"),
    (Grammar("or"), "or, nor, 或, 或者"),
    (Grammar("comma"), "but, then, 但, 然后"),
    (Grammar("and"), "and, +, plus, /, also, add, 和, 与, 加, 加上, 配, 配上, 还有, 以及, 跟"),
    (Grammar("with"), "with, w/, featuring, 带, 带有"),
    (Grammar("against"), "over, under, underneath, beneath, below, above, behind, against, around, on top of,"
    "to match, matching, matches, to fit, fits, fit, to go with, goes with, follow, following, lock, locked, locking,"
    "lock with, locks with, locked with, locked to, along with, to my, to the, to this, for my, for this, for these,"
    "with my, with this, with the, 跟着, 配合, 跟随, 给这, 为这"),
    (Grammar("for"), "for, 给, 为"),
    (Grammar("chords"), CHORDS_WERE_HERE),
    (WAYS["syncopated"], "funkier, groovier, bouncier"),
    (Grammar("filler"),
        "a, an, the, some, something, any, it, its, it's, this, that, these, those, my, me, i, i'd, i'm, we, you,"
        "your, of, in, on, at, to, by, as, from, into, is, are, be, like, so, just, only, please, pls, plz, thanks,"
        "can, could, would, should, will, want, wanna, need, give, gimme, get, got, make, write, create, generate,"
        "compose, play, played, playing, put, do, use, using, have, has, let, let's, try, turn, keep, go, more, kind,"
        "kinda, sort, style, styled, type, vibe, feel, feeling, sound, sounding, ish, inspired, influenced, music,"
        "musical, song, track, piece, part, line, loop, pattern, clip, idea, section, bar, note, time, key, scale,"
        "mode, tempo, bpm, version, new, nice, good, cool, where, which, each, every, all, each beat, every beat,"
        "per beat, each chord, every chord, chord tone, waltz, end, at the end, last bar, up, out, one, player,"
        "的, 了, 地, 得, 一, 个, 一个, 一段, 一条, 一首, 一些, 一点, 一下, 点, 些, 段, 来, 写, 做, 弄, 生成, 创作, 请,"
        "帮, 帮我, 给我, 我, 要, 想, 想要, 需要, 只, 只要, 用, 让, 把, 它, 这, 这个, 更, 再, 变, 变得, 成, 改, 风,"
        "风格, 感, 感觉, 音乐, 曲, 曲子, 歌, 线, 声部, 型, 是, 在, 有, 上, 吧, 啊, 弹, 打, 演奏, 华尔兹, 圆舞曲"),
]
# fmt: on

# These are more often said of other things, as in "a long walk", and so count only in musical company.
EVERYDAY = frozenset(
    phrases(
        "walk, walk in, walks, walking, long, held, hold, holding, 走路, ride, root, roots, block, wash, swell, chop,"
        "picking, breaks,"
        "rolling, drone,"
        "stab, stride, steady, pushed, connected, detached, pulsing, pumping, galloping, tribal, tom, amen, voices,"
        "bell, bells, chime, chimes, horn, horns, whistle, saw, square, key, keys, upright, brush, wobble, slap, band,"
        "harmony, hat, clap, kit, counter, 漫步, 行走, 步行, 行进, 持续, 刺, 铃铛"
    )
)
_SOUND_EFFECTS = 115  # from this program on, and "Bass Lead", the names are those of other things: "Synth Drum"


def _entries() -> Iterator[tuple[str, Meaning]]:
    parts = {phrase: Parts((role,)) for role, listed in PART_WORDS.items() for phrase in phrases(listed)}
    yield from (parts | dict.fromkeys(phrases(KIT_PIECES), Parts(("drums",), "piece"))).items()
    yield from genre_phrases()
    yield from way_phrases()
    # A name such as "jazz guitar", "warm pad" or "saw lead" also says what its words say.
    inner: dict[str, Meaning] = {**dict(genre_phrases()), "pad": WAYS["pad"], "lead": Parts(("melody",))}
    for phrase, instrument in instrument_phrases():
        if instrument.programs[0][1] < _SOUND_EFFECTS and phrase != "bass lead":
            yield phrase, instrument
            yield from ((phrase, inner[word]) for word in phrase.split() if word in inner)
    yield from ((mark, Grammar("comma")) for mark in ",;.!?()")
    yield ":", Grammar("filler")
    yield from ((phrase, meaning) for meaning, listed in _WORDS for phrase in phrases(listed))


@cache
def lexicon() -> Lexicon[Meaning]:
    return Lexicon(_entries())

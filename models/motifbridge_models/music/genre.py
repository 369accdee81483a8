"""The genres that can be asked for, and what is usual in each."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from .errors import MotifbridgeError, quoted
from .lexicon import Lexicon, phrases
from .track import Role

# Those that the training music is labelled with. The models know them by their place in this list.
LEARNED_GENRES = (
    "rock",
    "soul-rnb",
    "dance",
    "funk-disco",
    "jazz",
    "country",
    "synth-pop",
    "metal",
    "hip-hop",
    "cinematic",
    "latin",
    "reggae-ska",
    "blues",
    "ballad",
    "classical",
)


class Genre(NamedTuple):
    name: str
    learned: str  # itself, or the nearest of LEARNED_GENRES
    tempo: float
    energy: float  # 0 to 1, like the next two
    swing: float  # 1 puts the late notes on triplets
    swung: int  # what swings: 8 for eighths, 16 for sixteenths
    colour: float  # from plain triads to jazz chords
    programmed: bool  # tight on the grid, rather than played
    programs: tuple[int, int, int, int, int]  # General MIDI: melody, counter, chords, bass, and the drum kit
    aliases: str

    def program(self, role: Role) -> int:
        return self.programs[("melody", "counter", "chords", "bass", "drums").index(role)]


_PLAYED, _PROGRAMMED = False, True

# fmt: off
GENRES = {genre.name: genre for genre in (
    Genre("rock", "rock", 120, 0.65, 0.0, 8, 0.05, _PLAYED, (29, 18, 27, 33, 0),
          "rock and roll, rocky, rocking, classic rock, hard rock, indie, indie rock, alternative, grunge, pop rock,"
          "摇滚, 搖滾"),
    Genre("soul-rnb", "soul-rnb", 92, 0.45, 0.15, 16, 0.65, _PLAYED, (65, 48, 4, 33, 0),
          "soul, soulful, rnb, r and b, rhythm and blues, motown, gospel, slow jam, 灵魂乐, 节奏布鲁斯, 福音"),
    Genre("dance", "dance", 128, 0.75, 0.0, 16, 0.15, _PROGRAMMED, (81, 80, 90, 38, 24),
          "edm, electronic, electronica, electro, club, eurodance, big room, rave, hardstyle, 舞曲, 电子, 电音,"
          "电子舞曲"),
    Genre("funk-disco", "funk-disco", 112, 0.7, 0.05, 16, 0.55, _PLAYED, (65, 61, 27, 36, 0),
          "disco funk"),
    Genre("jazz", "jazz", 140, 0.45, 0.9, 8, 0.9, _PLAYED, (66, 11, 0, 32, 32),
          "jazzy, bebop, bop, big band, jazz swing, swing jazz, smooth jazz, 爵士"),
    Genre("country", "country", 108, 0.5, 0.0, 8, 0.05, _PLAYED, (110, 27, 25, 32, 0),
          "bluegrass, americana, nashville, 乡村"),
    Genre("synth-pop", "synth-pop", 116, 0.6, 0.0, 16, 0.2, _PROGRAMMED, (81, 80, 90, 38, 24),
          "new wave, 80s, eighties, electropop, 合成器流行"),
    Genre("metal", "metal", 150, 0.9, 0.0, 8, 0.0, _PLAYED, (30, 29, 30, 34, 16),
          "heavy metal, thrash, metalcore, djent, 金属, 重金属"),
    Genre("hip-hop", "hip-hop", 92, 0.55, 0.15, 16, 0.35, _PROGRAMMED, (0, 48, 4, 38, 25),
          "rap, g funk, 嘻哈, 说唱"),
    Genre("cinematic", "cinematic", 100, 0.55, 0.0, 8, 0.15, _PLAYED, (60, 42, 48, 43, 48),
          "film, film score, movie, soundtrack, trailer, orchestral, 电影, 影视, 配乐, 管弦"),
    Genre("latin", "latin", 104, 0.6, 0.0, 16, 0.4, _PLAYED, (56, 73, 0, 32, 0),
          "salsa, mambo, cha cha, rumba, cumbia, afro cuban, tango, montuno, tumbao, 拉丁"),
    Genre("reggae-ska", "reggae-ska", 140, 0.5, 0.3, 8, 0.1, _PLAYED, (57, 16, 27, 33, 0),
          "reggae, ska, dub, rocksteady, roots reggae, 雷鬼"),
    Genre("blues", "blues", 96, 0.5, 0.9, 8, 0.5, _PLAYED, (22, 27, 26, 33, 0),
          "bluesy, 布鲁斯, 蓝调"),
    Genre("ballad", "ballad", 72, 0.3, 0.0, 8, 0.3, _PLAYED, (0, 48, 0, 33, 0),
          "power ballad, love song, 抒情, 情歌"),
    Genre("classical", "classical", 100, 0.4, 0.0, 8, 0.1, _PLAYED, (40, 42, 0, 43, 48),
          "baroque, 古典, 巴洛克"),
    Genre("pop", "synth-pop", 110, 0.55, 0.0, 16, 0.15, _PROGRAMMED, (0, 48, 0, 33, 0),
          "poppy, k pop, j pop, c pop, mandopop, dance pop, indie pop, 流行"),
    Genre("funk", "funk-disco", 102, 0.7, 0.1, 16, 0.6, _PLAYED, (65, 61, 27, 36, 0),
          "funky, funkier, 放克"),
    Genre("disco", "funk-disco", 118, 0.7, 0.0, 16, 0.5, _PLAYED, (48, 61, 27, 33, 0),
          "nu disco, 迪斯科"),
    Genre("house", "dance", 124, 0.7, 0.15, 16, 0.55, _PROGRAMMED, (81, 48, 1, 38, 24),
          "housey, deep house, tech house, progressive house, afro house, 浩室"),
    Genre("techno", "dance", 132, 0.8, 0.0, 16, 0.15, _PROGRAMMED, (81, 80, 90, 38, 24),
          "acid, acid techno, minimal techno, industrial, 铁克诺, 科技舞曲"),
    Genre("trance", "dance", 138, 0.8, 0.0, 16, 0.15, _PROGRAMMED, (81, 84, 90, 38, 24),
          "psytrance, goa, 迷幻舞曲, 出神"),
    Genre("garage", "dance", 132, 0.65, 0.5, 16, 0.65, _PROGRAMMED, (11, 53, 16, 39, 24),
          "uk garage, ukg, 2 step, two step, 车库"),
    Genre("synthwave", "synth-pop", 100, 0.55, 0.0, 16, 0.25, _PROGRAMMED, (81, 80, 90, 38, 24),
          "retrowave, outrun, vaporwave, chiptune, 8 bit, 合成波, 蒸汽波"),
    Genre("trap", "hip-hop", 140, 0.6, 0.0, 16, 0.1, _PROGRAMMED, (9, 73, 0, 39, 25),
          "trappy, phonk, 陷阱"),
    Genre("drill", "hip-hop", 142, 0.65, 0.0, 16, 0.1, _PROGRAMMED, (0, 52, 48, 39, 25),
          "uk drill, ny drill, grime, 钻头"),
    Genre("boom bap", "hip-hop", 90, 0.5, 0.35, 16, 0.55, _PROGRAMMED, (11, 66, 4, 32, 0),
          "old school hip hop, 90s hip hop, golden era, 老派说唱, 老派嘻哈"),
    Genre("lo-fi", "hip-hop", 78, 0.3, 0.45, 16, 0.85, _PLAYED, (11, 26, 4, 32, 0),
          "lo fi hip hop, low fi, chillhop, jazz hop, trip hop, downtempo, 低保真"),
    Genre("drum and bass", "dance", 174, 0.8, 0.0, 16, 0.5, _PROGRAMMED, (81, 53, 89, 39, 24),
          "dnb, d and b, jungle, liquid dnb, liquid funk, neurofunk, 鼓打贝斯, 鼓打贝司"),
    Genre("dubstep", "dance", 140, 0.8, 0.0, 16, 0.1, _PROGRAMMED, (81, 80, 90, 39, 24),
          "brostep, riddim, future bass, 回响贝斯"),
    Genre("reggaeton", "latin", 94, 0.65, 0.0, 16, 0.1, _PROGRAMMED, (84, 24, 90, 39, 25),
          "regueton, dancehall, moombahton, perreo, 雷鬼顿, 雷击顿, 雷鬼动"),
    Genre("afrobeats", "latin", 106, 0.55, 0.1, 16, 0.45, _PROGRAMMED, (12, 27, 4, 39, 24),
          "afrobeat, afro, afropop, afroswing, amapiano, highlife, 非洲节拍, 非洲"),
    Genre("neo-soul", "soul-rnb", 82, 0.35, 0.4, 16, 1.0, _PLAYED, (26, 11, 4, 33, 0),
          "nu soul, 新灵魂"),
    Genre("bossa nova", "latin", 132, 0.35, 0.0, 8, 0.85, _PLAYED, (73, 66, 24, 32, 40),
          "bossa, samba, 波萨诺瓦, 巴萨诺瓦, 桑巴"),
    Genre("punk", "rock", 176, 0.9, 0.0, 8, 0.0, _PLAYED, (29, 30, 30, 34, 16),
          "pop punk, punk rock, emo, 朋克"),
    Genre("folk", "country", 100, 0.35, 0.0, 8, 0.1, _PLAYED, (73, 110, 25, 32, 40),
          "folky, folksy, singer songwriter, campfire, 民谣"),
    Genre("ambient", "cinematic", 70, 0.15, 0.0, 8, 0.55, _PROGRAMMED, (11, 52, 89, 39, 24),
          "new age, soundscape, chillout, 氛围"),
)}
# fmt: on


def genre_phrases() -> list[tuple[str, Genre]]:
    return [(phrase, genre) for genre in GENRES.values() for phrase in (genre.name, *phrases(genre.aliases))]


@cache
def _lexicon() -> Lexicon[Genre]:
    return Lexicon(genre_phrases())


def genre_named(text: str) -> Genre:
    """By its name or an alias. In "funky house", the last word is the genre."""
    found = list(_lexicon().scan(text))
    if not found or not all(each.meanings for each in found):
        raise MotifbridgeError(f"genre is {quoted(text)}; use {', '.join(GENRES)}")
    return found[-1].meanings[0]

"""What people call the parts of a band, and which part a word such as "walking" or "rhodes" is meant for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from .errors import MotifbridgeError, quoted
from .lexicon import Lexicon, phrases
from .track import Role

PART_WORDS: dict[Role, str] = {
    "melody": "melody, melodies, melodic line, tune, lead, lead line, lead melody, top line, hook, theme, vocal,"
    "vocal line, lick, motif, lullaby, 旋律, 主旋律, 曲调, 主音, 主奏",
    "counter": "counter, counter melody, counter melodies, counter line, counterpoint, descant, second voice,"
    "副旋律, 对位, 复调, 对位旋律, 第二声部",
    "chords": "chord, cord, chord progression, progression, chord loop, harmony, harmonies, voicing, triad,"
    "和弦, 和声, 和弦进行, 和聲",
    "bass": "bass, bass line, base line, bass part, low end, 贝斯, 贝司, 貝斯, 低音, 低音线, 低音声部",
    "drums": "drum, drum beat, drum kit, drum loop, drum groove, drum pattern, drummer, drumming, kit, percussion,"
    "perc, 鼓, 鼓点, 鼓组, 架子鼓, 爵士鼓, 打击乐",
}
KIT_PIECES = "kick, kick drum, bass drum, snare, hat, hi hat, high hat, open hat, clap, cymbal, rim, rimshot, shaker,"
"底鼓, 军鼓, 踩镲"
_CLAUSE_ENDS = (",", ";", "+", "/", "and", "with", "plus", "和", "加")


class ForParts(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def roles(self) -> tuple[Role, ...]:
        """Those that it suits, with the one that it implies first."""


Word = TypeVar("Word", bound=ForParts)


class Mark(NamedTuple):
    """What stands between the words: a part's name, a colon, or the end of a clause."""

    role: Role | None = None
    colon: bool = False


def marks() -> Iterable[tuple[str, Mark]]:
    yield from ((phrase, Mark(role)) for role, listed in PART_WORDS.items() for phrase in phrases(listed))
    yield from ((phrase, Mark("drums")) for phrase in phrases(KIT_PIECES))
    yield from ((word, Mark()) for word in _CLAUSE_ENDS)
    yield ":", Mark(colon=True)


def tied_words(
    text: str, lexicon: Lexicon[Word | Mark], parameter: str, examples: str
) -> list[tuple[Word, Role | None]]:
    """Each word of a parameter's text, with the part named beside it: "walking bass, pad" or "bass: walking"."""
    items: list[Word | Mark] = []
    for found in lexicon.scan(text):
        if not found.meanings and found.text.lower() not in ("a", "an", "the", "on", "for", "in", "的"):
            raise MotifbridgeError(f"{parameter} has the unknown word {quoted(found.text)}; use {examples}")
        items += found.meanings[:1]
    tied = [(item, _part_beside(items, place)) for place, item in enumerate(items) if not isinstance(item, Mark)]
    if not tied:
        raise MotifbridgeError(f"{parameter} is {quoted(text)}; use {examples}")
    return tied


def _part_beside(items: Sequence[Word | Mark], place: int) -> Role | None:
    before = [item for item in items[:place] if isinstance(item, Mark)][::-1]
    after = [item for item in items[place:] if isinstance(item, Mark)]
    if len(before) > 1 and before[0].colon:
        return before[1].role
    return next((side[0].role for side in (after, before) if side and side[0].role), None)

"""What a prompt states exactly: key, mode, meter, length, tempo, range, chords, octaves and swing."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ...music.errors import MotifbridgeError
from ...music.key import MODES, Key
from ...music.meter import Meter
from ...music.note import semitones_above_c
from .changes import find_changes, numerals_mode
from .numbers import BARS, COUNT, START, STOP, count

Values = dict[str, object] | None  # None where a match turns out to state nothing
Reader = Callable[[re.Match[str]], Values]

CHORDS_WERE_HERE = "¶"

_CHINESE_MODES = {"大调": "major", "小调": "minor", "宫": "gong", "商": "shang", "角": "jue", "徵": "zhi", "羽": "yu"}
_CHINESE_MODES |= {"多利亚": "dorian", "弗里几亚": "phrygian", "混合利底亚": "mixolydian", "利底亚": "lydian"}
# Words that are a mode only beside a note's name.
_AMBIGUOUS_MODES = ("blues", "major blues", "chromatic", "gong", "shang", "jue", "zhi", "yu")

_TO_TRIPLETS, _HARDEST_SWING = 16.7, 75  # in a drum machine's percentages, where 50 is straight

_BLUES = "I7 I7 I7 I7 IV7 IV7 I7 I7 V7 IV7 I7 V7"
_NOTE = r"[A-Ga-g](?:[#♯b♭]|[ -]?(?i:sharp|flat))?"
_PITCH = rf"{START}([A-Ga-g][#♯b♭]?)(-?\d){STOP}"
_OTHER_MODES = ("aeolian", "ionian", "natural minor", "pentatonic", "pentatonic major", "pentatonic minor")
_MODE = "(?ai:" + "|".join(sorted([*MODES, *_OTHER_MODES], key=len, reverse=True)) + ")"
_NEGATION = r"(?:\b(?i:not|no|non|never|without|avoid)[ -](?i:in )?(?i:a )?|不要用?|不是|别用|非)"


@dataclass
class Stated:
    rest: str  # the prompt without its rules
    tonic: Key | None = None
    mode: str | None = None
    meter: Meter | None = None
    bars: int | None = None
    tempo: float | None = None
    low: int | None = None
    high: int | None = None
    chords: str | None = None
    octave: int | None = None
    swing: float | None = None
    refused: str = ""  # a meter that is not wanted, as in "not a waltz"
    said: dict[str, str] = field(default_factory=dict)  # the words that gave each of these

    @classmethod
    def of(cls, text: str) -> Stated:
        """`text` is in NFKC form, with single spaces."""
        stated = cls(text)
        for pattern, read in _BEFORE_CHORDS:
            stated._apply(pattern, read)
        if changes := find_changes(text := stated.rest):
            stated.chords, stated.said["chords"] = changes.chords, text[changes.start : changes.end]
            stated.rest = f"{text[: changes.start]} {CHORDS_WERE_HERE} {text[changes.end :]}"
        for pattern, read in _AFTER_CHORDS:
            stated._apply(pattern, read)
        if stated.low is not None and stated.high is not None and stated.low > stated.high:
            stated.low, stated.high = stated.high, stated.low
        if stated.tonic and stated.chords:
            stated.mode = stated.mode or numerals_mode(stated.chords)
        return stated

    def _apply(self, pattern: str, read: Reader) -> None:
        def take(match: re.Match[str]) -> str:
            if (found := read(match)) is None:
                return match[0]
            for name, value in found.items():
                if name not in self.said:
                    setattr(self, name, value)
                    self.said[name] = match[0].strip()
            return " "

        self.rest = re.sub(pattern, take, self.rest)


def _pitch(name: str, octave: str) -> int:
    if not 0 <= (pitch := semitones_above_c(name) + 12 * (int(octave) + 1)) <= 127:
        raise MotifbridgeError(f"the prompt names {name}{octave}, which is outside MIDI's range")
    return pitch


def _mode(word: str) -> str:
    return Key.parse(f"C {word.lower()}").mode


def _key(text: str) -> Values:
    key = Key.parse(text)
    return {"tonic": key, "mode": key.mode}


def _named_key(match: re.Match[str]) -> Values:
    """ "A" is also an article: "a minor key" and "a major hit" name no tonic."""
    lead, note, mode, rest = match["lead"], match["note"], match["mode"].lower(), match.string[match.end() :]
    as_article = note == "a" or (note == "A" and match.start() == 0 and not lead)
    if as_article and (re.match(r" (?i:key|mode|scale)\b", rest) or (not lead and re.match(r"[ -][A-Za-z]", rest))):
        return None if mode in _AMBIGUOUS_MODES else {"mode": _mode(mode)}
    return None if note == "a" and mode == "blues" and not lead else _key(f"{note} {_mode(mode)}")


def _chinese_key(match: re.Match[str]) -> Values:
    sign = {"升": "#", "降": "b"}.get(match[1], "")
    return _key(f"{match[2][0]}{sign or match[2][1:]} {_CHINESE_MODES[match[3]]}")


def _meter(beats: int, unit: int) -> Values:
    return {"meter": Meter.parse(f"{beats}/{unit}")} if unit in (2, 4, 8, 16) and 1 <= beats <= 21 else None


def _tempo(match: re.Match[str]) -> Values:
    return {"tempo": float(match[1].replace(",", "."))}


def _octaves(number: str | None, direction: str) -> Values:
    down = re.search("(?i)low|down|below|deep|drop|-|低|降|下", direction)
    return {"octave": (count(number) if number else 1) * (-1 if down else 1)}


def _swing(match: re.Match[str]) -> Values:
    """Drum machines count 50% as straight, and 67% as triplets."""
    percent = int(match[1] or match[2])
    return {
        "swing": round(min((percent - 50) / _TO_TRIPLETS if 50 <= percent <= _HARDEST_SWING else percent / 100, 1), 2)
    }


_OCTAVES = rf"(?:(?i:by )?(?:{COUNT}|(?i:an|a|the))[ -]?)?(?i:oct(?:aves?)?|8ve){STOP}"
_TEMPO = r"(?<![\d.,])(\d{1,6}(?:[.,]\d{1,3})?)"
_BEFORE_CHORDS: list[tuple[str, Reader]] = [
    (
        rf"{_PITCH} ?(?:-|–|~|(?i:to|and|up to)|到|至) ?{_PITCH}",
        lambda m: {"low": _pitch(m[1], m[2]), "high": _pitch(m[3], m[4])},
    ),
    (
        rf"(?:(?i:(?:not?|never|nothing) (?:higher than|above|over))|不高于|不超过) ?{_PITCH}",
        lambda m: {"high": _pitch(m[1], m[2])},
    ),
    (
        rf"(?:(?i:(?:not?|never|nothing) (?:lower than|below|under))|不低于) ?{_PITCH}",
        lambda m: {"low": _pitch(m[1], m[2])},
    ),
    (rf"(?:(?i:below|under|up to|lower than)|低于|最高) ?{_PITCH}", lambda m: {"high": _pitch(m[1], m[2])}),
    (rf"(?:(?i:above|over|from|higher than)|高于|最低) ?{_PITCH}", lambda m: {"low": _pitch(m[1], m[2])}),
    (rf"{_PITCH} ?(以上|以下)", lambda m: {"low" if m[3] == "以上" else "high": _pitch(m[1], m[2])}),
    (rf"{_TEMPO}[ -]?(?i:bpm|beats (?:per|a) minute)", _tempo),
    (rf"(?:(?i:\bbpm|\btempo)(?: of| is| at)?|速度[为是]?|每分钟) ?[:=]? ?{_TEMPO}(?![\d/]| ?(?i:bars?))", _tempo),
    (rf"(?:\b(?i:at|around|about) |@ ?)([4-9]\d|[12]\d\d){STOP}(?![%/]|{BARS})", _tempo),
    (r"(?<!\d)(\d{1,3}) ?% ?(?i:swing|swung|shuffle)|(?i:swing|摇摆)(?i: at| of)?[ :=]*(\d{1,3})(?!\d) ?%", _swing),
    (rf"{START}{_OCTAVES} ?((?i:lower|higher|down|up|below|above|deeper)){STOP}", lambda m: _octaves(m[1], m[2])),
    (
        rf"{START}((?i:down|up|lower|higher|raise|drop)|[-+])(?i: it| this| that| the \w+)? ?{_OCTAVES}",
        lambda m: _octaves(m[2], m[1]),
    ),
    (rf"(降低?|升高?|提高|[上下]移|[高低]){COUNT}?个?八度", lambda m: _octaves(m[2], m[1])),
    (rf"{_NEGATION}\d{{1,2}}/\d{{1,2}}(?!\d)", lambda m: {"refused": m[0]}),
    (r"(?<![\d/])(\d{1,2}) ?/ ?(\d{1,2})(?![\d/])(?: (?i:time))?", lambda m: _meter(int(m[1]), int(m[2]))),
    (
        r"\b(?i:(two|three|four|five|six|seven|nine|twelve)[ -](four|eight))\b(?![ -]bar)",
        lambda m: _meter(count(m[1]), count(m[2])),
    ),
    (r"([四八])([二三四六九])拍", lambda m: _meter(count(m[2]), count(m[1]))),
    (r"([二三四])拍子", lambda m: _meter(count(m[1]), 4)),
    (r"(?=(?i:\b(?:12|twelve)[ -]?bar blues)|(?:12|十二)小节的?(?:布鲁斯|蓝调))", lambda m: {"chords": _BLUES}),
    (rf"(?<!每){START}{COUNT}{BARS}", lambda m: {"bars": count(m[1])}),
]
_AFTER_CHORDS: list[tuple[str, Reader]] = [
    (
        rf"{_NEGATION}((?i:major|minor)\b|大调|小调)",
        lambda m: {"mode": "minor" if m[1].lower() in ("major", "大调") else "major"},
    ),
    (rf"([升降]?){START}([A-Ga-g][#♯b♭]?) ?({'|'.join(_CHINESE_MODES)})", _chinese_key),
    (
        rf"(?P<lead>\b(?i:in|key of|key:?) )?{START}(?P<note>{_NOTE})[ -]?(?P<mode>{_MODE}|(?i:maj|min)){STOP}",
        _named_key,
    ),
    (
        # Of the short names of minor keys, "am" and "em" are also words.
        rf"(?:\b(?i:in|key of|key:?) ([A-Ga-g][#♯b♭]?m)|{START}([A-G][#♯b♭]?m|[a-g][#♯b♭]m|[cdfg]m)){STOP}(?! I\b)",
        lambda m: _key(m[1] or m[2]),
    ),
    (
        # "in a" is a key only where nothing follows that "a" could be the article of.
        rf"(?:\b(?i:key of|key:?) ({_NOTE})|\b(?i:in) ((?!a(?: (?!sharp|flat)[a-z]|-)){_NOTE})"
        rf"|{START}([A-G][#♯b♭])){STOP}",
        lambda m: {"tonic": Key.parse(f"{m[1] or m[2] or m[3]} major")},
    ),
    (
        rf"([升降]?){START}([A-G])调",
        lambda m: {"tonic": Key.parse(m[2] + {"升": "#", "降": "b"}.get(m[1], "") + " major")},
    ),
    (
        rf"{START}({_MODE}){STOP}",
        lambda m: None if m[1].lower() in _AMBIGUOUS_MODES else {"mode": _mode(m[1])},
    ),
    (
        r"([宫商角徵羽])调式?|(大调|(?<!民间)(?<!江南)小调|多利亚|弗里几亚|混合利底亚|利底亚)",
        lambda m: {"mode": _CHINESE_MODES[m[1] or m[2]]},
    ),
    (rf"{_NEGATION}(?:(?i:waltz\w*)|华尔兹|圆舞曲)", lambda m: {"refused": m[0]}),
    (r"(?=(?i:\bwaltz)|华尔兹|圆舞曲)", lambda m: _meter(3, 4)),
    (r"(?<![\w%.,:/-])(?<!\d )([6-9]\d|1\d\d)(?=$|[,;.] )", _tempo),
]

"""The hard rules that a prompt states: key, mode, meter, length, tempo and range, in English or Chinese."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..music.errors import MotifbridgeError
from ..music.key import MODES, Key
from ..music.meter import Meter
from ..music.note import semitones_above_c

_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_TO_TWENTY = f"{_TO_TWELVE} thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
_NUMBER_WORDS = {word: number for number, word in enumerate(_TO_TWENTY.split(), 1)}
_NUMBER_WORDS |= {"twenty-four": 24, "thirty-two": 32, "forty-eight": 48, "sixty-four": 64}
_CHINESE_DIGITS = dict(zip("一二三四五六七八九两", (*range(1, 10), 2), strict=True))
_CHINESE_MODES = {"大调": "major", "小调": "minor", "宫": "gong", "商": "shang", "角": "jue", "徵": "zhi", "羽": "yu"}
_CHINESE_MODES |= {"多利亚": "dorian", "弗里几亚": "phrygian", "混合利底亚": "mixolydian", "利底亚": "lydian"}
# Words that are a mode only beside a note's name.
_AMBIGUOUS_MODES = ("blues", "gong", "shang", "jue", "zhi", "yu")

_START, _STOP = r"(?<![A-Za-z0-9#'])", r"(?![A-Za-z0-9#'])"
_NOTE = r"[A-Ga-g](?:[#♯b♭]|[ -]?(?i:sharp|flat))?"
_PITCH = rf"{_START}([A-Ga-g][#♯b♭]?)(-?\d){_STOP}"
_COUNT = (
    r"(\d+|(?i:"
    + "|".join(sorted((w.replace("-", "[ -]") for w in _NUMBER_WORDS), key=len, reverse=True))
    + r")|[一二三四五六七八九十两]{1,3})"
)
_MODE = "(?i:" + "|".join(sorted([*MODES, "aeolian", "ionian", "natural minor"], key=len, reverse=True)) + ")"
_NEGATION = r"(?:\b(?i:not|no|never|without|avoid)\s+(?i:in\s+)?(?i:a\s+)?|不要用?|不是|别用|非)"


@dataclass
class Stated:
    mood: str  # the prompt without its rules
    tonic: Key | None = None
    mode: str | None = None
    meter: Meter | None = None
    bars: int | None = None
    tempo: float | None = None
    low: int | None = None
    high: int | None = None

    @classmethod
    def of(cls, prompt: str) -> Stated:
        stated = cls(" ".join(unicodedata.normalize("NFKC", prompt).split()))
        for pattern, read in _RULES:
            stated._apply(pattern, read)
        if stated.low is not None and stated.high is not None and stated.low > stated.high:
            stated.low, stated.high = stated.high, stated.low
        return stated

    def _apply(self, pattern: re.Pattern[str], read: Callable[[re.Match[str]], dict[str, Any]]) -> None:
        def take(match: re.Match[str]) -> str:
            if not (found := read(match)):
                return match[0]
            vars(self).update({name: value for name, value in found.items() if getattr(self, name) is None})
            return " "

        self.mood = pattern.sub(take, self.mood)


def _count(text: str) -> int:
    if text.isdecimal():
        return int(text[:9])
    if (word := text.lower().replace(" ", "-")) in _NUMBER_WORDS:
        return _NUMBER_WORDS[word]
    tens, ten, units = text.rpartition("十")
    return 10 * _CHINESE_DIGITS.get(tens, 1) * bool(ten) + _CHINESE_DIGITS.get(units, 0)


def _pitch(name: str, octave: str) -> int:
    if not 0 <= (pitch := semitones_above_c(name) + 12 * (int(octave) + 1)) <= 127:
        raise MotifbridgeError(f"the prompt names {name}{octave}, which is outside MIDI's range")
    return pitch


def _key(text: str) -> dict[str, Any]:
    key = Key.parse(text)
    return {"tonic": key, "mode": key.mode}


def _named_key(match: re.Match[str]) -> dict[str, Any]:
    """ "A" is also an article: "a minor key" and "a major hit" name no tonic."""
    lead, note, mode, rest = match["lead"], match["note"], match["mode"].lower(), match.string[match.end() :]
    as_article = note == "a" or (note == "A" and match.start() == 0 and not lead)
    if as_article and (re.match(r" (?i:key|mode|scale)\b", rest) or (not lead and re.match(r"[ -][A-Za-z]", rest))):
        return {} if mode in _AMBIGUOUS_MODES else {"mode": Key.parse(f"C {mode}").mode}
    return {} if note == "a" and mode == "blues" and not lead else _key(f"{note} {mode}")


def _chinese_key(match: re.Match[str]) -> dict[str, Any]:
    sign = {"升": "#", "降": "b"}.get(match[1], "")
    return _key(f"{match[2][0]}{sign or match[2][1:]} {_CHINESE_MODES[match[3]]}")


def _meter(beats: int, unit: int) -> dict[str, Any]:
    return {"meter": Meter.parse(f"{beats}/{unit}")} if unit in (2, 4, 8, 16) and 1 <= beats <= 21 else {}


def _tempo(match: re.Match[str]) -> dict[str, Any]:
    return {"tempo": float(match[1].replace(",", "."))}


_TEMPO = r"(?<![\d.,])(\d{1,6}(?:[.,]\d{1,3})?)"
_READERS: list[tuple[str, Callable[[re.Match[str]], dict[str, Any]]]] = [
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
    (r"(?<![\d/])(\d{1,2}) ?/ ?(\d{1,2})(?![\d/])(?: (?i:time))?", lambda m: _meter(int(m[1]), int(m[2]))),
    (
        r"\b(?i:(two|three|four|five|six|seven|nine|twelve)[ -](four|eight))\b(?![ -]bar)",
        lambda m: _meter(_count(m[1]), _count(m[2])),
    ),
    (r"([四八])([二三四六九])拍", lambda m: _meter(_count(m[2]), _count(m[1]))),
    (r"([二三四])拍子", lambda m: _meter(_count(m[1]), 4)),
    (rf"{_START}{_COUNT}[ -]?(?:(?i:bars?|measures?)\b|个?小节)", lambda m: {"bars": _count(m[1])}),
    (
        rf"{_NEGATION}((?i:major|minor)\b|大调|小调)",
        lambda m: {"mode": "minor" if m[1].lower() in ("major", "大调") else "major"},
    ),
    (rf"([升降]?){_START}([A-Ga-g][#♯b♭]?) ?({'|'.join(_CHINESE_MODES)})", _chinese_key),
    (
        rf"(?P<lead>\b(?i:in|key of|key:?) )?{_START}(?P<note>{_NOTE})[ -]?(?P<mode>{_MODE}|(?i:maj|min)){_STOP}",
        _named_key,
    ),
    (
        rf"(?:\b(?i:in|key of|key:?) |^|(?<=[,;(] )){_START}([A-G][#♯b♭]?m|[A-G][#♯b♭]m?){_STOP}(?! I\b)",
        lambda m: _key(m[1]) if m[1][-1] == "m" else {},
    ),
    (
        rf"(?:\b(?i:key of|key:) ({_NOTE})|\b(?i:in) ((?=[A-G]){_NOTE})){_STOP}",
        lambda m: {"tonic": Key.parse(f"{m[1] or m[2]} major")},
    ),
    (
        rf"([升降]?){_START}([A-G])调",
        lambda m: {"tonic": Key.parse(m[2] + {"升": "#", "降": "b"}.get(m[1], "") + " major")},
    ),
    (
        rf"{_START}({_MODE}){_STOP}",
        lambda m: {} if m[1].lower() in _AMBIGUOUS_MODES else {"mode": Key.parse(f"C {m[1].lower()}").mode},
    ),
    (
        r"([宫商角徵羽])调式?|(大调|(?<!民间)(?<!江南)小调|多利亚|弗里几亚|混合利底亚|利底亚)",
        lambda m: {"mode": _CHINESE_MODES[m[1] or m[2]]},
    ),
    (r"(?=(?i:\bwaltz)|华尔兹|圆舞曲)", lambda m: _meter(3, 4)),
]
_RULES = [(re.compile(pattern), read) for pattern, read in _READERS]

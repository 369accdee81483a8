"""A song's sections, and what each kind of section does with the loop."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from ...music.errors import MotifbridgeError, quoted

MAX_BARS, MAX_SECTION_BARS = 256, 32
LIFT = "lift"  # the part that joins for the fullest sections


class Kind(NamedTuple):
    energy: float  # the loop's own is 0.5
    plays: str  # roles
    grown: bool = False  # its parts are written on from the loop, rather than repeated
    new_chords: bool = False
    own_tune: bool = False
    bars: int = 8


_BAND = "melody counter chords bass drums"
KINDS = {
    "intro": Kind(0.35, "chords", bars=4),
    "verse": Kind(0.5, _BAND),
    "pre-chorus": Kind(0.62, _BAND, grown=True, new_chords=True, own_tune=True, bars=4),
    "chorus": Kind(0.8, f"{_BAND} {LIFT}", grown=True, new_chords=True, own_tune=True),
    "bridge": Kind(0.3, "melody chords bass drums", grown=True, new_chords=True, own_tune=True),
    "build": Kind(0.65, "counter chords drums", grown=True, bars=4),
    "drop": Kind(0.85, f"{_BAND} {LIFT}", grown=True),
    "break": Kind(0.3, "melody chords", bars=4),
    "outro": Kind(0.35, "chords bass", grown=True, new_chords=True, bars=4),
}
_ALIASES = {"prechorus": "pre-chorus", "pre": "pre-chorus", "hook": "chorus", "refrain": "chorus"}
_ALIASES |= {"buildup": "build", "breakdown": "break", "ending": "outro", "coda": "outro", "introduction": "intro"}
_HOMES = ("verse", "chorus", "drop")  # where the loop would rather stand


class Entry(NamedTuple):
    """One section of a form."""

    name: str
    bars: int


def parse_form(text: str) -> list[Entry]:
    """Reads "intro 4, verse 8, chorus". A section without a length has its kind's usual one."""
    plain = re.sub(r"\b(pre|build|break)[ -](chorus|up|down)\b", r"\1\2", text.lower())
    form = []
    for word, bars in re.findall(r"([^\W\d_]+|\d+)[\s:=(x×*]*(\d{1,6})?(?:\s*bars?\b)?", plain):
        if (name := _ALIASES.get(word, word)) not in KINDS:
            close = get_close_matches(word[:20], KINDS, n=1)
            advice = f"did you mean {close[0]}?" if close else f'use {", ".join(KINDS)}, as in "intro 4, verse 8"'
            raise MotifbridgeError(f"form has {quoted(word)}; {advice}")
        form.append(Entry(name, int(bars) if bars else KINDS[name].bars))
    if not form or not all(1 <= section.bars <= MAX_SECTION_BARS for section in form):
        raise MotifbridgeError(
            f'form is {quoted(text)}; give sections of 1 to {MAX_SECTION_BARS} bars: "intro 4, verse 8"'
        )
    if (total := sum(section.bars for section in form)) > MAX_BARS:
        raise MotifbridgeError(f"form has {total} bars; the limit is {MAX_BARS}", "limit")
    return form


def usual_form(loop_bars: int) -> list[Entry]:
    bars = loop_bars * -(-8 // loop_bars)
    return [Entry("intro", min(bars, 4)), Entry("verse", bars), Entry("chorus", 8)]


def home_of(form: list[Entry], loop_bars: int) -> int:
    """The index of the section in which the loop stands unchanged."""
    roomy = [index for index, section in enumerate(form) if section.bars >= loop_bars]
    if not roomy:
        raise MotifbridgeError(f"the loop has {loop_bars} bars; form needs a section at least that long")
    return min(roomy, key=lambda index: (*_HOMES, form[index].name).index(form[index].name))

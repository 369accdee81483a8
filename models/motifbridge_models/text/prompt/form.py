"""Finds a song's form in a prompt: "intro 4, verse 8", "4-bar intro then a verse", "主歌八小节"."""

import re

from .numbers import BARS, COUNT, START, count

# name: (its usual length in bars, what it is called)
_SECTIONS = {
    "pre-chorus": (4, "pre[ -]?chorus|预副歌|导歌"),
    "intro": (4, "intro(?:duction)?|前奏|引子"),
    "verse": (8, "verse|主歌"),
    "chorus": (8, "chorus|refrain|副歌"),
    "bridge": (8, "bridge|middle (?:8|eight)|桥段"),
    "build": (4, "build(?:[ -]?up)?(?! (?:a|an|me|it|this|my|the)\\b)|铺垫"),
    "drop": (8, "drop|高潮"),
    "break": (4, "break(?:[ -]?down)?|间奏"),
    "outro": (4, "outro|尾奏|尾声"),
}
_NAME = "|".join(called for _, called in _SECTIONS.values())
_COUNT_FIRST = re.compile(rf"(?:{START}{COUNT}{BARS} ?(?:of |的)?)?(?<![a-z])(?P<name>{_NAME})(?![a-z])", re.I)
_COUNT_LAST = re.compile(
    rf"(?<![a-z])(?P<name>{_NAME})(?![a-z])(?:[ :=(]*(?:of |for )?{COUNT}(?![a-z\d/]| ?bpm)(?:{BARS})?\)?)?", re.I
)


def take_form(text: str) -> tuple[str | None, str]:
    """The form as the `form` parameter takes it, and the rest of the text. One section with no length is no form."""
    first = _COUNT_FIRST.search(text)
    pattern, counted = (_COUNT_FIRST, 1) if first and first[1] else (_COUNT_LAST, 2)
    matches = list(pattern.finditer(text))
    if len(matches) < 2 and not any(match[counted] for match in matches):
        return None, text
    sections = []
    for match in matches:
        name = next(name for name, (_, called) in _SECTIONS.items() if re.fullmatch(called, match["name"], re.I))
        sections.append(f"{name} {count(match[counted]) if match[counted] else _SECTIONS[name][0]}")
    return ", ".join(sections), pattern.sub(" ", text)

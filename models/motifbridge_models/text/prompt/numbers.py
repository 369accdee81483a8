"""Counts as digits, as English words, or in Chinese."""

_TO_TWELVE = "one two three four five six seven eight nine ten eleven twelve"
_TO_TWENTY = f"{_TO_TWELVE} thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
_WORDS = {word: number for number, word in enumerate(_TO_TWENTY.split(), 1)}
_WORDS |= {"twenty-four": 24, "thirty-two": 32, "forty-eight": 48, "sixty-four": 64}
_CHINESE_DIGITS = dict(zip("一二三四五六七八九两", (*range(1, 10), 2), strict=True))

COUNT = (
    r"(\d{1,9}|(?ai:"
    + "|".join(sorted((word.replace("-", "[ -]") for word in _WORDS), key=len, reverse=True))
    + r")|[一二三四五六七八九十两]{1,3})"
)
BARS = r"[ -]?(?:(?i:bars?|measures?)(?![A-Za-z])|个?小节)"
START, STOP = r"(?<![A-Za-z0-9#'])", r"(?![A-Za-z0-9#'])"  # of a word, which may stand against Chinese


def count(text: str) -> int:
    """Of a match of COUNT."""
    if text.isdecimal():
        return int(text)
    if (word := text.lower().replace(" ", "-")) in _WORDS:
        return _WORDS[word]
    tens, ten, units = text.rpartition("十")
    return 10 * _CHINESE_DIGITS.get(tens, 1) * bool(ten) + _CHINESE_DIGITS.get(units, 0)

"""The `gfx` table: a window that lists what was drawn in it."""

from functools import cache
from typing import NamedTuple

from .strict import Misuse

VARIABLES = {b"x": 0, b"y": 0, b"w": 0, b"h": 0, b"texth": 0, b"ext_retina": 0}
VARIABLES |= {b"mouse_x": -1, b"mouse_y": -1, b"mouse_cap": 0, b"mouse_wheel": 0}


class Mark(NamedTuple):
    x: float
    y: float
    w: float
    h: float
    color: tuple
    text: str | None = None  # None is a rectangle
    font: tuple = ()


@cache
def _ems(text):
    """Near to Arial's widths."""
    groups = {"ijl'|": 0.23, " ftI.,:;/·!": 0.28, 'r-()"`': 0.34, "cksvxyz": 0.5, "mwMW": 0.83}
    widths = {character: width for characters, width in groups.items() for character in characters}
    return sum(widths.get(c, 0.7 if c.isupper() else 0.56 if c.isascii() or c == "–" else 1) for c in text)


class Gfx:
    def __init__(self, host, variables):
        self._host, self._variables, self._marks, self._fonts, self._dock = host, variables, [], {}, 0

    def init(self, name: str, width: int, height: int, dock: int):
        """Only on macOS is the size in points."""
        host, variables = self._host, self._variables
        host.window, self._dock = variables, dock
        variables[b"ext_retina"] = variables[b"ext_retina"] and host.density
        scale = max(variables[b"ext_retina"], 1) if "OS" in host.system else 1
        variables[b"w"], variables[b"h"] = width * scale, height * scale

    def quit(self):
        self._host.window, self._host.frame = None, []

    def update(self):
        self._host.frame, self._marks = self._marks, []

    def getchar(self):
        return -1.0 if self._host.window is None else float(self._host.keys.pop(0) if self._host.keys else 0)

    def dock(self, state: int):
        self._dock = self._dock if state < 0 else state
        return float(self._dock)

    def set(self, red: float, green: float, blue: float, alpha: float):
        if not all(0 <= value <= 1 for value in (red, green, blue, alpha)):
            raise Misuse("colours run from 0 to 1")
        self._color = round(255 * red), round(255 * green), round(255 * blue)

    def rect(self, x: float, y: float, width: float, height: float, filled: int):
        self._marks.append(Mark(x, y, width, height, self._color))

    def setfont(self, index: int, face: str = "", size: int = 0, flags: int = 0):
        if face:
            self._fonts[index] = size, flags == ord("b")
        self._font = self._fonts[index]
        self._variables[b"texth"] = self._font[0] * 1.15

    def measurestr(self, text: str):
        text.encode()  # half a character is a misuse
        size, is_bold = self._font
        return _ems(text) * size * (1.07 if is_bold else 1), size * 1.15

    def drawstr(self, text: str):
        x, y = self._variables[b"x"], self._variables[b"y"]
        self._marks.append(Mark(x, y, *self.measurestr(text), self._color, text, self._font))

    def showmenu(self, menu: str):
        entries = [entry.lstrip("!") for entry in menu.split("|")]
        if self._host.answers[0] not in entries:
            return entries.index("Type another...") + 1.0
        return entries.index(self._host.answers.pop(0)) + 1.0


def picture(frame, size, path, faces=("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf")):
    """For looking at. Liberation Sans has Arial's widths."""
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", size)
    draw = ImageDraw.Draw(image)
    for x, y, w, h, color, text, font in frame:
        if text is None:
            draw.rectangle((x, y, x + w - 1, y + h - 1), color)
        else:
            draw.text((x, y), text, color, ImageFont.truetype(faces[font[1]], font[0]))
    image.save(path)

"""Draws the device's pages, roughly as Live would: `python -m tests.daw_templates.live.picture device.png`."""

import sys
import textwrap

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from motifbridge.daw_templates.offered import OPERATIONS
from tests.daw_templates.live.amxd import built

SCALE, HEIGHT = 2, 169
# DejaVu Sans is about a tenth wider than Live's font.
FONT = ImageFont.truetype(findfont("DejaVu Sans"), 8.8 * SCALE)


def width_of(text):
    return FONT.getlength(text) / SCALE


def parameter(box):
    return box.get("saved_attribute_attributes", {}).get("valueof", {})


def page(frozen, operation):
    others = tuple(f"{name}_" for name in OPERATIONS if name != operation)
    return [box for box in frozen.boxes if box.get("presentation") and not box["varname"].startswith(others)]


def lines_of(text, width):
    return next(
        lines
        for columns in range(120, 0, -1)
        if max(map(width_of, lines := textwrap.wrap(text, columns)), default=0) <= width
    )


def _cell(draw, rect, text, fill, centred=True):
    x, y, width, height = (value * SCALE for value in rect)
    draw.rectangle((x, y, x + width - 1, y + height - 1), fill, "#444")
    draw.text((x + (width / 2 if centred else 6), y + height / 2), text, "#111", FONT, "mm" if centred else "lm")


def _draw(draw, box, operation):
    (x, y, width, height), kind, value = box["presentation_rect"], box["maxclass"], parameter(box)
    initial, items = value.get("parameter_initial", [0])[0], value.get("parameter_enum")
    if kind == "live.line":
        ends = (x + 2, y, x + 2, y + height) if height > width else (x, y + 2, x + width, y + 2)
        draw.line([end * SCALE for end in ends], "#666", SCALE)
    elif kind == "live.comment":
        for n, line in enumerate(lines_of(box["text"], width - 4)):
            left = x + ((width - width_of(line)) / 2 if box["textjustification"] else 2)
            draw.text((left * SCALE, (y + 3 + 11.5 * n) * SCALE), line, "#111", FONT)
    elif kind == "live.tab":
        for n, item in enumerate(items):
            step = width / len(items)
            _cell(draw, (x + n * step, y, step - 2, height), item, "#ffb532" if item.lower() == operation else "#ccc")
    elif kind == "live.text":
        off = tuple(round(255 * part) for part in box.get("activebgcolor", [0.8] * 3))
        _cell(draw, (x, y, width, height), box["text"], "#ffb532" if initial else off)
    elif kind == "textedit":
        _cell(draw, (x, y, width, height), "", "#fff")
    else:
        shown = (items[initial] if items else f"{initial:g}") + " ▾" * (kind == "live.menu")
        _cell(draw, (x, y, width, height), shown, "#ddd", kind != "live.menu")


def picture(frozen):
    size = (frozen.patcher["devicewidth"] * SCALE, HEIGHT * SCALE)
    sheet = Image.new("RGB", (size[0], (size[1] + 8) * len(OPERATIONS)), "#333")
    for number, operation in enumerate(OPERATIONS):
        image = Image.new("RGB", size, "#a5a5a5")
        for box in page(frozen, operation):
            _draw(ImageDraw.Draw(image), box, operation)
        sheet.paste(image, (0, number * (size[1] + 8)))
    return sheet


if __name__ == "__main__":
    picture(built()).save(sys.argv[1])

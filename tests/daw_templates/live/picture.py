"""Draws the device, roughly as Live would."""

import textwrap

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from motifbridge.daw_templates.live.layout import lay_out

SCALE, HEIGHT = 2, 169
# DejaVu Sans is about a tenth wider than Live's font.
FONT = ImageFont.truetype(findfont("DejaVu Sans"), 8.8 * SCALE)


def width_of(text):
    return FONT.getlength(text) / SCALE


def parameter(box):
    return box.get("saved_attribute_attributes", {}).get("valueof", {})


def page(frozen, operation, view="Simple"):
    names = {box.name for box in lay_out().boxes if box.is_in(operation, view)}
    return [box for box in frozen.boxes if box.get("varname") in names]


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


def _draw(draw, box, device):
    (x, y, width, height), kind, name = box["presentation_rect"], box["maxclass"], box["varname"]
    shown = device.shows(name)
    if kind == "lcd":
        for left, top, right, bottom, *color in shown:
            corners = x + left, y + top, x + right, y + bottom
            draw.rectangle([corner * SCALE for corner in corners], tuple(color))
    elif kind == "live.comment":
        for n, line in enumerate(lines_of(device.text(name), width - 4)):
            left = x + ((width - width_of(line)) / 2 if box["textjustification"] else 2)
            draw.text((left * SCALE, (y + 3 + 11.5 * n) * SCALE), line, "#111", FONT)
    elif kind == "live.tab":
        for n, item in enumerate(items := parameter(box)["parameter_enum"]):
            step = width / len(items)
            _cell(draw, (x + n * step, y, step - 2, height), item, "#ffb532" if item == shown else "#ccc")
    elif kind == "live.text":
        off = tuple(round(255 * part) for part in box.get("activebgcolor", [0.8] * 3))
        _cell(draw, (x, y, width, height), box["text"], "#ffb532" if box["mode"] and shown == "on" else off)
    elif kind == "textedit":
        _cell(draw, (x, y, width, height), shown or "", "#fff", False)
    else:
        is_menu = kind in ("live.menu", "umenu")
        _cell(draw, (x, y, width, height), f"{shown}{' ▾' * is_menu}", "#ddd", not is_menu)


def picture(frozen, device):
    """Of a loaded device, as it is now."""
    image, visible = Image.new("RGB", (device.width() * SCALE, HEIGHT * SCALE), "#a5a5a5"), device.visible()
    for box in frozen.boxes:
        if box.get("varname") in visible:
            _draw(ImageDraw.Draw(image), box, device)
    return image

"""Draws one of the template's dialogs from its widgets, roughly as Ardour would."""

from PIL import Image, ImageDraw

from tests.daw_templates.live.picture import FONT

ROW, LABEL, FIELD, WIDTH = 42, 140, 250, 1360


def picture(dialog):
    rows = [widget for widget in dialog["widgets"] if widget.get("col") != 2]
    image = Image.new("RGB", (WIDTH, ROW * (len(rows) + 2) + 16), "#3b3b3b")
    draw, y = ImageDraw.Draw(image), ROW // 2

    def box(left, width, text, fill="#1d1d1d"):
        draw.rectangle((left, y - 15, left + width, y + 15), fill, "#777")
        draw.text((left + 10, y), text, "#eee", FONT, "lm")

    box(0, WIDTH - 1, dialog["title"], "#262626")
    for widget in dialog["widgets"]:
        kind, is_help = widget["type"], widget.get("col") == 2
        y += 0 if is_help else ROW
        left = LABEL + (FIELD + 16 if is_help else 40) if is_help or kind == "checkbox" else 14
        draw.text((left, y), widget["title"], "#aaa" if is_help else "#eee", FONT, "lm")
        if kind == "checkbox":
            box(LABEL, 30, "✓" * widget["default"])
        elif kind != "label":
            box(LABEL, FIELD, f"{widget['default']}{' ▾' * (kind == 'dropdown')}")
    y += ROW
    box(WIDTH - 220, 90, "Cancel", "#555")
    box(WIDTH - 110, 90, "OK", "#555")
    return image

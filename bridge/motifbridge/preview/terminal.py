"""Piano rolls in the terminal: two pitches a row, in half blocks."""

from rich.console import Console
from rich.text import Text

from motifbridge_models.music.note import pitch_name
from motifbridge_models.music.take import Take

_MARGIN = 5
_BLOCKS = " ▄▀█"
_STYLES = ("grey58", "bold cyan", "bold magenta")  # what was there, new notes, the second voice


def draw(console: Console, take: Take) -> None:
    """Without colour or block characters, new notes are # and the others are -."""
    clip = take.clip
    notes = [
        (note, (1 + min(part, 1)) * (part in take.parts and take.covers(note)))
        for part in {0, *take.parts}
        for note in clip.parts[part]
    ]
    if not notes:
        return
    columns = max(min(console.width - _MARGIN, 16 * clip.bars) // clip.bars, 1) * clip.bars
    scale = columns / max(clip.length, 1)
    top = max(note.pitch for note, _ in notes) | 1
    rows = [[[0, 0] for _ in range(columns)] for _ in range((top - min(note.pitch for note, _ in notes)) // 2 + 1)]
    for note, kind in notes:
        first = min(max(round(note.start * scale), 0), columns - 1)
        for cell in rows[(top - note.pitch) // 2][first : max(round(note.end * scale), first + 1)]:
            cell[:] = cell[0] | (1 + note.pitch % 2), max(cell[1], kind)

    bar_lines = {round(clip.meter.start(bar) * scale): bar for bar in range(1, clip.bars + 1)}
    ruler = " " * _MARGIN
    for column, bar in bar_lines.items():
        ruler += (
            f"{bar:>{_MARGIN + column - len(ruler) + len(str(bar))}}"
            if len(ruler) < _MARGIN + column or bar == 1
            else ""
        )
    console.print(ruler, style="dim", highlight=False, no_wrap=True)
    blocks = console.color_system and console.encoding.startswith("utf")
    for number, row in enumerate(rows):
        lower = top - 2 * number - 1
        line = Text(f"{pitch_name(lower) if lower % 12 == 0 else '':<{_MARGIN}}", no_wrap=True)
        for column, (halves, kind) in enumerate(row):
            if halves:
                line.append(_BLOCKS[halves] if blocks else "-#"[kind > 0], _STYLES[kind])
            else:
                line.append("." if column in bar_lines else " ", "dim")
        console.print(line)

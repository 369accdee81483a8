"""A take as a piano-roll picture, with its new notes and its variants marked."""

import io
import re
from typing import Any

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.note import pitch_name
from motifbridge_models.music.take import Take

_KEPT, _CONTEXT, _NEW = "#6b7280", "#d9dce1", ("#0891b2", "#c026d3")


def figure_class() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MotifbridgeError('pictures need matplotlib: pip install ".[plot]" in the checkout') from None
    return Figure


def png(take: Take) -> bytes:
    figure = figure_class()(figsize=(min(max(take.clip.bars * 1.1, 6), 22), 3.6), layout="constrained")
    draw(figure.subplots(), take)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()


def draw(axes: Any, take: Take) -> None:
    from matplotlib.collections import PolyCollection

    clip, meter = take.clip, take.clip.meter
    for part, notes in reversed(list(enumerate(clip.parts))):
        before = set(take.base.parts[part]) if part < len(take.base.parts) else set()
        resting = _KEPT if part == 0 or part in take.parts else _CONTEXT
        colours = [resting if note in before else _NEW[min(part, 1)] for note in notes]
        boxes = [
            [(x, n.pitch + y) for x, y in ((n.start, -0.45), (n.end, -0.45), (n.end, 0.45), (n.start, 0.45))]
            for n in notes
        ]
        axes.add_collection(PolyCollection(boxes, facecolors=colours, edgecolors="white", linewidths=0.4))
    for start, end in take.spans:
        axes.axvspan(start, end, color=_NEW[0], alpha=0.05, linewidth=0)
    for bar, name in re.findall(r"(\d+)(?:-\d+)? (\w+)", str(take.details.get("variants", ""))):
        axes.text(
            meter.start(int(bar)),
            0.98,
            f" {name[: 14 if clip.bars <= 10 else 7]}",
            transform=axes.get_xaxis_transform(),
            va="top",
            fontsize=7,
        )

    bars = range(1, clip.bars + 1, clip.bars // 33 + 1)
    pitches = [note.pitch for notes in clip.parts for note in notes] or [60]
    octaves = range(0, 128, 12)
    axes.set_xticks([meter.start(bar) for bar in bars], list(map(str, bars)))
    axes.set_yticks(octaves, list(map(pitch_name, octaves)))
    axes.set_xlim(min([0, *(notes[0].start for notes in clip.parts if notes)]), max(clip.length, 1))
    axes.set_ylim(min(pitches) - 2, max(pitches) + 4)
    axes.grid(color="#e5e7eb", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.set_title(f"{take.label} ({take.key}, seed {take.seed})", loc="left", fontsize=10, parse_math=False)

"""A take as a picture: a piano roll for each role, with new notes in its colour and the user's own in grey."""

from __future__ import annotations

import io
import warnings
from typing import TYPE_CHECKING

import numpy as np

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.meter import QUARTER
from motifbridge_models.music.note import pitch_name
from motifbridge_models.music.take import Take

from .kit import drum
from .lanes import Lane, captions, lanes_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

_OWN, _GRID, _INK = "#4b5563", "#d1d5db", "#111827"
_PITCH_INCHES, _DRUM_INCHES, _CAPTION_INCHES, _VELOCITY_INCHES = 0.055, 0.125, 0.2, 0.6
_LEAST_INCHES, _FRAME_INCHES = 0.55, 0.9
_LETTER_INCHES = 0.062
_PALEST = 0.25  # the opacity of the softest note


def figure_class() -> type[Figure]:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MotifbridgeError('pictures need matplotlib: pip install ".[plot]" in the checkout') from None
    return Figure


def png(take: Take) -> bytes:
    figure = figure_class()(figsize=size(take), layout="constrained")
    draw(figure, take)
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a name may have letters that the font lacks
        figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()


def size(take: Take) -> tuple[float, float]:
    """In inches."""
    lanes = lanes_of(take, range(len(take.clip.tracks)))
    return min(max(take.clip.bars * 1.2, 7), 22), sum(_heights(take, lanes)) + _FRAME_INCHES


def _heights(take: Take, lanes: list[Lane]) -> list[float]:
    """Of the captions, of each lane, and of the velocities if they are shown."""
    rolls = (
        _DRUM_INCHES * len(np.unique(lane.notes[:, 0]))
        if lane.role == "drums"
        else _PITCH_INCHES * (np.ptp(lane.notes[:, 0]) + 5)
        for lane in lanes
    )
    heights = [_CAPTION_INCHES * len(captions(take)) + 0.01, *(max(roll, _LEAST_INCHES) for roll in rolls)]
    return heights + [_VELOCITY_INCHES] * _keeps_pitches(take)


def _keeps_pitches(take: Take) -> bool:
    """Then it is the playing that changed."""
    before, after = ([sorted(note.pitch for note in part) for part in clip.parts] for clip in (take.base, take.clip))
    return bool(take.parts) and before == after


def draw(figure: Figure | SubFigure, take: Take) -> None:
    """On a figure or a subfigure."""
    from matplotlib.patches import Patch

    clip, lanes = take.clip, lanes_of(take, range(len(take.clip.tracks)))
    heights = _heights(take, lanes)
    top, *rolls = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    first, last = min([0, *(int(lane.notes[:, 1].min()) for lane in lanes)]), max(clip.length, 1)
    bars = range(1, clip.bars + 1, 2 ** max((clip.bars - 1) // 32, 0).bit_length())
    top.set_xticks([clip.meter.start(bar) for bar in bars], list(map(str, bars)))
    top.set_xlim(first, last)
    top.set_title(f"{take.label} ({take.key}, seed {take.seed})", loc="left", fontsize=10, parse_math=False)
    _draw_captions(top, take, figure.bbox.width / figure.dpi / (last - first))
    for axes, lane in zip(rolls, lanes, strict=False):
        _draw_lane(axes, lane, (last - first) / 1000)
        if lane.is_new.any() and not lane.is_new.all():
            for start, end in take.spans:
                axes.axvspan(start, end, color=lane.colour, alpha=0.05, linewidth=0)
    if len(rolls) > len(lanes):
        _draw_velocities(rolls[-1], lanes)
    for axes in rolls:
        axes.vlines(
            [section.start for section in clip.sections], 0, 1, _INK, lw=1, transform=axes.get_xaxis_transform()
        )
        axes.grid(color=_GRID, linewidth=0.5)
        axes.set_axisbelow(True)
        axes.tick_params(labelsize=7, length=0)
        axes.spines[:].set_color(_GRID)
    keys = [Patch(color=lane.colour, label=f"new {lane.role}") for lane in lanes if lane.is_new.any()]
    keys += [Patch(color=_OWN, label="yours")] * any(not lane.is_new.all() for lane in lanes)
    keys += [Patch(color=_OWN, alpha=_PALEST, label="paler is softer")]
    figure.legend(handles=keys, loc="outside lower left", ncols=len(keys), fontsize=7, frameon=False)


def _draw_captions(axes: Axes, take: Take, inches_in_tick: float) -> None:
    rows = captions(take)
    for height, row in enumerate(reversed(rows)):
        for (tick, words), until in zip(row, [*(tick for tick, _ in row[1:]), take.clip.length], strict=True):
            letters = int((until - tick) * inches_in_tick / _LETTER_INCHES)
            shown = words if len(words) <= letters else f"{words[: letters - 1]}…" * (letters > 2)
            axes.text(tick, height, shown, fontsize=8, color=_INK, va="bottom", parse_math=False)
    axes.set_ylim(0, max(len(rows), 1))
    axes.set_axis_off()


def _draw_lane(axes: Axes, lane: Lane, least_ticks: float) -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import to_rgba

    row, start, duration, velocity = lane.notes.T
    if lane.role == "drums":
        keys, row = np.unique(row, return_inverse=True)
        duration = np.full(len(row), QUARTER // 7)
        axes.set_yticks(range(len(keys)), [drum(key).name for key in keys.tolist()])
        axes.set_ylim(-0.6, len(keys) - 0.4)
    else:
        marked = [pitch for pitch in range(128) if pitch % 12 in ((0,) if np.ptp(row) > 18 else (0, 7))]
        axes.set_yticks(marked, list(map(pitch_name, marked)))
        axes.set_ylim(row.min() - 2.5, row.max() + 2.5)
    end = start + np.maximum(duration, least_ticks)
    corners = np.array([(start, row - 0.45), (end, row - 0.45), (end, row + 0.45), (start, row + 0.45)])
    edges = np.where(lane.is_new[:, None], to_rgba(lane.colour), to_rgba(_OWN))
    faces = np.column_stack([edges[:, :3], _PALEST + (1 - _PALEST) * (velocity / 127) ** 2])
    axes.add_collection(
        PolyCollection(list(corners.transpose(2, 0, 1)), facecolors=faces, edgecolors=edges, linewidths=0.3)
    )
    # A light line at each start shows where a held pitch is struck again.
    if lane.role != "drums":
        axes.vlines(start, row - 0.45, row + 0.45, "white", linewidth=0.5)
    if lane.pedal:
        downs, ups = np.array(lane.pedal).T
        axes.hlines(np.full(len(downs), row.min() - 1.7), downs, ups, _INK, linewidth=1.2)
    words = [lane.role, *(name[:12] for name in lane.names[:2] if name.lower() != lane.role)]
    label = "\n".join(words + ["and pedal"] * bool(lane.pedal))
    axes.set_ylabel(label, color=lane.colour, fontsize=8, rotation=0, ha="right", va="center", parse_math=False)


def _draw_velocities(axes: Axes, lanes: list[Lane]) -> None:
    for lane in lanes:
        _, start, _, velocity = lane.notes[lane.is_new].T
        axes.scatter(start, velocity, 5, lane.colour, linewidths=0)
    axes.set_yticks([1, 64, 127])
    axes.set_ylim(0, 132)
    axes.set_ylabel("velocity", fontsize=8, rotation=0, ha="right", va="center")

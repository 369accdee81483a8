"""Chooses the figures that suit a request. There are always some: what cannot be met gives way, genre first."""

from collections.abc import Callable, Sequence

from ..music.genre import GENRES
from ..music.meter import QUARTER, Signature
from ..music.playing import WAYS, is_broad
from ..music.track import Role
from .notation import Figure, library

_FEWEST = 4  # so that takes differ, near misses make up this many
_ENERGY_REACH = 0.2  # how much further from the energy asked for a figure may be than the nearest one
_ARTICULATIONS = ("staccato", "legato")
_PLAIN_GENRE = "pop"
_COMMON_TIME = Signature(4, 4)


def figures_for(
    role: Role,
    genre: str | None = None,
    ways: Sequence[str] = (),
    energy: float | None = None,
    signature: Signature = _COMMON_TIME,
) -> list[Figure]:
    """The best first; a take can play `figures[seed % len(figures)]`. A melody or a counter-line has none."""
    if role == "melody" or role == "counter":
        return []
    figures: Sequence[Figure] = library(role)
    wished = sorted(
        (way for way in ways if way not in _ARTICULATIONS), key=lambda way: (WAYS[way].manner, is_broad(WAYS[way]))
    )
    figures = _those(figures, lambda figure: set(wished[:1]) <= set(figure.ways))
    if "staccato" in ways:
        figures = _those(figures, lambda figure: "sustained" not in figure.ways)
    figures = _those(figures, lambda figure: figure.signature == _written_in(signature))
    wanted = GENRES[genre or _PLAIN_GENRE]

    def distance(figure: Figure) -> tuple[int, int]:
        """The other ways that it lacks, and then how foreign it is."""
        is_kin = any(GENRES[name].learned == wanted.learned for name in figure.genres)
        is_own = wanted.name in figure.genres or (wished and not genre)
        return len({*wished} - {*figure.ways}), 0 if is_own else 1 if is_kin else 2

    target = wanted.energy if energy is None else energy
    ranked = sorted(figures, key=lambda figure: (distance(figure), abs(figure.energy - target)))
    reach = 1 if energy is None else abs(ranked[0].energy - target) + _ENERGY_REACH
    close = sum(distance(figure) == distance(ranked[0]) and abs(figure.energy - target) <= reach for figure in ranked)
    return [_articulated(figure, ways) for figure in ranked[: max(close, _FEWEST)]]


def fills_for(
    energy: float = 0.5, signature: Signature = _COMMON_TIME, triplets: bool = False, build: bool = False
) -> list[Figure]:
    """Fills of snare and toms, the nearest in energy first; or with `build`, rolls that swell into a drop."""
    fills = _those(library("fills"), lambda fill: ("build" in fill.ways) == build)
    fills = _those(fills, lambda fill: _is_compound(fill.signature) == _is_compound(signature))
    fills = _those(fills, lambda fill: ("shuffle" in fill.ways) == triplets)
    fills = _those(fills, lambda fill: build or fill.ticks <= signature.ticks)
    return sorted(fills, key=lambda fill: abs(fill.energy - energy))[:_FEWEST]


def _those(figures: Sequence[Figure], suits: Callable[[Figure], bool]) -> Sequence[Figure]:
    return list(filter(suits, figures)) or figures


def _is_compound(signature: Signature) -> bool:
    return signature.pulse % 9 == 0


def _written_in(signature: Signature) -> Signature:
    """The meter whose figures are repeated or cut short to fill such a bar."""
    return Signature(6, 8) if _is_compound(signature) else Signature(3, 4) if signature.beats % 3 == 0 else _COMMON_TIME


def _articulated(figure: Figure, ways: Sequence[str]) -> Figure:
    strokes = figure.strokes
    if "staccato" in ways:
        strokes = tuple(stroke._replace(duration=min(stroke.duration // 2, QUARTER // 4)) for stroke in strokes)
    elif "legato" in ways:
        ends = [
            min((later.start for later in strokes[place + 1 :] if later.line == stroke.line), default=figure.ticks)
            for place, stroke in enumerate(strokes)
        ]
        strokes = tuple(stroke._replace(duration=end - stroke.start) for stroke, end in zip(strokes, ends, strict=True))
    return figure._replace(strokes=strokes)

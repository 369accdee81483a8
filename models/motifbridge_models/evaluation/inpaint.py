"""The inpainter against the copy rule, on held-out songs. The gap is emptied before the model sees a window."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from ..music.clip import Clip
from ..music.take import Ask
from ..operations.inpaint import inpaint
from ..runtime.runners import Runners
from ..training.corpora import catalogue
from . import texture
from .copying import Bars, best_copy_f1, by_bar, copy_rule, note_f1
from .report import Setting, Table
from .windows import GAP, KINDS, windows

_CASES = 300
_HARD_BELOW = 0.3
_DENSITIES = (0.25, 0.5, 1.0, 2.0, 4.0)


@dataclass
class Case:
    clip: Clip
    seed: int
    runners: Runners

    def __post_init__(self) -> None:
        self.bars = by_bar(self.clip.notes, self.clip)
        self.truth = self.bars[GAP.start : GAP.stop]
        self.copied = note_f1(self.truth, copy_rule(self.bars, GAP))
        self.likeliest_fill = self.fills(Ask(temperature=0))[0]
        self.likeliest = note_f1(self.truth, self.likeliest_fill)

    def fills(self, ask: Ask, context: bool = False, **controls: Any) -> list[Bars]:
        blind = tuple(note for note in self.clip.notes if self.clip.meter.bar_at(note.start) - 1 not in GAP)
        parts = (self.clip.notes if "keep" in controls else blind, *self.clip.parts[1:] * context)
        takes = inpaint(self.runners, self.clip.changed(parts=parts), ask, f"{GAP.start + 1}-{GAP.stop}", **controls)
        return [by_bar(take.notes, self.clip)[GAP.start : GAP.stop] for take in takes]

    def f1(self, **options: Any) -> float:
        return note_f1(self.truth, self.fills(Ask(temperature=0), **options)[0])


def cases_by_kind(setting: Setting, runners: Runners) -> dict[str, list[Case]]:
    catalogue.present(setting.data, [corpus for kind in KINDS for corpus in kind.corpora])
    return {
        kind.name: [Case(clip, seed, runners) for seed, clip in enumerate(clips)]
        for kind in KINDS
        if (clips := windows(setting.data, kind, setting.split, setting.limit or _CASES))
    }


def likeliest_tables(kinds: dict[str, list[Case]]) -> Iterator[Table]:
    yield Table(
        "Note F1 at temperature 0, bars 9-10 of 16",
        ["Music", "Windows", "Model", "Copy rule", "Ratio", "Hard windows", "Model there", "Rule there"],
        [[name, *_against_copying(cases)] for name, cases in kinds.items()],
    )
    yield Table(
        "Texture at temperature 0: the fills, and in brackets the true bars",
        ["Music", *texture.HEADER, "Pitch-class overlap"],
        [[name, *_textures(cases)] for name, cases in kinds.items()],
    )


def evaluate(setting: Setting) -> Iterator[Table]:
    kinds = cases_by_kind(setting, setting.runners("inpaint"))
    yield from likeliest_tables(kinds)
    yield Table(
        "At default settings, four takes",
        [
            "Music",
            "First take F1",
            "Ratio to rule",
            "F1 between takes",
            "Notes / true notes",
            "Pitch-class overlap",
        ],
        [[name, *_sampled(cases)] for name, cases in kinds.items()],
    )
    yield Table(
        "Note F1 at temperature 0 with more to go on",
        ["Music", "Alone", "With a context part", "With the rhythm kept"],
        [[name, *_helped(cases)] for name, cases in kinds.items()],
    )
    yield Table(
        "Notes written, by density",
        ["Music", *map(str, _DENSITIES)],
        [[name, *(_notes(cases[::5], density) for density in _DENSITIES)] for name, cases in kinds.items()],
    )


def _against_copying(cases: list[Case]) -> list[object]:
    """A window is hard when even the best possible copy scores under 0.3."""
    model, rule = fmean(case.likeliest for case in cases), fmean(case.copied for case in cases)
    hard = [case for case in cases if best_copy_f1(case.bars, GAP) < _HARD_BELOW]
    there = [fmean(case.likeliest for case in hard), fmean(case.copied for case in hard)] if hard else ["-", "-"]
    return [len(cases), model, rule, model / max(rule, 1e-9), len(hard), *there]


def _textures(cases: list[Case]) -> list[object]:
    pairs = [(case.likeliest_fill, case.truth) for case in cases]
    written, true = (texture.texture(fills) for fills in zip(*pairs, strict=True))
    return [*(f"{a:.2f} ({b:.2f})" for a, b in zip(written, true, strict=True)), _chroma_overlap(pairs)]


def _sampled(cases: list[Case]) -> list[float]:
    takes = [case.fills(Ask(takes=4, seed=case.seed)) for case in cases]
    pairs = [(case.truth, fills[0]) for case, fills in zip(cases, takes, strict=True)]
    first = fmean(note_f1(*pair) for pair in pairs)
    return [
        first,
        first / max(fmean(case.copied for case in cases), 1e-9),
        fmean(note_f1(*pair) for fills in takes for pair in combinations(fills, 2)),
        sum(_count(fill) for _, fill in pairs) / sum(_count(truth) for truth, _ in pairs),
        _chroma_overlap(pairs),
    ]


def _helped(cases: list[Case]) -> list[object]:
    with_context = fmean(case.f1(context=True) for case in cases) if len(cases[0].clip.parts) > 1 else "-"
    return [
        fmean(case.likeliest for case in cases),
        with_context,
        fmean(case.f1(keep="rhythm") for case in cases),
    ]


def _notes(cases: list[Case], density: float) -> str:
    return f"{fmean(_count(case.fills(Ask(seed=case.seed), density=density)[0]) for case in cases):.1f}"


def _count(bars: Bars) -> int:
    return sum(map(len, bars))


def _chroma_overlap(pairs: list[tuple[Bars, Bars]]) -> float:
    return fmean(float(np.minimum(*map(_chroma, pair)).sum()) for pair in pairs)


def _chroma(bars: Bars) -> np.ndarray:
    return np.bincount([pitch % 12 for bar in bars for _, pitch in bar], minlength=12) / max(_count(bars), 1)

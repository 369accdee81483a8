"""The inpainter in a band, at default settings, on artists that it has not heard."""

from collections.abc import Iterator
from functools import partial
from statistics import fmean

from ...music.clip import Clip
from ...music.take import Ask
from ...operations.inpaint import extend, inpaint
from ...operations.song.material import repeated
from ...runtime.runners import Runners
from ...training.corpora import catalogue
from ..report import Setting, Table
from .harmony import changes_often, stalls
from .jobs import CONTINUE, HEADER, REFILL, compared, written
from .windows import MEASURED, Window, band_windows

CASES = 200
_LOOP, _GROWN = 4, 12  # bars


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, ["lakh"])
    runners, limit = setting.runners("inpaint"), setting.limit or CASES
    windows = band_windows(setting.data, setting.split)
    for task in (REFILL, CONTINUE):
        rows = [[r, *compared(task, written(task, r, windows, partial(refilled, runners), limit))] for r in MEASURED]
        yield Table(f"{task.name}; in brackets, the real parts", ["Role", *HEADER], rows)
    yield Table(
        "Loops of four bars",
        [
            "Grown by 12 bars",
            "Stall",
            "Real songs stall",
            "Takes of the last bar, played twice",
            "The bar that was there",
        ],
        [[*_stalls(runners, windows, limit // 2), *_same_bar(runners, windows[: limit // 4 + 1])]],
    )


def refilled(runners: Runners, clip: Clip, gap: range, seed: int) -> Clip:
    return inpaint(runners, clip, Ask(seed=seed), f"{gap.start + 1}-{gap.stop}")[0].clip


def _stalls(runners: Runners, windows: list[Window], limit: int) -> list[object]:
    songs = [window.clip for window in windows if changes_often(window.clip.excerpt(1, _LOOP))][: limit or 1]
    grown = [
        extend(runners, song.excerpt(1, _LOOP), Ask(seed=seed), _GROWN, range(len(song.tracks)))[0].clip
        for seed, song in enumerate(songs)
    ]
    return [len(songs), *(fmean(map(stalls, clips)) if songs else "-" for clips in (grown, songs))]


def _same_bar(runners: Runners, windows: list[Window]) -> list[object]:
    verdicts = []
    for seed, window in enumerate(windows):
        role = window.clip.roles[seed % len(window.clip.roles)]
        loop = repeated(window.led_by(role).excerpt(1, _LOOP), 2 * _LOOP)
        for take in inpaint(runners, loop, Ask(seed=seed, takes=4), str(loop.bars)):
            verdicts.append({note[:2] for note in take.notes} == {n[:2] for n in loop.notes if take.covers(n)})
    return [len(verdicts), fmean(verdicts)]

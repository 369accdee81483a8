"""`evaluate feel`: parts that people played are flattened and humanized, and compared with what was played."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from ..feel.part import SIXTEENTH
from ..music.clip import Clip
from ..music.meter import QUARTER
from ..music.note import Note
from ..music.take import Ask
from ..music.track import Track
from ..operations.humanize import humanize
from ..runtime.runners import Runners
from ..training.corpora.catalogue import present
from ..training.feel.corpus import CORPORA, Passage, groove, passages
from .report import Setting, Table

_NOTES = 256  # in a passage: about 8 bars of drums, or 16 of piano
_PASSAGES = 200
_FLAT_VELOCITY = 84
_GROOVAE_MS = 18.5  # the mean absolute error that Gillick et al. 2019 give for their best model


def humanized(runners: Runners, passage: Passage, ask: Ask) -> np.ndarray:
    """[notes, (pitch, start, duration, velocity)], in the passage's order. The genre is not told."""
    bar = passage.meter.bar_at(int(passage.written[0, 1]))
    origin, player = passage.meter.start(bar), passage.player
    notes = (Note(pitch, start - origin, length, _FLAT_VELOCITY) for pitch, start, length in passage.written.tolist())
    track = Track(tuple(notes), player.role, player.instrument)
    clip = Clip.of([track], meter=passage.meter.from_bar(bar), tempo=player.tempo)
    played = humanize(runners, clip, ask)[0].clip.tracks[0].array + np.array([0, origin, 0, 0])
    # Notes of one pitch keep their order.
    return played[np.argsort(played[:, 0], kind="stable")][np.argsort(np.argsort(track.array[:, 0], kind="stable"))]


def _correlation(ours: np.ndarray, real: np.ndarray) -> float:
    return float(np.corrcoef(ours, real)[0, 1]) if ours.std() and real.std() else 0.0


def _rule(passage: Passage) -> np.ndarray:
    """What a plain humaniser does: strong beats, and on drums the kick and snare or else high notes, are louder."""
    pitch, start, _ = passage.written.T
    accent = sum((start % unit == 0).astype(float) for unit in (QUARTER // 2, QUARTER, 2 * QUARTER))
    return accent + (3 * (pitch <= 40) if passage.player.role == "drums" else pitch / 6)


def _sources(setting: Setting) -> dict[str, list[Passage]]:
    """One passage from each part."""
    found: dict[str, list[Passage]] = defaultdict(list)
    for corpus in present(setting.data, list(CORPORA)):
        for part in CORPORA[corpus](setting.data / corpus, setting.split):
            if len(found[part.source]) < (setting.limit or _PASSAGES):
                found[part.source] += passages(part, _NOTES)[:1]
    return {source: found[source] for source in sorted(found) if found[source]}


def _velocities(runners: Runners, sources: dict[str, list[Passage]]) -> Table:
    rows = []
    for source, found in sources.items():
        scores = []
        for seed, passage in enumerate(found):
            real = passage.played[:, 3]
            asks = (Ask(seed=seed), Ask(temperature=0), Ask(seed=seed + len(found)))
            usual, likeliest, other = (humanized(runners, passage, ask)[:, 3] for ask in asks)
            correlations = [_correlation(ours, real) for ours in (usual, likeliest, _rule(passage))]
            scores.append([*correlations, _correlation(usual, other), usual.std(), real.std()])
        rows.append([source, len(found), *np.mean(scores, axis=0).tolist()])
    header = ("Parts", "Passages", "Default", "Temperature 0", "Rule", "Between two takes", "Spread", "Real spread")
    return Table("Correlation with the real velocities, as the mean over passages", header, rows)


def _two_bars(part: Passage) -> Iterator[Passage]:
    """As GrooVAE was measured: two bars of 4/4 on the sixteenth grid, with the loudest hit of a drum in each cell."""
    played = part.played[np.argsort(-part.played[:, 3], kind="stable")]
    starts = (played[:, 1] + SIXTEENTH // 2) // SIXTEENTH * SIXTEENTH
    kept = np.unique(starts * 128 + played[:, 0], return_index=True)[1]
    written = np.stack([played[kept, 0], starts[kept], np.full(len(kept), SIXTEENTH // 2)], axis=1)
    on_grid = replace(part, written=written, played=played[kept])
    edges = np.searchsorted(written[:, 1], np.arange(0, written[-1, 1] + 1, 8 * QUARTER))
    windows = (on_grid[first:last] for first, last in pairwise(edges))
    return (window for window in windows if len(window) and str(part.meter) == "4/4")


def _timing(runners: Runners, setting: Setting) -> Table:
    windows = (window for part in groove(setting.data / "groove", setting.split) for window in _two_bars(part))
    errors: dict[str, list[np.ndarray]] = defaultdict(list)
    for seed, window in enumerate(islice(windows, setting.limit)):
        starts = {
            "Default": humanized(runners, window, Ask(seed=seed))[:, 1],
            "Temperature 0": humanized(runners, window, Ask(temperature=0))[:, 1],
            "Left on the grid": window.written[:, 1],
        }
        for name, ours in starts.items():
            errors[name].append((ours - window.played[:, 1]) * 60_000 / window.player.tempo / QUARTER)
    rows: list[list[object]] = [
        [name, len(each), *(float(np.abs(np.concatenate(e)).mean()) for e in (each, [w - w.mean() for w in each]))]
        for name, each in errors.items()
    ]
    rows.append(["GrooVAE, as published", "", _GROOVAE_MS, ""])
    return Table(
        "Timing on Groove: mean absolute error in ms", ("", "Windows", "Error", "Without each window's lag"), rows
    )


def evaluate(setting: Setting) -> Iterator[Table]:
    runners = setting.runners("feel")
    yield _velocities(runners, _sources(setting))
    if (setting.data / "groove").is_dir():
        yield _timing(runners, setting)

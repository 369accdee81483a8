"""`arrange` and `song` at default settings, on music that no model has heard."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean

import numpy as np

from ..music.clip import Clip
from ..music.kit import PIECE_OF_PITCH, SNARE, TOM
from ..music.meter import EARLY
from ..music.progression import progression_text
from ..music.take import Ask, Take
from ..operations.arrange import arrange
from ..operations.song import song
from ..operations.song.material import cut
from ..runtime.runners import Runners
from ..training.corpora import catalogue
from ..training.corpora.lakh import load_bands
from .band import CASES
from .band.copies import copied_shares
from .band.harmony import played_triads, triads
from .band.jobs import FROM_NOTHING, HEADER, compared, written
from .band.windows import BAR, MEASURED, Window, band_windows
from .report import Setting, Table
from .windows import songs

_BARS, _FORM = 8, "intro 4, verse 8, chorus 8"


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, ["lakh"])
    runners, limit = setting.runners("inpaint"), setting.limit or CASES
    windows = band_windows(setting.data, setting.split)
    pairs = {role: written(FROM_NOTHING, role, windows, partial(added, runners), limit) for role in MEASURED}
    rows = [[role, *compared(FROM_NOTHING, pairs[role])] for role in MEASURED]
    yield Table("A part added to the rest of a real band; in brackets, the real parts", ["Role", *HEADER], rows)
    yield _copies(setting, {role: [ours for _, ours in pairs[role]] for role in ("melody", "bass")})
    if sheets := lead_sheets(setting, limit // 2 or 1):
        yield under_tunes(runners, sheets)
    yield grown(runners, windows[: limit // 4 or 1])


def added(runners: Runners, clip: Clip, gap: range, seed: int) -> Clip:
    """With the new part as part 0, in place of the empty one."""
    band = clip.changed(tracks=clip.tracks[1:])
    return arrange(runners, band, Ask(seed=seed), clip.roles[0])[0].clip.with_first(len(band.tracks))


def _copies(setting: Setting, clips: dict[str, list[Clip]]) -> Table:
    def training() -> Iterator[tuple[str, np.ndarray]]:
        for band in load_bands(setting.data / "lakh", "train"):
            yield from ((band.artist, lane.array) for lane in band.lanes if lane.role != "drums")
        yield from ((each.name, each.clip.tracks[0].array) for each in songs(setting.data, "pop909", "train"))

    shares = copied_shares([[clip.tracks[0].array for clip in each] for each in clips.values()], training())
    rows = [[role, len(each), *share] for (role, each), share in zip(clips.items(), shares, strict=True)]
    return Table(
        "Lines that share 16 notes with a training song", ["Role", "Lines", "Any", "Stock figures aside"], rows
    )


def lead_sheets(setting: Setting, limit: int) -> list[Clip]:
    """Eight bars of a POP909 melody from the start of a phrase, with the song's chords."""
    sheets = [
        cut(each.clip.changed(progression=each.chords), phrase.start, _BARS).with_roles(["melody"])
        for each in songs(setting.data, "pop909-structure", setting.split)
        for phrase in each.phrases
        if len(phrase) >= _BARS
    ]
    return sheets[:: max(len(sheets) // limit, 1)][:limit]


def under_tunes(runners: Runners, sheets: Sequence[Clip]) -> Table:
    def share(add: str, temperature: float, given: bool) -> float:
        matches = []
        for seed, sheet in enumerate(sheets):
            chords = progression_text(sheet.progression, sheet.meter, 1, _BARS) if given else None
            ask = Ask(seed=seed, temperature=temperature)
            (take,) = arrange(runners, sheet.changed(progression=()), ask, add, chords=chords)
            true = triads(sheet.progression, _BARS)
            matches += (played_triads(take.clip, list(take.parts)) == true)[true >= 0].tolist()
        return fmean(matches)

    usual = Ask().temperature
    return Table(
        "Half bars in which the notes written under a POP909 melody spell the song's own triad",
        ["Melodies", "Chords", "Chords at temperature 0", "Chords and bass, given the symbols"],
        [[len(sheets), share("chords", usual, False), share("chords", 0, False), share("chords bass", usual, True)]],
    )


def grown(runners: Runners, windows: Sequence[Window]) -> Table:
    """Loops of four and of eight bars, with the whole band, and with one or two of its parts."""
    verdicts = []
    for seed, window in enumerate(windows):
        loop = window.clip.excerpt(1, 4 + 4 * (seed % 2))
        loop = loop.changed(tracks=tuple(t for t in loop.tracks if t.notes)[: (4, 4, 1, 2)[seed // 2 % 4]])
        verdicts.append(_song_verdicts(loop, song(runners, loop, Ask(seed=seed), _FORM)[0]))
    header = ["Loops", "The loop is there unchanged", "Each section is fuller", "A fill leads into each section"]
    return Table(f'song with "{_FORM}"', header, [[len(verdicts), *map(fmean, zip(*verdicts, strict=True))]])


def _song_verdicts(loop: Clip, take: Take) -> tuple[bool, bool, bool]:
    clip, sections = take.clip, take.clip.sections
    verse = clip.excerpt(clip.meter.bar_at(sections[1].start), loop.bars)
    notes = np.concatenate([track.array for track in clip.tracks])
    fullness = [
        np.count_nonzero((notes[:, 1] + EARLY >= a) & (notes[:, 1] + EARLY < b)) / (b - a) for _, a, b in sections
    ]
    drums = np.concatenate(
        [track.array for track, role in zip(clip.tracks, clip.roles, strict=True) if role == "drums"]
    )
    fills = [
        PIECE_OF_PITCH[drums[(drums[:, 1] >= a - BAR) & (drums[:, 1] < a - EARLY // 2), 0]] for _, a, _ in sections[1:]
    ]
    return (
        verse.parts[: len(loop.parts)] == loop.parts,
        all(a < b for a, b in pairwise(fullness)),
        all(SNARE in pieces and TOM in pieces for pieces in fills),
    )

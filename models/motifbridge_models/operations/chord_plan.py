"""Plans the harmony of some bars, once for each take, so that every part can then be written to it."""

from collections.abc import Container, Sequence

import numpy as np

from ..harmony import sheet as columns
from ..harmony.colour import coloured
from ..harmony.keys import read_key
from ..harmony.planning import Plan, Wishes
from ..harmony.reading import clip_bar_lines, read_chord_track
from ..harmony.sheet import blank_sheet, line_cells
from ..harmony.vocabulary import CHORDS, TRACK_OF, chord_numbers
from ..music.clip import Clip
from ..music.genre import GENRES
from ..music.grid import note_array
from ..music.key import Key
from ..music.meter import QUARTER
from ..music.note import Note
from ..music.progression import TONES, Progression, beat_lines, from_chord_track, overlaid, to_chord_track
from ..music.track import Role
from ..runtime.runners import Runners

__all__ = ["coloured", "notes_that_stay", "plan_chords"]

_LINES: dict[Role, slice] = {"melody": columns.TUNE, "bass": columns.BASS_LINE, "counter": columns.COUNTER}
_SECTION_KINDS = {"build": "pre-chorus", "drop": "chorus", "hook": "chorus"}
# The share of seeds for which a new section turns away from the chords beside it.
_CONTRAST = {"verse": 0.5, "chorus": 0.5, "pre-chorus": 1.0, "bridge": 1.0}
_LOOP_BEATS = 16
_PLAIN, _RICH = 0.02, 0.75  # colours beyond which the writer's taste is not enough, and every chord is made so


def notes_that_stay(clip: Clip, bars: Sequence[range], parts: Container[int]) -> list[np.ndarray]:
    """Each track's notes, less those of `parts` that lie mostly in `bars`."""
    edges = [clip.meter.start(bar) for run in bars for bar in (run.start, run.stop)]
    arrays = [track.array for track in clip.tracks]
    return [
        notes[np.searchsorted(edges, _middles(notes), side="right") % 2 == 0] if part in parts else notes
        for part, notes in enumerate(arrays)
    ]


def plan_chords(
    runners: Runners,
    clip: Clip,
    bars: Sequence[range],
    staying: Sequence[Sequence[Note] | np.ndarray] | None,
    seeds: Sequence[int],
    temperature: float,
    *,
    key: Key | None = None,
    key_is_rule: bool = True,
    genre: str | None = None,
    mood: tuple[float, float] | None = None,
    colour: float | None = None,
    ending: bool = False,
    section: str | None = None,
    variety: float = 0.5,
) -> list[Progression]:
    """A progression for the whole clip for each seed, which depends on that seed alone.

    `bars` are those to be written, from 1, and may lie past the clip's end. `staying` has the notes of each track that
    will still be there; None means all. Where `clip.progression` has a chord, it stands. Otherwise chords are read:
    outside `bars`, where a chord part stays, and everywhere if a part is rewritten whole. The rest are written to fit.

    `mood` is valence and arousal from 1 to 9, `colour` runs from triads (0) to jazz chords (1), and `ending` closes on
    the tonic. `variety` is the share of seeds that avoid the chords that were there, unless a bass line stays.
    """
    bar_lines = clip_bar_lines(clip, max((run.stop - 1 for run in bars), default=0))
    lines, roles, old = beat_lines(bar_lines), clip.roles, [track.array for track in clip.tracks]
    first_beats = np.searchsorted(lines, bar_lines)
    bar_beats = np.diff(first_beats)
    stays = old if staying is None else [n if isinstance(n, np.ndarray) else note_array(n) for n in staying]
    lost = [role for role, was, now in zip(roles, old, stays, strict=True) if role != "drums" and len(now) < len(was)]
    whole = any(role != "drums" and len(was) and not len(now) for role, was, now in zip(roles, old, stays, strict=True))

    def played(role: Role, parts: Sequence[np.ndarray] = stays) -> np.ndarray:
        return np.concatenate([old[0][:0], *(part for part, plays in zip(parts, roles, strict=True) if plays == role)])

    track = read_chord_track(old if whole else stays, roles, bar_lines)
    given = to_chord_track(clip.progression, lines)
    free = np.isin(np.arange(1, len(bar_lines)), [bar for run in bars for bar in run])
    free &= ~_carries_harmony(played("chords"), bar_lines)
    free &= ~np.logical_or.reduceat(given[:, TONES] > 0, first_beats[:-1])
    open_bars = free & ~(whole & np.logical_or.reduceat(track[:, TONES] > 0, first_beats[:-1]))
    is_open = np.repeat(open_bars, bar_beats)

    written = np.full((1, len(track)), CHORDS)
    if open_bars.any():
        sheet = blank_sheet(bar_beats)
        for role, line in _LINES.items():
            sheet[:, line] = line_cells(played(role), lines, line)
        sheet[~is_open, columns.CHORD] = chord_numbers(np.where(given[:, TONES, None] > 0, given, track)[~is_open])
        _name_sections(sheet, lines, clip, [(section, run) for run in bars if section])
        were = np.full(len(track), CHORDS)
        if lost and variety and temperature and not sheet[is_open, columns.BASS_LINE].any():
            were[is_open] = chord_numbers(read_chord_track(old, roles, bar_lines)[is_open])
        elif section in _CONTRAST and not sheet[is_open, columns.LINES].any():
            were[is_open], variety = _carried_on(sheet[:, columns.CHORD], is_open), _CONTRAST[section]
        home = key or _home(clip, sheet, mood, ending)
        learned = GENRES[genre].learned if genre in GENRES else genre
        wishes = Wishes(home, bool(key) and key_is_rule, learned, mood, colour, ending, variety)
        plan = Plan(sheet, first_beats, open_bars, were, wishes, runners.get("harmony.harmoniser"))
        written = plan.write(runners.get("harmony"), seeds, temperature)

    def progression(chords: np.ndarray) -> Progression:
        chords = np.where(is_open[:, None], TRACK_OF[chords], track)
        spans = from_chord_track(chords, lines)
        if colour is not None:
            # What was kept from a rewritten part takes any colour; what was written has one already.
            chosen = np.repeat(free if not _PLAIN < colour < _RICH else free & ~open_bars, bar_beats)
            new = from_chord_track(chords * chosen[:, None], lines)
            spans = overlaid(spans, coloured(new, colour, key, played("melody")))
        return overlaid(spans, clip.progression)

    progressions = list(map(progression, written))
    return progressions if open_bars.any() else progressions * len(seeds)


def _middles(notes: np.ndarray) -> np.ndarray:
    """Where each note has its weight: a pushed chord in the bar that it fills, and a very long note where it starts."""
    return notes[:, 1] + np.minimum(notes[:, 2] // 2, QUARTER)


def _carries_harmony(notes: np.ndarray, bar_lines: np.ndarray) -> np.ndarray:
    """[bars]: whether these notes of chord parts play or hold two pitch classes or more."""
    first = np.searchsorted(bar_lines, _middles(notes), side="right")
    last = np.maximum(np.searchsorted((bar_lines[1:] + bar_lines[:-1]) // 2, notes[:, 1] + notes[:, 2]), first)
    changes = np.zeros((len(bar_lines) + 2, 12), np.int64)
    np.add.at(changes, (first, notes[:, 0] % 12), 1)
    np.add.at(changes, (last + 1, notes[:, 0] % 12), -1)
    return np.count_nonzero(changes.cumsum(axis=0)[1:-2], axis=1) >= 2


def _carried_on(chords: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """The open beats' chords if the four bars before them, or else those after, went round again."""
    known, first = chords < CHORDS, is_open.argmax()
    loop = chords[:first][known[:first]][-_LOOP_BEATS:] if known[:first].any() else chords[known][:_LOOP_BEATS]
    return np.resize(loop if len(loop) else CHORDS, is_open.sum())


def _name_sections(sheet: np.ndarray, lines: np.ndarray, clip: Clip, named: list[tuple[str, range]]) -> None:
    asked = [(name, clip.meter.start(run.start), clip.meter.start(run.stop)) for name, run in named]
    for name, start, end in (*clip.sections, *asked):
        word = name.lower().rstrip("0123456789 ")
        if (kind := _SECTION_KINDS.get(word, word)) in columns.SECTIONS and start < lines[-1]:
            first, last = np.searchsorted(lines, (start, end))
            sheet[first:last, columns.SECTION] = columns.SECTIONS.index(kind) + 1
            sheet[first : first + sheet[first, columns.BAR_LENGTH], columns.OPENS] = 1


def _home(clip: Clip, sheet: np.ndarray, mood: tuple[float, float] | None, ending: bool) -> Key | None:
    """The key that the writer is told when none is given. From a tune or from chords it finds its own."""
    if not sheet[:, columns.LINES].any() and (sheet[:, columns.CHORD] == CHORDS).all():
        return Key(9, "minor") if mood and mood[0] < 5 else Key(0)
    return read_key(clip) if ending else None

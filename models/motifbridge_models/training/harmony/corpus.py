"""Each corpus as lead sheets, in few enough bytes to travel to another machine."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from ...harmony.reading import read_chord_track
from ...harmony.sheet import BASS_LINE, COUNTER, SECTIONS, TUNE, line_cells
from ...harmony.vocabulary import FAMILIES, ROOTED, ROOTED_OF, chord_numbers
from ...music.chord import ChordSpan
from ...music.genre import LEARNED_GENRES
from ...music.grid import bar_index
from ...music.meter import EARLY, QUARTER, Meter
from ...music.progression import beat_lines, to_chord_track
from ...runtime.batching import Arrays
from ..corpora.billboard import load_billboard
from ..corpora.catalogue import present
from ..corpora.lakh import Band, load_bands
from ..corpora.mood_progressions import load_mood_progressions
from ..corpora.pop909_cl import LabelledSong, load_pop909_cl
from ..corpora.pop909_structure import load_pop909_structure
from ..corpora.song import Split

CORPORA = ("lakh", "pop909-cl", "billboard", "free-midi-chords")
LINE_COLUMNS = {"tune": TUNE, "bass": BASS_LINE, "counter": COUNTER}

_SECTION_WORDS = {
    **{name: name for name in SECTIONS},
    "prechorus": "pre-chorus",
    "refrain": "chorus",
    "coda": "outro",
    "fadeout": "outro",
    **dict.fromkeys(("solo", "interlude", "instrumental"), "break"),
}
_SIXTEENTH = QUARTER // 4
_MOST_BARS = 144  # of a Lakh song; what follows is mostly repeats
_CRASHES = (49, 57)
_KEY_BEATS = 48  # on each side

# How much each triad, by its root above the tonic and its family, speaks for a major key and for a minor one.
_SPEAKS = np.zeros((2, 12, FAMILIES))
_SPEAKS[0, [0, 5, 7, 10, 2], 0], _SPEAKS[0, [2, 4, 9], 1] = (3, 1.6, 1.8, 0.7, 0.5), (1.3, 1.1, 1.3)
_SPEAKS[1, [0, 5, 7], 1], _SPEAKS[1, [3, 8, 10, 7, 5], 0] = (3.2, 1.6, 1.4), (1.3, 1.5, 1.6, 1.8, 0.8)
_SPEAKS[..., [2, 3, 6]] = 0.8 * _SPEAKS[..., :2].max(axis=-1, keepdims=True)
_KEY_FIT = np.array([np.roll(mode, tonic, axis=0).ravel() for mode in _SPEAKS for tonic in range(12)]).T
# A song is left out with fewer bars or chord changes than these, or with fewer of its changes on a bar line.
_FEWEST_BARS, _FEWEST_CHANGES, _ON_BAR_LINES = 16, 8, 0.42
_EVERY_FOUR_BARS = (0.2, 0.6, 0.6, 1, 0.6, 0.6, 0.2)  # what a sign of a new phrase counts, from 12 bars before to after


def pieces(data: Path, split: Split) -> Iterator[Arrays]:
    readers = dict(zip(CORPORA, (_lakh, _pop909, billboard_pieces, mood_pieces), strict=True))
    for corpus in present(data, list(CORPORA)):
        for piece in readers[corpus](data / corpus, split):
            yield piece | {"corpus": np.array([CORPORA.index(corpus)], np.uint8)}


def _piece(
    bar_beats: np.ndarray,
    chords: np.ndarray,
    phrase_starts: np.ndarray,
    *,
    tonics: np.ndarray | None = None,
    sections: Mapping[int, str] | None = None,
    genre: str | None = None,
    lines: Mapping[str, np.ndarray] | None = None,
) -> Arrays:
    """A key is its tonic, plus 12 if minor. Where the corpus gives none, the chords around each bar say which."""
    numbers, firsts = chord_numbers(chords), bar_beats.cumsum() - bar_beats
    fit = np.vstack([np.zeros(24), np.vstack([_KEY_FIT, np.zeros(24)])[ROOTED_OF[numbers]].cumsum(axis=0)])
    fit = fit[np.minimum(firsts + _KEY_BEATS, len(numbers))] - fit[np.maximum(firsts - _KEY_BEATS // 2, 0)]
    if tonics is not None:
        fit += 1e6 * (np.arange(24) % 12 == tonics[:, None])
    section = np.zeros(len(bar_beats), np.uint8)  # twice the section's number, plus 1 where it opens
    for bar, name in (sections or {}).items():
        word = _SECTION_WORDS.get(name.split()[0])
        section[bar:] = 2 * (SECTIONS.index(word) + 1) if word else 0
        section[bar] += 1
    small = {
        "bar_beats": bar_beats,
        "keys": fit.argmax(axis=1),
        "opens_phrase": np.isin(np.arange(len(bar_beats)), phrase_starts),
        "sections": section,
        "genre": np.array([LEARNED_GENRES.index(genre) + 1 if genre else 0]),
    } | {name: cells.ravel() for name, cells in (lines or {}).items()}
    return {name: array.astype(np.uint8) for name, array in small.items()} | {"chords": numbers.astype(np.int16)}


def _lakh(folder: Path, split: Split) -> Iterator[Arrays]:
    return filter(None, map(band_piece, load_bands(folder, split)))


def band_piece(band: Band) -> Arrays | None:
    """None where the file's bar lines are not the music's: its chords seldom change on them."""
    bar_lines = np.array([band.meter.start(bar) for bar in range(1, min(band.bars, _MOST_BARS) + 2)])
    lines, parts = beat_lines(bar_lines), [lane.array for lane in band.lanes]
    chords, bar_beats = read_chord_track(parts, band.roles, bar_lines), -(-np.diff(bar_lines) // QUARTER)
    rooted = ROOTED_OF[chord_numbers(chords)]
    on_bar_line = np.isin(lines[1:-1][np.diff(rooted) != 0], bar_lines)
    is_short = len(bar_beats) < _FEWEST_BARS or len(on_bar_line) < _FEWEST_CHANGES
    if is_short or on_bar_line.mean() < _ON_BAR_LINES or (rooted == ROOTED).mean() > 0.5:
        return None
    cells = {}
    for (name, columns), role in zip(LINE_COLUMNS.items(), ("melody", "bass", "counter"), strict=True):
        if players := [part for part, plays in zip(parts, band.roles, strict=True) if plays == role]:
            cells[name] = line_cells(max(players, key=len), lines, columns)
    return _piece(bar_beats, chords, band_phrase_starts(band, bar_lines), genre=band.genre, lines=cells)


def band_phrase_starts(band: Band, bar_lines: np.ndarray) -> np.ndarray:
    """The bars on which parts enter and leave and cymbals crash, as they also do four and eight bars away."""
    signs = np.zeros(len(bar_lines) + 1)
    for lane, role in zip(band.lanes, band.roles, strict=True):
        bar = bar_index(bar_lines, lane.array[:, 1] + EARLY)
        if role == "drums":
            signs[bar[np.isin(lane.array[:, 0], _CRASHES) & (lane.array[:, 1] - bar_lines[bar] < EARLY)]] += 1
        if role != "melody":
            busy = np.bincount(bar, minlength=len(signs))
            busy = np.minimum(busy / busy[busy > 0].mean(), 1) ** 2
            signs += np.abs(np.diff(busy, prepend=0))
    comb = np.zeros(25)
    comb[::4] = _EVERY_FOUR_BARS
    score = np.convolve(signs[:-2], comb)[10:-10]
    around = np.lib.stride_tricks.sliding_window_view(score, 5)
    return np.flatnonzero(around.argmax(axis=1) == 2)


def _pop909(folder: Path, split: Split) -> Iterator[Arrays]:
    for song, tune, phrase_starts in pop909_lead_sheets(folder.parent, split):
        lines, bars = beat_lines(song.bar_lines), song.bar_lines[:-1]
        tonics = np.array([key.tonic for _, key in song.keys])
        yield _piece(
            -(-np.diff(song.bar_lines) // QUARTER),
            song.chords,
            phrase_starts,
            tonics=tonics[(np.searchsorted([tick for tick, _ in song.keys], bars, side="right") - 1).clip(0)],
            genre="ballad",
            lines={"tune": line_cells(tune, lines, TUNE)},
        )


def pop909_lead_sheets(data: Path, split: Split) -> Iterator[tuple[LabelledSong, np.ndarray, np.ndarray]]:
    """POP909-CL's songs in 4/4, moved onto their bar lines, with the melody and the bars that open a phrase."""
    tunes = {song.name: song for song in load_pop909_structure(data / "pop909-structure", split)}
    for song in load_pop909_cl(data / "pop909-cl", split):
        if not song.keys or song.name not in tunes or song.meter != Meter():
            continue
        tune, shift = _found_tune(tunes[song.name].clip.tracks[0].array, song)
        # The bar lines are where the chords change most. The melody's own bar lines settle a close call.
        changes = np.bincount(np.unique(song.labels[:, 1]) // _SIXTEENTH % 16, minlength=16)
        changes[shift // _SIXTEENTH % 16] *= 2
        delay = int(-changes.argmax() % 16 * _SIXTEENTH)
        tune[:, 1] += delay
        starts = np.array([bar - 1 for bars in tunes[song.name].phrases for bar in bars[::4]])
        yield song.delayed(delay), tune, starts + round((shift + delay) / (4 * QUARTER))


def _found_tune(tune: np.ndarray, song: LabelledSong) -> tuple[np.ndarray, int]:
    """The melody where the arrangement plays it, less any stretch where the two drift apart; and how far it moved."""
    shifts = np.arange(-128, 129)
    played = (song.notes[:, 1] + EARLY) // _SIXTEENTH * 128 + song.notes[:, 0]
    found = np.isin((tune[:, 1] // _SIXTEENTH + shifts[:, None]) * 128 + tune[:, 0], played)  # [shifts, notes]
    best = found.sum(axis=1).argmax()
    shift = int(shifts[best] * _SIXTEENTH)
    return tune[np.convolve(~found[best], np.ones(15))[7:-7] < 4] + np.array([0, shift, 0, 0]), shift


def billboard_pieces(folder: Path, split: Split) -> Iterator[Arrays]:
    for chart in load_billboard(folder, split):
        yield _piece(chart.bar_beats, chart.chords, chart.phrase_starts, tonics=chart.tonics, sections=chart.sections)


def mood_pieces(folder: Path, split: Split) -> Iterator[Arrays]:
    """A bar for each chord, as a loop of four or eight bars, four times."""
    for chords, valence, arousal in load_mood_progressions(folder, split):
        bars = 4 if len(chords) <= 4 else 8
        loop = (chords * 2 if len(chords) == 2 else chords + chords[-1:] * bars)[:bars] * 4
        spans = [ChordSpan(4 * bar, 4 * bar + 4, chord) for bar, chord in enumerate(loop)]
        track = to_chord_track(spans, np.arange(4 * len(loop) + 1))
        piece = _piece(np.full(len(loop), 4), track, np.arange(0, len(loop), bars), tonics=np.zeros(len(loop), int))
        yield piece | {"mood": np.array([valence, arousal], np.float32)}

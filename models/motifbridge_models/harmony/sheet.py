"""A lead sheet as the writer reads it: a row of small numbers for each beat. In every column but CHORD, 0 is unknown.

The writer works on the white keys. A sheet is moved there before it is read, and its chords are moved back.
"""

import numpy as np

from ..music.genre import LEARNED_GENRES
from .vocabulary import CHORDS, TONES_OF, transposed

TUNE, BASS_LINE, COUNTER = slice(0, 4), slice(4, 6), slice(6, 8)  # in sixteenths, eighths and eighths
LINES = slice(0, 8)
CHORD, BEAT, BAR_LENGTH, BAR, IN_GAP, TO_CADENCE, SECTION, OPENS, TONIC, GENRE, VALENCE, AROUSAL = range(8, 20)
COLOUR, PACE = 20, 21
COLUMNS = 22

SECTIONS = ("intro", "verse", "pre-chorus", "chorus", "bridge", "break", "outro")
HELD, STRUCK = 1, 13  # a line's cell is one of these plus a pitch class
LONGEST_BAR = 8  # beats; longer bars count as this long
PHRASE_BARS = 8
CADENCE_BARS = 4
MOOD_EDGES = (4.0, 6.0)  # on the scale of 1 to 9
COLOUR_EDGES = (0.08, 0.3, 0.65)  # the share of beats whose chord has more than three tones
PACE_EDGES = (0.3, 0.7, 1.15, 1.6)  # changes of triad in four beats

# The distances, in beats, of the echoes that the writer is offered: whole bars of the common meters.
LAGS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 24, 28, 32, 36, 40, 48, 56, 64)
RECENT = 16  # beats over which an echo is compared with what was written
HISTORY = LAGS[-1] + RECENT

SIZES = (
    *[STRUCK + 12] * 8,
    CHORDS + 1,
    LONGEST_BAR + 1,
    LONGEST_BAR + 1,
    PHRASE_BARS + 1,
    2,
    CADENCE_BARS + 2,
    len(SECTIONS) + 1,
    2,
    13,
    len(LEARNED_GENRES) + 1,
    *[len(edges) + 2 for edges in (MOOD_EDGES, MOOD_EDGES, COLOUR_EDGES, PACE_EDGES)],
)

# How much of the time each note sounds in C major and A minor together, and the same for each move to the white keys.
_WHITE_SHARES = np.array([0.175, 0.006, 0.125, 0.006, 0.175, 0.08, 0.011, 0.15, 0.015, 0.16, 0.009, 0.088])
_FIT = np.log(_WHITE_SHARES)[(np.arange(12)[:, None] + np.arange(12)) % 12]  # [pitch class, move]
_CELLS = np.arange(STRUCK + 12)
_CELL_MOVED = np.where(_CELLS > 0, _CELLS - (_CELLS - 1) % 12 + (_CELLS - 1 + np.arange(12)[:, None]) % 12, 0)
_EARLY_BEATS = 0.1  # a note this early is on time


def level(value: np.ndarray | float, edges: tuple[float, ...]) -> np.ndarray:
    """From 1."""
    return np.searchsorted(edges, value) + 1


def line_cells(notes: np.ndarray, lines: np.ndarray, columns: slice) -> np.ndarray:
    """[beats, cells]: the top line of these notes, or for the bass the lowest. Short rests count as held."""
    per_beat, beats = columns.stop - columns.start, len(lines) - 1
    pitch, start, end = notes[:, 0], notes[:, 1], notes[:, 1] + notes[:, 2]
    at = np.interp([start, end], lines, np.arange(beats + 1) * per_beat)
    cell = (at[0] + _EARLY_BEATS * per_beat).astype(np.int64)
    order = np.lexsort((pitch if columns == BASS_LINE else -pitch, (at[0] * 4 / per_beat).round(), cell))
    order = order[(at[1] > at[0])[order]]
    if not len(order):
        return np.zeros((beats, per_beat), np.int64)
    order = order[np.diff(cell[order], prepend=-1) > 0]
    first, last = cell[order], np.maximum(at[1, order].round(), cell[order] + 1)
    last[:-1] = np.where(first[1:] - last[:-1] <= per_beat, first[1:], last[:-1])
    every = np.arange(beats * per_beat)
    note = np.searchsorted(first, every, side="right") - 1
    cells = np.where(first[note] == every, STRUCK, HELD) + pitch[order][note] % 12
    return (cells * ((note >= 0) & (every < last[note]))).reshape(beats, per_beat)


def blank_sheet(bar_beats: np.ndarray) -> np.ndarray:
    """[beats, COLUMNS] for bars of so many beats each."""
    sheet = np.zeros((bar_beats.sum(), COLUMNS), np.int16)
    bar = np.repeat(np.arange(len(bar_beats)), bar_beats)
    sheet[:, CHORD] = CHORDS
    sheet[:, BEAT] = (np.arange(len(bar)) - (bar_beats.cumsum() - bar_beats)[bar]) % LONGEST_BAR + 1
    sheet[:, BAR_LENGTH] = np.minimum(bar_beats, LONGEST_BAR)[bar]
    sheet[:, BAR] = bar % PHRASE_BARS + 1
    return sheet


def counts(values: np.ndarray, size: int) -> np.ndarray:
    """[sheets, size]: how often each number occurs in each sheet's `values`."""
    flat = values.reshape(len(values), -1) + size * np.arange(len(values))[:, None]
    return np.bincount(flat.ravel(), minlength=len(values) * size).reshape(-1, size).astype(np.float32)


def chroma_of(sheets: np.ndarray) -> np.ndarray:
    """[sheets, 12]: how much each pitch class sounds, in lines and in chords."""
    in_lines = counts(sheets[..., LINES], STRUCK + 12)
    return in_lines[:, HELD:STRUCK] / 2 + in_lines[:, STRUCK:] + counts(sheets[..., CHORD], CHORDS + 1) @ TONES_OF


def move_to_white_keys(chroma: np.ndarray) -> np.ndarray:
    """The semitones, 0 to 11, that put most of these notes on the white keys."""
    return (chroma @ _FIT).argmax(axis=-1)


def moved(sheets: np.ndarray, semitones: np.ndarray) -> np.ndarray:
    """[sheets, beats, COLUMNS], each transposed by its own number of semitones, 0 to 11."""
    result, by = sheets.copy(), semitones[:, None]
    result[..., LINES] = _CELL_MOVED.take(by[..., None] * len(_CELLS) + sheets[..., LINES])
    result[..., TONIC] = _CELL_MOVED[by, sheets[..., TONIC]]
    result[..., CHORD] = transposed(sheets[..., CHORD], by)
    return result

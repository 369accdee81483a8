"""The harmony models: naming chords and keys, chords for a melody, and carrying a loop on."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np

from ..harmony.keys import read_key
from ..harmony.qualities import QUALITY_OF, TRIAD_OF, rotated
from ..harmony.reading import clip_bar_lines, read_chord_track
from ..harmony.vocabulary import ROOTED, ROOTED_OF, chord_numbers
from ..music.clip import Clip
from ..music.key import Key
from ..music.meter import QUARTER, Meter
from ..music.progression import BASS, ROOT, TONES, Progression, to_chord_track
from ..music.take import Ask
from ..operations.chord_plan import plan_chords
from ..runtime.runners import Runners
from ..training.corpora.lakh import Band, load_bands
from ..training.corpora.pop909_cl import LabelledSong, load_pop909_cl
from ..training.harmony.corpus import band_phrase_starts, pop909_lead_sheets
from .report import Setting, Table

_BAR = 4 * QUARTER
_TAKES = 4
_THIRDS = 1 << 3 | 1 << 4

Window = tuple[LabelledSong, Clip, int]  # a song, eight bars of its melody, and the first of them from 0


def evaluate(setting: Setting) -> Iterator[Table]:
    runners = setting.runners("harmony")
    songs = list(islice(load_pop909_cl(setting.data / "pop909-cl", setting.split), setting.limit))
    windows = list(islice(_melodies(setting), setting.limit))
    yield naming(songs)
    yield keys(songs, windows)
    yield harmonising(runners, windows)
    yield continuing(runners, list(islice(_loops(load_bands(setting.data / "lakh", setting.split)), setting.limit)))


def naming(songs: list[LabelledSong]) -> Table:
    """The files are read as they come: one part, and bar lines that are often not the music's."""
    truth = np.concatenate([song.chords for song in songs])
    read = np.concatenate([read_chord_track([song.notes], ["chords"], song.bar_lines) for song in songs])
    truth, read = truth[truth[:, TONES] > 0], read[truth[:, TONES] > 0]
    true_shape, shape = (rotated(track[:, TONES], -track[:, ROOT]) for track in (truth, read))
    root = (truth[:, ROOT] == read[:, ROOT]) & (shape > 0)
    third = root & (true_shape & _THIRDS == shape & _THIRDS)
    whole = root & (QUALITY_OF[true_shape] == QUALITY_OF[shape]) & (truth[:, BASS] == read[:, BASS])
    rows = {
        "Root": root,
        "Root and third, where the label has a third": third[true_shape & _THIRDS > 0],
        "Root, and minor or not": root & (true_shape & 1 << 3 == shape & 1 << 3),
        "Root and third, where a sus chord must be named as one": third,
        "Root, quality up to the seventh, and bass": whole,
    }
    title = f"Chords named on {len(truth)} beats of {len(songs)} POP909-CL songs"
    return Table(title, ["", "Right"], [[name, f"{right.mean():.1%}"] for name, right in rows.items()])


def keys(songs: list[LabelledSong], windows: list[Window]) -> Table:
    """Of songs that keep one key. No key signature is given."""
    cases = {
        "Whole songs": [(song, Clip(song.notes.tolist(), meter=song.meter)) for song in songs],
        "Eight bars": [(song, _eight_bars(song.notes, first)) for song, _, first in windows],
        "Eight bars of melody": [(song, tune) for song, tune, _ in windows],
    }
    rows = []
    for name, pairs in cases.items():
        known = [(song.keys[0][1], clip) for song, clip in pairs if len({key for _, key in song.keys}) == 1]
        row = [f"{name} ({len(known)})"]
        for find in (read_key, lambda clip: Key.detect(clip.notes)):
            found = [(key, find(clip)) for key, clip in known]
            row += [f"{np.mean([(key.relative if near else key) == got for key, got in found]):.0%}" for near in (0, 1)]
        rows.append(row)
    return Table("Keys in POP909-CL", ["", "Right", "Its relative", "By note lengths alone", "Its relative"], rows)


def harmonising(runners: Runners, windows: list[Window]) -> Table:
    rows = []
    for temperature in (Ask().temperature, 0):
        right, changes = [], []
        for number, (song, tune, first) in enumerate(windows):
            truth = song.chords[4 * first : 4 * first + 32]
            seeds = range(number * _TAKES, number * _TAKES + (_TAKES if temperature else 1))
            for progression in plan_chords(runners, tune, [range(1, 9)], None, seeds, temperature):
                written, true = _triads(_track(progression, 8)), _triads(truth)
                right += (written == true)[::2][truth[::2, TONES] > 0].tolist()
                changes.append([np.count_nonzero(np.diff(triads)) / 8 for triads in (written, true)])
        rows.append([str(temperature), f"{np.mean(right):.1%}", *(f"{mean:.2f}" for mean in np.mean(changes, axis=0))])
    heads = ["Temperature", "Half bars with the song's own triad", "Changes a bar", "In the songs"]
    return Table(f"Chords for eight bars of POP909 melody ({len(windows)} phrases)", heads, rows)


def continuing(runners: Runners, loops: list[tuple[Clip, np.ndarray]]) -> Table:
    grown = [
        ROOTED_OF[chord_numbers(_track(progression, 16))]
        for number, (clip, _) in enumerate(loops)
        for progression in plan_chords(
            runners, clip, [range(5, 17)], None, range(number * _TAKES, (number + 1) * _TAKES), Ask().temperature
        )
    ]
    rows = []
    for name, songs in (("Written", np.array(grown)), ("The songs", np.array([real for _, real in loops]))):
        same = (songs[:, 16:].reshape(-1, 3, 16) == songs[:, None, :16]).mean(axis=2) >= 0.75  # [songs, phrases]
        shares = [[_longest(song[16:]) > 16 for song in songs], same.any(axis=1), same.all(axis=1)]
        triads = np.mean([len(set(song)) for song in songs])
        rows.append([name, *(f"{np.mean(share):.1%}" for share in shares), f"{triads:.1f}"])
    heads = ["", "Stall for over four bars", "Return to the loop", "Never leave it", "Triads"]
    return Table(f"Four bars of Lakh grown by twelve ({len(loops)} loops)", heads, rows)


def _melodies(setting: Setting) -> Iterator[Window]:
    for song, tune, phrase_starts in pop909_lead_sheets(setting.data, setting.split):
        for first in phrase_starts[:9:3].tolist():
            clip = _eight_bars(tune, first).with_roles(["melody"])
            if 0 <= first < len(song.bar_lines) - 8 and len({note.start // _BAR for note in clip.notes}) >= 7:
                yield song, clip, first


def _eight_bars(notes: np.ndarray, first: int) -> Clip:
    moved = notes - np.array([0, first * _BAR, 0, 0])
    return Clip(moved[(moved[:, 1] >= 0) & (moved[:, 1] < 8 * _BAR)].tolist(), length=8 * _BAR)


def _loops(bands: Iterator[Band]) -> Iterator[tuple[Clip, np.ndarray]]:
    """From each song in 4/4, a phrase whose chords change at least every two bars, and its sixteen bars of triads."""
    for band in (band for band in bands if band.meter == Meter() and band.bars >= 40):
        clip = band.clip()
        starts = band_phrase_starts(band, clip_bar_lines(clip))
        for first in starts[(starts >= 8) & (starts < band.bars - 18)][:3].tolist():
            bar_lines = (first + np.arange(17)) * _BAR
            real = ROOTED_OF[
                chord_numbers(read_chord_track([lane.array for lane in band.lanes], band.roles, bar_lines))
            ]
            if (real < ROOTED).all() and _longest(real[:16]) <= 8:
                yield clip.excerpt(first + 1, 4), real
                break


def _track(progression: Progression, bars: int) -> np.ndarray:
    return to_chord_track(progression, np.arange(4 * bars + 1) * QUARTER)


def _triads(track: np.ndarray) -> np.ndarray:
    return track[:, ROOT] + 12 * TRIAD_OF[QUALITY_OF[rotated(track[:, TONES], -track[:, ROOT])]]


def _longest(chords: np.ndarray) -> int:
    return max(len(list(run)) for _, run in groupby(chords))

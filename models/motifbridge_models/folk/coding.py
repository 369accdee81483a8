"""Mode unification and up-down sampling coding.

A melody is moved so that its gong is C, and sampled into frames. A frame is a pitch and whether it is
struck there, so repeated notes and rests survive, which the paper's plain pitch frames lose.
"""

from collections.abc import Sequence

import numpy as np

from ..music.grid import bar_index
from ..music.key import MODES, PENTATONIC
from ..music.meter import QUARTER, Meter
from ..music.note import Note

BEAT_FRAMES = 4
FRAME = QUARTER // BEAT_FRAMES
FOLK_MODES = ("gong", "shang", "jue", "zhi", "yu")
SILENCE = -1

# The network chooses an action for each frame: one of these two, or striking a pitch.
REST, HOLD = 0, 1
LOWEST, HIGHEST = 45, 91
ACTIONS = 2 + HIGHEST - LOWEST + 1
# What it may be told of a frame ahead: an action, or one of these.
SOME_STRIKE, UNKNOWN = ACTIONS, ACTIONS + 1
LAG_BEATS = 64  # how far back the song may echo itself
HISTORY = BEAT_FRAMES * LAG_BEATS
DECAYS = (0.5, 0.8, 0.93)  # of the running agreement with each lag
BAR_FRAMES, PHRASE_BARS = 16, 4  # the places that the network tells apart
_USUAL_FINALS = {0: 4, 7: 3, 9: 2, 2: 1}  # gong, zhi, yu and shang in semitones, ranked for settling a tie


def gong_of(notes: Sequence[Note]) -> int:
    """The pitch class that is degree 1 of the pentatonic scale that holds most of these notes."""
    counts = np.bincount([note.pitch % 12 for note in notes], minlength=12)
    last = notes[-1].pitch % 12

    def fit(gong: int) -> tuple[int, int]:
        return counts[(np.array(PENTATONIC) + gong) % 12].sum(), _USUAL_FINALS.get((last - gong) % 12, 0)

    return max(range(12), key=fit)


def mode_ending_on(degree: int) -> str | None:
    return next((mode for mode in FOLK_MODES if MODES[mode][0] == degree % 12), None)


def upsample(notes: Sequence[Note], length: int, frame: int = FRAME) -> np.ndarray:
    """[frames, (pitch or SILENCE, struck)] for a monophonic line."""
    frames = np.tile([SILENCE, 0], (-(-length // frame), 1))
    for note in notes:
        first = round(note.start / frame)
        if 0 <= first < len(frames):
            frames[first : max(round(note.end / frame), first + 1)] = note.pitch, 0
            frames[first, 1] = 1
    return frames


def downsample(frames: np.ndarray, frame: int = FRAME) -> list[Note]:
    notes: list[Note] = []
    for index, (pitch, struck) in enumerate(frames.tolist()):
        if struck:
            notes.append(Note(pitch, index * frame, frame))
        elif pitch != SILENCE:
            notes[-1] = notes[-1]._replace(duration=notes[-1].duration + frame)
    return notes


def strike(pitch: np.ndarray) -> np.ndarray:
    """A pitch beyond the network's range is read some octaves nearer."""
    pitch = np.where(pitch < LOWEST, LOWEST + (pitch - LOWEST) % 12, pitch)
    return np.where(pitch > HIGHEST, HIGHEST - (HIGHEST - pitch) % 12, pitch) - LOWEST + 2


def to_actions(frames: np.ndarray) -> np.ndarray:
    return np.where(frames[:, 1], strike(frames[:, 0]), np.where(frames[:, 0] == SILENCE, REST, HOLD))


def to_frames(actions: np.ndarray) -> np.ndarray:
    latest = np.maximum.accumulate(np.where(actions != HOLD, np.arange(len(actions)), 0))
    pitches = np.where(actions[latest] > HOLD, actions[latest] - 2 + LOWEST, SILENCE)
    return np.stack([pitches, actions > HOLD], axis=1)


def places(meter: Meter, frames: int) -> np.ndarray:
    """[frames, (frame in the bar, frames left in the bar, bar in a group of four)]"""
    bars = range(1, meter.bar_at(frames * FRAME) + 2)
    lines, frame = np.array([meter.start(bar) // FRAME for bar in bars]), np.arange(frames)
    bar = bar_index(lines, frame)
    into, left = frame - lines[bar], lines[bar + 1] - frame
    return np.stack([into % BAR_FRAMES, np.minimum(left, BAR_FRAMES) - 1, bar % PHRASE_BARS], axis=1)

"""A four-bar loop of a band, over Am F C G."""

from motifbridge import Clip, Note, Track
from motifbridge.examples import MELODY

BAR = 3840
ROOTS = (45, 41, 48, 43)
TRIADS = ((57, 60, 64), (57, 60, 65), (55, 60, 64), (55, 59, 62))


def ordered(notes):
    return tuple(sorted(notes, key=lambda note: (note.start, note.pitch)))


TUNE = Track(MELODY.excerpt(1, 4).notes, "melody")
PAD = Track(
    ordered(Note(p, bar * BAR + half, 1800, 70) for bar, t in enumerate(TRIADS) for p in t for half in (0, 1920)),
    "chords",
)
BASS = Track(
    tuple(Note(root - 12, bar * BAR + at, 400, 96) for bar, root in enumerate(ROOTS) for at in range(0, BAR, 480)),
    "bass",
)
_BEAT = {36: (0, 1440, 1920), 38: (960, 2880), 42: range(0, BAR, 480)}
DRUMS = Track(
    ordered(Note(p, bar * BAR + at, 120, 100) for bar in range(4) for p, starts in _BEAT.items() for at in starts),
    "drums",
)
BAND = Clip.of([TUNE, PAD, BASS, DRUMS], tempo=110)


def alone(*tracks):
    return Clip.of(tracks, length=4 * BAR, tempo=110)


def in_bar(notes, bar):
    return [note for note in notes if (note.start + 120) // BAR == bar - 1]


def classes(notes):
    return {note.pitch % 12 for note in notes}

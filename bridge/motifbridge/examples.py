"""The demo's clips, written for this project, and one request for each operation."""

from dataclasses import dataclass

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.meter import QUARTER
from motifbridge_models.music.note import Note

from .operations import LOW

_SIXTEENTH = QUARTER // 4


def written(score: str, velocity: int = 88) -> list[Note]:
    """Reads "E4:2 r:2 G4:4": pitches or rests with their lengths in sixteenths. Bar lines are for the eye."""
    notes, tick = [], 0
    for name, length in (word.split(":") for word in score.replace("|", " ").split()):
        if name != "r":
            accent = 8 * (tick % (2 * QUARTER) == 0) + 4 * (tick % QUARTER == 0)
            notes.append(Note(LOW.read(name), tick, int(length) * _SIXTEENTH, velocity + accent))
        tick += int(length) * _SIXTEENTH
    return notes


_HOOK = "E5:3 D5:1 C5:2 E5:2 A4:4 C5:2 D5:2"
_TUNE = f"""
    {_HOOK} | C5:3 A4:1 F4:2 A4:2 C5:6 r:2 | G4:3 A4:1 C5:2 E5:2 G5:4 E5:2 C5:2 | D5:6 B4:2 G4:6 r:2
    {_HOOK} | C5:3 A4:1 F4:2 A4:2 F5:6 r:2 | E5:3 D5:1 C5:2 E5:2 D5:4 B4:2 G4:2 | A4:12 r:4
"""
_BROKEN_CHORDS = {
    "Am": "A2 E3 A3 C4 E4 C4 A3 E3",
    "F": "F2 C3 F3 A3 C4 A3 F3 C3",
    "C": "C3 G3 C4 E4 C4 G3 E3 G3",
    "G": "G2 D3 G3 B3 D4 B3 G3 D3",
    "C-G": "C3 G3 C4 G3 G2 D3 G3 B3",
}
_LEFT_HAND = " ".join(
    f"{name}:2" for chord in ["Am", "F", "C", "G", "Am", "F", "C-G", "Am"] for name in _BROKEN_CHORDS[chord].split()
)

PIANO = Clip([*written(_TUNE), *written(_LEFT_HAND, 58)], tempo=96)
MELODY = Clip(written(_TUNE), tempo=96)
MOTIF = Clip(written(_HOOK), tempo=96)


@dataclass(frozen=True)
class Example:
    operation: str
    clip: Clip
    parameters: dict[str, int | float | str]


EXAMPLES = (
    Example("inpaint", PIANO, {"gap": "5-6", "takes": 2}),
    Example("extend", MELODY, {"bars": 4}),
    Example("vary", MOTIF, {"type": "inversion"}),
    Example("develop", MOTIF, {"bars": 8, "chords": "Am F C G"}),
    Example("compose", Clip(), {"prompt": "a bright, bouncy waltz in D, 8 bars"}),
    Example("folk", Clip(meter="2/4"), {"mode": "yu", "tonic": "E", "bars": 16}),
    Example("analyze", MELODY, {}),
    Example("arrange", MELODY, {"fill": 1}),
    Example("song", MOTIF, {"form": "intro 2, verse 4, chorus 4", "chords": "Am F C G"}),
    Example("humanize", PIANO, {}),
)

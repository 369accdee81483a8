"""A small band, for the templates' tests."""

from motifbridge.examples import MELODY, written
from motifbridge_models.music.clip import Clip


def loop(bars):
    """By track name, for 2 or 4 bars."""
    roots = ("A2", "F2", "C3", "G2")[:bars]
    triads = (("A3", "C4", "E4"), ("F3", "A3", "C4"), ("G3", "C4", "E4"), ("G3", "B3", "D4"))[:bars]
    return {
        "Lead": MELODY.excerpt(1, bars),
        "Pad": Clip([note for voice in zip(*triads, strict=True) for note in written(":16 ".join([*voice, ""]))]),
        "Sub": Clip(written(" ".join(f"{root}:8 {root}:8" for root in roots))),
        "Kit": Clip(written("C2:2 F#2:2 D2:2 F#2:2 " * 2 * bars)),
    }


FORM = "intro 4, verse 4, chorus 8"
SECTIONS = [(0, "intro"), (4, "verse"), (8, "chorus")]  # by bar, from 0

"""What is timed. Each run draws new music, so nothing is tuned to one clip."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from motifbridge import Clip, arrange
from motifbridge_models.music.track import Role

_SCALE = (60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79)


def wandering(bars: int, notes_a_bar: int = 16) -> Callable[[int], Clip]:
    def clip(seed: int) -> Clip:
        rng, degree, length, notes = Random(seed), 5, 3840 // notes_a_bar, []
        for start in range(0, bars * 3840, length):
            degree = min(max(degree + rng.choice((-2, -1, -1, 1, 1, 2)), 0), len(_SCALE) - 1)
            notes.append((_SCALE[degree], start, length, 90))
        return Clip(notes)

    return clip


def banded(seed: int) -> Clip:
    """Four bars of a tune, with the chords, bass and drums that `arrange` gives it."""
    return arrange(wandering(4, 4)(seed), seed=seed)[0].clip


@dataclass(frozen=True)
class Timed:
    name: str
    operation: str
    clip: Callable[[int], Clip]
    parameters: dict[str, Any] = field(default_factory=dict)
    target: int | None = None  # times the baseline's speed, over OSC


REFERENCE = Timed("Reference job", "inpaint", wandering(8), {"gap": "4-5"}, 40)
JOBS = [
    REFERENCE,
    Timed("The same, 8 takes", "inpaint", wandering(8), {"gap": "4-5", "takes": 8}, 14),
    Timed("The same gap in 80 bars", "inpaint", wandering(80), {"gap": "4-5"}, 25),
    Timed("vary, one bar", "vary", wandering(1, 8), {}, 100),
    Timed("develop, 16 bars", "develop", wandering(1, 8), {"bars": 16}),
    Timed("compose, 16 bars", "compose", wandering(0), {"prompt": "bright and bouncy", "bars": 16}, 15),
    Timed("folk, 16 bars of 2/4, two voices", "folk", lambda seed: Clip(meter="2/4"), {"bars": 16}, 20),
    Timed("arrange, 8 bars under a tune", "arrange", wandering(8, 4)),
    Timed("extend, 4 bars of a band", "extend", banded, {"parts": "all"}),
    Timed("song, 20 bars from a band's 4", "song", banded),
    Timed("humanize, 8 bars", "humanize", wandering(8)),
    Timed("extend, 4 bars", "extend", wandering(8)),
    Timed("analyze, 80 bars", "analyze", wandering(80)),
    Timed("Reference job, temperature 0", "inpaint", wandering(8), {"gap": "4-5", "temperature": 0}),
    Timed("Reference job, 16 takes", "inpaint", wandering(8), {"gap": "4-5", "takes": 16}),
    Timed("Reference job, 80 takes", "inpaint", wandering(8), {"gap": "4-5", "takes": 80}),
    Timed("A gap of 20 bars in 80", "inpaint", wandering(80), {"gap": "31-50"}),
    Timed("A gap of 2 bars in 640", "inpaint", wandering(640), {"gap": "320-321"}),
    Timed("arrange, 80 bars", "arrange", wandering(80, 4)),
    Timed("humanize, 80 bars", "humanize", wandering(80)),
    Timed("extend, 40 bars of a band", "extend", banded, {"parts": "all", "bars": 40}),
    Timed("song, 192 bars", "song", banded, {"form": ", ".join(["verse 16, chorus 16"] * 5) + ", bridge 16, outro 16"}),
    Timed("vary, one bar, 10 takes", "vary", wandering(1, 8), {"takes": 10}),
    Timed("compose, 64 bars", "compose", wandering(0), {"prompt": "bright and bouncy", "bars": 64}),
    Timed("develop, 64 bars", "develop", wandering(1, 8), {"bars": 64}),
    Timed("folk, 64 bars of 4/4", "folk", wandering(0), {"bars": 64}),
]


def real_jobs(data: Path) -> list[Timed]:
    """On Lakh's held-out artists, another song for each run."""
    from motifbridge_models.evaluation.band.windows import band_windows

    windows = band_windows(data, "test")

    def band(role: Role) -> Callable[[int], Clip]:
        return lambda seed: windows[seed % len(windows)].led_by(role)

    def chords_alone(seed: int) -> Clip:
        clip = band("chords")(seed).excerpt(1, 8)
        return clip.changed(tracks=clip.tracks[:1])

    return [
        Timed("A real band's chords, 2 bars, 4 takes", "inpaint", band("chords"), {"gap": "9-10", "takes": 4}, 18),
        Timed("A real band's drums, 2 bars, 4 takes", "inpaint", band("drums"), {"gap": "9-10", "takes": 4}, 18),
        Timed("Melody, bass and drums for 8 real bars", "arrange", chords_alone, {"add": "melody bass drums"}, 6),
        Timed("A real band's bass, 2 bars, 4 takes", "inpaint", band("bass"), {"gap": "9-10", "takes": 4}),
        Timed("A real band's drums, 8 bars, 4 takes", "inpaint", band("drums"), {"gap": "9-16", "takes": 4}),
    ]

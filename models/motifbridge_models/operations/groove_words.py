"""A part's feel in a producer's words, for `analyze`."""

from itertools import pairwise

import numpy as np

from ..music.grid import STEP, bar_index
from ..music.kit import KICKS, SNARES
from ..music.meter import EARLY, QUARTER, Meter

_STRAIGHT_UP_TO = 0.54  # where the second of a pair falls, as drum machines count: a half is straight
_SAME_PLACE = 6  # ticks, as a file of low resolution rounds
_NEARLY_ALL, _MOST_BARS = 0.95, 0.6  # of the notes, for "quantised"; of the bars, for a drum to own a beat
_FEWEST_NOTES, _FEW_PLACES = 12, 4  # to tell that notes keep to a few places in the beat
# Shares of a beat: around the second sixteenth, the eighth, the last triplet and the last sixteenth, swung or not.
_ZONES = (0.17, 0.42, 0.56, 0.71, 0.9)


def feel_in_words(notes: np.ndarray, meter: Meter, bar_lines: np.ndarray, drums: bool) -> str:
    """As in "backbeat, sixteenths swung 58%, quantised, one velocity". `notes` is [notes, 4], in ticks."""
    bar = bar_index(bar_lines, notes[:, 1] + EARLY // 2).clip(0)
    in_bar, signature = notes[:, 1] - bar_lines[bar], meter.signature(1)
    words = _beat(notes[:, 0], in_bar, len(np.unique(bar))) if drums and signature == (4, 4) else []
    words.append("compound time" if signature.pulse % 9 == 0 else _subdivision(in_bar % QUARTER / QUARTER))
    # Programmed notes, swung or not, keep to a few places in the beat.
    places = np.sort(np.bincount((in_bar + _SAME_PLACE // 2) % QUARTER // _SAME_PLACE))
    on_grid = np.abs((in_bar + STEP // 2) % STEP - STEP // 2) <= _SAME_PLACE // 2
    repeats = len(notes) >= _FEWEST_NOTES and places[-_FEW_PLACES:].sum() >= _NEARLY_ALL * len(notes)
    words.append("quantised" if on_grid.mean() >= _NEARLY_ALL or repeats else "played")
    softest, loudest = notes[:, 3].min(), notes[:, 3].max()
    return ", ".join([*words, "one velocity" if softest == loudest else f"velocities {softest}-{loudest}"])


def _beat(pitches: np.ndarray, in_bar: np.ndarray, bars: int) -> list[str]:
    beat, on_beat = (in_bar + EARLY) // QUARTER % 4, (in_bar + EARLY) % QUARTER < 2 * EARLY
    kick, snare = (
        np.bincount(beat[on_beat & np.isin(pitches, drum)], minlength=4) > _MOST_BARS * bars for drum in (KICKS, SNARES)
    )
    found = {
        "four on the floor": kick.all(),
        "backbeat": snare[1] and snare[3],
        "half time": snare[2] and not snare[1::2].any(),
    }
    return [name for name, plays in found.items() if plays]


def _subdivision(phases: np.ndarray) -> str:
    """From where in its quarter note each note falls, 0 to 1."""

    def pair(name: str, seconds: np.ndarray) -> str:
        late = float(np.median(seconds))
        return f"straight {name}" if late < _STRAIGHT_UP_TO else f"{name} swung {late:.0%}"

    early, even, late, last = (phases[(phases >= low) & (phases < high)] for low, high in pairwise(_ZONES))
    if len(early) + len(even) + len(late) + len(last) <= len(phases) / 20:
        return "on the beat"
    if len(late) > max(len(even), len(last)):
        return "triplets" if len(early) > len(late) / 2 else pair("eighths", late)
    if len(early) + len(last) > len(even) / 4:
        return pair("sixteenths", 2 * np.concatenate([early, last]) % 1)
    return pair("eighths", even)

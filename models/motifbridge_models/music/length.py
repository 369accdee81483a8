"""How many bars tracks fill, and whether a rest after them belongs to the music."""

from collections.abc import Iterable, Sequence

from .meter import MAX_TICK, QUARTER, Meter
from .pedal import sounding_ends
from .track import Track


def sounding_bars(track: Track, meter: Meter) -> int:
    """Up to the last in which a note sounds, held by the pedal or not. A release that trails over opens no bar."""
    if not track.notes:
        return 0
    return max(meter.bar_at(max(track.notes[-1].start, int(sounding_ends(track).max()) - QUARTER // 4 - 1)), 0)


def file_length(tracks: Sequence[Track], meter: Meter, track_ends: Iterable[int]) -> int:
    """A DAW ends a track where its clip ends, which keeps closing bars of rest; or else where the project does."""
    bars = max(sounding_bars(track, meter) for track in tracks)
    ends = (meter.bar_at(end) - 1 for end in track_ends if end <= MAX_TICK and meter.start(meter.bar_at(end)) == end)
    return meter.start(max([bars, *(end for end in ends if not bars or is_closing_rest(bars, end))]) + 1)


def is_closing_rest(sounding: int, bars: int) -> bool:
    return 0 <= bars - sounding <= max(sounding, 3)

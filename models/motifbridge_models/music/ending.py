"""Where a part ends, which is where it goes on from."""

from collections.abc import Iterable, Sequence

from .clip import Clip
from .meter import MAX_TICK, QUARTER, Meter
from .pedal import sounding_ends
from .track import Track

_LONGEST_LOOP = 32  # bars; what is longer is a song, and silence after a song is no part of it


def sounding_bars(track: Track, meter: Meter) -> int:
    """Up to the last in which a note sounds, held by the pedal or not. A release that trails over opens no bar."""
    if not track.notes:
        return 0
    return max(meter.bar_at(max(track.notes[-1].start, int(sounding_ends(track).max()) - QUARTER // 4 - 1)), 0)


def file_length(tracks: Sequence[Track], meter: Meter, track_ends: Iterable[int]) -> int:
    """A DAW ends a track where its clip ends, which keeps closing bars of rest; or else where the project does."""
    bars = max(sounding_bars(track, meter) for track in tracks)
    ends = (meter.bar_at(end) - 1 for end in track_ends if end <= MAX_TICK and meter.start(meter.bar_at(end)) == end)
    return meter.start(max([bars, *(end for end in ends if not bars or _is_closing_rest(bars, end))]) + 1)


def last_bar(clip: Clip, part: int = 0) -> int:
    """The bar after which a part goes on: the clip's last if its length was given, and else the part's own."""
    bars = sounding_bars(clip.tracks[part], clip.meter)
    if not clip.open_ended or (not bars and not any(clip.parts)):
        return clip.bars
    if not bars:  # a part that has yet to play comes in with the others
        return 0
    band = max(sounding_bars(track, clip.meter) for track in clip.tracks)
    end = clip.source.end(part) if clip.source else 0
    own = clip.meter.bar_at(end) - 1
    if own != band and clip.meter.start(own + 1) == end and own <= min(_LONGEST_LOOP, clip.bars):
        bars = own if _is_closing_rest(bars, own) else bars
    # Among others, a short rest at the end of the loop is a breath. A long one is where the part is wanted.
    is_breath = clip.bars <= _LONGEST_LOOP // 2 and clip.bars - bars <= min(clip.bars // 4, 2)
    return max(bars, clip.bars) if is_breath else bars


def _is_closing_rest(sounding: int, bars: int) -> bool:
    return 0 <= bars - sounding <= max(sounding, 3)

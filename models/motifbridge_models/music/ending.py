"""Where a part ends, which is where it goes on from."""

from .clip import Clip
from .length import is_closing_rest, sounding_bars

_LONGEST_LOOP = 32  # bars; what is longer is a song, and silence after a song is no part of it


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
        bars = own if is_closing_rest(bars, own) else bars
    # Among others, a short rest at the end of the loop is a breath. A long one is where the part is wanted.
    is_breath = clip.bars <= _LONGEST_LOOP // 2 and clip.bars - bars <= min(clip.bars // 4, 2)
    return max(bars, clip.bars) if is_breath else bars

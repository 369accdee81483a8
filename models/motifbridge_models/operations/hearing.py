"""The key and the chords that a melody is written to: those given, or else those that the clip plays."""

from collections.abc import Callable, Sequence

from ..harmony.keys import read_key
from ..harmony.reading import read_chords
from ..music.clip import Clip
from ..music.key import Key
from ..music.progression import Progression, parse_progression


def key_and_chords(
    clip: Clip, parts: Sequence[int], chords: str | None, first_bar: int, bars: int, settle: Callable[[Key | None], Key]
) -> tuple[Key, Progression]:
    """`settle` chooses the key, given the one heard in these parts. Numerals count from it, and symbols bear on it."""
    key = settle(read_key(clip, parts))
    if not chords:
        return key, context_chords(clip)
    named = parse_progression(chords, clip.meter, first_bar, bars, key)
    length = max(clip.length, clip.meter.start(first_bar + bars))
    return settle(read_key(clip.changed(progression=named, length=length), parts)), named


def context_chords(clip: Clip) -> Progression:
    """Those that the parts after the first play."""
    playing = [part for part, notes in enumerate(clip.parts) if part and notes and clip.roles[part] != "drums"]
    return read_chords(clip, playing) if playing else ()

"""What passes between a clip and a MIDI file."""

from typing import NamedTuple

from ..key import Key
from ..meter import Meter
from ..section import Section
from ..track import Track
from .source import Source


class Contents(NamedTuple):
    """Those of `Clip`'s fields that a file holds."""

    tracks: tuple[Track, ...]
    meter: Meter
    length: int
    tempo: float | None
    sections: tuple[Section, ...]
    source: Source | None
    key_signature: Key | None = None  # read, and never written

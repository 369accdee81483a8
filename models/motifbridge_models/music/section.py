"""The named stretches of a song."""

from typing import NamedTuple


class Section(NamedTuple):
    name: str
    start: int  # ticks
    end: int

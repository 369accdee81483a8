"""Corpora that are plain MIDI files on their own tick grid: Freedoom, the CC0 pieces and Groove."""

import logging
from collections.abc import Iterator
from pathlib import Path

from ...music.clip import Clip
from ...music.errors import MotifbridgeError
from ...music.track import closing_bar_line
from .song import Song, Split, split_of

log = logging.getLogger(__name__)


def read_song(path: Path) -> Song:
    """Its parts are in the file's order."""
    clip = Clip.read(path, "all")
    if not any(clip.parts):
        raise MotifbridgeError("it has no notes")
    length = closing_bar_line((note for part in clip.parts for note in part), clip.meter)
    drums = frozenset(part for part, role in enumerate(clip.roles) if role == "drums")
    return Song(path.stem, clip.changed(length=length, source=None), drums)


def load_midi_folder(folder: Path, split: Split) -> Iterator[Song]:
    for path in sorted(folder.rglob("*.mid")):
        if split_of(path.stem) == split:
            try:
                yield read_song(path)
            except MotifbridgeError as error:
                log.warning("skipped %s: %s", path.name, error)

"""Corpora that are plain MIDI files on their own tick grid: Freedoom, the CC0 pieces and Groove."""

import logging
from collections.abc import Iterator
from pathlib import Path

from ...music.clip import Clip
from ...music.errors import MotifbridgeError
from ...music.midi_file import DRUM_CHANNEL, parse
from ...music.midi_read import read_bytes, read_meter, read_tempo
from .song import Song, Split, split_of

log = logging.getLogger(__name__)


def read_song(path: Path) -> Song:
    """Every track and channel with notes is a part."""
    events = parse(read_bytes(path))
    if not (lanes := events.lanes()):
        raise MotifbridgeError("it has no notes")
    first, *others = ([note for note, _, _ in placed] for placed in lanes.values())
    clip = Clip(first, others=others, meter=read_meter(events), tempo=read_tempo(events))
    return Song(path.stem, clip, frozenset(part for part, (_, channel) in enumerate(lanes) if channel == DRUM_CHANNEL))


def load_midi_folder(folder: Path, split: Split) -> Iterator[Song]:
    for path in sorted(folder.rglob("*.mid")):
        if split_of(path.stem) == split:
            try:
                yield read_song(path)
            except MotifbridgeError as error:
                log.warning("skipped %s: %s", path.name, error)

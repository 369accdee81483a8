"""Corpora that are plain MIDI files on their own tick grid: Freedoom, the CC0 pieces and Groove."""

import logging
from collections.abc import Iterator
from pathlib import Path

from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.midi_file import DRUM_CHANNEL, parse
from ..music.midi_read import read_meter, read_tempo
from .song import Song, Split, split_of

log = logging.getLogger(__name__)


def load_midi_folder(folder: Path, split: Split) -> Iterator[Song]:
    for path in sorted(folder.rglob("*.mid")):
        if split_of(path.stem) != split:
            continue
        try:
            events = parse(path.read_bytes())
            lanes = events.lanes()
            first, *others = ([note for note, _, _ in placed] for placed in lanes.values() or [[]])
            clip = Clip(first, others=others, meter=read_meter(events), tempo=read_tempo(events))
        except MotifbridgeError as error:
            log.warning("skipped %s: %s", path.name, error)
            continue
        drums = frozenset(part for part, (_, channel) in enumerate(lanes) if channel == DRUM_CHANNEL)
        yield Song(path.stem, clip, drums)

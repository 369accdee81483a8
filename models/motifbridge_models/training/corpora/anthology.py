"""The Anthology of Chinese Folk Songs: optical recognition of jianpu, with degree 1 written as C."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from ...music.clip import Clip
from ...music.meter import QUARTER, Meter, signature_lasting
from .musicxml import read_staves, score_files, tied_notes
from .song import Song, Split, split_of

_BAR_TICKS = (2 * QUARTER, 3 * QUARTER, 4 * QUARTER)
_REGULAR_SHARE, _FEWEST_NOTES = 0.9, 24


def load_anthology(folder: Path, split: Split) -> Iterator[Song]:
    """Only songs that were read cleanly. Every file claims 4/4, so the meter comes from its bar lines."""
    for path in score_files(folder):
        # Versions of a song share a title, up to a number and a bracket, and must share a split.
        if split_of(re.sub(r"^\d+_|[（(].*", "", path.stem)) != split or not (staves := read_staves(path)):
            continue
        measures = [measure for measure in staves[0] if measure.ticks]
        written = [note for measure in staves[0] for note, _ in measure.notes]
        if len(written) < _FEWEST_NOTES or not all(note.duration for note in written):
            continue
        usual, count = Counter(measure.ticks for measure in measures).most_common(1)[0]
        if usual in _BAR_TICKS and count >= _REGULAR_SHARE * len(measures):
            starts = list(accumulate((measure.ticks for measure in measures), initial=0))
            meter = Meter(tuple(signature_lasting(measure.ticks) for measure in measures))
            yield Song(f"{path.parent.name}/{path.stem}", Clip(tied_notes(measures, starts), meter=meter))

"""Whether `compose` writes the part and the way of playing that a prompt asks for, judged from the notes.

prompts.tsv is model-labelled. It was written before the prompt reader, and is kept out of the reader's development.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from statistics import fmean

from ..music.clip import Clip
from ..music.take import Ask, Take
from ..operations.compose import compose
from ..text.emotion.words import is_chinese, pieces_of
from ..text.mood import Mood
from ..text.prompt.reading import read_prompt
from .playing import part_of, plays
from .report import Setting, Table

_TAKES = 4
_PARAMETERS = "add bars chords genre energy fill density playing instrument swing colour octave".split()


def evaluate(setting: Setting) -> Iterator[Table]:
    lines = files(__package__).joinpath("prompts.tsv").read_text(encoding="utf-8").splitlines()
    runners = setting.runners("inpaint")
    verdicts: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for number, row in enumerate(list(csv.DictReader(lines, delimiter="\t"))[: setting.limit]):
        reading = read_prompt(row["prompt"], ("meter", *_PARAMETERS))
        own = {name: reading.values[name] for name in _PARAMETERS if name in reading.values}
        clip, ask = Clip(meter=reading.values.get("meter", "4/4")), Ask(seed=_TAKES * number, takes=_TAKES)
        takes = compose(runners, clip, ask, Mood.of(runners, reading), **own)
        language = "Chinese" if any(map(is_chinese, pieces_of(row["prompt"]))) else "English"
        for group in ("All", language, f"{row['part']}: {row['way'] or 'any way'}"):
            verdicts[group] += [_judged(take, row["part"], row["way"]) for take in takes]
    rows = [[group, len(each), *map(fmean, zip(*each, strict=True))] for group, each in sorted(verdicts.items())]
    yield Table("Takes from held-out prompts", ["Prompts", "Takes", "Right part", "Right part and way"], rows)


def _judged(take: Take, part: str, way: str) -> tuple[bool, bool]:
    """The take's first part is the one that is judged."""
    is_part = part_of(take.notes, take.base.meter) == part
    return is_part, is_part and (not way or plays(way, take.notes, take.base.meter))

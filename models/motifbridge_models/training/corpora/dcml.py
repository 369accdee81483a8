"""The DCML piano sonatas, with experts' phrase labels. Non-commercial: for measuring only."""

import csv
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from ...music.clip import Clip
from ...music.meter import QUARTER, Meter
from ...music.note import Note
from .scores import lay_out
from .song import Song, Split, split_of

WHOLE = 4 * QUARTER


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _ticks(whole_notes: str) -> int:
    return round(Fraction(whole_notes) * WHOLE)


def load_dcml(folder: Path, split: Split) -> Iterator[Song]:
    """Nothing is trained on it, so the test split takes every movement that validation does not."""
    for path in sorted(folder.rglob("notes/*.notes.tsv")):
        name = path.name.removesuffix(".notes.tsv")
        if split == ("validation" if split_of(name.split("-")[0]) != "train" else "test"):
            yield _song(path.parent.parent, name)


def _song(folder: Path, name: str) -> Song:
    measures = _table(folder / "measures" / f"{name}.measures.tsv")
    meter, starts = lay_out([(Meter.parse(m["timesig"]).signature(1), _ticks(m["act_dur"])) for m in measures])

    def tick(row: dict[str, str]) -> int:
        return starts[int(row["mc"]) - 1] + _ticks(row["mc_onset"])

    notes: list[Note] = []
    latest: dict[int, int] = {}
    for row in _table(folder / "notes" / f"{name}.notes.tsv"):
        note = Note(int(row["midi"]), tick(row), _ticks(row["duration"]))
        if row["tied"] in ("0", "-1") and note.pitch in latest:
            first = notes[latest[note.pitch]]
            notes[latest[note.pitch]] = first._replace(duration=first.duration + note.duration)
        elif note.duration and not row.get("gracenote"):
            latest[note.pitch] = len(notes)
            notes.append(note)
    labels = _table(folder / "harmonies" / f"{name}.harmonies.tsv")
    ends = tuple(tick(row) for row in labels if "}" in row["phraseend"] or row["phraseend"] == "\\\\")
    return Song(name, Clip(notes, meter=meter), phrase_ends=ends)

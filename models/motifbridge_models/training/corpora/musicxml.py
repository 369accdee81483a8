"""The notes and bar lengths of a MusicXML score, as written.

Score libraries spend ten times as long on engraving that the models never see, and they repair bar
lengths, which the folk corpus needs untouched.
"""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from ...music.meter import QUARTER, Signature
from ...music.note import LETTERS, Note


@dataclass
class Measure:
    signature: Signature
    ticks: int = 0  # what is really in it
    notes: list[tuple[Note, bool]] = field(default_factory=list)  # from its start; tied to the next?


def score_files(folder: Path) -> list[Path]:
    """One file a score, where a corpus holds both forms."""
    found = {path.with_suffix(""): path for suffix in ("mxl", "musicxml") for path in folder.rglob(f"*.{suffix}")}
    return sorted(found.values())


def read_staves(path: Path) -> list[list[Measure]]:
    """The measures of each instrument."""
    return [_measures(part) for part in _root(path).iterfind("part")]


def _root(path: Path) -> ElementTree.Element:
    if path.suffix != ".mxl":
        return ElementTree.parse(path).getroot()
    with zipfile.ZipFile(path) as archive:
        container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
        return ElementTree.fromstring(archive.read(next(container.iter("rootfile")).attrib["full-path"]))


def _measures(part: ElementTree.Element) -> list[Measure]:
    measures, divisions, signature, transposition = [], 1.0, Signature(4, 4), 0
    for written in part.iterfind("measure"):
        measure, cursor, onset = Measure(signature), 0.0, 0.0
        for element in written:
            ticks = float(element.findtext("duration") or 0) * QUARTER / divisions
            if element.tag == "attributes":
                divisions = float(element.findtext("divisions") or divisions)
                transposition = int(element.findtext("transpose/chromatic") or transposition)
                if beats := element.findtext("time/beats"):
                    unit = int(element.findtext("time/beat-type") or 4)
                    measure.signature = signature = Signature(sum(map(int, beats.split("+"))), unit)
            elif element.tag in ("backup", "forward"):
                cursor += ticks if element.tag == "forward" else -ticks
            elif element.tag == "note" and element.find("grace") is None:
                if element.find("chord") is None:
                    onset, cursor = cursor, cursor + ticks
                if (pitch := element.find("pitch")) is not None and element.find("cue") is None:
                    note = Note(_pitch(pitch) + transposition, round(onset), round(onset + ticks) - round(onset))
                    measure.notes.append((note, any(t.get("type") == "start" for t in element.iterfind("tie"))))
            measure.ticks = max(measure.ticks, round(cursor))
        measures.append(measure)
    return measures


def _pitch(pitch: ElementTree.Element) -> int:
    octave = int(pitch.findtext("octave") or 4)
    return 12 * (octave + 1) + LETTERS[pitch.findtext("step") or "C"] + round(float(pitch.findtext("alter") or 0))


def tied_notes(measures: list[Measure], starts: list[int]) -> list[Note]:
    """One staff's notes with its measures at `starts`. A tie to another pitch is only a slur."""
    notes: list[Note] = []
    open_ties: dict[tuple[int, int], int] = {}  # (pitch, end) to an index in `notes`
    for measure, start in zip(measures, starts, strict=False):
        for written, tied in sorted(measure.notes, key=lambda pair: pair[0].start):
            note = written._replace(start=start + written.start)
            index = open_ties.pop((note.pitch, note.start), len(notes))
            if index < len(notes):
                notes[index] = notes[index]._replace(duration=note.end - notes[index].start)
            else:
                notes.append(note)
            if tied:
                open_ties[note.pitch, note.end] = index
    return [note for note in notes if note.duration > 0]

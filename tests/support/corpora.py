"""Tiny corpora in the real ones' formats, made of our own music."""

import mido

from motifbridge.examples import MELODY, PIANO
from motifbridge_models.training.corpora.pop909 import pop909_split
from motifbridge_models.training.corpora.song import split_of
from tests.support.music import BAR, tune

SPLITS = ("train", "validation", "test")
NUMBERS = [next(f"{n:03}" for n in range(1, 999) if pop909_split(f"{n:03}") == split) for split in SPLITS]
NAMES = [next(name for n in range(999) if split_of(name := f"song{n}") == split) for split in SPLITS]


def thrice(notes):
    return [note._replace(start=note.start + repeat * 8 * BAR) for repeat in range(3) for note in notes]


def write_pop909(folder, number):
    """As upstream has it: ticks that ignore the beat, which here starts at 0.3 s and lasts 0.6 s."""
    (folder := folder / "pop909" / number).mkdir(parents=True)
    file, left_hand = mido.MidiFile(ticks_per_beat=480), [note for note in PIANO.notes if note not in MELODY.notes]
    for name, notes in (("MELODY", thrice(MELODY.notes)), ("BRIDGE", MELODY.notes[:4]), ("PIANO", thrice(left_hand))):
        events = sorted((288 + tick * 6 // 10, on, n.pitch) for n in notes for tick, on in ((n.start, 80), (n.end, 0)))
        times = [0, *(time for time, _, _ in events)]
        file.add_track(name).extend(
            mido.Message("note_on", note=p, velocity=v, time=t - before)
            for (t, v, p), before in zip(events, times, strict=False)
        )
    file.save(folder / f"{number}.mid")
    (folder / "beat_midi.txt").write_text(
        "".join(f"{0.3 + 0.6 * n} {n % 2 == 0:d} {n % 4 == 0:d}\n" for n in range(97))
    )
    (folder / "chord_midi.txt").write_text("0.3\t2.7\tA:min\n2.7\t5.1\tF:maj7/5\n5.1\t7.5\tN\n")


def write_structure(folder, number):
    (folder := folder / "pop909-structure" / number).mkdir(parents=True)
    notes, lines = thrice(MELODY.notes), []
    for note, following in zip(notes, [*(note.start for note in notes[1:]), 24 * BAR], strict=True):
        lines += [
            f"{note.pitch} {note.duration // 240}",
            *[f"0 {(following - note.end) // 240}"] * (following > note.end),
        ]
    (folder / "melody.txt").write_text("\n".join(lines))
    (folder / "human_label1.txt").write_text("A8A8B4B4")
    (folder / "finalized_chord.txt").write_text("A:min [0, 4, 9] 9 4 \nF:maj [0, 5, 9] 5 4 \n" * 12)


def musicxml(measures, time="4/4"):
    """Each measure is a list of (step and octave or None, sixteenths, extra markup)."""

    def note(name, length, extra=""):
        pitch = f"<pitch><step>{name[0]}</step><octave>{name[1]}</octave></pitch>" if name else "<rest/>"
        return f"<note>{extra}{pitch}<duration>{length}</duration></note>"

    beats, unit = time.split("/")
    signature = f"<time><beats>{beats}</beats><beat-type>{unit}</beat-type></time>"
    header = f"<attributes><divisions>4</divisions>{signature}</attributes>"
    body = "".join(f"<measure>{header}{''.join(note(*each) for each in measure)}</measure>" for measure in measures)
    return f"<score-partwise><part>{body}</part></score-partwise>"


def write_anthology(folder, name):
    (folder := folder / "unclear-chinese-anthology" / "江苏").mkdir(parents=True, exist_ok=True)
    steps = [
        ("C.D.E..G.A"[note.pitch - 60] + "4", 2) for note in tune(8, pitches=(60, 62, 64, 67, 69), seed=len(name)).notes
    ]
    (folder / f"1_{name}（二）.musicxml").write_text(
        musicxml([steps[n : n + 4] for n in range(0, 64, 4)]), encoding="utf-8"
    )


def write_corpora(folder):
    for number, name in zip(NUMBERS, NAMES, strict=True):
        write_pop909(folder, number)
        write_structure(folder, number)
        write_anthology(folder, name)
    return folder

"""`vary` and `develop` on the motifs of held-out songs. Every label is taken afresh from the notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np
import torch

from ..motif.labeller import KINDS, SCANNED_BARS, label, variants_after
from ..motif.layout import planned
from ..motif.network import Network
from ..motif.tokens import FREE, MOTIF, REGION
from ..music.chord import ChordSpan
from ..music.clip import Clip
from ..music.encoded import ONSET, encode
from ..music.errors import MotifbridgeError
from ..music.grid import bar_steps
from ..music.line import top_line
from ..music.meter import QUARTER
from ..music.note import PITCH_NAMES
from ..music.take import Ask
from ..operations.develop import develop
from ..operations.vary import vary
from ..runtime.runners import Runners
from ..runtime.torch_runner import load_network
from ..training.corpora import catalogue
from ..training.corpora.song import Song
from ..training.motif import corpus
from ..training.motif.examples import phrase_bars, phrase_example
from .ablations import with_positions
from .melodies import copied_share, steps
from .report import Setting, Table

PAPER_MIX, PAPER_DISTANCE = (0.22, 0.12, 0.11, 0.51, 0.04), 7.73
_MOTIFS = 300
_PLAN, _PLANNED_BARS = ("repetition", "progression", "inversion"), 8
_BAR = 4 * QUARTER  # the corpus is in 4/4
_QUALITIES = {(0, 4, 7): "", (0, 3, 7): "m", (0, 3, 6): "dim", (0, 4, 8): "aug", (0, 2, 7): "sus2", (0, 5, 7): "sus4"}


@dataclass(frozen=True)
class Case:
    """Sixteen bars from the start of a phrase."""

    real: Clip
    chords: list[ChordSpan]

    @property
    def motif(self) -> Clip:
        return self.real.excerpt(1, 1)


def _cases(songs: Sequence[Song], limit: int) -> list[Case]:
    cases = []
    for song in songs:
        for bar in (phrase.start for phrase in song.phrases if phrase.start + SCANNED_BARS <= song.clip.bars + 1):
            real, start = song.clip.excerpt(bar, SCANNED_BARS), song.clip.meter.start(bar)
            lasting = [
                n._replace(duration=min(n.duration, (n.start // _BAR + 1) * _BAR - n.start)) for n in real.notes[:32]
            ]
            motif = [note for note in lasting if note.start < _BAR]
            if len(motif) >= 2:
                chords = [ChordSpan(a - start, b - start, chord) for a, b, chord in song.chords]
                cases.append(Case(real.changed(parts=((*motif, *real.notes[len(motif) :]),)), chords))
    return [cases[index] for index in np.unique(np.linspace(0, len(cases) - 1, limit).astype(int))]


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, [corpus.POP])
    runners = setting.runners("motif")
    network = load_network("motifbridge_models.motif", runners.path("motif"))
    yield _likelihood(setting, network)
    if network.config.positions != "aligned":  # an ablation's weights cannot write
        return
    songs = list(catalogue.load(setting.data, corpus.POP, setting.split))
    cases = _cases(songs, setting.limit or _MOTIFS)
    yield _variants(runners, [case.motif for case in cases])

    real = [case.real for case in cases]
    written = [develop(runners, case.motif, Ask(seed=seed), SCANNED_BARS)[0].clip for seed, case in enumerate(cases)]
    yield Table(
        f"Variants in {len(cases)} melodies of 16 bars, from {len(songs)} songs",
        [
            "Melodies",
            "Variants",
            *KINDS[:3],
            "expansion or compression",
            KINDS[5],
            "Off the paper's",
            "Distance, beats",
        ],
        [
            ["The paper's data set", 12474, *PAPER_MIX, "-", f"{PAPER_DISTANCE}"],
            ["Real", *_mix(real)],
            ["Written", *_mix(written)],
        ],
    )

    yield _planned(runners, [case.motif for case in cases])

    fitted = [
        develop(runners, c.motif, Ask(seed=seed), SCANNED_BARS, None, _symbols(c))[0].clip
        for seed, c in enumerate(cases)
    ]
    training = [
        top_line(s.clip.notes, s.clip.meter)
        for name in catalogue.present(setting.data, [corpus.POP, corpus.LIEDER])
        for s in catalogue.load(setting.data, name, "train")
    ]
    yield Table(
        "Those melodies, and the same motifs over their songs' chords",
        [
            "Melodies",
            "Chord tones on strong beats",
            "Mean step",
            "Leaps over a fifth",
            "Range",
            "Rests",
            "Share 16 notes with a training song",
        ],
        [
            [name, _chord_tones(clips, cases), *_line_measures(clips), copied_share([c.notes for c in clips], training)]
            for name, clips in (("Real", real), ("Written", written), ("Written with chords", fitted))
        ],
    )


def _likelihood(setting: Setting, network: Network) -> Table:
    """What the ablation compares: run it with the weights of each preset."""
    rng, inside, outside = np.random.default_rng(0), [], []
    for piece in corpus.pieces(setting.data, setting.split, (corpus.POP,)):
        for first in piece["starts"].tolist():
            if example := phrase_example(piece, first, phrase_bars(piece, first, SCANNED_BARS), 1, rng):
                batch = {name: torch.from_numpy(array)[None] for name, array in example.items()}
                pitch, _ = network.phrase.note_losses(with_positions(batch, network.config.positions))
                region = example["times"][example["melody"][:, ONSET], REGION]
                inside += pitch[0].numpy()[region > MOTIF].tolist()
                outside += pitch[0].numpy()[region == FREE].tolist()
    return Table(
        "The phrase model's pitch loss, nats a note", ["In variants", "In free bars"], [[fmean(inside), fmean(outside)]]
    )


def _variants(runners: Runners, motifs: list[Clip]) -> Table:
    rows = []
    for kind in KINDS:
        right, added, different = [], [], []
        for seed, motif in enumerate(motifs):
            try:
                takes = vary(runners, motif, Ask(seed=seed, takes=8 if kind == "transformation" else 1), kind)
            except MotifbridgeError as error:
                if error.code != "impossible":
                    raise
                continue
            right += [label(encode(motif.notes, motif.meter), encode(t.notes, motif.meter)) == kind for t in takes]
            added.append(len(takes[0].notes) - len(motif.notes))
            different.append(len({take.notes for take in takes}) == 8)
        eight = fmean(different) if kind == "transformation" else "-"
        rows.append([kind, len(motifs) - len(added), fmean(right), f"{min(added)} to {max(added)}", eight])
    return Table(
        f"vary on {len(motifs)} motifs",
        ["Type", "Refused as impossible", "Right type", "Notes added", "Eight takes all differ"],
        rows,
    )


def _planned(runners: Runners, motifs: list[Clip]) -> Table:
    """A free bar can turn out to be a variant by chance, and the take's `variants` then lists it."""
    slots = list(range(1, _PLANNED_BARS))
    wanted = planned(_PLAN, slots, 1, _PLANNED_BARS)
    found = [
        variants_in(develop(runners, motif, Ask(seed=seed), _PLANNED_BARS, " ".join(_PLAN))[0].clip)
        for seed, motif in enumerate(motifs)
    ]
    right = fmean(step in variants for variants in found for step in wanted)
    by_chance = sum(bar not in dict(wanted) for variants in found for bar, _ in variants)
    return Table(
        f'develop over {_PLANNED_BARS} bars, with the plan "{" ".join(_PLAN)}"',
        ["Planned bars of the right type", "Free bars that are variants by chance"],
        [[right, by_chance / (len(found) * (len(slots) - len(wanted)))]],
    )


def variants_in(clip: Clip) -> list[tuple[int, str]]:
    lines = bar_steps(clip.meter, clip.bars)
    return list(variants_after(encode(clip.notes, clip.meter), lines, 0, 1))


def _mix(clips: list[Clip]) -> list[object]:
    found = list(map(variants_in, clips))
    counts = Counter(kind.replace("compression", "expansion") for variants in found for _, kind in variants)
    shares = [counts[kind] / counts.total() for kind in KINDS if kind != "compression"]
    distance = fmean(4 * (b - a) for variants in found for a, b in pairwise([0, *(bar for bar, _ in variants)]))
    return [counts.total(), *shares, float(np.abs(np.subtract(shares, PAPER_MIX)).sum()), f"{distance:.2f}"]


def _triad(case: Case, tick: int) -> tuple[str, set[int]]:
    """The chord at a tick as a symbol that a user would type, and its tones."""
    chord = next((chord for start, end, chord in case.chords if start <= tick < end), None)
    for shape, quality in _QUALITIES.items():
        if chord and (tones := {(chord.root + step) % 12 for step in shape}) <= chord.pitch_classes:
            return PITCH_NAMES[chord.root] + quality, tones
    return "N", set()


def _symbols(case: Case) -> str:
    return " | ".join(
        " ".join(_triad(case, (4 * bar + beat) * QUARTER)[0] for beat in (0, 2)) for bar in range(SCANNED_BARS)
    )


def _chord_tones(clips: list[Clip], cases: list[Case]) -> float:
    """Of the notes that start on beats 1 and 3, after the motif."""
    strong = [
        (n, case)
        for clip, case in zip(clips, cases, strict=True)
        for n in clip.notes
        if n.start % (_BAR // 2) == 0 and n.start >= _BAR
    ]
    return fmean(note.pitch % 12 in tones for note, case in strong if (tones := _triad(case, note.start)[1]))


def _line_measures(clips: list[Clip]) -> list[float]:
    moves = steps(clip.notes for clip in clips)
    rests = fmean(1 - sum(note.duration for note in clip.notes) / clip.length for clip in clips)
    return [
        moves.mean(),
        (moves > 7).mean(),
        fmean(np.ptp([note.pitch for note in clip.notes]) for clip in clips),
        rests,
    ]

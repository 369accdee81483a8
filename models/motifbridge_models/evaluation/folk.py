"""The folk composer and the second voice, on held-out songs and on songs that they write."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from matplotlib.figure import Figure

from ..folk import coding
from ..folk.second_voice import DISSONANT, HIGHEST_OVER, LOWEST_UNDER, SecondVoice
from ..music.clip import Clip
from ..music.files import write_whole
from ..music.grid import STEP
from ..music.key import PENTATONIC
from ..music.note import PITCH_NAMES, Note
from ..music.take import Ask, Take
from ..operations.folk import folk
from ..runtime.torch_runner import load_network
from ..training.corpora import catalogue
from ..training.folk import CORPUS, blind_example, to_piece
from .curves import BASES, USED
from .melodies import copied_share, sounding_at, steps
from .ngram import NGram, Tagged
from .report import Setting, Table

_SONGS = 150
_ORDERS = (2, 3, 4, 6, 9)
_PAPER_ACCURACY = 0.8875
_CONTRAST_TONES = 5
PLOT = Path("folk-chroma.png")

Line = Sequence[Note]


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, [CORPUS])
    training, tuning, held_out = (
        [s.clip for s in catalogue.load(setting.data, CORPUS, split)]
        for split in ("train", "validation", setting.split)
    )
    runners = setting.runners("folk")
    yield _prediction(runners.path("folk"), training, tuning, held_out)

    meters, takes = ("2/4", "3/4", "4/4"), []
    for seed in range(setting.limit or _SONGS):
        options = {"mode": coding.FOLK_MODES[seed % 5], "tonic": PITCH_NAMES[seed * 7 % 12]}
        takes += folk(runners, Clip(meter=meters[seed % 3]), Ask(seed=seed), options["mode"], options["tonic"], 16)
    unified = [[note._replace(pitch=note.pitch + take.key.to_white_keys) for note in take.notes] for take in takes]
    real = [clip.notes for clip in held_out]
    yield Table(
        f"{len(takes)} songs of 16 bars, in every mode and meter",
        ["Measure", "Written", "Held-out songs"],
        [
            *zip(_LINE_MEASURES, _line_measures(unified), _line_measures(real), strict=True),
            ["Distinct bars", *(fmean(map(_distinct_bars, clips)) for clips in ([t.clip for t in takes], held_out))],
            ["Fewest distinct bars in a song", min(_distinct_bars(take.clip) for take in takes), "-"],
            ["First bar returns", *(fmean(map(_returns, clips)) for clips in ([t.clip for t in takes], held_out))],
            ["Ends on its final", fmean(take.notes[-1].pitch % 12 == take.key.tonic for take in takes), "-"],
            [
                "Shares 16 notes with a training song",
                *(copied_share(lines, (c.notes for c in training)) for lines in (unified, real)),
            ],
        ],
    )
    yield Table(
        "The two voices of those songs",
        _PAIR_MEASURES,
        [np.mean([_pair_measures(take) for take in takes], axis=0).tolist()],
    )
    yield _curves(tuning[: setting.limit])
    yield _chroma(unified, real)


def _tagged(clip: Clip, with_place: bool) -> Tagged:
    piece = to_piece(clip)
    frames = coding.to_frames(piece["actions"])
    tags = map(tuple, piece["places"][:, :2].tolist()) if with_place else [0] * len(frames)
    return list(zip((2 * frames[:, 0] + frames[:, 1]).tolist(), tags, strict=False))


def _prediction(weights: Path, training: list[Clip], tuning: list[Clip], held_out: list[Clip]) -> Table:
    """The network is told nothing of the future. The n-gram's order is chosen on the validation songs."""
    network, losses, right, repeats = load_network("motifbridge_models.folk", weights), [], [], []
    for piece in map(to_piece, held_out):
        example = {name: torch.from_numpy(array)[None] for name, array in blind_example(piece).items()}
        odds, actions = network.song_logits(example)[0].softmax(dim=-1).numpy(), piece["actions"]
        losses += (-np.log(odds[np.arange(len(actions)), actions])).tolist()
        # The paper's frames know only pitch: holding a note and striking it again are one answer.
        pitches = coding.to_frames(actions)[:, 0]
        sounding = np.where(pitches == coding.SILENCE, coding.REST, coding.strike(pitches))
        before = np.append(coding.REST, sounding[:-1])
        odds[np.arange(len(before)), before] += odds[:, coding.HOLD]
        odds[:, coding.HOLD] = 0
        right += (odds.argmax(axis=1) == sounding).tolist()
        repeats += (before == sounding).tolist()

    rows: list[list[object]] = [["Bi-GRU", fmean(losses), fmean(right), (1 + fmean(right)) / 2]]
    for with_place in (False, True):
        train, tune, test = ([_tagged(clip, with_place) for clip in clips] for clips in (training, tuning, held_out))
        best = min((NGram(train, order, 2 * coding.ACTIONS) for order in _ORDERS), key=lambda model: model.loss(tune))
        rows.append(
            [f"Kneser-Ney {best.order}-gram{', told the place in the bar' * with_place}", best.loss(test), "-", "-"]
        )
    rows += [
        ["Repeat the last frame", "-", fmean(repeats), (1 + fmean(repeats)) / 2],
        ["The paper", "-", "-", f"{_PAPER_ACCURACY}"],
    ]
    header = ["Predictor", "Nats a frame", "Accuracy, 16th frames", "Accuracy, the paper's 32nd frames"]
    return Table(f"Predicting {len(held_out)} held-out songs", header, rows)


_LINE_MEASURES = ("Pentatonic notes", "Mean step, semitones", "Repeated pitches", "Steps wider than a fifth")


def _line_measures(lines: Sequence[Line]) -> list[float]:
    moves = steps(lines)
    return [
        fmean(n.pitch % 12 in PENTATONIC for line in lines for n in line),
        moves.mean(),
        (moves == 0).mean(),
        (moves > 7).mean(),
    ]


def _bars(clip: Clip) -> list[tuple[tuple[int, int], ...]]:
    return [tuple(note[:2] for note in clip.excerpt(bar, 1).notes) for bar in range(1, clip.bars + 1)]


def _distinct_bars(clip: Clip) -> float:
    return len(set(_bars(clip))) / clip.bars


def _returns(clip: Clip) -> bool:
    first, *rest = _bars(clip)
    return first in rest


_PAIR_MEASURES = (
    "Consonant downbeats",
    "Unison or octave downbeats",
    "Consonant time",
    "Contrary motion",
    "Onsets not shared",
)


def _pair_measures(take: Take) -> list[float]:
    return _voice_measures(take.clip, take.clip.parts[1])


def _voice_measures(clip: Clip, second: Line) -> list[float]:
    pairs = [
        (sounding_at(clip.notes, tick), sounding_at(second, tick))
        for tick in map(clip.meter.start, range(1, clip.bars + 1))
    ]
    downbeats = np.array([abs(a - b) % 12 for a, b in pairs if a is not None and b is not None])
    upper, lower = (coding.upsample(line, clip.length, STEP)[:, 0] for line in (clip.notes, second))
    both = (upper != coding.SILENCE) & (lower != coding.SILENCE)
    moves = [(upper[b.start // STEP] - upper[a.start // STEP]) * (b.pitch - a.pitch) for a, b in pairwise(second)]
    onsets = [{note.start for note in line} for line in (clip.notes, second)]
    return [
        1 - DISSONANT[downbeats].mean(),
        (downbeats == 0).mean(),
        1 - DISSONANT[np.abs(upper - lower)[both] % 12].mean(),
        fmean([move < 0 for move in moves if move] or [0]),
        len(onsets[0] ^ onsets[1]) / len(onsets[0] | onsets[1]),
    ]


def _curves(tunes: list[Clip]) -> Table:
    """Score = consonant time + contrary motion - correction in octaves - relative gap from the tune's mean step."""
    rows = []
    for name, basis in BASES.items():
        measures = []
        for seed, clip in enumerate(tunes):
            middle = int(np.median([note.pitch for note in clip.notes]))
            scale = np.array(
                [pitch for pitch in range(middle - LOWEST_UNDER, middle + HIGHEST_OVER + 1) if pitch % 12 in PENTATONIC]
            )
            voice = SecondVoice(clip.notes, clip.meter, scale, clip.notes[-1].pitch % 12, basis)
            second = voice.write(seed, Ask.temperature)
            correction = fmean(abs(note.pitch - voice.curve[note.start // STEP]) for note in second)
            gap = abs(steps([second]).mean() / max(steps([clip.notes]).mean(), 1) - 1)
            measures.append([*_voice_measures(clip, second)[2:4], correction, gap])
        consonant, contrary, correction, gap = np.mean(measures, axis=0).tolist()
        rows.append(
            [
                name + " (used)" * (name == USED),
                consonant,
                contrary,
                correction,
                gap,
                consonant + contrary - correction / 12 - gap,
            ]
        )
    header = ["Function", "Consonant time", "Contrary motion", "Correction, semitones", "Step gap", "Score"]
    return Table(f"Fitting functions, on {len(tunes)} validation tunes", header, rows)


def _chroma(written: Sequence[Line], real: Sequence[Line]) -> Table:
    """Contrast is the share of time on the five strongest pitch classes, less that on the other seven."""
    figure, rows = Figure(figsize=(7, 2.8), layout="constrained"), []
    axes = figure.subplots()
    for name, lines, offset in (("Written", written, -0.2), ("Held-out songs", real, 0.2)):
        notes = [note for line in lines for note in line]
        chroma = np.bincount([note.pitch % 12 for note in notes], [note.duration for note in notes], 12)
        chroma = chroma / chroma.sum()
        contrast = 2 * np.sort(chroma)[-_CONTRAST_TONES:].sum() - 1
        rows.append([name, *(f"{share:.2f}" for share in chroma), float(contrast)])
        axes.bar(np.arange(12) + offset, chroma, 0.4, label=name)
    axes.set(xticks=range(12), xticklabels=PITCH_NAMES, ylabel="Share of time", title="Chroma, with gong on C")
    axes.legend()
    figure.savefig(buffer := BytesIO(), format="png", dpi=100)
    path = next(
        path
        for number in range(10**6)
        if not (path := PLOT.with_stem(PLOT.stem + f"-{number}" * bool(number))).exists()
    )
    write_whole(path, buffer.getvalue())
    return Table(f"Chroma, drawn in {path}", ["Songs", *PITCH_NAMES, "Contrast"], rows)

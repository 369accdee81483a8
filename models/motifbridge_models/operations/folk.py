"""The `folk` operation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from ..decoding.takes import check_size, distinct_takes, note_f1
from ..folk.coding import HIGHEST, LOWEST, upsample
from ..folk.composer import compose
from ..folk.form import Form
from ..folk.second_voice import HIGHEST_OVER, LOWEST_UNDER, SecondVoice
from ..folk.tonality import folk_key, tune_key
from ..harmony.keys import read_key
from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.feel import Feel, without_clashes
from ..music.key import Key
from ..music.line import legato_limited, top_line
from ..music.meter import EARLY
from ..music.note import Note, in_order
from ..music.take import Ask, Take, octaves_towards, whole_span
from ..runtime.runners import Runners

_DEFAULT_BARS, _LONGEST_MOTIF_BARS, _LONGEST_TUNE_BARS = 16, 4, 1024
_CORPUS_MIDDLE = 67  # with gong on C
_USUAL_MIDDLE, _HALF_RANGE = 70, 11
_INNER_RANGE = (40, 60)  # the percentiles of a given range between which a song is centred
_SOFTER = 12  # the second voice, in velocity
_PLAYED_AT_ONCE = 2048  # notes between two chances to cancel

Voices = tuple[list[Note], list[Note]]


def folk(
    runners: Runners,
    clip: Clip,
    ask: Ask,
    mode: str | None = None,
    tonic: str | None = None,
    bars: int | None = None,
    voices: int = 2,
    low2: int | None = None,
    high2: int | None = None,
) -> list[Take]:
    clip.refuse_drums("folk")
    if low2 is not None and high2 is not None and low2 > high2:
        raise MotifbridgeError(f"low2 is {low2} and high2 is {high2}; low2 may not be above high2")
    if clip.bars > _LONGEST_TUNE_BARS:
        raise MotifbridgeError(f"the clip has {clip.bars} bars; the limit for folk is {_LONGEST_TUNE_BARS}", "limit")
    runners.checkpoint()
    given = [note for note in top_line(clip.notes, clip.meter) if note.start >= 0]
    runners.checkpoint()
    sung = clip.meter.bar_at(max(given[-1].start, given[-1].end - 2 * EARLY - 1)) if given else 0
    bars = bars or (max(clip.bars, sung) if sung > _LONGEST_MOTIF_BARS else _DEFAULT_BARS)
    finished = sung >= bars
    if finished and voices == 1:
        raise MotifbridgeError(f"the tune already fills {bars} bars; ask for more bars, or for voices 2")
    settled = (tune_key if finished else folk_key)(given, mode, tonic, ask.key)
    runners.checkpoint()
    key = settled or read_key(clip) or Key(0)  # a tune that is not pentatonic keeps its own major or minor key
    end = clip.meter.start(max(bars, sung) + 1)
    check_size(ask, end, 1)  # a song that is written has its own limit, so this bounds a long tune's second voice
    base = clip.changed(length=max(clip.length, end))
    runners.checkpoint()
    feel = Feel(clip.notes, clip.meter)
    first_voice = None if finished else _first_voice(runners, clip, ask, key, given, Form(clip.meter, bars), sung)

    def second_voice(tune: list[Note]) -> SecondVoice:
        runners.checkpoint()
        tune = legato_limited([*given, *tune])
        middle = max(round(median(note.pitch for note in tune)), 12)
        scale = _scale(
            replace(ask, low=low2, high=high2), key, middle - LOWEST_UNDER, middle + HIGHEST_OVER, "key, low2 and high2"
        )
        return SecondVoice(tune, clip.meter, scale, key.tonic, checkpoint=runners.checkpoint)

    alone = second_voice([]) if finished else None  # every take then has the same tune

    def write(seeds: Sequence[int]) -> list[Voices]:
        tunes = first_voice(seeds) if first_voice else [[] for _ in seeds]
        if voices == 1:
            return [(tune, []) for tune in tunes]
        seconds = (alone or second_voice(tune) for tune in tunes)
        return [
            (tune, each.write(seed, ask.temperature)) for tune, each, seed in zip(tunes, seconds, seeds, strict=True)
        ]

    def played(notes: list[Note], fixed: Sequence[Note] = ()) -> list[Note]:
        felt: list[Note] = []
        for first in range(0, len(notes), _PLAYED_AT_ONCE):
            runners.checkpoint()
            felt += feel.play(notes[first : first + _PLAYED_AT_ONCE])
        return legato_limited(without_clashes([n._replace(start=max(n.start, 0)) for n in felt], fixed, True), end)

    takes = []
    for seed, (tune, second) in distinct_takes(ask, write, _struck, note_f1):
        runners.checkpoint()
        parts = {} if finished else {0: in_order([*clip.notes, *played(tune, clip.notes)])}
        if second:
            parts[1] = tuple(note._replace(velocity=max(note.velocity - _SOFTER, 1)) for note in played(second))
        label = "second voice" if finished else f"folk song in {key}"
        spans = (whole_span(() if finished else clip.notes, end),)
        takes.append(
            Take(base.with_empty_part(1, "counter") if second else base, parts, 0, end, spans, seed, key, label)
        )
    return takes


def _struck(voices: Voices) -> frozenset[tuple[int, int]]:
    """Of the first voice that was written: songs with one tune are twins, whatever goes under it."""
    return frozenset(note[:2] for note in voices[0] or voices[1])


def _scale(ask: Ask, key: Key, low: int, high: int, names: str) -> np.ndarray:
    if not (scale := [pitch for pitch in ask.allowed(low, high) if pitch % 12 in key.pitch_classes]):
        raise MotifbridgeError(f"{names} leave no note of {key}")
    return np.array(scale)


def _first_voice(
    runners: Runners, clip: Clip, ask: Ask, key: Key, given: list[Note], form: Form, sung: int
) -> Callable[[Sequence[int]], list[list[Note]]]:
    """A function from seeds to the notes that follow the given ones."""
    clip.meter.check_length(1, form.bars)
    if odd := [s for s in clip.meter.signatures if s.unit > 4 or s.beats * 4 // s.unit < 2]:
        raise MotifbridgeError(f"meter has {odd[0]}; folk songs are written in 2/4, 3/4 or 4/4")
    middle = round(median(note.pitch for note in given)) if given else _USUAL_MIDDLE
    scale = _scale(ask, key, middle - _HALF_RANGE, middle + _HALF_RANGE, "key, low and high")
    if key.tonic not in scale % 12:
        raise MotifbridgeError(f"key, low and high leave no {str(key).split()[0]}, on which a song in {key} ends")
    lift = octaves_towards(middle, scale.tolist()) if given else 0
    centre = middle + lift if given else np.clip(middle, *np.percentile(scale, _INNER_RANGE))
    shift = key.to_white_keys_near(centre, _CORPUS_MIDDLE)
    unified = scale[(scale + shift >= LOWEST) & (scale + shift <= HIGHEST)] + shift
    opening = [note._replace(pitch=note.pitch + lift + shift) for note in given]
    after = clip.meter.start(sung + 1)
    frames = upsample(opening, after) if given else None
    frames = frames if frames is not None and frames[:, 1].any() else None

    def write(seeds: Sequence[int]) -> list[list[Note]]:
        songs = compose(
            runners.get("folk"), form, key.mode, unified, (key.tonic + shift) % 12, frames, seeds, ask.temperature
        )
        return [[note._replace(pitch=note.pitch - shift) for note in song if note.start >= after] for song in songs]

    return write

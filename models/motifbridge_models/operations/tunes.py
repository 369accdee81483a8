"""Whole tunes over given chords, for other operations: one from a mood, or one for a song's section from its hook."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from ..motif.development import Development, write_together
from ..motif.hook import Hook
from ..motif.invention import Features, invent
from ..motif.register import Register
from ..motif.request import MelodyRequest
from ..motif.themes import character_of, theme
from ..motif.variants import Variants
from ..music.clip import Clip
from ..music.encoded import PITCH
from ..music.errors import MotifbridgeError
from ..music.feel import Feel
from ..music.grid import STEP
from ..music.line import legato_limited, top_line
from ..music.meter import EARLY, QUARTER, Meter
from ..music.note import Note
from ..music.take import Ask
from ..runtime.runners import Runners

_MIDDLE, _HALF_RANGE = 70, 10  # a singer's pitches, where no range is asked for
_INNER_RANGE = (30, 70)  # the percentiles of a given range between which a motif lies, so that it can move both ways
_SOFTEST, _LOUDER, _ACCENT = 58, 5, 8  # velocity at no arousal, for each point of it, and on the downbeat
_LEAST_RANGE = 11  # semitones, so that every tone of a chord is there to be had
_MOTIF_BARS, _FEWEST_NOTES = 2, 3
_UNDER, _OVER = 2, 3  # semitones that a section's tune may stray from its opening, so that each keeps its register


class Tune(NamedTuple):
    notes: tuple[Note, ...]  # from tick 0
    variants: str  # what each bar is, as in "1 motif, 3 inversion"


def mood_tunes(
    runners: Runners, meter: Meter, request: MelodyRequest, arousal: float, seeds: Sequence[int]
) -> list[Tune]:
    """A motif invented for each seed, as lively as `arousal` (1 to 9) asks, and developed over at least two bars."""
    runner, ask = runners.get("motif"), request.ask
    pitches = Ask(low=ask.low, high=ask.high).allowed(_MIDDLE - _HALF_RANGE, _MIDDLE + _HALF_RANGE)
    register = Register.around(ask, request.key, [int(np.clip(_MIDDLE, *np.percentile(pitches, _INNER_RANGE)))])
    chart = request.chart(meter, 1, register, np.zeros((1, 3), np.int64), frozenset())
    if chart.bar_lines[1] * STEP < QUARTER // 2:
        raise MotifbridgeError(f"meter is {meter.signature(1)}; a motif needs a bar of at least an eighth note")
    developments, velocity = [], round(_SOFTEST + _LOUDER * arousal)
    for seed in seeds:
        rng = np.random.default_rng([seed if ask.temperature else 0, 2])
        features = Features.of(arousal, rng)
        motif = invent(runner, chart, meter.signature(1).pulse // STEP, features, ask.temperature, rng)
        notes = [note._replace(velocity=velocity + _ACCENT * (note.start == 0)) for note in register.heard(motif)]
        development = Development.of(runner, _hook(notes, meter, 1), request)
        developments.append(replace(development, notes_per_beat=features.density / 4))
    return _tunes(runners, developments, seeds)


def section_tunes(
    runners: Runners, clip: Clip, section: str, request: MelodyRequest, seeds: Sequence[int]
) -> list[Tune]:
    """A verse opens with the hook's first bars. A chorus, pre-chorus or bridge has a higher theme, grown from them.

    The hook is part 0 of `clip`, in the section's meter. The request's chords are timed from the section's start.
    """
    runner, ask, meter, character = runners.get("motif"), request.ask, clip.meter, character_of(section)
    hook = _opening(clip, request.bars)
    pitches = [note.pitch for note in hook.written]
    register = Register.around(ask, request.key, [*pitches, max(pitches) + (character.lift or 0)])
    motif = hook.encoded(register)
    chart = request.chart(meter, 1, register, motif, hook.pitch_classes)
    variants, feel = Variants(runner, motif, hook.bar_lines(hook.bars)), Feel(hook.played, meter)
    openings, developments = [], []
    for seed in seeds:
        rng = np.random.default_rng([seed if ask.temperature else 0, 3, *section.encode()])
        line = theme(variants, character, chart, rng)
        played = [note._replace(start=max(note.start, 0)) for note in feel.play(register.heard(line))]
        openings.append(Tune(tuple(legato_limited(played, hook.end)), "1 motif"))
        if request.bars > hook.bars:
            heard = line[:, PITCH] + register.lift - register.shift
            low = max(int(heard.min()) - _UNDER, register.pitches[0])
            high = min(max(int(heard.max()) + _OVER * bool(character.lift), low + _LEAST_RANGE), register.pitches[-1])
            within = replace(request, ask=replace(ask, low=low, high=high))
            steps = islice(cycle(rng.choice(character.plans).split()), (request.bars - 1) // hook.bars - 1)
            development = Development.of(runner, _hook(openings[-1].notes, meter, hook.bars), within)
            developments.append(replace(development, outline=list(steps)))
    return _tunes(runners, developments, seeds) if developments else openings


def _opening(clip: Clip, section_bars: int) -> Hook:
    """The hook's first two bars that hold enough notes, or its first one for a very short section."""
    clip.refuse_drums("song")
    meter, bars = clip.meter, _MOTIF_BARS if section_bars > _MOTIF_BARS else 1
    line = [note for note in top_line(clip.notes, meter) if note.start >= 0]
    counts = np.bincount([meter.bar_at(note.start) for note in line], minlength=2)
    held = np.convolve(counts, np.ones(bars, np.int64))[bars - 1 :] * (counts > 0)  # notes in the bars from each on
    first = max(int(np.argmax(held >= min(_FEWEST_NOTES, held.max()))), 1)
    bars = 1 if first + 1 >= len(counts) else bars
    end = meter.start(bars + 1)
    notes = [note for note in clip.excerpt(first, bars).notes if note.start + EARLY < end]
    return _hook([note._replace(duration=min(note.duration, end - note.start)) for note in notes], meter, bars)


def _hook(notes: Sequence[Note], meter: Meter, bars: int) -> Hook:
    clip = Clip(notes, meter=meter, length=meter.start(bars + 1)).with_roles(["melody"])
    return replace(Hook.of(clip, "a tune", pickup=False), first_bar=1, bars=bars)


def _tunes(runners: Runners, developments: Sequence[Development], seeds: Sequence[int]) -> list[Tune]:
    tunes = []
    for development, line in zip(developments, write_together(developments, seeds), strict=True):
        runners.checkpoint()
        tunes.append(Tune(development.played(line), development.variants_in(line)))
    return tunes

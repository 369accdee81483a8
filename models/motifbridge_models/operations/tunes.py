"""Whole tunes over given chords, for other operations: one from a mood, or one for a song's section from its hook."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from ..motif.development import Development, write_together
from ..motif.invention import Features, invent
from ..motif.setting import Setting
from ..motif.subject import Register, Subject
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

_MIDDLE, _HALF_RANGE = 70, 10
_MOTIF_BARS, _FEWEST_NOTES = 2, 3
_UNDER, _OVER = 2, 3  # semitones that a section's tune may stray from its opening, so that each keeps its register


class Tune(NamedTuple):
    notes: tuple[Note, ...]  # from tick 0
    variants: str  # what each bar is, as in "1 motif, 3 inversion"


def mood_tunes(runners: Runners, meter: Meter, setting: Setting, arousal: float, seeds: Sequence[int]) -> list[Tune]:
    """A motif invented for each seed, as lively as `arousal` (1 to 9) asks, and developed over at least two bars."""
    runner, ask = runners.get("motif"), setting.ask
    pitches = Ask(low=ask.low, high=ask.high).allowed(_MIDDLE - _HALF_RANGE, _MIDDLE + _HALF_RANGE)
    register = Register.around(ask, setting.key, [int(np.clip(_MIDDLE, *np.percentile(pitches, (30, 70))))])
    ground = setting.ground(meter, 1, register, np.zeros((1, 3), np.int64), frozenset())
    if ground.bar_lines[1] * STEP < QUARTER // 2:
        raise MotifbridgeError(f"meter is {meter.signature(1)}; a motif needs a bar of at least an eighth note")
    developments, velocity = [], round(58 + 5 * arousal)
    for seed in seeds:
        rng = np.random.default_rng([seed if ask.temperature else 0, 2])
        features = Features.of(arousal, rng)
        motif = invent(runner, ground, meter.signature(1).pulse // STEP, features, ask.temperature, rng)
        notes = [note._replace(velocity=velocity + 8 * (note.start == 0)) for note in register.heard(motif)]
        development = Development.of(runner, _subject(notes, meter, 1), setting)
        developments.append(replace(development, notes_per_beat=features.density / 4))
    return _tunes(runners, developments, seeds)


def section_tunes(runners: Runners, hook: Clip, section: str, setting: Setting, seeds: Sequence[int]) -> list[Tune]:
    """A verse opens with the hook's first bars. A chorus, pre-chorus or bridge has a higher theme, grown from them.

    `hook` is part 0 of a clip in the section's meter, and the setting's chords are timed from the section's start.
    """
    runner, ask, meter, character = runners.get("motif"), setting.ask, hook.meter, character_of(section)
    subject = _opening(hook, setting.bars)
    pitches = [note.pitch for note in subject.written]
    register = Register.around(ask, setting.key, [*pitches, max(pitches) + (character.lift or 0)])
    motif = subject.encoded(register)
    ground = setting.ground(meter, 1, register, motif, subject.pitch_classes)
    variants, feel = Variants(runner, motif, subject.bar_lines(subject.bars)), Feel(subject.played, meter)
    openings, developments = [], []
    for seed in seeds:
        rng = np.random.default_rng([seed if ask.temperature else 0, 3, *section.encode()])
        line = theme(variants, character, ground, rng)
        played = [note._replace(start=max(note.start, 0)) for note in feel.play(register.heard(line))]
        openings.append(Tune(tuple(legato_limited(played, subject.end)), "1 motif"))
        if setting.bars > subject.bars:
            heard = line[:, PITCH] + register.lift - register.shift
            low = max(int(heard.min()) - _UNDER, register.pitches[0])
            high = min(max(int(heard.max()) + _OVER * bool(character.lift), low + 11), register.pitches[-1])
            within = replace(setting, ask=replace(ask, low=low, high=high))
            steps = islice(cycle(rng.choice(character.plans).split()), (setting.bars - 1) // subject.bars - 1)
            development = Development.of(runner, _subject(openings[-1].notes, meter, subject.bars), within)
            developments.append(replace(development, outline=list(steps)))
    return _tunes(runners, developments, seeds) if developments else openings


def _opening(hook: Clip, section_bars: int) -> Subject:
    """The hook's first two bars that hold enough notes, or its first one for a very short section."""
    hook.refuse_drums("song")
    meter, bars = hook.meter, _MOTIF_BARS if section_bars > _MOTIF_BARS else 1
    line = [note for note in top_line(hook.notes, meter) if note.start >= 0]
    counts = np.bincount([meter.bar_at(note.start) for note in line], minlength=2)
    held = np.convolve(counts, np.ones(bars, np.int64))[bars - 1 :] * (counts > 0)  # notes in the bars from each on
    first = max(int(np.argmax(held >= min(_FEWEST_NOTES, held.max()))), 1)
    bars = 1 if first + 1 >= len(counts) else bars
    end = meter.start(bars + 1)
    notes = [note for note in hook.excerpt(first, bars).notes if note.start + EARLY < end]
    return _subject([note._replace(duration=min(note.duration, end - note.start)) for note in notes], meter, bars)


def _subject(notes: Sequence[Note], meter: Meter, bars: int) -> Subject:
    clip = Clip(notes, meter=meter, length=meter.start(bars + 1)).with_roles(["melody"])
    return replace(Subject.of(clip, "a tune", pickup=False), first_bar=1, bars=bars)


def _tunes(runners: Runners, developments: Sequence[Development], seeds: Sequence[int]) -> list[Tune]:
    tunes = []
    for development, line in zip(developments, write_together(developments, seeds), strict=True):
        runners.checkpoint()
        tunes.append(Tune(development.played(line), development.variants_in(line)))
    return tunes

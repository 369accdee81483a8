"""The `compose` operation: text to emotion, to a motif, to a melody."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..decoding.takes import distinct_takes
from ..motif.invention import Features, invent
from ..motif.melody import write_melodies
from ..motif.setting import ground_for, heard_key
from ..motif.subject import Register
from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.grid import STEP
from ..music.key import MODES, Key
from ..music.meter import QUARTER
from ..music.note import pitch_name
from ..music.progression import parse_progression
from ..music.take import Ask, Take, whole_span
from ..music.track import Track
from ..runtime.runner import Runners
from ..text.emotion.reading import Emotion, read_emotion
from ..text.prompt.rules import Stated
from .develop import Development

_DEFAULT_BARS, _MIDDLE, _HALF_RANGE = 8, 70, 10


def compose(
    runners: Runners, clip: Clip, ask: Ask, prompt: str = "", bars: int | None = None, chords: str | None = None
) -> list[Take]:
    if not prompt.strip():
        raise MotifbridgeError('prompt is empty; describe the music, as in "a calm melody in D major, 8 bars"')
    stated = Stated.of(" ".join(prompt.split()))
    emotion = read_emotion(runners.get("text.emotion"), stated.rest)
    bars = bars or (_DEFAULT_BARS if stated.bars is None else stated.bars)
    if not 2 <= bars <= 64:
        raise MotifbridgeError(f"the prompt asks for {bars} bars; use 2 to 64")
    clip = _timed(clip, ask, stated, emotion)
    spans = parse_progression(chords, clip.meter, 1, bars) if chords else ()
    key = ask.key or _key(stated, emotion, heard_key([], clip, spans))
    ask = _ranged(replace(ask, key=key), stated)
    details = _details(stated, emotion, ask, clip, bars)

    runner, blank = runners.get("motif"), clip.changed(tracks=(Track(role="melody"), *clip.tracks[1:]))
    pitches = Ask(low=ask.low, high=ask.high).allowed(_MIDDLE - _HALF_RANGE, _MIDDLE + _HALF_RANGE)
    centre = int(np.clip(_MIDDLE, *np.percentile(pitches, (30, 70))))
    register = Register.around(ask, key, [centre])
    ground = ground_for(blank, 1, bars, spans, key, key.pitch_classes, register, True, np.zeros(1, np.int64))
    if ground.bar_lines[1] * STEP < QUARTER // 2:
        raise MotifbridgeError(f"meter is {clip.meter.signature(1)}; a motif needs a bar of at least an eighth note")

    def development(seed: int) -> Development:
        rng = np.random.default_rng([seed if ask.temperature else 0, 2])
        features = Features.of(emotion.arousal, rng)
        motif = invent(runner, ground, clip.meter.signature(1).pulse // STEP, features, ask.temperature, rng)
        velocity = round(58 + 5 * emotion.arousal)
        notes = tuple(note._replace(velocity=velocity + 8 * (note.start == 0)) for note in register.heard(motif))
        with_motif = blank.changed(parts=(notes, *blank.parts[1:]), length=clip.meter.start(2))
        return replace(Development.of(runner, with_motif, ask, bars, chords), notes_per_beat=features.density / 4)

    def write(seeds: Sequence[int]) -> list[Take]:
        developments = list(map(development, seeds))
        scores = [each.scores([seed])[0] for each, seed in zip(developments, seeds, strict=True)]
        lines = write_melodies(runner, scores, seeds, ask.temperature)
        return [each.take(line, seed) for each, line, seed in zip(developments, lines, seeds, strict=True)]

    end = clip.meter.start(bars + 1)
    base, spans_replaced = clip.changed(length=max(clip.length, end)), (whole_span((), end),)
    label = f"melody of {bars} bars" + " (no mood understood)" * ("note" in details)
    return [
        replace(take, base=base, spans=spans_replaced, label=label, details={**details, **take.details})
        for _, take in distinct_takes(ask, write, lambda take: take.notes)
    ]


def _timed(clip: Clip, ask: Ask, stated: Stated, emotion: Emotion) -> Clip:
    """Parameters win over the prompt. With no tempo from either, or from a file, the arousal suggests one."""
    tempo = clip.tempo if "tempo" in ask.stated or stated.tempo is None else stated.tempo
    if tempo is not None and not 5 <= tempo <= 999:
        raise MotifbridgeError(f"the prompt asks for {tempo:g} bpm; use 5 to 999")
    meter = clip.meter if "meter" in ask.stated else stated.meter or clip.meter
    has_context = any(clip.parts[1:])
    return clip.changed(
        meter=meter, tempo=tempo or (None if has_context else float(round(52 + 10.5 * emotion.arousal)))
    )


def _key(stated: Stated, emotion: Emotion, heard: Key | None) -> Key:
    """Chords or a context part settle the scale; the words then choose between its major and its minor."""
    by_mood = "major" if emotion.valence >= 5 or not emotion.understood else "minor"
    mode = stated.mode or (heard.mode if heard and not emotion.understood else by_mood)
    if stated.tonic:
        return replace(
            stated.tonic, mode=stated.mode or (heard.mode if heard and heard.tonic == stated.tonic.tonic else by_mood)
        )
    return Key((MODES[mode][0] - (heard.to_white_keys if heard else 0)) % 12, mode)


def _ranged(ask: Ask, stated: Stated) -> Ask:
    """A limit in the prompt is dropped where it contradicts a parameter."""
    low = stated.low if ask.low is None and (ask.high is None or (stated.low or 0) <= ask.high) else ask.low
    high = stated.high if ask.high is None and (low is None or (stated.high or 127) >= low) else ask.high
    return replace(ask, low=low, high=high)


def _details(stated: Stated, emotion: Emotion, ask: Ask, clip: Clip, bars: int) -> dict[str, str | int | float]:
    words = (("dark", "neither dark nor bright", "bright"), ("calm", "moderate", "lively"))
    mood = " and ".join(names[(value > 4.5) + (value > 5.5)] for names, value in zip(words, emotion[:2], strict=True))
    limits = [
        f"{word} {pitch_name(pitch)}" for word, pitch in (("from", ask.low), ("up to", ask.high)) if pitch is not None
    ]
    facts = [
        str(ask.key),
        str(clip.meter.signature(1)),
        f"{bars} bars",
        *[f"{clip.tempo or 0:g} bpm"] * bool(clip.tempo),
        *limits,
    ]
    details: dict[str, str | int | float] = {
        "understood": f"{mood if emotion.understood else 'no mood'}; {', '.join(facts)}",
        "valence": round(emotion.valence, 1),
        "arousal": round(emotion.arousal, 1),
    }
    if not emotion.understood and all(
        value is None for name, value in vars(stated).items() if name not in ("rest", "said")
    ):
        details["note"] = (
            "nothing in the prompt was understood, so this is a neutral melody; try calm, dark or euphoric"
        )
    return details | ({"tempo": clip.tempo} if clip.tempo else {})

"""The `compose` operation: text to emotion, to a motif, to a melody."""

from dataclasses import replace

from ..decoding.takes import distinct_takes, note_f1
from ..motif.setting import Setting
from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.meter import Meter
from ..music.note import pitch_name
from ..music.progression import progression_text
from ..music.take import Ask, Take, whole_span
from ..runtime.runner import Runners
from ..text.mood import Mood
from ..text.prompt.reading import Reading, read_prompt
from .hearing import key_and_chords
from .tunes import mood_tunes

_DEFAULT_BARS = 8
_FROM_PROMPT = ("key", "meter", "tempo", "bars", "low", "high", "chords")


def compose(
    runners: Runners, clip: Clip, ask: Ask, prompt: str = "", bars: int | None = None, chords: str | None = None
) -> list[Take]:
    if not prompt.strip():
        raise MotifbridgeError('prompt is empty; describe the music, as in "a calm melody in D major, 8 bars"')
    reading = read_prompt(prompt, _FROM_PROMPT)
    mood = Mood.of(runners, reading)
    bars, chords = bars or reading.values.get("bars", _DEFAULT_BARS), chords or reading.values.get("chords")
    if not 2 <= bars <= 64:
        raise MotifbridgeError(f"the prompt asks for {bars} bars; use 2 to 64")
    clip, overruled = timed(clip, ask, reading, float(round(52 + 10.5 * mood.emotion.arousal)))
    key, progression = key_and_chords(
        clip, range(1, len(clip.tracks)), chords, 1, bars, lambda heard: ask.key or mood.key(heard)
    )
    # A key that only the mood or the chords suggest leaves room for the chords' own tones.
    ask = _ranged(replace(ask, key=key if ask.key or reading.mode else None), reading)
    setting = Setting(ask, key, progression, bars)
    tunes = distinct_takes(
        ask,
        lambda seeds: mood_tunes(runners, clip.meter, setting, mood.emotion.arousal, seeds),
        lambda tune: frozenset(note[:2] for note in tune.notes),
        note_f1,
    )
    end, details = clip.meter.start(bars + 1), _details(mood, setting, clip)
    base, spans = clip.changed(length=max(clip.length, end)).with_roles(["melody"]), (whole_span((), end),)
    if chords:
        base, details["chords"] = (
            base.changed(progression=progression),
            progression_text(progression, clip.meter, 1, bars, key),
        )
    label = f"melody of {bars} bars" + " (no mood understood)" * ("note" in details)
    return [
        Take(base, {0: notes}, 0, end, spans, seed, key, label, details | {"variants": variants}).noting(
            [*overruled, *mood.ignored]
        )
        for seed, (notes, variants) in tunes
    ]


def timed(clip: Clip, ask: Ask, reading: Reading, usual_tempo: float) -> tuple[Clip, list[str]]:
    """The clip at the prompt's meter and tempo, and those that it could not take: a parameter wins, or a song's own."""
    meter, tempo = reading.values.get("meter"), reading.values.get("tempo")
    if tempo is not None and not 5 <= tempo <= 999:
        raise MotifbridgeError(f"the prompt asks for {tempo:g} bpm; use 5 to 999")
    is_song = bool(clip.source) or any(clip.parts[1:])
    if not is_song:
        clip = clip.changed(
            meter=Meter.parse(meter) if meter and "meter" not in ask.stated else clip.meter,
            tempo=(None if "tempo" in ask.stated else tempo) or clip.tempo or usual_tempo,
        )
    whose = "the song's" if is_song else "the given"
    overruled = [f"{meter} ({whose} meter stays)"] * (meter not in (None, str(clip.meter)))
    return clip, overruled + ([f"{tempo:g} bpm ({whose} tempo stays)"] if tempo not in (None, clip.tempo) else [])


def _ranged(ask: Ask, reading: Reading) -> Ask:
    """A limit in the prompt is dropped where it contradicts a parameter."""
    lowest, highest = reading.values.get("low"), reading.values.get("high")
    low = lowest if ask.low is None and (ask.high is None or (lowest or 0) <= ask.high) else ask.low
    high = highest if ask.high is None and (low is None or (highest or 127) >= low) else ask.high
    return replace(ask, low=low, high=high)


def _details(mood: Mood, setting: Setting, clip: Clip) -> dict[str, str | int | float]:
    ask, reading, emotion = setting.ask, mood.reading, mood.emotion
    limits = [
        f"{word} {pitch_name(pitch)}" for word, pitch in (("from", ask.low), ("up to", ask.high)) if pitch is not None
    ]
    facts = [
        str(setting.key),
        str(clip.meter.signature(1)),
        f"{setting.bars} bars",
        *[f"{clip.tempo or 0:g} bpm"] * bool(clip.tempo),
        *limits,
    ]
    details: dict[str, str | int | float] = {
        "understood": f"{mood}; {', '.join(facts)}",
        "valence": round(emotion.valence, 1),
        "arousal": round(emotion.arousal, 1),
    }
    if not (emotion.understood or reading.understood or reading.tonic or reading.mode):
        details["note"] = (
            "nothing in the prompt was understood, so this is a neutral melody; try calm, dark or euphoric"
        )
    return details | ({"tempo": clip.tempo} if clip.tempo else {})

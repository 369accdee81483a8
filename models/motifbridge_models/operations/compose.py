"""The `compose` operation: the parts that a prompt names. A melody goes from text to emotion, to a motif, to a tune."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..decoding.takes import distinct_takes, note_f1
from ..motif.request import MelodyRequest
from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.note import Note, pitch_name
from ..music.progression import progression_text
from ..music.take import Ask, Take, whole_span
from ..music.track import Role
from ..runtime.runners import Runners
from ..text.mood import Mood
from .arrange import arranged, bars_for, parse_added, with_new_tracks
from .band.direction import Direction
from .band.harmony import keyed
from .hearing import key_and_chords
from .tunes import mood_tunes

_USUAL_BARS = 8
_CALMEST, _AROUSALS = 1.5, 7.0  # an energy of 0, and how much more one of 1 is
_SLOWEST, _FASTER = 52, 10.5  # the tempo at no arousal, and for each point of it: 62 to 146 over its range
_LOW, _HIGH = 60, 80  # a melody's usual range, which `octave` moves
_MOST_BARS = 64
_SHOWN_AS_THEY_TURNED_OUT = ("key", "meter", "bars", "tempo", "low", "high")
_FOR_A_TUNE = ("chords", "genre", "energy", "playing", "instrument", "octave")  # a lone melody ignores any others


def compose(
    runners: Runners,
    clip: Clip,
    ask: Ask,
    mood: Mood | None = None,
    add: str | None = None,
    bars: int | None = None,
    **parameters: Any,
) -> list[Take]:
    """The first part that it writes is part 0, and any others follow the last one sent."""
    if not mood:
        raise MotifbridgeError('prompt is empty; describe the music, as in "a calm melody in D major, 8 bars"')
    roles: list[Role] = sorted(parse_added(add), key=lambda role: role != "melody") if add else ["melody"]
    direction = Direction.of(roles, {**parameters, "mood": mood})
    is_song = bool(clip.source) or any(clip.parts[1:])
    clip = with_new_tracks(clip, roles, direction)
    first = len(clip.tracks) - len(roles)
    tracks = (replace(clip.tracks[first], notes=clip.notes), *clip.tracks[1:first], *clip.tracks[first + 1 :])
    arousal = mood.emotion.arousal if "energy" not in parameters else _CALMEST + _AROUSALS * parameters["energy"]
    tempo = clip.tempo or (None if is_song else float(round(_SLOWEST + _FASTER * arousal)))
    clip = clip.changed(tracks=tracks, tempo=tempo)

    if roles[0] != "melody":
        bars = bars or (min(clip.bars, _MOST_BARS) if any(clip.parts[1:]) else bars_for(direction.chords))
        takes = arranged(runners, clip.with_part(0, ()), keyed(ask, clip, mood), _parts(clip, roles), bars, direction)
        return [_over(take, clip, _details(mood, take, bars, ask)) for take in takes]

    bars = bars or _USUAL_BARS
    context = range(1, len(clip.tracks))
    key, chords = key_and_chords(clip, context, direction.chords, 1, bars, lambda heard: ask.key or mood.key(heard))
    # A key that only the mood or the chords suggest leaves room for the chords' own tones.
    ask = replace(ask, key=key if ask.key or mood.reading.mode else None)
    request = MelodyRequest(_by_octaves(ask, direction.octave), key, chords, bars)
    if len(roles) > 1:

        def tunes(seeds: Sequence[int]) -> list[tuple[Note, ...]]:
            return [tune.notes for tune in mood_tunes(runners, clip.meter, request, arousal, seeds)]

        takes = arranged(runners, clip.with_part(0, ()), ask, _parts(clip, roles), bars, direction, tunes)
        return [_over(take, clip, _details(mood, take, bars, ask)) for take in takes]
    takes = _melodies(runners, clip, ask, request, arousal, bool(direction.chords))
    ignored = sorted(name for name, value in parameters.items() if value and name not in _FOR_A_TUNE)
    ignored += [*direction.ways["melody"], *direction.unused, *["style"] * bool(ask.style)]
    return [_over(take, take.base, _details(mood, take, bars, ask)).noting(ignored) for take in takes]


def _parts(clip: Clip, roles: Sequence[Role]) -> list[int]:
    return [0, *range(len(clip.tracks) + 1 - len(roles), len(clip.tracks))]


def _by_octaves(ask: Ask, octave: int) -> Ask:
    if not octave or ask.low is not None or ask.high is not None:
        return ask
    return replace(ask, low=_LOW + 12 * octave, high=_HIGH + 12 * octave)


def _melodies(
    runners: Runners, clip: Clip, ask: Ask, request: MelodyRequest, arousal: float, named: bool
) -> list[Take]:
    tunes = distinct_takes(
        ask,
        lambda seeds: mood_tunes(runners, clip.meter, request, arousal, seeds),
        lambda tune: frozenset(note[:2] for note in tune.notes),
        note_f1,
    )
    end, key = clip.meter.start(request.bars + 1), request.key
    base = clip.changed(length=max(clip.length, end), progression=request.chords if named else ())
    details = {"chords": progression_text(request.chords, clip.meter, 1, request.bars, key)} if named else {}
    spans, label = (whole_span((), end),), f"melody of {request.bars} bars"
    return [
        Take(base, {0: notes}, 0, end, spans, seed, key, label, details | {"variants": variants})
        for seed, (notes, variants) in tunes
    ]


def _over(take: Take, clip: Clip, details: dict[str, str | int | float]) -> Take:
    """With what part 0 had beyond the take's bars."""
    label = take.label + " (no mood understood)" * ("note" in details)
    return replace(take, base=take.base.with_part(0, clip.notes), label=label, details={**details, **take.details})


def _details(mood: Mood, take: Take, bars: int, ask: Ask) -> dict[str, str | int | float]:
    clip, reading, emotion = take.base, mood.reading, mood.emotion
    limits = [
        f"{word} {pitch_name(pitch)}" for word, pitch in (("from", ask.low), ("up to", ask.high)) if pitch is not None
    ]
    facts = [
        str(take.key),
        str(clip.meter.signature(1)),
        f"{bars} bars",
        *[f"{clip.tempo or 0:g} bpm"] * bool(clip.tempo),
        *limits,
        *(words for words in reading.understood if words.split()[0] not in _SHOWN_AS_THEY_TURNED_OUT),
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

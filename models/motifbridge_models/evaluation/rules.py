"""The manual's rules that always hold, over real clips as they come and seeded random parameters."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.key import Key
from ..music.line import is_monophonic
from ..music.note import Note
from ..music.take import Ask, Take
from ..operations.arrange import arrange
from ..operations.develop import develop
from ..operations.humanize import humanize
from ..operations.inpaint import extend, inpaint
from ..operations.song import song
from ..operations.vary import vary
from ..runtime.runners import Runners
from ..training.corpora import catalogue
from ..training.corpora.lakh import load_bands
from .report import Setting, Table

_CASES = 300
_RULES = ("Key and range", "Struck while sounding", "Outside the spans", "A line stays one", "The seed recalls it")
_ASKS: dict[str, list[Any]] = {
    "key": [Key.parse(name) for name in ("E minor", "F# major", "D dorian", "A minor pentatonic")],
    "low": [30, 48],
    "high": [76, 96],
    "temperature": [0, 0.3, 1.5],
    "takes": [2],
}
_BAND: dict[str, list[Any]] = {
    "chords": ["Am F C G", "Bb | Eb7 Ab/C", "ii7 V7 Imaj7"],
    "genre": ["house", "funk", "jazz", "trap"],
    "energy": [0.1, 0.9],
    "fill": [True],
    "playing": ["syncopated", "walking bass, arpeggio, half time"],
    "colour": [0, 1],
    "swing": [0.6],
    "octave": [-1, 1],
}
_WRITING: dict[str, list[Any]] = _BAND | {"density": [0.3, 3], "ending": [True]}
_OPERATIONS: list[tuple[Callable[..., list[Take]], dict[str, list[Any]]]] = [
    (inpaint, _WRITING),
    (inpaint, _WRITING | {"keep": ["rhythm"], "amount": [0.4]}),
    (extend, _WRITING),
    (arrange, _WRITING),
    (song, _BAND),
    (humanize, {"amount": [1], "swing": [0.6]}),
    (develop, {"chords": _BAND["chords"]}),
    (vary, {"amount": [0.1, 1]}),
]


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, ["lakh", "pop909"])
    runners, broken, counts = setting.runners("inpaint"), Counter[tuple[str, str]](), Counter[tuple[str, bool]]()
    for seed, clip in enumerate(islice(real_clips(setting), setting.limit or _CASES)):
        operation, clip, ask, own = drawn_request(clip, Random(seed))
        try:
            broken.update((operation.__name__, rule) for rule in broken_rules(runners, operation, clip, ask, own))
            counts[operation.__name__, True] += 1
        except MotifbridgeError:
            counts[operation.__name__, False] += 1
    names = sorted({name for name, _ in counts})
    rows = [[n, counts[n, True], counts[n, False], *(broken[n, rule] for rule in _RULES)] for n in names]
    yield Table("Requests that break a rule", ["Operation", "Answered", "Refused", *_RULES], rows)


def real_clips(setting: Setting) -> Iterator[Clip]:
    """Two to six bars, of up to four parts; one in four is from POP909."""
    rng, pop = Random(0), catalogue.load(setting.data, "pop909", setting.split)
    for number, band in enumerate(load_bands(setting.data / "lakh", setting.split)):
        clip = piano.clip if number % 4 == 0 and (piano := next(pop, None)) else band.clip()
        clip = clip.excerpt(rng.randint(2, max(clip.bars - 6, 2)), rng.randint(2, 6))
        if playing := [track for track in clip.tracks if len(track.notes) > 3]:
            clip = clip.changed(tracks=tuple(rng.sample(playing, min(rng.randint(1, 4), len(playing)))))
            yield clip.with_roles(clip.roles)


def drawn_request(clip: Clip, rng: Random) -> tuple[Callable[..., list[Take]], Clip, Ask, dict[str, Any]]:
    def some(options: dict[str, list[Any]]) -> dict[str, Any]:
        return {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.22}

    operation, options = rng.choice(_OPERATIONS)
    own, first = some(options), rng.randint(1, clip.bars)
    if operation in (inpaint, extend, humanize):
        own["parts"] = range(rng.randint(1, len(clip.tracks)))
    needed: dict[object, dict[str, Any]] = {
        inpaint: {"gap": f"{first}-{rng.randint(first, clip.bars)}"},
        extend: {"bars": rng.randint(1, 3)},
        arrange: {"add": rng.choice(["chords", "bass drums", "counter", "melody"])},
        song: {"form": f"intro 1, verse {clip.bars}, chorus 2"},
        develop: {"bars": 4},
    }
    own |= needed.get(operation, {})
    clip = clip.excerpt(1, 2) if operation in (develop, vary) else clip
    return operation, clip, Ask(seed=rng.randrange(10**6), **some({} if operation is humanize else _ASKS)), own


def broken_rules(
    runners: Runners, operation: Callable[..., list[Take]], clip: Clip, ask: Ask, own: dict[str, Any]
) -> set[str]:
    take, failed = operation(runners, clip, ask, **own)[-1], list[str]()
    (again,) = operation(runners, clip, replace(ask, seed=take.seed, takes=1), **own)
    failed += [_RULES[4]] * (again.parts != take.parts)
    for part, notes in take.parts.items():
        old, whole, role = dict(enumerate(clip.parts)).get(part, ()), take.clip.parts[part], take.clip.roles[part]
        # A song moves and repeats the user's notes, and humanize replays them: none of those is new.
        known = {n.pitch for n in old} if operation in (song, humanize) or own.get("swing") else set()
        new = [note for note in notes if note not in old and note.pitch not in known]
        spells = role in ("chords", "bass") and ("chords" in own or operation is song) and operation is not develop
        allowed = replace(ask, key=None).allowed() if role == "drums" or spells else ask.allowed()
        failed += [_RULES[0]] * any(note.pitch not in allowed for note in new)
        failed += [_RULES[1]] * (not _restrikes(old) and _restrikes(whole))
        failed += [_RULES[2]] * (not all(map(take.covers, notes)))
        is_line = operation is not develop and old and role in ("melody", "counter", "bass") and is_monophonic(old)
        failed += [_RULES[3]] * bool(is_line and not is_monophonic(whole))
    return set(failed)


def _restrikes(notes: tuple[Note, ...]) -> bool:
    ends: dict[int, int] = {}
    for note in notes:
        if note.start < ends.get(note.pitch, note.start):
            return True
        ends[note.pitch] = note.end
    return False

"""The `develop` operation."""

from ..decoding.takes import distinct_takes, note_f1
from ..motif.development import Development
from ..motif.hook import Hook
from ..motif.layout import parse_plan
from ..motif.request import MelodyRequest
from ..music.clip import Clip
from ..music.encoded import struck
from ..music.key import Key
from ..music.progression import progression_text
from ..music.take import Ask, Take, whole_span
from ..runtime.runners import Runners
from .hearing import key_and_chords


def develop(
    runners: Runners, clip: Clip, ask: Ask, bars: int = 8, plan: str | None = None, chords: str | None = None
) -> list[Take]:
    hook = Hook.of(clip, "develop", pickup=False)
    key, progression = key_and_chords(
        clip, range(len(clip.tracks)), chords, hook.first_bar, bars, lambda heard: ask.key or heard or Key(0)
    )
    development = Development.of(
        runners.get("motif"), hook, MelodyRequest(ask, key, progression, bars), parse_plan(plan or "")
    )
    lines = distinct_takes(ask, development.write, lambda line: struck(line[len(hook.written) :]), note_f1)

    end, label = clip.meter.start(hook.first_bar + bars), f"melody of {bars} bars"
    base = clip.changed(length=max(end, clip.length), progression=progression if chords else clip.progression)
    shared = {"chords": progression_text(progression, clip.meter, 1, hook.first_bar + bars - 1, key)} if chords else {}
    takes = []
    for seed, line in lines:
        runners.checkpoint()
        notes, details = development.played(line), {"variants": development.variants_in(line), **shared}
        takes.append(Take(base, {0: notes}, 0, end, (whole_span(notes, end),), seed, key, label, details))
    return takes

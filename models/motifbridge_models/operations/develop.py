"""The `develop` operation."""

from ..decoding.takes import distinct_takes, note_f1
from ..harmony.reading import read_chords
from ..motif.development import Development, struck
from ..motif.layout import parse_plan
from ..motif.setting import Setting, heard_key
from ..motif.subject import Subject
from ..music.clip import Clip
from ..music.key import Key
from ..music.progression import Progression, parse_progression
from ..music.take import Ask, Take, whole_span
from ..runtime.runner import Runners


def develop(
    runners: Runners, clip: Clip, ask: Ask, bars: int = 8, plan: str | None = None, chords: str | None = None
) -> list[Take]:
    subject = Subject.of(clip, "develop", pickup=False)
    named = parse_progression(chords, clip.meter, subject.first_bar, bars) if chords else ()
    key = ask.key or heard_key(clip.pitched_notes(), named) or Key(0)
    setting = Setting(ask, key, named or context_chords(clip), bars)
    development = Development.of(runners.get("motif"), subject, setting, parse_plan(plan or ""))
    end = clip.meter.start(subject.first_bar + bars)
    base, takes = clip.changed(length=max(end, clip.length)), []
    for seed, line in distinct_takes(
        ask, development.write, lambda line: struck(line[len(subject.written) :]), note_f1
    ):
        runners.checkpoint()
        notes, details = development.played(line), {"variants": development.variants_in(line)}
        takes.append(
            Take(base, {0: notes}, 0, end, (whole_span(notes, end),), seed, key, f"melody of {bars} bars", details)
        )
    return takes


def context_chords(clip: Clip) -> Progression:
    """Those that the parts after the first play."""
    playing = [part for part, notes in enumerate(clip.parts) if part and notes and clip.roles[part] != "drums"]
    return read_chords(clip, playing) if playing else ()

"""Real files as they come: that takes leave the rest of them alone, and that their tunes and drums are known."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.keyswitches import put_back, set_aside
from ..music.meter import EARLY
from ..music.midi.events import BEND, CONTROL, DRUM_CHANNEL, NOTE_OFF, SYSEX, Events
from ..music.pedal import sounding_ends
from ..music.roles import detect_roles, likeliest_tune
from ..music.take import Ask, Take
from ..operations.inpaint import extend, inpaint
from ..runtime.runners import Runners
from ..training.corpora import catalogue
from ..training.corpora.lakh import lakh_files
from ..training.corpora.pop909 import pop909_split
from .report import Setting, Table

log = logging.getLogger(__name__)

_FILES, _POP909_SHARE = 300, 4  # a quarter are POP909's
_TUNE_NAMES = ("[melody:", "MELODY")
_FEWEST_NOTES = 16  # as in training; a track of a few cymbals could be anything
_AUDIBLE = 16  # of a volume or expression controller's 127

Tally = dict[str, list[bool]]


def evaluate(setting: Setting) -> Iterator[Table]:
    catalogue.present(setting.data, ["lakh", "pop909"])
    lakh = lakh_files(setting.data / "lakh", setting.split)
    songs = (path.parent for path in sorted((setting.data / "pop909").rglob("beat_midi.txt")))
    pop909 = [song / f"{song.name}.mid" for song in songs if pop909_split(song.name) == setting.split]
    count, runners = setting.limit or _FILES, setting.runners("inpaint")
    some_pop909 = pop909[: count // _POP909_SHARE]
    takes: Tally = defaultdict(list)
    for clip in _read([*lakh[: count - len(some_pop909)], *some_pop909], takes):
        _check_takes(runners, clip, takes)
    yield _table("Takes of files as they come", takes)
    for name, paths in (("Lakh", lakh), ("POP909", pop909)):
        roles: Tally = defaultdict(list)
        for clip in _read(paths[: setting.limit], roles):
            _check_roles(clip, roles)
        yield _table(f"Roles in {name}, with names and channels hidden", roles)


def _table(title: str, tally: Tally) -> Table:
    rows = [(name, sum(found), len(found), sum(found) / len(found)) for name, found in tally.items()]
    return Table(title, ["Check", "Count", "Of", "Share"], rows)


def _read(paths: Sequence[Path], tally: Tally) -> Iterator[Clip]:
    for path in paths:
        try:
            clip = Clip.read(path)
        except MotifbridgeError as error:
            log.warning("%s", error)
            clip = None
        tally["The file is read"].append(clip is not None)
        if clip:
            yield clip


def _check_takes(runners: Runners, clip: Clip, tally: Tally) -> None:
    """Refills the two bars from the part's middle note, and adds four."""
    music, ask = set_aside(clip.with_roles(clip.roles)), Ask(seed=1)
    bar = max(min(clip.meter.bar_at(clip.notes[len(clip.notes) // 2].start), clip.bars - 1), 1)
    (refilled,), (extended,) = (
        inpaint(runners, music, ask, gap=f"{bar}-{min(bar + 1, clip.bars)}"),
        extend(runners, music, ask),
    )
    for name, take in zip(("inpaint", "extend"), put_back([refilled, extended]), strict=True):
        written = Clip.from_bytes(take.clip.to_bytes())
        tally[f"`{name}`: no event changes outside the gap"].append(_outside(written, take) == _outside(clip, take))
        tally[f"`{name}`: the file holds the take"].append(_strikes(written) == _strikes(take.clip))
    silent_from = clip.meter.bar_at(int(sounding_ends(music.tracks[0]).max()) - 1) + 1
    is_near = bool(extended.notes) and extended.notes[0].start < clip.meter.start(silent_from + 2)
    tally["`extend` starts within two bars of its part's last note"].append(is_near)
    lane = clip.source and clip.source.lane(0)
    assert written.source and lane and lane.channel is not None
    tally["`extend` is audible and in tune"].append(_is_audible(written.source.events, lane.channel, extended))


def _outside(clip: Clip, take: Take) -> Counter[tuple[object, ...]]:
    """The events of the clip's file that lie outside the take."""
    assert clip.source
    events = clip.source.events
    ticks = events.tick(events.rows["time"])
    is_release = (events.kinds & 0xE0 == NOTE_OFF) & ((events.kinds == NOTE_OFF) | (events.rows["second"] == 0))
    first = min(take.spans[0][0], take.start - EARLY)
    # A replaced note takes its release with it, however long after the gap that comes.
    gone = {(note.pitch, note.end) for note in take.base.notes if take.covers(note)}
    is_outside = (ticks < first) | (ticks > take.end)
    found = zip(events.rows[is_outside].tolist(), ticks[is_outside].tolist(), is_release[is_outside], strict=True)
    return Counter(
        (track, tick, status, one, two, events.bodies[body] if status >= SYSEX else b"")
        for (track, _, status, one, two, body), tick, releases in found
        if not (releases and (one, tick) in gone)
    )


def _strikes(clip: Clip) -> list[tuple[int, int, int]]:
    return sorted((note.start, note.pitch, note.velocity) for part in clip.parts for note in part)


def _is_audible(events: Events, channel: int, take: Take) -> bool:
    rows = events.rows[np.argsort(events.rows["time"], kind="stable")]
    starts = events.time(np.array([note.start for note in take.notes]))

    def values(status: int, number: int | None, initial: int) -> np.ndarray:
        sent = rows[(rows["status"] == status | channel) & ((rows["first"] == number) | (number is None))]
        return np.append(initial, sent["second"])[np.searchsorted(sent["time"], starts, side="right")].astype(int)

    is_loud = min(values(CONTROL, 7, 100).min(initial=127), values(CONTROL, 11, 127).min(initial=127)) >= _AUDIBLE
    return bool(take.notes and is_loud and np.abs(values(BEND, None, 64) - 64).max() <= 4)


def _check_roles(clip: Clip, tally: Tally) -> None:
    assert clip.source
    lanes = [lane for lane in clip.source.lanes if lane.part.notes]
    hidden = [replace(lane.part, name="", role=None) for lane in lanes]
    for label, parts in (("", hidden), (", programs hidden too", [replace(t, instrument=None) for t in hidden])):
        if tunes := [index for index, lane in enumerate(lanes) if lane.part.name.startswith(_TUNE_NAMES)]:
            tally[f"The marked tune is chosen{label}"].append(likeliest_tune(parts) in tunes)
        for lane, role in zip(lanes, detect_roles(parts), strict=True):
            if len(lane.part.notes) >= _FEWEST_NOTES:
                kind = "A drum track is known" if lane.channel == DRUM_CHANNEL else "A pitched track is taken for drums"
                tally[kind + label].append(role == "drums")

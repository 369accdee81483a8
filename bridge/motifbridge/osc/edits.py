"""A take as a template applies it: the notes to remove from each track and those to add, in the request's own time."""

from __future__ import annotations

import textwrap
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from motifbridge_models.music.meter import EARLY, QUARTER
from motifbridge_models.music.note import Note, in_order
from motifbridge_models.music.take import Take

from .lanes import PEDAL_PITCH, Lane
from .packets import Value
from .placement import Placement

_CUE_BARS = 1  # heard before and after what was written
_NUDGE = QUARTER // 2  # a note of the same pitch that starts within this is the same note, played differently
_DETAIL_CHARACTERS, _ABOUT_CHARACTERS = 400, 1200  # Max reads datagrams of about 5 kB
_SHOWN_OTHERWISE = ("pedal", "roles")


@dataclass(frozen=True)
class Edit(Take):
    """Still a take, so that it can be played. Parts are numbered as the tracks were sent, and new ones follow."""

    removed: Mapping[int, Sequence[Note]] = field(default_factory=dict)
    added: Mapping[int, Sequence[Note]] = field(default_factory=dict)
    head: Mapping[str, Value] = field(default_factory=dict)  # the fields of its /take


def plain(take: Take) -> Take:
    return Take(**_values(take))


def _values(take: Take) -> dict[str, Any]:
    return {each.name: getattr(take, each.name) for each in fields(Take)}


def edit_of(take: Take, placement: Placement, operation: str = "") -> Edit:
    """With no operation it is what a slot plays, which starts a new clip where there is none."""
    lanes, meter, clip = placement.lanes, placement.meter, take.clip
    origin = placement.origin if operation else placement.origin - take.start * (lanes[0].end <= lanes[0].start)
    # A second voice is part 1, whatever else was sent.
    order = dict(enumerate(placement.order[:1] if operation == "folk" else placement.order))
    first_new = 1 if operation == "folk" else len(order)
    start, end = origin + take.start, origin + take.end
    removed, added, names, ends = {}, {}, [], []
    for part, notes in take.parts.items():
        number = order.get(part, len(lanes) + part - first_new)
        name = clip.tracks[part].name or ("Second voice" if operation == "folk" else clip.roles[part].capitalize())
        lane = lanes[number] if part in order else Lane(name)
        gone, new = _changes(take, lane, [note._replace(start=note.start + origin) for note in notes], origin)
        lifted, pressed = _pedal_changes(take, part, lane, placement) if operation != "compose" else ([], [])
        removed[number], added[number] = [*gone, *lifted], [*new, *pressed]
        names.append(lane.name)
        # A clip that ends inside a bar does not grow just because that bar was rewritten.
        reaches = end > meter.start(placement.bars.stop) or any(note.start >= lane.end for note in new)
        grows = lane.end <= lane.start or (reaches and end > meter.start(meter.bar_at(lane.end - EARLY - 1) + 1))
        ends.append(end if grows else lane.end)
    before = max(meter.start(meter.bar_at(start) - _CUE_BARS), min(placement.start, start))
    after = min(meter.start(meter.bar_at(end) + _CUE_BARS), max([end, *ends]))
    head: dict[str, Value] = {
        "start": start,
        "end": end,
        "parts": " ".join(map(str, added)),
        "names": ";".join(names),
        "roles": " ".join(clip.roles[part] for part in take.parts),
        "ends": " ".join(map(str, ends)),
        "cue": f"{before} {after}",
        "markers": ";".join(f"{origin + section.start} {section.name}" for section in take.base.sections),
        "meter": str(take.base.meter.signature(1)),
        "seed": take.seed,
        "label": take.label,
        "note": take.details.get("note", ""),
        "about": _about(take),
    }
    return Edit(**_values(take), removed=removed, added=added, head=head)


def _changes(take: Take, lane: Lane, written: list[Note], origin: int) -> tuple[list[Note], list[Note]]:
    """Notes that the take holds unchanged are left alone, so that their expression survives."""
    covered = Counter(
        n for n in lane.notes if n.pitch != PEDAL_PITCH and take.covers(n._replace(start=n.start - origin))
    )
    muted = [note for note in covered.elements() if not note.velocity]
    gone, new = covered - Counter(written) - Counter(muted), Counter(written) - covered
    fitted = _fitted(new.elements(), (Counter(lane.notes) - gone - Counter(muted)).elements())
    # The models never heard a muted note, so one gives way only where a new note lands on it.
    by_pitch = _by_pitch(fitted)
    buried = [old for old in muted if any(n.start < old.end and old.start < n.end for n in by_pitch[old.pitch])]
    gone_first, new_first = _paired(gone.elements(), fitted)
    return [*gone_first, *buried], new_first


def _by_pitch(notes: Iterable[Note]) -> dict[int, list[Note]]:
    found = defaultdict(list)
    for note in in_order(notes):
        found[note.pitch].append(note)
    return found


def _fitted(new: Iterable[Note], staying: Iterable[Note]) -> list[Note]:
    """No DAW can hold two notes of one pitch at once, so the new one gives way."""
    old, fitted = _by_pitch(staying), []
    for pitch, notes in _by_pitch(new).items():
        starts = [note.start for note in old[pitch]]
        for note, following in zip(notes, [*notes[1:], None], strict=True):
            start, end = note.start, min(note.end, following.start) if following else note.end
            for other in old[pitch][max(bisect_left(starts, start) - 1, 0) : bisect_left(starts, end)]:
                start, end = (max(start, other.end), end) if other.start <= start else (start, min(end, other.start))
            if start < end:
                fitted.append(note._replace(start=start, duration=end - start))
    return fitted


def _paired(gone: Iterable[Note], new: Iterable[Note]) -> tuple[list[Note], list[Note]]:
    """A note that was only nudged has the same place in both lists, so that a template can carry its channel over."""
    waiting, pairs, unpaired = _by_pitch(gone), [], []
    passed: list[Note] = []
    for note in in_order(new):
        queue = waiting[note.pitch]
        while queue and queue[0].start < note.start - _NUDGE:
            passed.append(queue.pop(0))
        if queue and queue[0].start <= note.start + _NUDGE:
            pairs.append((queue.pop(0), note))
        else:
            unpaired.append(note)
    passed += [note for queue in waiting.values() for note in queue]
    return [*(old for old, _ in pairs), *passed], [*(note for _, note in pairs), *unpaired]


def _pedal_changes(take: Take, part: int, lane: Lane, placement: Placement) -> tuple[list[Note], list[Note]]:
    origin, end = placement.origin, placement.meter.start(placement.bars.stop)
    before = {(p.start, p.end): p for p in lane.presses if p.start < end and p.end > placement.start}
    after = [(origin + down, origin + up) for down, up in take.clip.tracks[part].pedal]
    lifted = [before[press] for press in sorted(before.keys() - set(after))]
    return lifted, [Note(PEDAL_PITCH, down, up - down, 127) for down, up in after if (down, up) not in before]


def _about(take: Take) -> str:
    """For the user, with the chords first among the details."""
    words = [take.label, str(take.key), *[f"seed {take.seed}"] * bool(take.parts)]
    for name, value in sorted(take.details.items(), key=lambda detail: detail[0] not in ("note", "chords")):
        if value != "" and (name not in _SHOWN_OTHERWISE or not take.parts):
            text = f"{value:.4g}" if isinstance(value, float) else str(value)
            words.append(f"{name}: {textwrap.shorten(text, _DETAIL_CHARACTERS, placeholder=' ...')}")
    return textwrap.shorten("; ".join(words), _ABOUT_CHARACTERS, placeholder=" ...")

"""The one musical value that everything passes around."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, repeat
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from .errors import MotifbridgeError, quoted
from .files import write_user_file
from .meter import EARLY, MAX_TICK, Meter
from .note import Note, in_order
from .section import Section
from .track import MAX_NOTES, ROLES, Role, Track, are_in_order, closing_bar_line

if TYPE_CHECKING:
    from .key import Key
    from .midi.source import Source, Wanted
    from .progression import Progression

DEFAULT_TEMPO = 120.0


class Changes(TypedDict, total=False):
    """A clip's fields, as `Clip.changed` takes them."""

    tracks: tuple[Track, ...]
    meter: Meter
    length: int
    tempo: float | None
    progression: Progression
    sections: tuple[Section, ...]
    open_ended: bool
    key_signature: Key | None
    source: Source | None


@dataclass(frozen=True, init=False)
class Clip:
    """Tracks of notes in ticks, 960 to the quarter note. Part 0 is the music being worked on; others are context.

    `length` defaults to the bar line after the last note. A pickup has a negative start.
    """

    tracks: tuple[Track, ...]
    meter: Meter
    length: int
    tempo: float | None
    progression: Progression = field(default=(), compare=False)  # the chords, where they were given or written
    sections: tuple[Section, ...] = ()
    open_ended: bool = field(default=False, compare=False)  # no length was given, so each part ends where it stops
    key_signature: Key | None = field(default=None, compare=False)  # a file's; many say C major whatever they hold
    source: Source | None = field(default=None, compare=False, repr=False)

    def __init__(
        self,
        notes: Iterable[Sequence[float]] | Track = (),
        *,
        others: Iterable[Iterable[Sequence[float]] | Track] = (),
        meter: Meter | str = "4/4",
        length: int | None = None,
        tempo: float | None = None,
        drums: bool = False,
        source: Source | None = None,
    ) -> None:
        first, *rest = (part if isinstance(part, Track) else Track(tuple(part)) for part in (notes, *others))  # type: ignore[arg-type]
        tracks = [first.as_role("drums") if drums else first, *rest]
        vars(self).update(vars(Clip.of(tracks, meter=meter, length=length, tempo=tempo, source=source)))

    @classmethod
    def of(
        cls,
        tracks: Iterable[Track],
        *,
        meter: Meter | str = "4/4",
        length: int | None = None,
        tempo: float | None = None,
        source: Source | None = None,
    ) -> Clip:
        tracks = tuple(tracks) or (Track(),)
        if (count := sum(len(track.notes) for track in tracks)) > MAX_NOTES:
            raise MotifbridgeError(f"the clip has {count} notes; the limit is {MAX_NOTES}", "limit")
        tracks = tuple(map(_checked_track, tracks))
        meter = Meter.parse(meter) if isinstance(meter, str) else meter
        open_ended = length is None
        if length is None:
            length = closing_bar_line((note for track in tracks for note in track.notes), meter)
        clip = object.__new__(cls)
        vars(clip).update(tracks=tracks, meter=meter, length=length, tempo=tempo, open_ended=open_ended, source=source)
        clip._check_timing()
        return clip

    @property
    def parts(self) -> tuple[tuple[Note, ...], ...]:
        """Each track's notes."""
        return tuple(track.notes for track in self.tracks)

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.tracks[0].notes

    @cached_property
    def roles(self) -> tuple[Role, ...]:
        """Each track's role: the one that it states, or else the one that it seems to have."""
        from .roles import detect_roles

        return detect_roles(self.tracks)

    @property
    def drums(self) -> bool:
        """Whether part 0 is drums."""
        return (self.tracks[0].role or self.roles[0]) == "drums"

    def pitched_notes(self, first_part: int = 0) -> list[Note]:
        """Those of every part from this one on that is not drums: what bears on the key and the chords."""
        parts = zip(self.parts[first_part:], self.roles[first_part:], strict=True)
        return [note for notes, role in parts if role != "drums" for note in notes]

    @property
    def bars(self) -> int:
        """How many bars the clip reaches into, from bar 1."""
        return self.meter.bar_at(self.length - 1)

    def changed(self, *, parts: Sequence[tuple[Note, ...]] | None = None, **changes: Unpack[Changes]) -> Clip:
        """A copy with other fields, checked as a new clip's are. `parts` gives the tracks other notes."""
        if unknown := changes.keys() - Changes.__optional_keys__:
            raise TypeError(f"a clip has no field {min(unknown)!r}")
        if parts is not None:
            pairs = zip(parts, chain(self.tracks, repeat(Track())), strict=False)
            changes["tracks"] = tuple(
                track if track.notes is new else replace(track, notes=new) for new, track in pairs
            )
        if "length" in changes:
            changes.setdefault("open_ended", False)
        copy = object.__new__(Clip)
        vars(copy).update(vars(self), **changes)
        if "tracks" in changes:
            checked = {id(track.notes) for track in self.tracks}
            vars(copy)["tracks"] = tuple(_checked_track(t, id(t.notes) in checked) for t in copy.tracks)
            vars(copy).pop("roles", None)
        copy._check_timing()
        return copy

    def _check_timing(self) -> None:
        if not isinstance(self.meter, Meter):
            raise MotifbridgeError(f'meter is {quoted(self.meter)}; use a Meter, such as Meter.parse("6/8")')
        if not 0 <= self.length <= MAX_TICK:
            raise MotifbridgeError(f"length is {self.length}; use 0 to {MAX_TICK} ticks", "limit")
        if self.tempo is not None and not 0 <= self.tempo < inf:
            raise MotifbridgeError(f"tempo is {self.tempo}; use quarter notes a minute, or None")

    def with_part(self, part: int, notes: tuple[Note, ...]) -> Clip:
        return self.changed(parts=(*self.parts[:part], notes, *self.parts[part + 1 :]))

    def with_roles(self, roles: Sequence[Role | None]) -> Clip:
        """States the roles of the first tracks. None leaves a track as it is."""
        pairs = zip(self.tracks, chain(roles, repeat(None)), strict=False)
        return self.changed(tracks=tuple(track.as_role(role) if role else track for track, role in pairs))

    def refuse_drums(self, operation: str) -> None:
        if self.drums:
            raise MotifbridgeError(
                f"{operation} writes melodies, and this clip is drums; inpaint and extend work on drums"
            )

    def with_empty_part(self, index: int, role: Role | None = None) -> Clip:
        """Makes room for a new voice. In a file it becomes a track of its own."""
        source = self.source and replace(
            self.source, order=(*self.source.order[:index], None, *self.source.order[index:])
        )
        return self.changed(tracks=(*self.tracks[:index], Track(role=role), *self.tracks[index:]), source=source)

    def with_first(self, part: int) -> Clip:
        """That part as part 0, and the others after it in their order."""
        order = sorted(range(len(self.tracks)), key=lambda each: each != part)
        lanes = dict(enumerate(self.source.order if self.source else ()))
        source = self.source and replace(self.source, order=tuple(map(lanes.get, order)))
        return self.changed(tracks=tuple(self.tracks[each] for each in order), source=source)

    def excerpt(self, first_bar: int, bars: int) -> Clip:
        """Those bars as a clip of their own."""
        start, end = self.meter.start(first_bar), self.meter.start(first_bar + bars)
        tracks = tuple(
            replace(
                track,
                notes=tuple(n._replace(start=n.start - start) for n in track.notes if start <= n.start + EARLY < end),
                pedal=tuple(
                    (max(d, start) - start, min(u, end) - start) for d, u in track.pedal if d < end and u > start
                ),
            )
            for track in self.tracks
        )
        meter = self.meter.from_bar(first_bar)
        return self.changed(tracks=tracks, meter=meter, length=end - start, progression=(), sections=(), source=None)

    @classmethod
    def read(cls, path: str | Path, track: Wanted = None) -> Clip:
        """Reads a MIDI file. `track` becomes part 0; by default the tune does.

        It is a name, a role or a number from 1. A list of those, or "all", gives the first parts.
        """
        from .midi.read import read_bytes  # numpy is slow to import, and `--help` needs none

        try:
            return cls.from_bytes(read_bytes(Path(path)), track)
        except MotifbridgeError as error:
            raise MotifbridgeError(f"cannot read {Path(path)}: {error}", error.code) from None

    @classmethod
    def from_bytes(cls, data: bytes, track: Wanted = None) -> Clip:
        """As `read`, from the bytes of a file."""
        from .midi.read import read_contents

        file = read_contents(data, track)
        clip = cls.of(file.tracks, meter=file.meter, length=file.length, tempo=file.tempo, source=file.source)
        return clip.changed(sections=file.sections, key_signature=file.key_signature, open_ended=True)

    def write(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes a MIDI file, keeping all else from the file that the clip was read from."""
        write_user_file(Path(path), self.to_bytes(), overwrite)

    def to_bytes(self) -> bytes:
        """What `write` puts in the file."""
        from .midi.contents import Contents
        from .midi.write import file_bytes

        return file_bytes(Contents(self.tracks, self.meter, self.length, self.tempo, self.sections, self.source))


_RANGES = ((0, 127), (-MAX_TICK, MAX_TICK), (1, MAX_TICK), (1, 127))


def _checked_track(track: Track, notes_are_checked: bool = False) -> Track:
    if track.role not in (None, *ROLES):
        raise MotifbridgeError(f"a track's role is {quoted(track.role)}; use {', '.join(ROLES)}, or None")
    if track.instrument not in (None, *range(128)):
        raise MotifbridgeError(
            f"a track's instrument is {quoted(track.instrument)}; use a General MIDI program, 0 to 127"
        )
    if not are_in_order(track.pedal):
        raise MotifbridgeError(f"a track's pedal is {quoted(track.pedal)}; use pairs of ticks, down and up, in order")
    if (notes_are_checked or _are_plain(track.notes)) and isinstance(track.pedal, tuple):
        return track
    return replace(track, notes=in_order(map(_checked, track.notes)), pedal=tuple((d, u) for d, u in track.pedal))


def _are_plain(notes: tuple[Note, ...]) -> bool:
    """Whether they need no converting or sorting, which is ten times the work of finding that out."""
    if not isinstance(notes, tuple) or set(map(type, notes)) - {Note} or set(map(type, chain(*notes))) - {int}:
        return False
    columns = zip(zip(*notes, strict=True), _RANGES, strict=False)
    is_in_range = all(low <= min(values) and max(values) <= high for values, (low, high) in columns)
    return is_in_range and notes == in_order(notes)


def _checked(values: Sequence[float]) -> Note:
    try:
        note = Note(*map(round, values))
    except (TypeError, ValueError, OverflowError):
        raise MotifbridgeError(f"a note is {quoted(values)}; use four numbers: pitch start duration velocity") from None
    for name, value, (low, high) in zip(Note._fields, note, _RANGES, strict=True):
        if not low <= value <= high:
            raise MotifbridgeError(f"a note at tick {note.start} has {name} {value}; use {low} to {high}")
    return note

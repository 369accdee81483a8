"""The file that a clip was read from, and choosing among its tracks."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..errors import MotifbridgeError, quoted
from ..instruments import GENERAL_MIDI
from ..roles import detect_roles, likeliest_tune
from ..roles.names import hint_of
from ..track import Role, Track
from .events import Events
from .lanes import Lane

_LISTED, _LISTED_EMPTY = 64, 8

Wanted = int | str | Sequence[int | str] | None  # names, roles, numbers from 1, or "all"


@dataclass(frozen=True, eq=False)
class Source:
    """Kept with the clip, so that writing can leave the rest of the file as it is."""

    events: Events
    lanes: tuple[Lane, ...]  # as --track counts them
    length: int  # the clip's, as read
    order: tuple[int | None, ...] = ()  # the lane of each of the clip's parts; None for one that the file lacks
    chosen: int = 0  # how many of the first parts were asked for; with none, part 0 is our guess

    @cached_property
    def _playing(self) -> list[Track]:
        return [lane.part for lane in self.lanes if lane.part.notes]

    @cached_property
    def roles(self) -> tuple[Role | None, ...]:
        """Of each lane. An empty one has a role only if its name or channel tells."""
        empty = [lane.part for lane in self.lanes[len(self._playing) :]]
        return (
            *detect_roles(self._playing),
            *(detect_roles([part])[0] if part.role or hint_of(part.name) else None for part in empty),
        )

    @property
    def tracks(self) -> tuple[Track, ...]:
        """The clip's, as they were read."""
        return tuple(Track() if index is None else self.lanes[index].part for index in self.order)

    def lane(self, part: int) -> Lane | None:
        index = self.order[part] if part < len(self.order) else None
        return None if index is None else self.lanes[index]

    def vacant(self, role: Role | None, taken: Sequence[int | None]) -> int | None:
        """An empty lane that the user has made for a part of this role."""
        empty = range(len(self._playing), len(self.lanes))
        return next((index for index in empty if role and self.roles[index] == role and index not in taken), None)

    def end(self, part: int) -> int:
        """The tick at which that part's track ends in the file."""
        return self.events.tick(self.events.ends[lane.track]) if (lane := self.lane(part)) else 0

    def choosing(self, wanted: Wanted) -> Source:
        """With those tracks as the first parts, and the others that have notes as context."""
        words = [] if wanted is None else [wanted] if isinstance(wanted, int | str) else wanted
        chosen = list(dict.fromkeys(index for word in words for index in self._find(word)))
        first: list[int | None] = [*chosen] or [
            likeliest_tune(self._playing) if self._playing else 0 if self.lanes else None
        ]
        order = (*first, *(index for index in range(len(self._playing)) if index not in first))
        return replace(self, order=order, chosen=len(chosen))

    def with_roles(self, roles: Sequence[Role | None]) -> Source:
        """States the roles of the first lanes."""
        pairs = zip(self.lanes, roles, strict=False)
        stated = [replace(lane, part=replace(lane.part, role=role or lane.part.role)) for lane, role in pairs]
        return replace(self, lanes=(*stated, *self.lanes[len(stated) :]))

    def _find(self, word: int | str) -> Sequence[int]:
        wanted = _plain(str(word))
        for labels in (
            [str(number) for number in range(1, len(self.lanes) + 1)],
            [_plain(lane.part.name) for lane in self.lanes],
            self.roles,
            [_plain(self._instrument(index)) for index in range(len(self.lanes))],
        ):
            if wanted and wanted in labels:
                return [labels.index(wanted)]
        if wanted == "all":
            return range(len(self._playing))
        raise MotifbridgeError(f"it has no track {quoted(word)}; give a number, name or role: {self.listing()}")

    def _instrument(self, index: int) -> str:
        program = self.lanes[index].part.instrument
        return "" if program is None or self.roles[index] == "drums" else GENERAL_MIDI[program]

    def title(self, index: int) -> str:
        """As in "2 'Lead' (melody, Flute)"."""
        part = self.lanes[index].part
        facts = (self.roles[index], self._instrument(index), None if part.notes else "empty")
        return f"{index + 1} {quoted(part.name)} ({', '.join(filter(None, facts))})"

    def listing(self) -> str:
        count = min(len(self.lanes), len(self._playing) + _LISTED_EMPTY, _LISTED)
        more = [f"and {len(self.lanes) - count} more"] * (count < len(self.lanes))
        return ", ".join([*map(self.title, range(count)), *more]) or "there are none"


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())

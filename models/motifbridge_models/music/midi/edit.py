"""Changes to a file's events, gathered and then applied at once."""

from dataclasses import replace

import numpy as np

from .events import META, ROW, Events, Row


class Edit:
    def __init__(self, events: Events) -> None:
        self.events = events
        self.bodies, self.ends = list(events.bodies), list(events.ends) or [0]
        self._is_kept = np.ones(len(events.rows), bool)
        self._early: list[Row] = []
        self._late: list[Row] = []

    def drop(self, rows: np.ndarray) -> None:
        self._is_kept[rows] = False

    def add(self, track: int, time: int, status: int, first: int, second: int = 0, *, early: bool = False) -> None:
        """After the file's own events of that time, or before them if `early`; otherwise in the order added."""
        (self._early if early else self._late).append((track, max(time, 0), status, first, second, 0))

    def add_meta(self, track: int, time: int, kind: int, body: bytes) -> None:
        self._early.append((track, max(time, 0), META, kind, 0, len(self.bodies)))
        self.bodies.append(body)

    def new_track(self) -> int:
        self.ends.append(0)
        return len(self.ends) - 1

    def applied(self) -> Events:
        rows = np.concatenate((np.array(self._early, ROW), self.events.rows[self._is_kept], np.array(self._late, ROW)))
        rows = rows[np.lexsort((rows["time"], rows["track"]))]
        return replace(self.events, rows=rows, bodies=self.bodies, ends=self.ends)

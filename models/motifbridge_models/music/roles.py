"""Tells what each part of a band does, from its notes, instrument and name."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from .meter import QUARTER
from .track import Role


class Part(Protocol):
    """A Track, or a corpus's lighter stand-in for one."""

    @property
    def array(self) -> np.ndarray: ...
    @property
    def role(self) -> Role | None: ...
    @property
    def instrument(self) -> int | None: ...
    @property
    def name(self) -> str: ...


def detect_roles(parts: Sequence[Part]) -> tuple[Role, ...]:
    """A part that states its role keeps it."""
    roles: list[Role] = []
    for part in parts:
        role = part.role or _by_texture(part.array)
        has_tune = "melody" in roles or any(other.role == "melody" for other in parts)
        roles.append("counter" if role == "melody" and has_tune and not part.role else role)
    return tuple(roles)


def _by_texture(notes: np.ndarray) -> Role:
    if not len(notes):
        return "melody"
    if len(notes) > 1.3 * len(np.unique(notes[:, 1] // (QUARTER // 8))):
        return "chords"
    return "bass" if np.median(notes[:, 0]) < 50 else "melody"

"""What a decoding step carries to the next, by name.

A model declares it once, as a NamedTuple that is generic in its arrays: numpy builds the first, and torch the rest.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from torch import Tensor

Array = TypeVar("Array")
State = TypeVar("State", bound=NamedTuple)


def read_state(kind: type[State], given: Mapping[str, object]) -> State:
    return kind._make(given[name] for name in kind._fields)


def next_state(state: NamedTuple) -> dict[str, Tensor]:
    """Under the names by which a runner feeds it back."""
    return {f"next_{name}": array for name, array in state._asdict().items()}

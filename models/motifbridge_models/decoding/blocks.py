"""Transformer pieces. Masks are additive, and a cache is passed in and handed back."""

from collections.abc import Sequence
from math import tau
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..runtime.batching import FORBIDDEN

Tensors = dict[str, Tensor]
Turn = tuple[Tensor, Tensor]  # cosines and sines, each [batch, 1, positions, head width]


class Memory(NamedTuple):
    keys: Tensor  # [batch, heads, head width, positions]
    values: Tensor  # [batch, heads, positions, head width]
    slot: Tensor | None = None  # [batch, 1, 1, 1]: in a cache, the oldest position, which the next one replaces


def barred(allowed: Tensor) -> Tensor:
    """An additive mask from zeros and ones, or from booleans."""
    return (1 - allowed.float()) * FORBIDDEN


def row_at(table: Tensor, index: Tensor) -> Tensor:
    """table [batch, n, width] at index [batch, positions, 1]."""
    return table.gather(1, index.expand(-1, -1, int(table.shape[-1])))  # `int` keeps a size out of a traced graph


def rows(table: Tensor, index: Tensor) -> Tensor:
    """table [batch, n, width] at index [batch, positions]."""
    return row_at(table, index[..., None])


class Rotary(nn.Module):
    """Rotary positions with chosen periods, so that attention can find "a bar ago" at any note density."""

    speeds: Tensor
    signs: Tensor

    def __init__(self, head_width: int, periods: Sequence[float]) -> None:
        super().__init__()
        speeds = torch.zeros(head_width // 2)  # pairs left at zero carry content alone
        speeds[: len(periods)] = tau / torch.tensor(periods[: len(speeds)])
        self.register_buffer("speeds", torch.cat([speeds, speeds]), persistent=False)
        self.register_buffer("signs", torch.ones(head_width).index_fill(0, torch.arange(len(speeds)), -1), False)

    def forward(self, clock: Tensor) -> Turn:
        angles = clock[:, None, :, None] * self.speeds
        return angles.cos(), angles.sin() * self.signs


class Heads(nn.Module):
    """Projects to several sets of heads, and turns the first `turned` sets."""

    swap: Tensor

    def __init__(self, width: int, heads: int, sets: int, turned: int) -> None:
        super().__init__()
        self.heads, self.head_width, self.turned, self.sets = heads, width // heads, turned, sets
        self.project = nn.Linear(width, sets * width, bias=False)
        self.register_buffer("swap", torch.eye(self.head_width).roll(self.head_width // 2, 0), persistent=False)

    def forward(self, x: Tensor, turn: Turn) -> list[Tensor]:
        """Each [batch, heads, positions, head width]."""
        turned = self.project(x).unflatten(2, (self.sets * self.heads, self.head_width)).transpose(1, 2)
        plain = []
        if self.turned < self.sets:
            turned, *plain = turned.split([self.turned * self.heads, *[self.heads] * (self.sets - self.turned)], dim=1)
        cos, sin = (part.to(turned.dtype) for part in turn)
        turned = turned * cos + turned @ self.swap * sin
        return [*(turned.split([self.heads] * self.turned, dim=1) if self.turned > 1 else [turned]), *plain]


def attend(queries: Tensor, own: Memory, mask: Tensor, memory: Memory | None = None) -> Tensor:
    """One softmax over `memory` and then `own`, which are never copied together. Returns [batch, positions, width]."""
    scores = queries @ own.keys
    if memory:
        scores = torch.cat([queries @ memory.keys, scores], dim=-1)
    weights = (scores + mask.to(scores.dtype)).softmax(dim=-1)
    if memory:
        remembered = memory.values.shape[2]
        mixed = weights[..., :remembered] @ memory.values + weights[..., remembered:] @ own.values
    else:
        mixed = weights @ own.values
    return mixed.transpose(1, 2).flatten(2)


class FeedForward(nn.Sequential):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__(
            nn.LayerNorm(width),
            nn.Linear(width, inner, bias=False),
            nn.GELU(),
            nn.Linear(inner, width, bias=False),
        )


class Block(nn.Module):
    """Attention over an optional encoder memory and the block's own positions, then a feed-forward layer."""

    def __init__(self, width: int, heads: int, inner: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.heads = Heads(width, heads, sets=3, turned=2)
        self.merge = nn.Linear(width, width, bias=False)
        self.feed_forward = FeedForward(width, inner)
        self.dropout = nn.Dropout(dropout)
        self.scale = (width // heads) ** -0.5

    def forward(
        self, x: Tensor, turn: Turn, mask: Tensor, memory: Memory | None = None, cache: Memory | None = None
    ) -> tuple[Tensor, Memory]:
        """With a `cache`, x is one new position, and it pushes the oldest out."""
        queries, keys, values = self.heads(self.norm(x), turn)
        own = extended(cache, Memory(keys.transpose(2, 3), values))
        x = x + self.dropout(self.merge(attend(queries * self.scale, own, mask, memory)))
        return x + self.dropout(self.feed_forward(x)), own


def extended(cache: Memory | None, new: Memory) -> Memory:
    """The cache is a ring: each key has been turned by its time, so attention does not mind their order."""
    if cache is None or cache.slot is None:
        return new
    heads, head_width = map(int, cache.keys.shape[1:3])
    keys = cache.keys.scatter(3, cache.slot.expand(-1, heads, head_width, -1), new.keys)
    return Memory(keys, cache.values.scatter(2, cache.slot.expand(-1, heads, -1, head_width), new.values), cache.slot)


def read_caches(state: Tensors, layers: int) -> tuple[Tensor, list[Memory]]:
    """The mask [batch, 1, 1, reach] once this step has joined the caches, and the caches."""
    slot = state["slot"]
    caches = [Memory(state[f"keys_{layer}"], state[f"values_{layer}"], slot) for layer in range(layers)]
    return state["seen"].scatter(3, slot, slot * 0.0), caches


def next_caches(mask: Tensor, caches: list[Memory]) -> Tensors:
    assert caches[0].slot is not None
    state = {"next_seen": mask, "next_slot": (caches[0].slot + 1).fmod(int(mask.shape[3]))}
    for layer, cache in enumerate(caches):
        state |= {f"next_keys_{layer}": cache.keys, f"next_values_{layer}": cache.values}
    return state


def embedding(classes: int, width: int, scale: float = 0.3) -> nn.Embedding:
    table = nn.Embedding(classes, width)
    nn.init.normal_(table.weight, std=scale)
    return table


class Fields(nn.Module):
    """The sum of one embedding for each column of an integer tensor."""

    offsets: Tensor

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.table = embedding(sum(sizes), width)
        self.register_buffer("offsets", torch.tensor([0, *sizes[:-1]]).cumsum(0), persistent=False)

    def forward(self, classes: Tensor) -> Tensor:
        if not self.training:
            return self.table(classes + self.offsets).sum(dim=-2)
        # The same sum without the large intermediate; it has no counterpart in an exported graph.
        flat = (classes + self.offsets).flatten(0, -2)
        return nn.functional.embedding_bag(flat, self.table.weight, mode="sum").unflatten(0, classes.shape[:-1])

"""An interpolated Kneser-Ney n-gram, as a baseline for likelihood."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import log

_DISCOUNT = 0.85

Tagged = Sequence[tuple[int, Hashable]]  # each symbol, with something known about it that is never backed off from


class NGram:
    def __init__(self, sequences: Sequence[Tagged], order: int, symbols: int) -> None:
        self.order, self.symbols = order, symbols
        self.counts: list[dict[tuple, Counter[int]]] = [defaultdict(Counter) for _ in range(order)]
        for sequence in sequences:
            for context, symbol in self._contexts(sequence):
                self.counts[-1][context][symbol] += 1
        for level in range(order - 1, 0, -1):  # a shorter context counts the longer ones that a symbol followed
            for context, followers in self.counts[level].items():
                self.counts[level - 1][context[:-1]].update(followers.keys())

    def _contexts(self, sequence: Tagged) -> list[tuple[tuple, int]]:
        history = [-1] * self.order + [symbol for symbol, _ in sequence]
        return [((tag, *history[i + 1 : i + self.order][::-1]), symbol) for i, (symbol, tag) in enumerate(sequence)]

    def loss(self, sequences: Sequence[Tagged]) -> float:
        """Nats a symbol."""
        losses = []
        for context, symbol in (pair for sequence in sequences for pair in self._contexts(sequence)):
            probability = 1 / self.symbols
            for level, counts in enumerate(self.counts):
                if followers := counts.get(context[: level + 1]):
                    kept = max(followers[symbol] - _DISCOUNT, 0)
                    probability = (kept + _DISCOUNT * len(followers) * probability) / followers.total()
            losses.append(-log(probability))
        return sum(losses) / len(losses)

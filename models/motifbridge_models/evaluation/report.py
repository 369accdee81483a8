"""What an evaluation is given, and the Markdown tables that it prints."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..runtime.runners import Runners
from ..training.corpora.song import Split


@dataclass(frozen=True)
class Setting:
    data: Path
    split: Split = "test"
    weights: Path | None = None
    limit: int | None = None
    device: str = "cpu"

    def runners(self, model: str) -> Runners:
        return Runners(self.device, weights={model: self.weights} if self.weights else None)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def __str__(self) -> str:
        cells = [[f"{value:.3f}" if isinstance(value, float) else str(value) for value in row] for row in self.rows]
        lines = [self.header, ["---"] * len(self.header), *cells]
        return "\n".join([self.title, "", *(f"| {' | '.join(line)} |" for line in lines)])

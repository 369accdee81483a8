"""The training loop of every model: bounded by time, resumable, on a CPU or CUDA."""

import io
import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from math import inf
from pathlib import Path
from random import Random

import numpy as np
import torch
from rich.console import Console
from rich.progress import BarColumn, Progress, TimeRemainingColumn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..decoding.blocks import Tensors
from ..music.errors import MotifbridgeError
from ..music.files import write_whole
from ..runtime.batching import Arrays
from ..runtime.weights import Weights
from .corpora.song import Split
from .muon import Muon
from .pieces import read_pieces, write_pieces
from .recipe import Recipe

log = logging.getLogger(__name__)

_WARM_UP_UPDATES = 60
_COOLING, _LAST_RATE = 0.7, 0.02  # over this last share of the budget, the learning rate falls to this share
_ADAM_BETAS = (0.9, 0.98)
_CHECKS = 20  # validations and checkpoints in one run
_NEW_WEIGHT_SCALE = 0.2
_ADAM_SHARE = 0.6  # of Muon's learning rate


@dataclass(frozen=True)
class Run:
    data: Path | None  # not needed once `out` holds the encoded songs
    out: Path
    minutes: float  # in all, over every resumption
    preset: str = "compact"
    device: str = "cpu"
    threads: int = 1  # on a GPU, all but one of them make batches
    seed: int = 0
    start_from: Path | None = None
    updates: int | None = None  # a second budget, for comparing runs on a machine whose speed varies

    @property
    def weights(self) -> Path:
        return self.out / "weights.safetensors"


@dataclass
class RunState:
    """How far a run has come."""

    preset: str
    seconds: float = 0.0
    updates: int = 0
    best_loss: float = inf
    best_updates: int = 0
    checks_since_best: int = 0


def encoded_pieces(recipe: Recipe, run: Run, split: Split) -> list[Arrays]:
    """Read from the corpora once, and then from the run's folder, which can travel to another machine."""
    path = run.out / f"{split}.npz"
    if not path.exists():
        if run.data is None:
            raise MotifbridgeError(f"{run.out} holds no encoded songs yet; give --data")
        log.info("encoding the %s songs", split)
        if not write_pieces(path, recipe.pieces(run.data, split)):
            raise MotifbridgeError(f"{run.data} has no songs for the {split} split; it needs more music")
    return read_pieces(path)


class _Updates(IterableDataset):
    """Each update's groups as tensors. Every process that draws them has its own random stream."""

    def __init__(self, recipe: Recipe, pieces: Sequence[Arrays], seed: list[int]) -> None:
        self.batches, self.pieces, self.seed = recipe.batches, pieces, seed

    def __iter__(self) -> Iterator[list[Tensors]]:
        worker = get_worker_info()
        rng = np.random.default_rng([*self.seed, worker.id] if worker else self.seed)
        return (list(map(_tensors, groups)) for groups in self.batches(self.pieces, rng))


def _tensors(group: Arrays) -> Tensors:
    return {name: torch.from_numpy(array) for name, array in group.items()}


class Trainer:
    def __init__(self, recipe: Recipe, run: Run) -> None:
        if run.preset not in recipe.presets:
            raise MotifbridgeError(f"preset is {run.preset!r}; use {' or '.join(recipe.presets)}")
        self.recipe, self.run = recipe, run
        cuda = run.device == "cuda"
        torch.set_num_threads(1 if cuda else run.threads)
        torch.manual_seed(run.seed)
        self.network = recipe.network(recipe.presets[run.preset]).to(run.device)
        self.state = RunState(run.preset)
        self.checkpoint = run.out / "checkpoint.pt"
        # bfloat16 is twice as fast where the processor has it, and far slower where it is emulated.
        self.half = torch.cuda.is_bf16_supported(False) if cuda else torch.cpu._is_avx512_bf16_supported()
        self.optimisers = _optimisers(self.network, recipe, self.half)
        if self.checkpoint.exists():
            self._resume()
        elif run.start_from:
            self._start_from(Weights.read(run.start_from))

    def _start_from(self, weights: Weights) -> None:
        """What an older network was padded with is zero, and learns only once it has small random values."""
        fresh = {name: tensor.cpu() for name, tensor in self.network.state_dict().items()}
        tensors = _tensors(self.recipe.grown(weights, {name: t.numpy() for name, t in fresh.items()}).tensors)
        for name, parameter in self.network.named_parameters():
            small = fresh[name] * (_NEW_WEIGHT_SCALE if parameter.ndim > 1 else 1)
            tensors[name] = torch.where(tensors[name] == 0, small, tensors[name])
        self.network.load_state_dict(tensors)

    def fit(self, training: Sequence[Arrays], validation: Sequence[Arrays]) -> float:
        """Trains until the time is spent, keeps the weights that validate best, and returns their loss."""
        state = self.state
        self.recipe.prime(self.network, training)
        held_out = self.recipe.batches(validation, np.random.default_rng(0))
        checks = [
            self._on_device(_tensors(group))
            for groups in islice(held_out, self.recipe.validation_updates)
            for group in groups
        ]
        updates = self._updates(training)
        if self.run.start_from and not state.updates:  # fine-tuning must never leave worse weights than it found
            self._check(checks, [])
        began, losses = time.monotonic() - state.seconds, []
        columns = ("{task.description}", BarColumn(), TimeRemainingColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("training", total=1)
            while (before := self._spent()) < 1 and state.checks_since_best < self.recipe.patience:
                losses.append(self._update(next(updates), before))
                state.seconds = time.monotonic() - began
                bar.update(task, completed=self._spent(), description=f"loss {np.mean(losses[-50:]):.3f}")
                often = self.recipe.check_every and state.updates % self.recipe.check_every == 0
                if often or int(before * _CHECKS) < int(self._spent() * _CHECKS):
                    self._check(checks, losses)
                    losses = []
        return state.best_loss

    def _updates(self, training: Sequence[Arrays]) -> Iterator[list[Tensors]]:
        workers = self.run.threads - 1 if self.run.device == "cuda" else 0
        stream = _Updates(self.recipe, training, [self.run.seed, self.state.updates])
        recent, rng = deque[list[Tensors]](maxlen=self.recipe.replayed), Random(self.run.seed)
        for groups in DataLoader(stream, batch_size=None, num_workers=workers, pin_memory=workers > 0):
            yield (on_device := list(map(self._on_device, groups)))
            recent.append(on_device)
            if recent:
                yield rng.choice(recent)

    def _on_device(self, group: Tensors) -> Tensors:
        return {name: tensor.to(self.run.device, non_blocking=True) for name, tensor in group.items()}

    def _spent(self) -> float:
        """The share of the budget that is used."""
        state, run = self.state, self.run
        return max(state.seconds / 60 / run.minutes if run.minutes else 1, state.updates / (run.updates or inf))

    def _loss(self, group: Tensors) -> torch.Tensor:
        with torch.autocast(self.run.device, torch.bfloat16, enabled=self.half and self.recipe.half_precision):
            return self.network.loss(group)

    def _update(self, groups: list[Tensors], spent: float) -> float:
        self.state.updates += 1
        rate = min(self.state.updates / _WARM_UP_UPDATES, 1, _LAST_RATE + (1 - spent) / _COOLING)
        total = 0.0
        for group in groups:
            loss = self._loss(group) / len(groups)
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * rate
            optimiser.step()
            optimiser.zero_grad()
        return total

    def _check(self, groups: list[Tensors], training_losses: list[float]) -> None:
        state = self.state
        self.network.eval()
        with torch.no_grad():
            loss = float(np.mean([self._loss(group).item() for group in groups]))
        self.network.train()
        trained = f"training {np.mean(training_losses):.3f}, " if training_losses else ""
        log.info("%.1f min, %d updates: %svalidation %.3f", state.seconds / 60, state.updates, trained, loss)
        state.checks_since_best += 1
        if loss < state.best_loss:
            state.best_loss, state.best_updates, state.checks_since_best = loss, state.updates, 0
            tensors = {name: tensor.cpu().numpy() for name, tensor in self.network.state_dict().items()}
            facts = asdict(state) | {
                "device": self.run.device,
                "threads": self.run.threads,
                "seed": self.run.seed,
            }
            Weights(tensors, asdict(self.network.config), facts).write(self.run.weights)
        buffer = io.BytesIO()
        parts = [part.state_dict() for part in (self.network, *self.optimisers)]
        torch.save({"parts": parts, "progression": asdict(state)}, buffer)
        write_whole(self.checkpoint, buffer.getvalue())

    def _resume(self) -> None:
        stored = torch.load(self.checkpoint, map_location=self.run.device, weights_only=True)
        self.state = RunState(**stored["progression"])
        if self.state.preset != self.run.preset:
            raise MotifbridgeError(f"{self.run.out} holds a {self.state.preset} run; choose another --out")
        for part, state in zip((self.network, *self.optimisers), stored["parts"], strict=True):
            part.load_state_dict(state)
        self.state.checks_since_best = 0
        log.info("resuming after %.1f min", self.state.seconds / 60)


def _optimisers(network: torch.nn.Module, recipe: Recipe, half: bool) -> list[torch.optim.Optimizer]:
    """Muon for the square-ish inner matrices, which it trains in far fewer updates; AdamW for the rest."""
    inner = [
        parameter
        for name, module in network.named_modules()
        if isinstance(module, torch.nn.Linear | torch.nn.GRU) and not name.endswith("_head")
        for parameter in module.parameters()
        if parameter.ndim == 2 and min(parameter.shape) >= 32
    ]
    rest = [parameter for parameter in network.parameters() if all(parameter is not other for other in inner)]
    rate, decay = recipe.learning_rate, recipe.weight_decay
    adam = partial(torch.optim.AdamW, betas=_ADAM_BETAS, fused=True)
    first: torch.optim.Optimizer = Muon(inner, rate, decay, torch.bfloat16 if half else torch.float32)
    if not recipe.muon:
        first = adam([{"params": inner}], rate * _ADAM_SHARE, weight_decay=decay)
    return [first, adam(rest, rate, weight_decay=decay / 5)]


def train(recipe: Recipe, run: Run) -> float:
    trainer = Trainer(recipe, run)
    run.out.mkdir(parents=True, exist_ok=True)
    return trainer.fit(encoded_pieces(recipe, run, "train"), encoded_pieces(recipe, run, "validation"))

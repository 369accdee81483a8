"""`check-cuda`: whether the GPU writes the CPU's notes, and which of them is faster here."""

from __future__ import annotations

import argparse
import time
from statistics import median
from typing import TYPE_CHECKING

from motifbridge_models.music.errors import MotifbridgeError

if TYPE_CHECKING:
    from motifbridge_models.music.take import Take
    from motifbridge_models.runtime.runners import Runners

    from ..job import Job

_TAKES = (1, 4, 16)
_RUNS, _PATIENCE_SECONDS = 3, 0.3  # a request that has taken this long in all is not timed again
# Two devices round differently, which now and then tips a close choice; the take then goes its own way.
_LEAST_SHARE_ALIKE = 0.9
_ROW = "{:24}{:>6}{:>7}{:>9}{:>9}{:>11}"


def add_check_cuda(parser: argparse.ArgumentParser) -> None:
    about = "torch-cpu runs the same code with no GPU"
    parser.add_argument("--device", choices=("cuda", "torch-cpu"), default="cuda", help=about)
    parser.set_defaults(run=run_check_cuda)


def run_check_cuda(args: argparse.Namespace) -> None:
    from motifbridge_models.runtime.device import choose_device
    from motifbridge_models.runtime.runners import Runners

    from ..setup.device import check_device
    from ..worker.warm_up import example_jobs, warm_up

    cpu, other = Runners(), Runners(choose_device("cuda") if args.device == "cuda" else args.device, strict=True)
    print(check_device().found)
    for runners in (cpu, other):
        began = time.perf_counter()
        warm_up(runners)
        print(f"{runners.device} warmed up in {time.perf_counter() - began:.1f} s", flush=True)
    print(_ROW.format("request", "takes", "alike", "CPU ms", "GPU ms", "first ms"))
    alike = compared = 0
    for job in (job for takes in _TAKES for job in example_jobs(takes)):
        (expected, cpu_ms), (found, gpu_ms) = _timed(job, cpu), _timed(job, other)
        same = sum(ours.parts == theirs.parts for ours, theirs in zip(expected, found, strict=False))
        alike, compared = alike + same, compared + len(expected)
        name = job.operation + (", temperature 0" if job.ask.temperature == 0 else "")
        times = (f"{ms:.0f}" for ms in (median(cpu_ms), median(gpu_ms), gpu_ms[0]))
        print(_ROW.format(name, len(expected), same, *times), flush=True)
    print(f"{alike} of {compared} takes are the same, note for note")
    if alike < _LEAST_SHARE_ALIKE * compared:
        raise MotifbridgeError("the GPU does not write what the CPU does; use --device cpu")


def _timed(job: Job, runners: Runners) -> tuple[list[Take], list[float]]:
    """The takes, and the milliseconds of each run."""
    seconds: list[float] = []
    while len(seconds) < _RUNS and sum(seconds) < _PATIENCE_SECONDS:
        began = time.perf_counter()
        takes = job.run(runners)
        seconds.append(time.perf_counter() - began)
    return takes, [1000 * each for each in seconds]

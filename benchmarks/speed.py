"""Times every operation through OSC, Python and the command line, beside the baseline in the same run."""

import argparse
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import motifbridge
from benchmarks.jobs import JOBS, Timed, real_jobs
from benchmarks.memory import resident_megabytes
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from motifbridge_models.evaluation.report import Table
from motifbridge_models.runtime.device import choose_device

_SECONDS_A_CELL = 3


def milliseconds(prepare: Callable[[int], Callable[[], object]], repeats: int) -> list[float]:
    """`prepare` makes the call for one seed, and is not timed. Slow jobs get fewer repeats."""
    times: list[float] = []
    while len(times) < 3 or (len(times) < repeats and sum(times) < 1000 * _SECONDS_A_CELL):
        call, began = prepare(len(times)), time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - began))
    return times


def command(*arguments: object) -> Callable[[], object]:
    line = [sys.executable, "-m", "motifbridge", *map(str, arguments)]
    return lambda: subprocess.run(line, check=True, capture_output=True)


def row(job: Timed, client: Client, device: str, repeats: int, folder: Path, baseline: float) -> list[object]:
    def osc(seed: int) -> Callable[[], object]:
        clip = job.clip(seed)
        return lambda: client.request(job.operation, clip, seed=seed, **job.parameters)

    def python(seed: int) -> Callable[[], object]:
        clip = job.clip(seed)
        return lambda: getattr(motifbridge, job.operation)(clip, seed=seed, **job.parameters)

    def shell(seed: int) -> Callable[[], object]:
        job.clip(seed).write(folder / "in.mid", overwrite=True)
        options = [word for name, value in job.parameters.items() for word in (f"--{name}", value)]
        return command(job.operation, folder / "in.mid", "-o", folder, "--device", device, *options)

    python(0)()
    over_osc = milliseconds(osc, repeats)
    cells = [
        median(over_osc),
        np.percentile(over_osc, 99),
        median(milliseconds(python, repeats)),
        median(milliseconds(shell, 3)),
    ]
    return [
        job.name,
        *(f"{cell:.1f}" if cell < 100 else f"{cell:.0f}" for cell in cells),
        f"{baseline / cells[0]:.1f}",
        job.target or "-",
    ]


def processor() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    return f"{name[1]}, {'with' if 'avx512f' in text else 'without'} AVX-512" if name else platform.processor()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--jobs", type=int, help="only the first few")
    parser.add_argument("--data", type=Path, help="the folder that holds lakh/, to time real songs too")
    args = parser.parse_args()
    jobs = [*JOBS[:3], *(real_jobs(args.data) if args.data else ()), *JOBS[3:]][: args.jobs]
    device = choose_device(args.device)
    from benchmarks.baseline import baseline_seconds

    baseline = 1000 * median(baseline_seconds(device))
    motifbridge.use_device(device)
    with spawned_server("--midi", "none", "--device", device) as first, Client(port=first.port) as client:
        client.control("status")  # a first start compiles Python's files, and is not what is timed

    began = time.perf_counter()
    with spawned_server("--midi", "none", "--device", device) as server, Client(port=server.port) as client:
        client.request("inpaint", JOBS[0].clip(0), **JOBS[0].parameters)
        start, warm = time.perf_counter() - began, resident_megabytes(server.process.pid)
        with TemporaryDirectory() as folder:
            rows = [row(job, client, device, args.repeats, Path(folder), baseline) for job in jobs]
        after = resident_megabytes(server.process.pid)
    header = ["Job", "OSC", "OSC, 99th percentile", "Python", "Command", "Times the baseline", "Target"]
    print(Table(f"Median milliseconds on {device} ({processor()}); the baseline takes {baseline:.0f}", header, rows))
    helping = median(milliseconds(lambda _: command("--help"), 9))
    print(f"\nFirst answer {start:.2f} s after starting; --help takes {helping:.0f} ms.")
    print(f"Server and worker hold {warm:.0f} MB when warm, and {after:.0f} MB after all of the above.")


if __name__ == "__main__":
    main()

"""An evolving loop at 128 bpm on a private JACK server, while another client keeps the models busy.

An independent JACK client records it. Times are JACK's frames, which is what a DAW on JACK goes by.
"""

import argparse
import os
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise, takewhile

import numpy as np

from benchmarks.jobs import REFERENCE
from benchmarks.memory import resident_megabytes
from motifbridge.examples import PIANO
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from tests.support.jack import RATE, Probe, running_jackd, wait_until

TEMPO, BARS = 128, 4
SIXTEENTH = RATE * 60 / TEMPO / 4


def keep_busy(port: int, until: float) -> int:
    with Client(port=port) as client:
        seeds = takewhile(lambda _: time.monotonic() < until, count())
        return len([client.request("inpaint", REFERENCE.clip(seed), gap="4-5", takes=8).id for seed in seeds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--busy-minutes", type=float, default=2, help="for how long generation runs flat out")
    args = parser.parse_args()
    os.environ.update(JACK_DEFAULT_SERVER=f"motifbridge-benchmark-{os.getpid()}", JACK_NO_AUDIO_RESERVATION="1")
    with running_jackd(256), spawned_server("--midi", "jack") as server, Client(port=server.port) as client:
        client.control("status")
        with Probe("motifbridge:out") as probe, ThreadPoolExecutor() as pool:
            client.request("evolve", PIANO.excerpt(1, BARS), gap="3-4", drift=1, tempo=TEMPO)
            began, memory = probe.frame, []
            busy = pool.submit(keep_busy, server.port, time.monotonic() + 60 * args.busy_minutes)
            for fifth in range(1, 6):
                wait_until(lambda end=began + RATE * 12 * args.minutes * fifth: probe.frame > end, 120 * args.minutes)
                memory.append(round(resident_megabytes(server.process.pid)))
            client.control("stop")
            time.sleep(0.5)

    strikes = probe.strikes()
    places = (np.array([frame for frame, _, _ in strikes]) - strikes[0][0]) / SIXTEENTH
    errors = np.abs(places - places.round()) * SIXTEENTH / RATE * 1000
    passes: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for place, (_, pitch, _) in zip(places.round().astype(int).tolist(), strikes, strict=True):
        passes[place // (16 * BARS)].append((place % (16 * BARS), pitch))
    whole = [tuple(passes[number]) for number in range(max(passes))]
    print(f"{len(strikes)} notes, beside {busy.result()} other requests")
    print(f"Within 1 ms of their place: {(errors <= 1).mean():.2%}; the worst is {errors.max():.3f} ms off")
    print(f"{len(whole)} passes, of which {len(set(whole))} differ")
    print(f"Passes like the one before: {sum(a == b for a, b in pairwise(whole))}")
    print(f"Silent bars: {sum(BARS - len({place // 16 for place, _ in each}) for each in whole)}")
    print(f"Hanging notes: {len(probe.hanging())}")
    print(f"Notes a pass: {len(whole[0])} in the original, {min(map(len, whole))} to {max(map(len, whole))} since")
    print(f"MB after each fifth of the run: {memory}")


if __name__ == "__main__":
    main()

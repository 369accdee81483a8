"""Four UDP clients send mixed requests to our own server on loopback: a tenth bad, some chunks lost or doubled."""

import argparse
import socket
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

from benchmarks.jobs import wandering
from benchmarks.memory import resident_megabytes
from motifbridge.osc.client import Client
from motifbridge.osc.packets import decode, encode
from motifbridge.osc.spawn import spawned_server
from motifbridge.osc.wire import named, note_chunks

CLIENTS, IN_FLIGHT = 4, 8
GOOD = [
    *[("inpaint", (8, 8), {"gap": "4"})] * 3,
    *[("vary", (1, 8), {"takes": 2})] * 3,
    ("extend", (4, 4), {"bars": 1}),
    ("analyze", (16, 8), {}),
    ("develop", (1, 4), {"bars": 4}),
    ("compose", (0, 1), {"prompt": "calm 温柔", "bars": 2}),
    ("folk", (0, 1), {"bars": 4}),
]
BAD = [
    ("inpaint", (8, 8), {"gap": "99"}),
    ("vary", (1, 8), {"key": "H"}),
    ("nothing", (1, 8), {}),
    ("folk", (0, 1), {"x": 1}),
]


def request(id: str, rng: Random) -> tuple[list[bytes], str]:
    """Its packets, and the outcome that it must get."""
    bad = rng.random() < 0.1
    name, size, parameters = rng.choice(BAD if bad else GOOD)
    chunks = note_chunks(id, 0, 0, enumerate(wandering(*size)(rng.randrange(10**6)).parts))
    head, expected = named(f"/{name}", [id], {**parameters, "chunks": len(chunks)}), "invalid" if bad else "done"
    if bad and rng.random() < 0.2:
        return [encode("/vary", [id, "takes", 2])[:-2]], expected
    if chunks and not bad and rng.random() < 0.02:
        chunks, expected = chunks[1:], "incomplete"
    packets = [*chunks, *chunks[: rng.random() < 0.1], head]
    rng.shuffle(packets)
    return packets, expected


def converse(client: int, port: int, count: int, progress: list[int]) -> Counter[str]:
    rng, expected, outcomes = Random(client), {}, defaultdict(list)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp, suppress(TimeoutError):
        udp.connect(("127.0.0.1", port))
        while True:
            while len(expected) < count and len(expected) - len(outcomes) < IN_FLIGHT:
                packets, expected[id] = request(id := f"{client}-{len(expected)}", rng)
                for packet in packets:
                    udp.send(packet)
            udp.settimeout(3 if len(outcomes) == count else 60)  # at the end, it waits for any second outcome
            for address, (id, *rest) in decode(udp.recv(2**16)):
                if address in ("/done", "/error"):
                    outcomes[id].append("done" if address == "/done" else rest[0])
                    progress[client] = len(outcomes)
    return Counter(wanted if outcomes[id] == [wanted] else f"WRONG {outcomes[id]}" for id, wanted in expected.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    total = parser.parse_args().requests
    with spawned_server("--midi", "none") as server, Client(port=server.port) as client, ThreadPoolExecutor() as pool:
        client.control("status")
        progress, memory = [0] * CLIENTS, {}
        talks = [pool.submit(converse, n, server.port, total // CLIENTS, progress) for n in range(CLIENTS)]
        while not all(talk.done() for talk in talks):
            memory.setdefault(sum(progress) * 5 // total * total // 5, resident_megabytes(server.process.pid))
            time.sleep(0.2)
    outcomes = sum((talk.result() for talk in talks), Counter())
    print("Requests with exactly the one right outcome, by outcome:", dict(outcomes))
    print("MB after so many requests:", {done: round(size) for done, size in memory.items()})
    raise SystemExit(any(name.startswith("WRONG") for name in outcomes))


if __name__ == "__main__":
    main()

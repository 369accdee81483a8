"""How far from the grid are notes that follow Ardour's MIDI clock through tempo changes?

From the repository's root: python -m benchmarks.ardour_clock

Ardour 7.3's clock ignores tempo markers, so the session's tempo is changed while it rolls. That would also move what
the session had recorded. So one headless Ardour sends clock to `in`, and a second records a loop of sixteenths from
`out`. The grid is every sixth clock, as a separate JACK client hears it.
"""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from motifbridge import Clip, Note
from motifbridge.osc.client import Client
from motifbridge.osc.spawn import spawned_server
from motifbridge.perform.midi_clock import CLOCK
from tests.daw_templates.ardour.rig import headless, record, stop
from tests.support.jack import RATE, Probe, running_jackd, wait_until

TARGET_MS = 10
TEMPOS = (120, 140, 100, 128, 96, 132, 110)
STEPS, CLOCKS_PER_STEP = 16, 6
LOWEST = 48  # each step of the bar has its own pitch, so a note says where it belongs
LOOP = Clip([Note(LOWEST + step, 240 * step, 120, 100) for step in range(STEPS)])
RECORDER_TICKS_PER_MS = 1920 * 120 / 60_000
CLOCK_PORT = "leader:MIDI Clock out"


def perform(tempos: list[float], steps: int, period: int, home: Path) -> tuple[list[float], list[tuple[int, float]]]:
    """The grid in milliseconds, and each recorded note's step in the bar and time, from another zero."""
    with ExitStack() as stack:
        stack.enter_context(running_jackd(period))
        server = stack.enter_context(spawned_server("--midi", "jack"))
        client = stack.enter_context(Client(port=server.port))
        client.control("status")
        leader, recorder = (
            stack.enter_context(headless(home / name, server.port, "JACK", name)) for name in ("leader", "recorder")
        )
        leader.run("ARDOUR.config():set_send_midi_clock(true)")
        probe = stack.enter_context(Probe(CLOCK_PORT))
        probe.client.connect(CLOCK_PORT, "motifbridge:in")
        record(recorder, "loop", "motifbridge:out")

        def clocks() -> list[float]:
            return [1000 * frame / RATE for frame, message in probe.heard[0] if message[0] == CLOCK]

        for index, tempo in enumerate(tempos):
            change = f"map:set_tempo(Temporal.Tempo({tempo}, {tempo}, 4), rig.at(0))"
            leader.run(f"rig.change_map(function(map) {change} end)")
            if index == 0:
                leader.run("Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)")
                wait_until(lambda: len(clocks()) > CLOCKS_PER_STEP)
                client.request("evolve", LOOP, hold=True, quantize="bar")
            # Each change falls at another point between two notes; the later, the less warning there is.
            until = (index + 1) * steps * CLOCKS_PER_STEP + index % CLOCKS_PER_STEP
            wait_until(lambda until=until: len(clocks()) > until, 120)
        client.control("stop")
        stop(recorder, "loop")
        notes = sorted(recorder.sounding("loop"), key=lambda note: note[1])
        return clocks()[::CLOCKS_PER_STEP], [
            (pitch - LOWEST, tick / RECORDER_TICKS_PER_MS) for pitch, tick, *_ in notes
        ]


def lateness(grid: list[float], notes: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """Each note's step from the song's start, and its time less that step's. The loop starts in bar 2."""
    zero = notes[0][1] - grid[STEPS + notes[0][0]]
    places = (min(range(step, len(grid), STEPS), key=lambda n: abs(ms - zero - grid[n])) for step, ms in notes)
    return [(place, ms - grid[place]) for place, (_, ms) in zip(places, notes, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tempos", type=float, nargs="+", default=TEMPOS, help="in turn, each a sudden change")
    parser.add_argument("--bars", type=int, choices=range(2, 17), default=2, metavar="N", help="at each tempo")
    parser.add_argument("--period", type=int, default=256, help="JACK's, in frames at 48 kHz")
    args = parser.parse_args()
    steps = args.bars * STEPS
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            MOTIFBRIDGE_HOME=home,
            JACK_DEFAULT_SERVER=f"motifbridge-benchmark-{os.getpid()}",
            JACK_NO_START_SERVER="1",
            JACK_NO_AUDIO_RESERVATION="1",
        )
        grid, notes = perform(args.tempos, steps, args.period, Path(home))

    due = range(STEPS, steps * len(args.tempos))
    errors = [(place, late) for place, late in lateness(grid, notes) if place in due]
    offset, heard = median(late for _, late in errors), {place for place, _ in errors}
    missing, doubled = len(due) - len(heard), len(errors) - len(heard)
    print(f"JACK period {args.period}; {len(errors)} notes, {missing} missing, {doubled} doubled")
    print("Milliseconds from the grid, after one fixed offset:\n  tempo   clock  median   worst  at beat")
    for index, tempo in enumerate(args.tempos):
        rows = [(abs(late - offset), place) for place, late in errors if place // steps == index]
        (size, place), last = max(rows), (index + 1) * steps
        clock = 60_000 / (grid[last] - grid[last - 4])  # shows that the change reached the clock
        print(f"{tempo:7g} {clock:7.1f} {median(size for size, _ in rows):7.2f} {size:7.2f} {place / 4:8g}")
    worst = max(abs(late - offset) for _, late in errors)
    met = worst <= TARGET_MS and not missing and not doubled
    print(f"Worst {worst:.2f} ms; the target of {TARGET_MS} ms is {'met' if met else 'MISSED'}.")
    sys.exit(not met)


if __name__ == "__main__":
    main()

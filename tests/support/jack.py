"""A private JACK server, and an independent client that plays into ports and records them."""

import os
import shutil
import subprocess
import time
from collections import deque
from contextlib import contextmanager, suppress

import pytest

RATE = 48_000


def need(program):
    """In CI a missing program is a failure; elsewhere its tests are skipped."""
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


@contextmanager
def running_jackd(period=512):
    """Named by JACK_DEFAULT_SERVER. Synchronous, so that a busy machine delays a period and does not drop it."""
    need("jackd")
    name = os.environ["JACK_DEFAULT_SERVER"]
    command = ["jackd", "-n", name, "-r", "-S", "-t", "2000", "-d", "dummy", "-r", str(RATE), "-p", str(period)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        subprocess.run(["jack_wait", "-w", "-t", "20"], check=True, capture_output=True)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()


class Probe:
    """`heard[n]` holds (frame, message) for the nth port listened to."""

    def __init__(self, *sources, into=None):
        import jack

        self.client = jack.Client("probe", no_start_server=True)
        self.inputs = [self.client.midi_inports.register(f"in{n}") for n in range(len(sources))]
        self.output = self.client.midi_outports.register("out")
        self.heard, self.due, self.frame = [[] for _ in sources], deque(), 0
        self.client.set_process_callback(self._process)
        self.client.activate()
        for source, port in zip(sources, self.inputs, strict=True):
            self.client.connect(source, port)
        if into:
            self.client.connect(self.output, into)
        wait_until(lambda: self.frame)
        first = self.frame
        wait_until(lambda: self.frame > first + 2048)  # connections take effect a period later

    def _process(self, frames):
        self.frame = self.client.last_frame_time
        for heard, port in zip(self.heard, self.inputs, strict=True):
            heard += [(self.frame + offset, bytes(data)) for offset, data in port.incoming_midi_events()]
        self.output.clear_buffer()
        while self.due and self.due[0][0] < self.frame + frames:
            frame, message = self.due.popleft()
            self.output.write_midi_event(max(frame - self.frame, 0), message)

    def send(self, timed):
        """Takes (seconds from a moment just ahead, message) pairs, and returns that moment's frame."""
        start = self.frame + RATE // 10
        self.due.extend((start + round(seconds * RATE), bytes(data)) for seconds, data in sorted(timed))
        return start

    def strikes(self, port=0):
        return [(frame, data[1], data[2]) for frame, data in self.heard[port] if data[0] & 0xF0 == 0x90]

    def hanging(self):
        sounding = set()
        for port, heard in enumerate(self.heard):
            for _, data in list(heard):
                if data[0] & 0xE0 == 0x80:
                    (sounding.add if data[0] & 0x10 else sounding.discard)((port, data[0] & 0x0F, data[1]))
        return sounding

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.deactivate()
        self.client.close()

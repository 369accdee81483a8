"""What passes between the server and its own child process: pickles, each behind its length."""

import pickle
from typing import Any

HEADER = 4
WARM_UP = 0  # the number of an answer that names the device: the first, and any after the device changes


def framed(message: tuple[Any, ...]) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER) + data

"""What passes between the server and its own child process: pickles, each behind its length."""

import pickle

HEADER = 4
WARM_UP = 0  # the number of an answer that names the device: the first, and any after the device changes


def framed(message: tuple[int, object]) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER) + data

from pathlib import Path

from tests.support.jack import wait_until


def worker_of(server):
    pid = server.process.pid
    return int(wait_until(lambda: Path(f"/proc/{pid}/task/{pid}/children").read_text().split())[0])


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False

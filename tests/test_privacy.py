"""Nothing leaves the machine, and no library keeps a record to send later."""

import os
import re
import subprocess
import sys

import pytest

from tests.support.jack import need

TAKE = "import motifbridge; motifbridge.folk(bars=4, voices=1)"


@pytest.fixture
def stranger(tmp_path):
    """A producer's environment: an empty home, and none of the variables by which libraries spot a build server."""
    (home := tmp_path / "home").mkdir()
    kept = {name: value for name, value in os.environ.items() if name == "PATH" or name.startswith("JACK_")}
    return kept | {"HOME": str(home), "TMPDIR": str(home)}


def left_in(home):
    files = (path.relative_to(home) for path in home.rglob("*") if path.is_file())
    return [path for path in files if "motifbridge" not in str(path)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs strace")
@pytest.mark.parametrize("door", [("-m", "motifbridge", "demo"), ("-c", TAKE)], ids=["demo", "python"])
def test_no_connection_goes_beyond_loopback_and_no_record_is_left(door, stranger, tmp_path):
    need("strace")
    watch = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=connect,sendto,sendmsg,sendmmsg", "-o", "calls"]
    subprocess.run([*watch, sys.executable, *door], cwd=tmp_path, env=stranger, check=True, capture_output=True)
    calls = (tmp_path / "calls").read_text()
    reached = set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', calls))
    assert reached == ({"127.0.0.1"} if "demo" in door else set())
    assert "htons(53)" not in calls  # a name looked up through a local resolver
    assert left_in(tmp_path / "home") == []


def test_reports_stop_before_the_first_model_when_the_host_loaded_onnx_runtime_first(stranger):
    host = f"""
import onnxruntime
onnxruntime.disable_telemetry_events = lambda: print("off")
class Session(onnxruntime.InferenceSession):
    def __init__(self, *arguments, **options):
        print("model")
        super().__init__(*arguments, **options)
onnxruntime.InferenceSession = Session
{TAKE}
"""
    quiet = stranger | {"ORT_DISABLE_TELEMETRY": "1"}  # so that this host itself reports nothing
    done = subprocess.run([sys.executable, "-c", host], env=quiet, check=True, capture_output=True, text=True)
    assert done.stdout.split()[:2] == ["off", "model"]

"""An NVIDIA driver and its torch are stand-ins here."""

import configparser
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from motifbridge import MotifbridgeError
from motifbridge.cli import check_cuda
from motifbridge.setup import device, extras
from motifbridge_models.runtime import device as choice
from motifbridge_models.runtime.torch_runner import TorchRunner


@pytest.fixture
def driver(monkeypatch):
    for module in (device, choice):
        monkeypatch.setattr(module, "has_nvidia_driver", lambda: True)


def no_kernels(*_, **__):
    raise RuntimeError("CUDA error: no kernel image is available\nmore")


@pytest.mark.parametrize(
    ("built_for", "available", "ones", "level", "words"),
    [
        ("13.0", True, lambda *shape, device: np.ones(shape), "ok", "CUDA, on a card"),
        ("13.0", True, no_kernels, "note", "no kernel image is available)"),
        (None, False, None, "note", "--torch-backend auto --reinstall-package torch torch"),
        ("13.0", False, None, "note", "update the driver"),
    ],
)
def test_an_idle_nvidia_card_is_explained(driver, monkeypatch, built_for, available, ones, level, words):
    cuda = SimpleNamespace(is_available=lambda: available, get_device_name=lambda: "a card")
    torch = SimpleNamespace(__version__="2.13.0", version=SimpleNamespace(cuda=built_for), cuda=cuda, ones=ones)
    monkeypatch.setitem(sys.modules, "torch", torch)
    finding = device.check_device()
    assert finding.level == level and words in finding.found + finding.fix


@pytest.mark.parametrize("failure", ["OSError('[WinError 126] fbgemm.dll')", "ModuleNotFoundError(name='torch')"])
def test_without_a_working_torch_the_cpu_is_used(driver, monkeypatch, tmp_path, failure):
    (tmp_path / "torch.py").write_text(f"raise {failure}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "torch")
    assert choice.choose_device("auto") == "cpu"
    with pytest.raises(MotifbridgeError, match=r"torch does not load|`cuda` extra"):
        choice.choose_device("cuda")
    assert "--torch-backend auto" in device.check_device().fix


def without(module, *arguments):
    program = f"import sys; sys.modules[{module!r}] = None; from motifbridge.cli.main import main; main()"
    return subprocess.run([sys.executable, "-c", program, *map(str, arguments)], capture_output=True, text=True)


def test_training_without_torch_gives_the_command(tmp_path):
    said = without("torch", "train", "inpaint", "--from", tmp_path, "--style", "mine").stderr
    assert "`train` extra" in said and extras.install_command("train") in said and "Traceback" not in said


def test_the_doctor_fails_when_onnx_runtime_does_not_load(held_port):
    done = without("onnxruntime", "doctor", "--port", held_port, "--midi", "none")
    assert "FAIL  takes: ONNX Runtime does not load" in done.stdout and "takes" in done.stderr


def test_the_extras_are_those_of_the_package():
    (config := configparser.ConfigParser()).read(Path(__file__).parents[2] / "setup.cfg")
    for extra, packages in extras.EXTRAS.items():
        assert tuple(re.findall(r"^[\w-]+", config["options.extras_require"][extra], re.MULTILINE)) == packages


def test_check_cuda_passes_a_device_that_agrees_and_fails_one_that_does_not(command, monkeypatch):
    from motifbridge.worker import warm_up

    folk = [example for example in warm_up.EXAMPLES if example.operation == "folk"][:1]
    monkeypatch.setattr(warm_up, "EXAMPLES", folk)
    monkeypatch.setattr(check_cuda, "_TAKES", (3,))
    said, failure = command("check-cuda", "--device", "torch-cpu")
    assert failure is None and "3 of 3 takes are the same" in said
    right = TorchRunner._run
    monkeypatch.setattr(TorchRunner, "_run", lambda *given: {name: -out for name, out in right(*given).items()})
    assert "does not write what the CPU does" in command("check-cuda", "--device", "torch-cpu")[1]

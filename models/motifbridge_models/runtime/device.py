"""Choosing between the CPU and CUDA."""

from ctypes import CDLL
from sys import platform

from ..music.errors import MotifbridgeError


def has_nvidia_driver() -> bool:
    try:
        CDLL("nvcuda.dll" if platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def choose_device(wanted: str) -> str:
    """ "cpu" or "cuda". Without a driver the answer comes with no torch import, which takes seconds."""
    if wanted != "cpu" and has_nvidia_driver():
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if wanted == "cuda":
        raise MotifbridgeError("device is cuda, but torch finds no NVIDIA GPU here; use --device cpu")
    return "cpu"

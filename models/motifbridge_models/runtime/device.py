"""Choosing between the CPU and CUDA."""

import logging
from ctypes import CDLL
from sys import platform

from ..music.errors import MotifbridgeError

log = logging.getLogger(__name__)


def has_nvidia_driver() -> bool:
    try:
        CDLL("nvcuda.dll" if platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def _why_not_cuda() -> str:
    """Empty if it can be used. Without a driver the answer comes with no torch import, which takes seconds."""
    if not has_nvidia_driver():
        return "there is no NVIDIA GPU here"
    try:
        import torch
    except ModuleNotFoundError:
        return "the `cuda` extra is not installed (`motifbridge doctor` gives the command)"
    except (ImportError, OSError) as error:  # on Windows, a DLL that fails to load
        log.warning("torch does not load: %s", error)
        return "torch does not load"
    return "" if torch.cuda.is_available() else "torch finds no NVIDIA GPU (`motifbridge doctor` says why)"


def choose_device(wanted: str) -> str:
    """Gives "cpu" or "cuda", for either of those or "auto"."""
    if wanted == "cpu":
        return "cpu"
    if (reason := _why_not_cuda()) and wanted == "cuda":
        raise MotifbridgeError(f"device is cuda, but {reason}; use --device cpu")
    return "cpu" if reason else "cuda"

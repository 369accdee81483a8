"""The doctor's checks of what computes: a real take on the CPU, the NVIDIA card, and training."""

from importlib.util import find_spec

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.runtime.device import has_nvidia_driver
from motifbridge_models.runtime.runners import Runners

from ..worker.warm_up import example_jobs
from .extras import install_command
from .finding import Finding

_UPDATE = "update the driver, and check that nvidia-smi lists the card"


def check_takes() -> Finding:
    """Every operation's example, on the CPU, which a failing GPU falls back on too."""
    runners = Runners()
    try:
        takes = [take for job in example_jobs() for take in job.run(runners) if take.parts]
    except MotifbridgeError as error:
        found, _, fix = str(error).rpartition("; ") if error.code == "install" else (str(error), "", "")
        return Finding("FAIL", "takes", found, fix or "install Motifbridge again")
    except Exception as error:  # whatever a broken library raises
        return Finding("FAIL", "takes", repr(error), "install Motifbridge again")
    notes = sum(len(part) for take in takes for part in take.parts.values())
    return Finding("ok", "takes", f"made {len(takes)} on the CPU, with {notes} notes")


def check_device() -> Finding:
    if not has_nvidia_driver():
        return Finding("ok", "device", "CPU (there is no NVIDIA driver)")
    try:
        import torch
    except ModuleNotFoundError:
        return _idle("the `cuda` extra is not installed", install_command("cuda"))
    except (ImportError, OSError) as error:
        return _idle(f"torch does not load ({error})", install_command("cuda", replace_torch=True))
    if not torch.version.cuda:
        return _idle("this torch was built without CUDA", install_command("cuda", replace_torch=True))
    if not torch.cuda.is_available():
        return _idle(f"torch finds no card for CUDA {torch.version.cuda}", _UPDATE)
    try:  # a card that is too old or too new for this torch is still "available"
        square = torch.ones(8, 8, device="cuda")
        (square @ square).sum().item()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        return _idle(f"it cannot run torch's kernels ({cause})", install_command("cuda", replace_torch=True))
    return Finding("ok", "device", f"CUDA, on {torch.cuda.get_device_name()}, with torch {torch.__version__}")


def _idle(cause: str, fix: str) -> Finding:
    return Finding("note", "device", f"CPU: the NVIDIA card is idle, because {cause}", fix)


def check_training() -> Finding:
    if find_spec("torch"):
        return Finding("ok", "training", "torch is installed, so you can train styles")
    return Finding(
        "note", "training", "styles play, but training one needs the `train` extra", install_command("train")
    )

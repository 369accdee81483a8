"""The optional parts of an install, and the command that adds one to this Python."""

import shlex
import shutil
import sys
from importlib.util import find_spec

# As in setup.cfg. They are named one by one, since a package index has no `motifbridge` of ours to ask for.
EXTRAS = {
    "cuda": ("torch",),
    "train": ("torch", "onnx", "partitura", "scikit-learn", "symusic", "transformers"),
    "plot": ("matplotlib",),
}
_DISTRIBUTIONS = {"sklearn": "scikit-learn"}


def extra_for(module: str) -> str | None:
    """The extra that a command needs when it fails to import this module."""
    package = module.partition(".")[0]
    return next((name for name in ("train", "plot") if _DISTRIBUTIONS.get(package, package) in EXTRAS[name]), None)


def install_command(extra: str, replace_torch: bool = False) -> str:
    """Through uv, which picks the build of torch that suits the driver. pip would give Windows one without CUDA."""
    python = f'"{sys.executable}"' if sys.platform == "win32" else shlex.quote(sys.executable)
    options = ["--torch-backend auto"] * ("torch" in EXTRAS[extra]) + ["--reinstall-package torch"] * replace_torch
    command = " ".join(["uv pip install --python", python, *options, *EXTRAS[extra]])
    if shutil.which("uv") or not find_spec("pip"):  # an environment without pip was made by uv
        return command
    run = sys.executable if sys.platform == "win32" and " " not in sys.executable else python
    run = f"& {run}" if run.startswith('"') else run  # PowerShell takes a quoted path for text
    return f"{run} -m pip install uv\n{run} -m {command}"

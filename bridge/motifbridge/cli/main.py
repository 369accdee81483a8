"""The `motifbridge` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial

from motifbridge_models.music.errors import MotifbridgeError

from ..operations import OPERATIONS
from ..setup.extras import extra_for, install_command
from ..version import VERSION
from .check_cuda import add_check_cuda
from .demo import add_demo
from .generate import add_operation
from .models import add_evaluate, add_train
from .serve import add_serve
from .setup import add_doctor, add_install
from .trace import add_trace

COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None]]] = {
    "serve": ("Answer a DAW over OSC, and play on MIDI ports", add_serve),
    "demo": ("Start a server, ask it for takes, and show and save them", add_demo),
    "install": ("Install a DAW's template, or start the server at login", add_install),
    "doctor": ("Check this machine, and give the fix for each fault", add_doctor),
    "check-cuda": ("Check that the GPU writes the same notes as the CPU, and time both", add_check_cuda),
    **{name: (operation.help, partial(add_operation, operation)) for name, operation in OPERATIONS.items()},
    "train": ("Train a model on public corpora, or a style on your own files", add_train),
    "evaluate": ("Measure a model on held-out songs", add_evaluate),
    "trace": ("Rebuild the graphs that the CPU runs, after a change to a model's code", add_trace),
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="motifbridge", description="Takes for your clips, from local models.")
    parser.add_argument("--version", action="version", version=f"motifbridge {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (about, add_arguments) in COMMANDS.items():
        add_arguments(commands.add_parser(name, help=about, description=about))
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    if sys.platform == "win32":  # where redirected output would be in a code page. The worker inherits this
        os.environ.setdefault("PYTHONIOENCODING", "utf-8")
    encoding = os.environ.get("PYTHONIOENCODING", "").partition(":")[0] or None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # not every encoding can show every track name
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Beside a busy DAW, a second thread makes torch and numpy many times slower. The worker inherits this.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    args = build_parser().parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    for package in ("motifbridge", "motifbridge_models"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        args.run(args)
    except MotifbridgeError as error:
        sys.exit(f"motifbridge: {error}")
    except ModuleNotFoundError as error:
        if not (extra := extra_for(error.name or "")):
            raise
        sys.exit(
            f"motifbridge: this needs {error.name}, from the `{extra}` extra. To add it:\n{install_command(extra)}"
        )
    except OSError as error:
        sys.exit(f"motifbridge: {error.filename or 'the system says'}: {error.strerror or error}")
    except KeyboardInterrupt:
        sys.exit(130)

"""`trace`: for those who change a model."""

import argparse
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError, quoted


def add_trace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL", help="such as folk or text.emotion; by default all")
    parser.add_argument("--weights", type=Path, help="one model's weights of another size; the graphs go beside them")
    parser.set_defaults(run=run_trace)


def run_trace(args: argparse.Namespace) -> None:
    from motifbridge_models.runtime.runner import shipped_models
    from motifbridge_models.runtime.traced import FILE_NAME
    from motifbridge_models.training.export import Recorders, trace

    from ..worker.warm_up import example_jobs

    known = shipped_models()
    if unknown := [model for model in args.models if model not in known]:
        raise MotifbridgeError(f"no model {quoted(unknown[0])} has a graphs.py and weights; use {', '.join(known)}")
    if args.weights and len(args.models) != 1:
        raise MotifbridgeError("with --weights, name the one model that they belong to")
    recorders = Recorders(weights={args.models[0]: args.weights} if args.weights else None)
    for model in args.models or known:
        path = recorders.path(model).with_name(FILE_NAME)
        traced = trace(recorders.recorded(model, (job.run for job in example_jobs())))
        traced.write(path)
        print(f"wrote {path}: {', '.join(traced.graphs)} ({path.stat().st_size // 1000} kB)")

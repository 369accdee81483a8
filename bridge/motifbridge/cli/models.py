"""`train` and `evaluate`. Torch is imported only once one of them runs."""

import argparse
from importlib import import_module
from pathlib import Path

TRAINED = {"inpaint": "inpaint.train"}
EVALUATED = {"inpaint": "evaluation.inpaint"}
DATA_HELP = "the folder that holds the corpora, one folder each"


def add_train(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", choices=TRAINED)
    parser.add_argument("--data", type=Path, help=DATA_HELP)
    parser.add_argument("--out", type=Path, help="the run's folder (runs/MODEL); a run found there is resumed")
    parser.add_argument("--minutes", type=float, default=30, help="the time budget in all (30); 0 only encodes")
    parser.add_argument("--preset", default="compact", help="compact, as shipped, or paper")
    parser.add_argument("--start-from", type=Path, metavar="WEIGHTS", help="fine-tune these weights")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--threads", type=int, choices=range(1, 257), default=1, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.set_defaults(run=run_train)


def run_train(args: argparse.Namespace) -> None:
    from motifbridge_models.nn.device import choose_device
    from motifbridge_models.nn.training import Run, train

    recipe = import_module(f"motifbridge_models.{TRAINED[args.model]}").RECIPE
    out, device = args.out or Path("runs", args.model), choose_device(args.device)
    run = Run(args.data, out, args.minutes, args.preset, device, args.threads, args.seed, args.start_from)
    loss = train(recipe, run)
    print(f"{run.weights}: validation loss {loss:.3f}" if run.weights.exists() else f"encoded the songs in {out}")


def add_evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", choices=EVALUATED)
    parser.add_argument("--data", type=Path, required=True, help=DATA_HELP)
    parser.add_argument("--weights", type=Path, help="instead of the shipped ones")
    parser.add_argument("--split", choices=("test", "validation"), default="test", help="tune on validation only")
    parser.add_argument("--limit", type=int, choices=range(1, 10**6), metavar="N", help="cases in each row")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.set_defaults(run=run_evaluate)


def run_evaluate(args: argparse.Namespace) -> None:
    from motifbridge_models.evaluation.report import Setting
    from motifbridge_models.nn.device import choose_device

    setting = Setting(args.data, args.split, args.weights, args.limit, choose_device(args.device))
    for table in import_module(f"motifbridge_models.{EVALUATED[args.model]}").evaluate(setting):
        print(table, end="\n\n", flush=True)

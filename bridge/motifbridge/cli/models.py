"""`train` and `evaluate`. Torch is imported only once one of them runs."""

import argparse
from importlib import import_module
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError

from ..parameters import Parameter

TRAINED = {
    "inpaint": "training.inpaint.recipe:RECIPE",
    "inpaint-gpu": "training.inpaint.recipe:ON_A_GPU",
    "sonatas": "evaluation.sonatas:ENCODER_DECODER",
    "sonatas-decoder-only": "evaluation.sonatas:DECODER_ONLY",
    "motif": "training.motif.recipe:RECIPE",
    "emotion": "training.emotion.recipe:RECIPE",
    "folk": "training.folk:RECIPE",
    "harmony": "training.harmony.recipe:RECIPE",
    "harmoniser": "training.harmony.harmoniser:RECIPE",
    "chord-reader": "training.harmony.reader:RECIPE",
    "key-reader": "training.harmony.keys:RECIPE",
    "feel": "training.feel.recipe:RECIPE",
}
# Presets that are a paper's ablation, and so have their recipe among the experiments.
_ABLATIONS = {("motif", preset): "evaluation.ablations:RECIPE" for preset in ("plain-positions", "no-mask")}
EVALUATED = {
    name: f"evaluation.{name}"
    for name in "inpaint band arrange style harmony feel prompts files rules motif emotion folk phrases".split()
}
_MINUTES = Parameter("minutes", "float", "", high=10**5)
_MODEL_MINUTES, _STYLE_MINUTES = 10, 4
DATA_HELP = "the folder that holds the corpora, one folder each"


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_train(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", choices=TRAINED)
    parser.add_argument("--data", type=Path, help=DATA_HELP)
    parser.add_argument("--out", type=Path, help="the run's folder (runs/MODEL); a run found there is resumed")
    parser.add_argument("--from", type=Path, dest="own_files", metavar="FOLDER", help="your MIDI files, for a style")
    parser.add_argument("--style", metavar="NAME", help="the name of the style to train from those files")
    parser.add_argument("--overwrite", action="store_true", help="replace a style of that name")
    parser.add_argument("--minutes", help="the time budget in all (10; for a style, 4); 0 only encodes the songs")
    parser.add_argument("--updates", type=_positive, metavar="N", help="end sooner, after this many updates")
    parser.add_argument("--preset", default="compact", help="compact, as shipped, or paper; motif's card has more")
    parser.add_argument("--start-from", type=Path, metavar="WEIGHTS", help="fine-tune these weights")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--threads", type=_positive, default=1, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    parser.set_defaults(run=run_train)


def run_train(args: argparse.Namespace) -> None:
    from motifbridge_models.runtime.device import choose_device
    from motifbridge_models.training.loop import Run, train

    out, device = args.out or Path("runs", args.model), choose_device(args.device)
    minutes = _MINUTES.read(args.minutes or (_STYLE_MINUTES if args.style else _MODEL_MINUTES))
    run = Run(args.data, out, minutes, args.preset, device, args.threads, args.seed, args.start_from, args.updates)
    if args.own_files or args.style:
        from motifbridge_models.training.inpaint.style import train_style

        if args.model != "inpaint" or not (args.own_files and args.style):
            raise MotifbridgeError("a style is trained by: motifbridge train inpaint --from FOLDER --style NAME")
        path = train_style(args.own_files.expanduser(), args.style, run, args.overwrite)
        print(f"wrote {path}; use it with --style {path.stem}, or `style {path.stem}` over OSC")
        return
    module, name = _ABLATIONS.get((args.model, args.preset), TRAINED[args.model]).split(":")
    recipe = getattr(import_module(f"motifbridge_models.{module}"), name)
    loss = train(recipe, run)
    print(f"{run.weights}: validation loss {loss:.3f}" if run.weights.exists() else f"encoded the songs in {out}")


def add_evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", choices=EVALUATED)
    parser.add_argument("--data", type=Path, required=True, help=DATA_HELP)
    parser.add_argument("--weights", type=Path, help="instead of the shipped ones")
    parser.add_argument("--split", choices=("test", "validation"), default="test", help="tune on validation only")
    parser.add_argument("--limit", type=_positive, metavar="N", help="cases in each row")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda", "torch-cpu"), default="auto")
    parser.set_defaults(run=run_evaluate)


def run_evaluate(args: argparse.Namespace) -> None:
    from motifbridge_models.evaluation.report import Setting
    from motifbridge_models.runtime.device import choose_device

    device = args.device if args.device == "torch-cpu" else choose_device(args.device)
    setting = Setting(args.data, args.split, args.weights, args.limit, device)
    for table in import_module(f"motifbridge_models.{EVALUATED[args.model]}").evaluate(setting):
        print(table, end="\n\n", flush=True)

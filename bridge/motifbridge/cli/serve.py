"""`serve`."""

import argparse

from ..osc import DEFAULT_PORT
from ..parameters import Parameter, read_values
from ..perform.controls import CONTROLS

_PORT = Parameter("port", "int", "", high=65535)


def add_serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", default=DEFAULT_PORT, help=f"for UDP and TCP ({DEFAULT_PORT}); 0 picks a free one")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; there is no authentication")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--midi", choices=("auto", "alsa", "jack", "coremidi", "none"), default="auto")
    for option, use in (("out", "the first voice"), ("out2", "the second voice"), ("in", "input")):
        parser.add_argument(
            f"--midi-{option}", metavar="NAME", help=f"an existing port for {use} (on Windows, motifbridge {option})"
        )
    for setting in CONTROLS["settings"].parameters:
        parser.add_argument(f"--{setting.name.replace('_', '-')}", help=f"{setting.help}: {setting.accepts}")
    parser.set_defaults(run=run_serve)


def run_serve(args: argparse.Namespace) -> None:
    from ..osc.server import Options, serve
    from ..playback.ports import MidiChoice

    parameters = CONTROLS["settings"].parameters
    settings = read_values("serve", parameters, {setting.name: getattr(args, setting.name) for setting in parameters})
    midi = MidiChoice(args.midi, args.midi_out, args.midi_out2, args.midi_in)
    serve(Options(args.host, _PORT.read(args.port), args.device, midi, settings))

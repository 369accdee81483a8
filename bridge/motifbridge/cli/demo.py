"""`demo`: the whole product, by way of a real server and real OSC."""

import argparse
import time
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError

from .output import Output, summary


def add_demo(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, default=Path("motifbridge-demo"), help="the folder for the takes")
    parser.add_argument("--seed", default=1)
    parser.add_argument("--plot", action="store_true", help="also draw each take as a .png")
    parser.add_argument("--wav", action="store_true", help="also render each take as a plain .wav")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.set_defaults(run=run_demo)


def run_demo(args: argparse.Namespace) -> None:
    from rich.console import Console

    from ..examples import EXAMPLES
    from ..osc.client import Client
    from ..osc.spawn import spawned_server
    from ..preview.terminal import draw

    console = Console(markup=False, highlight=False, emoji=False)
    console.print("Starting a server.")
    with spawned_server("--device", args.device) as server, Client(port=server.port) as client:
        try:
            status = client.control("status")
        except MotifbridgeError:
            server.process.wait(5)
            raise MotifbridgeError(f"the server did not start: {server.log[-1].strip()}") from None
        console.print(f"Motifbridge {status['version']} on {status['device']}, OSC port {server.port}")
        replies = {}
        for example in EXAMPLES:
            reply = client.request(example.operation, example.clip, seed=args.seed, **example.parameters)
            replies[example.operation] = reply
            asked = " ".join(f"{name} {value!r}" for name, value in example.parameters.items())
            console.print(f"\n/{example.operation} {asked}  ({reply.done['ms']:.0f} ms)", style="bold")
            for take in reply.takes:
                console.print(*summary(take), sep="\n")
                if take.parts:
                    draw(console, take)
                    console.print("wrote", *Output(args.out, example.operation, args.plot, args.wav).write(take))
        if not status["ports"]:
            return console.print(f"\nNot played, {status['midi']}. To hear the takes as they are, add --wav.")
        console.print(f"\nPlaying the song on {status['ports'].split(', ')[0]}; connect that port to an instrument.")
        client.control("play", request=replies["song"].id)
        while client.control("status")["playing"]:
            time.sleep(0.1)

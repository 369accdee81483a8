"""`install` and `doctor`."""

import argparse
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from motifbridge_models.music.errors import MotifbridgeError

from ..osc import DEFAULT_PORT
from ..parameters import Parameter, read_values
from ..perform.controls import CONTROLS
from ..setup.daws import DAWS
from ..setup.places import Places
from .serve import add_serve

if TYPE_CHECKING:
    from ..setup.installation import Plan

_PORT = Parameter("port", "int", f"the server's port ({DEFAULT_PORT})", low=1, high=65535)


def add_install(parser: argparse.ArgumentParser) -> None:
    targets = parser.add_subparsers(required=True, metavar="WHAT")
    for daw in DAWS.values():
        template = targets.add_parser(daw.name, help=f"the template for {daw.title}")
        template.add_argument("--to", type=Path, metavar="FOLDER", help=f"{daw.title}'s folder: {daw.folder_hint}")
        template.add_argument("--port", default=DEFAULT_PORT, metavar="N", help=_PORT.help)
        template.add_argument("--remove", action="store_true", help="take it out again")
        template.set_defaults(run=run_install, daw=daw)
    about = "start the server at login, with any of the options of `serve`"
    login = targets.add_parser("autostart", help=about, description=about)
    add_serve(login)
    serve_defaults = {name: value for name, value in vars(login.parse_args([])).items() if name != "run"}
    login.add_argument("--remove", action="store_true", help="stop starting it at login")
    login.set_defaults(run=run_autostart, serve_defaults=serve_defaults)


def run_install(args: argparse.Namespace) -> None:
    from ..setup.installation import install

    daw, port = args.daw, _PORT.read(args.port)
    folder = args.to.expanduser() if args.to else daw.find_folder(Places.here())
    _report(folder, install(daw.name, folder, {} if args.remove else daw.files(port), port))
    if args.remove:
        return
    print("\nNext:")
    for number, step in enumerate(daw.next_steps, 1):
        print(f"{number}. {step}")
    if port != DEFAULT_PORT:
        print(f"This template needs the server on its port: motifbridge serve --port {port}")


def run_autostart(args: argparse.Namespace) -> None:
    from ..setup import autostart
    from ..setup.installation import install

    # Checked now, since nobody sees an error at login.
    port, settings = _PORT.read(args.port), CONTROLS["settings"].parameters
    read_values("serve", settings, {setting.name: getattr(args, setting.name) for setting in settings})
    given = {name: value for name, default in args.serve_defaults.items() if (value := getattr(args, name)) != default}
    item = autostart.login_item(Places.here(), [f"--{name.replace('_', '-')}={value}" for name, value in given.items()])
    steps = install(autostart.NAME, item.path.parent, {} if args.remove else {item.path.name: item.content}, port)
    _report(item.path.parent, steps)
    if steps.edited:
        raise MotifbridgeError("what starts at login has not changed")
    if args.remove:
        print("The server will not start at login. One that is running now goes on until you log out.")
    else:
        print("The server will start at your next login. To undo this: motifbridge install autostart --remove")


def _report(folder: Path, steps: "Plan") -> None:
    print(f"In {folder}:")
    lines = [
        *(f"wrote {path}" for path in steps.write),
        *(f"removed {path}" for path in steps.remove),
        *(f"kept {path}, which you have changed; move it away and run this again" for path in steps.edited),
    ]
    print(indent("\n".join(lines) or "nothing to change", "  "))


def add_doctor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", default=DEFAULT_PORT, metavar="N", help=_PORT.help)
    parser.add_argument("--midi", choices=("auto", "alsa", "jack", "coremidi", "none"), default="auto")
    parser.add_argument("--midi-out", metavar="NAME", help="an existing port to try, as on Windows")
    parser.set_defaults(run=run_doctor)


def run_doctor(args: argparse.Namespace) -> None:
    from ..playback.ports import MidiChoice
    from ..setup.doctor import examine

    failed = []
    for finding in examine(Places.here(), _PORT.read(args.port), MidiChoice(args.midi, args.midi_out)):
        print(f"{finding.level:5} {finding.subject}: {finding.found}", flush=True)
        if finding.fix:
            print(indent(f"fix: {finding.fix}", " " * 6))
        if finding.level == "FAIL":
            failed.append(finding.subject)
    if failed:
        raise MotifbridgeError(f"these need fixing: {', '.join(failed)}")

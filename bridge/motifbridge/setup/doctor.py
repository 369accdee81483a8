"""Checks what a first take depends on, and gives the fix for each fault. It changes nothing."""

import socket
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.runtime.runner import shipped_models, shipped_weights
from motifbridge_models.runtime.styles import style_names, styles_folder
from motifbridge_models.runtime.weights import Weights

from ..osc.client import Client
from ..osc.packets import Value
from ..playback.opening import open_ports
from ..playback.player import Player
from ..playback.ports import MidiChoice
from . import autostart
from .daws import DAWS, Daw
from .device import check_device, check_takes, check_training
from .finding import Finding
from .installation import Receipt, plan, receipts
from .places import Places

MODELS = shipped_models()
_ANSWER_SECONDS = 5
_LOOPMIDI_STEPS = """Windows has no virtual MIDI ports of its own:
1. Install loopMIDI (winget install TobiasErichsen.loopMIDI), and open it.
2. Add the ports "motifbridge out" and "motifbridge in". Motifbridge finds them by those names.
3. In the DAW, enable "motifbridge out" as an input and "motifbridge in" as an output."""

Status = Mapping[str, Value]


def examine(places: Places, port: int, midi: MidiChoice) -> Iterator[Finding]:
    yield from check_weights()
    yield check_takes()
    yield check_device()
    yield check_training()
    finding, status = check_port(port)
    yield finding
    yield check_midi(places, midi, status)
    yield from check_templates(places, port)
    yield check_autostart(places)


def check_weights() -> Iterator[Finding]:
    reinstall = "install Motifbridge again; the weights are part of the package"
    for model in MODELS:
        try:
            yield _check_file(f"weights {model}", shipped_weights(model), reinstall)
        except ModuleNotFoundError as error:
            yield Finding("FAIL", f"weights {model}", str(error), reinstall)
    for name in style_names():
        path = styles_folder() / f"{name}.style"
        yield _check_file(f"style {name}", path, f"train it again, or delete {path}")


def _check_file(subject: str, path: Path, fix: str) -> Finding:
    try:
        tensors = Weights.read(path).tensors.values()
    except MotifbridgeError as error:
        return Finding("FAIL", subject, str(error), fix)
    if not tensors or not all(np.isfinite(tensor).all() for tensor in tensors):
        return Finding("FAIL", subject, f"the numbers in {path} are damaged", fix)
    return Finding("ok", subject, f"{sum(tensor.size for tensor in tensors):,} parameters")


def check_port(port: int) -> tuple[Finding, Status | None]:
    """Also the status of our own server, if that is what has the port."""
    subject = f"port {port}"
    try:
        with socket.create_server(("127.0.0.1", port)), socket.socket(type=socket.SOCK_DGRAM) as datagrams:
            datagrams.bind(("127.0.0.1", port))
        return Finding("note", subject, "free, so no server is running", f"motifbridge serve --port {port}"), None
    except OSError as error:
        found = f"another program has it, or the system withholds it ({error.strerror})"
    finding = Finding("FAIL", subject, found, "choose another, with the same --port N for `serve` and `install`")
    try:
        with Client(port=port, timeout=_ANSWER_SECONDS) as client:
            client.control("describe")  # answered at once, while /status waits for the models
            finding = Finding("note", subject, "Motifbridge is warming its models", "run doctor again in a minute")
            status = client.control("status")
    except MotifbridgeError:
        return finding, None
    found = f"Motifbridge {status['version']} answers, on {status['device']} (process {status['pid']})"
    return Finding("ok", subject, found), status


def check_midi(places: Places, choice: MidiChoice, status: Status | None) -> Finding:
    """A running server is asked. Otherwise the ports are opened for a moment, as `serve` would."""
    if status:
        names, said = str(status["ports"]), str(status["midi"])
    else:
        try:
            ports = open_ports(choice, Player())
            names, said = ", ".join(ports.names), ports.advice or ports.system
            ports.close()
        except MotifbridgeError as error:
            names, said = "", str(error)
    if names:
        return Finding("ok", "MIDI", f"{names} ({said})")
    fix = f"{said}\n{_LOOPMIDI_STEPS}" if places.system == "win32" else said
    return Finding("note", "MIDI", "no ports: takes reach the DAW, but audition and live play are silent", fix)


def check_templates(places: Places, port: int) -> Iterator[Finding]:
    for daw in DAWS.values():
        # A receipt outlives its folder when the DAW is uninstalled or moved.
        installed = [receipt for receipt in receipts() if receipt.name == daw.name and Path(receipt.folder).is_dir()]
        yield from (_check_template(daw, receipt, port) for receipt in installed)
        if not installed and daw.usual_folder(places).is_dir():
            yield Finding("note", daw.title, "the template is not installed", f"motifbridge install {daw.name}")
        elif not installed:
            yield Finding("ok", daw.title, "not on this machine, or not in its usual folder")


def _check_template(daw: Daw, receipt: Receipt, port: int) -> Finding:
    folder = receipt.folder
    steps = plan(daw.name, Path(folder), daw.files(receipt.port))
    install = f'motifbridge install {daw.name} --to "{folder}" --port'
    if steps.write:
        found = f"missing or out of date in {folder}: {', '.join(steps.write)}"
        return Finding("FAIL", daw.title, found, f"{install} {receipt.port}")
    if receipt.port != port:
        found = f"the template in {folder} uses port {receipt.port}, not {port}"
        return Finding("note", daw.title, found, f"motifbridge serve --port {receipt.port}, or {install} {port}")
    if steps.edited:
        found = f"changed by you in {folder}: {', '.join(steps.edited)}"
        return Finding("note", daw.title, found, f"for ours, move yours away and run {install} {port}")
    return Finding("ok", daw.title, f"the template is up to date in {folder}")


def check_autostart(places: Places) -> Finding:
    path = autostart.login_item(places).path
    return Finding("ok", "autostart", f"on, by {path}" if path.exists() else "off (see `install autostart`)")

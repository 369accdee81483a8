"""Opens whichever MIDI system this machine has."""

import sys
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError

from .player import Player
from .ports import MidiChoice, Ports, Receive


def open_ports(choice: MidiChoice, player: Player, receive: Receive = lambda seconds, message: None) -> Ports:
    """With "auto", a machine without MIDI gets ports that only give advice; a named system must open.

    A named port need not be there yet.
    """
    if choice.system == "none":
        return Ports("MIDI is off; start the server without --midi none")
    named = bool(choice.out or choice.out2 or choice.input)
    native = {"linux": "alsa", "darwin": "coremidi"}.get(sys.platform, "windows")
    systems = [choice.system] if choice.system != "auto" else ["jack"] * (native == "alsa" and not named) + [native]
    problems = []
    for system in systems:
        try:
            return _open(system, choice, player, receive)
        except MotifbridgeError as error:
            problems.append(str(error))
    if choice.system != "auto" or named:
        raise MotifbridgeError("; ".join(problems), "midi")
    return Ports(f"no MIDI ports: {'; or '.join(problems)}")


def _open(system: str, choice: MidiChoice, player: Player, receive: Receive) -> Ports:
    if system == "jack":
        from .jack_ports import JackPorts

        return JackPorts(player, receive)
    if system == "alsa" and not Path("/dev/snd/seq").exists():
        raise MotifbridgeError("load the ALSA sequencer (sudo modprobe snd-seq)")
    from .rtmidi_ports import RtMidiPorts

    return RtMidiPorts(system, choice, player, receive)

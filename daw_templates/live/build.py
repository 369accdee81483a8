"""Builds the frozen Max for Live device. The same sources and port give the same bytes."""

import hashlib
import json
from importlib.resources import files as package_files

from motifbridge.osc import DEFAULT_PORT, face
from motifbridge.osc.lanes import PEDAL_PITCH
from motifbridge.osc.wire import NOTES_PER_CHUNK
from motifbridge.version import VERSION
from motifbridge_models.music.key import MODES, Key
from motifbridge_models.music.meter import EARLY, QUARTER

from . import controls
from .container import frozen_midi_effect
from .layout import Layout, lay_out
from .patcher import patcher

DEVICE = "Motifbridge.amxd"
FOLDER = "Presets/MIDI Effects/Max MIDI Effect"


def files(port: int = DEFAULT_PORT) -> dict[str, bytes]:
    """The device, by its path in Live's User Library."""
    layout = lay_out()
    script = _script(layout).encode("ascii")  # so that no version of Max can misread it
    # Max shares files by name between all devices, so two builds must not share one.
    name = f"motifbridge_{hashlib.sha256(script).hexdigest()[:10]}.js"
    document = json.dumps(patcher(layout, name, port), indent=1).encode()
    return {f"{FOLDER}/{DEVICE}": frozen_midi_effect(DEVICE, document, name, script)}


def _script(layout: Layout) -> str:
    table = {
        "version": VERSION,
        "quarter": QUARTER,
        "early": EARLY,
        "notesPerChunk": NOTES_PER_CHUNK,
        # Reversed, so that a scale with two names gets the first.
        "modes": {" ".join(map(str, sorted(Key(0, mode).pitch_classes))): mode for mode in reversed(MODES)},
        "messages": controls.messages(),
        "controls": {box.name: box.control.for_script() for box in layout.boxes if box.control},
        "folded": {box.name: [box.pages, box.view] for box in layout.boxes if box.pages or box.view},
        "widths": {view: layout.width(view) for view in controls.VIEWS},
        "roll": next(box.rect[2:] for box in layout.boxes if box.name == "roll"),
        "tonics": face.TONICS,
        "pedal": PEDAL_PITCH,
    }
    paths = sorted(package_files(f"{__package__}.script").iterdir(), key=lambda path: path.name)
    sources = [path.read_text(encoding="ascii") for path in paths if path.name.endswith(".js")]
    return "\n".join([f"var TABLE = {json.dumps(table)};\n", *sources])

"""Motifbridge from Python.

takes = motifbridge.inpaint(motifbridge.Clip.read("song.mid"), gap="5-6", takes=4, seed=7)
takes[0].clip.write("take.mid")
"""

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.key import Key
from motifbridge_models.music.meter import Meter
from motifbridge_models.music.note import Note
from motifbridge_models.music.take import Take
from motifbridge_models.music.track import Track

from .api import analyze, arrange, compose, develop, extend, folk, humanize, inpaint, song, vary
from .python_door import use_device
from .version import VERSION as __version__

__all__ = [
    "Clip",
    "Key",
    "Meter",
    "MotifbridgeError",
    "Note",
    "Take",
    "Track",
    "__version__",
    "analyze",
    "arrange",
    "compose",
    "develop",
    "extend",
    "folk",
    "humanize",
    "inpaint",
    "song",
    "use_device",
    "vary",
]

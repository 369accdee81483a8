"""Every corpus by name, and where it lies under the data folder."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ...music.errors import MotifbridgeError
from .anthology import load_anthology
from .dcml import load_dcml
from .midi_folders import load_midi_folder
from .pop909 import load_pop909
from .pop909_structure import load_pop909_structure
from .scores import load_kern_sonatas, load_openscore, load_tavern
from .song import Song, Split

LOADERS: dict[str, Callable[[Path, Split], Iterator[Song]]] = {
    "pop909": load_pop909,
    "openscore-lieder": load_openscore,
    "openscore-quartets": load_openscore,
    "tavern": load_tavern,
    "freedoom": load_midi_folder,
    "cc0-midis": load_midi_folder,
    "groove": load_midi_folder,
    "pop909-structure": load_pop909_structure,
    "unclear-chinese-anthology": load_anthology,
    "nc-kern-sonatas": load_kern_sonatas,
    "nc-dcml-sonatas": load_dcml,
}


def present(data: Path, corpora: list[str]) -> list[str]:
    """Those of `corpora` that the data folder holds; an error if it holds none."""
    found = [corpus for corpus in corpora if (data / corpus).is_dir()]
    if not found:
        raise MotifbridgeError(f"{data} holds no corpus; it needs a folder named {' or '.join(corpora)}")
    return found


def load(data: Path, corpus: str, split: Split) -> Iterator[Song]:
    return LOADERS[corpus](data / corpus, split)

"""Fine-tunes the inpainter on a user's own files. A style holds whole weights, so it outlives the shipped ones."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from shutil import rmtree
from zlib import crc32

import numpy as np

from ...music.encoded import ONSET
from ...music.errors import MotifbridgeError
from ...music.files import MIDI_SUFFIXES, write_user_file
from ...runtime.runner import shipped_weights
from ...runtime.styles import data_folder, style_path
from ..corpora.midi_folders import read_song
from ..loop import Run, RunState, Trainer
from .corpus import Piece, parts_of, to_piece, with_role
from .examples import batches
from .recipe import RECIPE

log = logging.getLogger(__name__)

_FEWEST_FILES, _FEWEST_NOTES = 2, 4
# Many small updates: an ordinary processor makes about 500 of these in four minutes.
_RECIPE = replace(
    RECIPE,
    batches=partial(batches, groups=2, group_size=8),
    muon=False,
    learning_rate=1e-3,
    patience=5,
    check_every=25,
    validation_updates=6,
)


def read_folder(folder: Path) -> list[Piece]:
    if not folder.is_dir():
        raise MotifbridgeError(f"{folder} is not a folder")
    pieces = []
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in MIDI_SUFFIXES):
        try:
            song = read_song(path)
            if sum(map(len, song.clip.parts)) < _FEWEST_NOTES or not song.clip.bars:
                raise MotifbridgeError(f"it has fewer than {_FEWEST_NOTES} notes")
            pieces.append(to_piece(song))
        except MotifbridgeError as error:
            log.warning("skipped %s: %s", path, error)
    if len(pieces) < _FEWEST_FILES:
        raise MotifbridgeError(
            f"{folder} has {len(pieces)} readable MIDI files; a style needs at least {_FEWEST_FILES}"
        )
    return pieces


def _also_as_tunes(pieces: list[Piece]) -> list[Piece]:
    """A lone line that leaps is taken for an arpeggio, though its writer may call it a tune. It is learned as both."""
    tunes = []
    for piece in pieces:
        (part, *others) = parts_of(piece)
        if not others and part.role in ("chords", "counter") and np.diff(part.notes[:, ONSET]).all():
            tunes.append(with_role(piece, "melody"))
    return [*pieces, *tunes]


def fine_tune(pieces: list[Piece], run: Run) -> RunState:
    """Every sixth file is held out, and the weights that suit those best are kept."""
    trainer = Trainer(_RECIPE, run)
    training = [piece for number, piece in enumerate(pieces) if number % 6 != 1]
    trainer.fit(_also_as_tunes(training), _also_as_tunes(pieces[1::6]))
    return trainer.state


def train_style(folder: Path, name: str, run: Run, overwrite: bool = False) -> Path:
    path = style_path(name)
    if path.exists() and not overwrite:
        raise MotifbridgeError(f"the style {name} exists; choose another name, or add --overwrite")
    pieces = read_folder(folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    log.info("training on %d files", len(pieces))
    # An interrupted run is taken up again, if its files are the same.
    checksum = crc32(b"".join(piece[name].tobytes() for piece in pieces for name in ("notes", "distances")))
    unfinished = data_folder() / "unfinished" / path.stem
    run = replace(run, out=unfinished / f"{checksum:08x}", start_from=run.start_from or shipped_weights("inpaint"))
    run.out.mkdir(parents=True, exist_ok=True)
    if improved := fine_tune(pieces, run).best_updates:
        write_user_file(path, run.weights.read_bytes(), overwrite)
    rmtree(unfinished)
    with suppress(OSError):  # unless another style is unfinished
        unfinished.parent.rmdir()
    if not improved:
        raise MotifbridgeError("training did not suit the held-out files any better; add more files of one kind")
    return path

"""Writing takes as files, under names that are not taken."""

import os
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.files import MIDI_SUFFIXES, write_user_file
from motifbridge_models.music.take import Take


@dataclass(frozen=True)
class Output:
    target: Path  # a folder, or the name of one MIDI file
    stem: str
    plot: bool = False
    wav: bool = False
    overwrite: bool = False

    def write(self, take: Take, only: bool = False) -> list[Path]:
        """`only`: this is the request's one take, so it may have the very name that was given."""
        from ..preview import picture, sound

        extras = {".png": picture.png(take)} if self.plot else {}
        extras |= {".wav": sound.wav(take.clip)} if self.wav else {}
        named = self.target.suffix.lower() in MIDI_SUFFIXES
        folder, stem = (self.target.parent, self.target.stem) if named else (self.target, self.stem)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise MotifbridgeError(f"cannot make the folder {folder}: {error.strerror}") from None
        is_named = named and only
        path = self.target if is_named else _free(folder, stem, (".mid", *extras))
        written = [path] * bool(take.parts)
        if written:
            take.clip.write(path, overwrite=self.overwrite and is_named)
        for suffix, data in extras.items():  # these were not named, so they replace nothing
            beside = path.with_suffix(suffix)
            written.append(_free(folder, path.stem, (suffix,)) if os.path.lexists(beside) else beside)
            write_user_file(written[-1], data, overwrite=False)
        return written


def _free(folder: Path, stem: str, suffixes: tuple[str, ...]) -> Path:
    """The first numbered name that is free with each of these suffixes, with the first of them."""
    numbered = (folder / f"{stem}-{number}{suffixes[0]}" for number in count(1))
    return next(path for path in numbered if not any(os.path.lexists(path.with_suffix(each)) for each in suffixes))


def summary(take: Take) -> list[str]:
    has_key = any(track.role != "drums" for track in take.base.tracks)
    facts = ", ".join([str(take.key)] * has_key + [f"seed {take.seed}"] * bool(take.parts))
    details = {name: value for name, value in take.details.items() if name != "pedal"}  # that is in the file
    return [
        f"{take.label} ({facts})" if facts else take.label,
        *(f"  {name}: {value}" for name, value in details.items() if value != ""),
    ]

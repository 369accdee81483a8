"""Writing takes as files, under names that are not taken."""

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
        numbered = (folder / f"{stem}-{number}.mid" for number in count(1))
        free = (path for path in numbered if not any(path.with_suffix(s).exists() for s in (".mid", *extras)))
        path = self.target if named and only else next(free)
        written = [path] * bool(take.parts)
        if written:
            take.clip.write(path, overwrite=self.overwrite)
        for suffix, data in extras.items():
            written.append(path.with_suffix(suffix))
            write_user_file(written[-1], data, self.overwrite)
        return written


def summary(take: Take) -> list[str]:
    seed = f", seed {take.seed}" if take.parts else ""
    return [
        f"{take.label} ({take.key}{seed})",
        *(f"  {name}: {value}" for name, value in take.details.items() if value != ""),
    ]

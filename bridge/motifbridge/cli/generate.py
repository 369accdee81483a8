"""One command for each row of the operations table."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from motifbridge_models.music.clip import Clip
from motifbridge_models.music.errors import MotifbridgeError
from motifbridge_models.music.files import MIDI_SUFFIXES

from ..job import Job
from ..operations import Operation
from ..parts import parse_roles
from ..python_door import use_device
from .output import Output, summary


def add_operation(operation: Operation, parser: argparse.ArgumentParser) -> None:
    about = "the prompt, or a MIDI file to fit (then use --prompt)" if operation.clip == "context" else "a MIDI file"
    parser.add_argument("file", nargs="?", help=about)
    for parameter in operation.parameters:
        default = f" ({parameter.default})" if parameter.default else ""
        accepts = f": {parameter.accepts}" if parameter.kind in ("choice", "int", "float") else ""
        text = f"{parameter.help}{accepts}{default}".replace("%", "%%")
        bare = {"nargs": "?", "const": "1", "metavar": "0|1"} if parameter.kind == "flag" else {}
        parser.add_argument(f"--{parameter.name}", help=text, **bare)  # type: ignore[arg-type]
    parser.add_argument(
        "--track", action="append", help="the track to work on: a name, role or number from 1; repeat it, or say all"
    )
    parser.add_argument("-o", "--out", type=Path, default=Path("takes"), help="a folder (takes/), or one .mid file")
    parser.add_argument("--overwrite", action="store_true", help="replace the .mid file named by --out")
    parser.add_argument("--plot", action="store_true", help="also draw each take as a .png")
    parser.add_argument("--wav", action="store_true", help="also render each take as a plain .wav")
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.set_defaults(run=partial(run_operation, operation))


def run_operation(operation: Operation, args: argparse.Namespace) -> None:
    given = {parameter.name: getattr(args, parameter.name) for parameter in operation.parameters}
    file = args.file
    for flag in (parameter.name for parameter in operation.parameters if parameter.kind == "flag"):
        if file is None and _is_midi(given[flag]):  # in `--play song.mid`, the flag has taken the file for its value
            file, given[flag] = given[flag], "1"
    if file is None and operation.clip == "needed":
        raise MotifbridgeError(f"{operation.name} needs a MIDI file: motifbridge {operation.name} song.mid")
    is_prompt = operation.takes_bare_prompt and file is not None and not _is_midi(file)
    if is_prompt and given["prompt"] is None:
        file, given["prompt"] = None, file
    if file is None and args.track:
        raise MotifbridgeError("--track chooses from a MIDI file, and none was given")
    clip = Clip() if file is None else _read(Path(file).expanduser(), args.track, operation, given)
    job = Job.of(operation, clip, given)
    if not operation.reads_first_part and args.track:
        job = replace(job, ignored=(*job.ignored, "track"))
    elif operation.reads_first_part:
        _say_tracks(job)
    takes = job.run(use_device(args.device))

    stem = f"{Path(file).stem}-{operation.name}" if file else operation.name
    output = Output(args.out.expanduser(), stem, args.plot, args.wav, args.overwrite)
    for take in takes:
        first, *details = summary(take)
        paths = output.write(take, only=len(takes) == 1) if take.parts or args.plot or args.wav else []
        print(f"{', '.join(map(str, paths))}: {first}" if paths else first, *details, sep="\n")
    if job.play:
        from ..playback.once import play_once

        play_once(takes[0])


def _is_midi(name: str | None) -> bool:
    return name is not None and name.lower().endswith(MIDI_SUFFIXES)


def _read(path: Path, tracks: list[str] | None, operation: Operation, given: dict[str, str | None]) -> Clip:
    """Here `--roles` and `--parts` follow the order of the file's tracks, which is the one that the user can see."""
    if tracks and given.get("parts"):
        raise MotifbridgeError("--track and --parts both choose what to rewrite; give one of them")
    in_file_order = not operation.reads_first_part or given.get("parts")
    wanted = "all" if in_file_order else tracks
    clip = Clip.read(path, wanted)
    assert clip.source
    roles = parse_roles(given["roles"] or "")
    if roles and (len(roles) != clip.source.chosen or len(roles) == sum(map(bool, clip.parts))):
        if len(roles) > max(len(clip.source.lanes), 1):
            raise MotifbridgeError(f"roles has {len(roles)} words; give one for each track: {clip.source.listing()}")
        if len(roles) > 1 or in_file_order:  # one word alone is for the track that is worked on
            source = clip.source.with_roles(roles).choosing(wanted)
            clip, given["roles"] = clip.changed(tracks=source.tracks, source=source), None
    if operation.clip == "context":  # every track of the file is context, and the result gets a new one
        assert clip.source
        clip = clip.changed(source=replace(clip.source, chosen=0))
        return clip.with_empty_part(0) if any(clip.parts) else clip
    return clip


def _say_tracks(job: Job) -> None:
    if (source := job.clip.source) and len(source.lanes) > 1:
        lanes = [source.order[part] for part in job.own.get("parts", (0,))]
        numbers = " ".join(str(lane + 1) for lane in lanes if lane is not None)
        chosen = f"track{'s' * (len(lanes) > 1)} {numbers} of" if numbers else "a new track beside"
        print(f"working on {chosen} {source.listing()}; choose with --track")

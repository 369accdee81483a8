"""Coverage-guided fuzzing of our own parsers, in this process. Any error but MotifbridgeError is a finding.

pip install atheris; python -m benchmarks.fuzz TARGET SECONDS
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
import numpy  # noqa: F401  (imported first, so that it is not instrumented)

with atheris.instrument_imports(include=["motifbridge", "motifbridge_models"]):
    from motifbridge import Clip, Key, Meter, MotifbridgeError
    from motifbridge.examples import MOTIF
    from motifbridge.job import Job
    from motifbridge.operations import OPERATIONS
    from motifbridge.osc.assembly import Chunk
    from motifbridge.osc.framing import Framing
    from motifbridge.osc.packets import decode, encode
    from motifbridge.osc.wire import pairs
    from motifbridge_models.inpaint.gap import parse_bars
    from motifbridge_models.motif.layout import parse_plan
    from motifbridge_models.music.midi import write  # noqa: F401  (a clip would import it too late to be instrumented)
    from motifbridge_models.music.progression import parse_progression
    from motifbridge_models.text.emotion.words import pieces_of
    from motifbridge_models.text.prompt.reading import read_prompt


def osc(data: bytes) -> None:
    """Framing, packets, chunks and every kind of parameter."""
    framing = Framing()
    for packet in [data] if len(data) % 4 == 0 else [*framing.packets(data[:5]), *framing.packets(data[5:])]:
        for address, arguments in decode(packet):
            if address == "/notes":
                Clip(zip(*[iter(Chunk.read(arguments[1:]).values)] * 4, strict=True))
            else:
                Job.of(OPERATIONS.get(address[1:], OPERATIONS["inpaint"]), MOTIF, pairs(arguments[1:]))


def midi(data: bytes) -> None:
    """Whatever can be read can be written with a note added, and read again."""
    clip = Clip.from_bytes(data)
    Clip.from_bytes(clip.changed(parts=((*clip.notes, MOTIF.notes[1]), *clip.parts[1:])).to_bytes())


def text(data: bytes) -> None:
    """Keys, meters, chords, gaps, plans and prompts: each parser sees every input."""
    words = data.decode(errors="ignore")
    for parse in (
        Key.parse,
        Meter.parse,
        parse_bars,
        parse_plan,
        lambda t: read_prompt(t, ()),
        pieces_of,
        lambda t: parse_progression(t, Meter(), 1, 4),
    ):
        with suppress(MotifbridgeError):
            parse(words)


PHRASES = [
    "e flat MINOR",
    "6/4 6/4 7/8",
    "3,7-8",
    "F#m7b5 | Gsus4 C/E %",
    "inversion free",
    "not minor, in Bbm, 3/4, sixteen bars, 90 bpm, C4 to G5",
    "降B大调，十六小节，四三拍，C4以上，羽调式",
]
MESSAGE = encode(
    "/inpaint", ["id", "gap", "5-6", "takes", 2.0, "low", "C4", "lock", "1 2", "play", "true", "meter", "6/8"]
)
TARGETS: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
    "osc": (
        osc,
        [
            MESSAGE,
            b"\xc0" + MESSAGE + b"\xc0",
            b"#bundle\0" + bytes(8) + Framing().frame(MESSAGE),
            encode("/notes", ["id", 0, 0, 0, 60, 0, 9, 9]),
        ],
    ),
    "midi": (midi, [Clip([(60, -90, 99)], others=[MOTIF.notes[:2]], meter="3/4 6/8", tempo=90).to_bytes()]),
    "text": (text, [phrase.encode() for phrase in PHRASES]),
}


def main() -> None:
    target, seeds = TARGETS[sys.argv[1]]

    def run(data: bytes) -> None:
        with suppress(MotifbridgeError):
            target(data)

    with TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, f"-max_total_time={sys.argv[2]}", "-max_len=400", "-timeout=20"], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()

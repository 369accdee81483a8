"""The operations table. The three doors, the DAW templates and the protocol page all derive from it."""

from dataclasses import dataclass, replace
from typing import Literal

from motifbridge_models.music.clip import MAX_TICK

from .parameters import Parameter

MAX_TAKES = 128

LENGTH = Parameter(
    "length", "int", "The clip's length in ticks; by default, up to the last note's bar line", high=MAX_TICK
)
METER = Parameter("meter", "text", '"6/8", or one per bar with the last repeating: "6/4 6/4 4/4"', high=32_000)
TEMPO = Parameter("tempo", "float", "Quarter notes a minute", low=5, high=999)
KEY = Parameter("key", "text", '"E minor", "D dorian". A hard rule when given; otherwise detected, as a guide', high=40)
LOW = Parameter("low", "pitch", "The lowest pitch to write")
HIGH = Parameter("high", "pitch", "The highest pitch to write")
TAKES = Parameter("takes", "int", "How many takes", 1, low=1, high=MAX_TAKES)
SEED = Parameter("seed", "int", "Recalls a take; random by default", high=2**24 - 1)
TEMPERATURE = Parameter("temperature", "float", "0 is the likeliest reading; higher is bolder", 0.8, high=2)
STYLE = Parameter("style", "text", "A style trained on your own files; it shapes inpaint and extend", high=64)
PLAY = Parameter("play", "flag", "Sound the first take on the MIDI port", False)
DRUMS = Parameter("drums", "flag", "The clip is drums; otherwise that is told from its channel, name or notes", False)
ROLES = Parameter("roles", "text", "A word for each part: melody, counter, chords, bass, drums or auto", high=1000)
COMMON = (LENGTH, METER, TEMPO, KEY, LOW, HIGH, TAKES, SEED, TEMPERATURE, STYLE, DRUMS, ROLES, PLAY)
DESCRIBING = (LENGTH, METER, TEMPO, DRUMS, ROLES)  # say what the clip is, so they count for every operation
_WRITING = (KEY, LOW, HIGH, TAKES, SEED, TEMPERATURE, PLAY)

PARTS = Parameter("parts", "text", 'The parts to rewrite: "0 2" or "all"; by default part 0', high=400)
GAP = Parameter("gap", "text", 'The bars to rewrite: "5", "5-6" or "3,7-8"', high=4000)
BARS = Parameter("bars", "int", "The length of the result in bars", 8, low=2, high=64)
CHORDS = Parameter("chords", "text", 'One a bar, repeating: "Am F C G". Bar lines share a bar: "Am F | C"', high=4000)
VARIANT_TYPES = ("repetition", "progression", "transformation", "expansion", "compression", "inversion")
TYPE = Parameter("type", "choice", "The kind of variant", "any", choices=(*VARIANT_TYPES, "any"))
_FILL_CONTROLS = (
    Parameter("density", "float", "Notes, relative to the music around: 0.5 is sparser, 2 busier", low=0.25, high=4),
    Parameter("role", "choice", "The part to write, as on an empty track", choices=("melody", "bass", "chords")),
    Parameter("ending", "flag", "Close the phrase with a cadence", False),
    PARTS,
)


@dataclass(frozen=True)
class Operation:
    name: str
    help: str
    function: str  # "module:name" under motifbridge_models; named, so that reading the table imports no model
    clip: Literal["needed", "optional", "context"]  # "context": part 0 is not read
    own: tuple[Parameter, ...] = ()
    uses: tuple[Parameter, ...] = _WRITING  # of the common ones; a take names any other that was given in `ignored`

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.own, *COMMON)

    @property
    def unused(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in COMMON if parameter not in (*DESCRIBING, *self.uses))


OPERATIONS = {
    operation.name: operation
    for operation in (
        Operation(
            "inpaint",
            "Rewrite bars from the music on both sides",
            "operations.inpaint:inpaint",
            "needed",
            (
                GAP,
                Parameter("keep", "choice", "What to keep of the gap's notes", choices=("rhythm", "pitches")),
                Parameter("lock", "indices", "Notes that stay, counted from 0 in the order sent"),
                Parameter(
                    "amount",
                    "float",
                    "The share of the gap to rewrite: low is more like what is there",
                    1.0,
                    high=1,
                ),
                *_FILL_CONTROLS,
            ),
            uses=(*_WRITING, STYLE),
        ),
        Operation(
            "extend",
            "Continue a clip",
            "operations.inpaint:extend",
            "needed",
            (replace(BARS, help="How many bars to add", default=4, low=1, high=256), *_FILL_CONTROLS),
            uses=(*_WRITING, STYLE),
        ),
        Operation(
            "vary",
            "Make a variant of a motif",
            "operations.vary:vary",
            "needed",
            (TYPE, Parameter("amount", "float", "From close (0) to free (1)", 0.5, high=1)),
        ),
        Operation(
            "develop",
            "Grow a motif into a melody",
            "operations.develop:develop",
            "needed",
            (
                BARS,
                Parameter("plan", "text", 'The variants in order: "repetition progression inversion"', high=1000),
                CHORDS,
            ),
        ),
        Operation(
            "compose",
            "Write a melody from words",
            "operations.compose:compose",
            "context",
            (
                Parameter(
                    "prompt",
                    "text",
                    "A mood in English or Chinese, with any key, meter, length, tempo or range",
                    high=10_000,
                ),
                replace(BARS, help="The length of the result in bars; by default the prompt's, or 8", default=None),
                CHORDS,
            ),
        ),
        Operation(
            "folk",
            "Write a Chinese folk song, continue one, or give a tune its second voice",
            "operations.folk:folk",
            "optional",
            (
                Parameter("mode", "choice", "The pentatonic mode", choices=("gong", "shang", "jue", "zhi", "yu")),
                Parameter("tonic", "text", 'The mode\'s final: "D"', high=12),
                replace(
                    BARS,
                    help="The song's length; by default 16, or that of a clip of over 4 bars",
                    default=None,
                ),
                Parameter("voices", "int", "One voice or two", 2, low=1, high=2),
                Parameter("low2", "pitch", "The second voice's lowest pitch"),
                Parameter("high2", "pitch", "The second voice's highest pitch"),
            ),
        ),
        Operation(
            "humanize",
            "Give stiff parts dynamics, timing, lengths and pedal",
            "operations.humanize:humanize",
            "needed",
            (
                Parameter("amount", "float", "0 changes nothing, 0.5 is a usual player, and 1 twice that", 0.5, high=1),
                Parameter("swing", "float", "1 puts every other eighth or sixteenth on the triplet", 0.0, high=1),
                PARTS,
            ),
            uses=(TAKES, SEED, TEMPERATURE, PLAY),
        ),
        Operation(
            "analyze",
            "Show a clip's key, phrases, motifs and variants",
            "operations.analyze:analyze",
            "needed",
            uses=(KEY,),
        ),
    )
}

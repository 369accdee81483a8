"""The operations table. The three doors and the DAW templates all derive from it.

After changing it, run `reference.py` and `api_stub.py`, as their first lines say.
"""

from dataclasses import dataclass, replace
from typing import Literal

from motifbridge_models.music.meter import MAX_TICK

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
STYLE = Parameter("style", "text", "A style trained on your own files, for the band's parts", high=64)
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
PROMPT = Parameter("prompt", "text", 'Words for any parameter: "busier", "funky bass", "8 bars over Am F"', high=10_000)
ADD = Parameter("add", "text", "The parts to write: melody, counter, chords, bass, drums", high=200)
DENSITY = Parameter("density", "float", "Notes, relative to the usual: 0.5 is sparser, 2 busier", low=0.25, high=4)
ENDING = Parameter("ending", "flag", "Close the phrase with a cadence", False)
INSTRUMENT = Parameter("instrument", "text", 'For new parts: "rhodes", "chords: strings, synth bass"', high=400)
_BAND = (
    CHORDS,
    Parameter("genre", "text", '"house", "boom bap", "funk": see the page on prompts', high=60),
    Parameter("energy", "float", "From calm (0) to intense (1); 0.5 is like the music around", high=1),
    Parameter("fill", "flag", "The drums play a fill in the last bar", False),
    Parameter("playing", "text", 'The way of playing: "four on the floor", "walking bass, pad"', high=400),
    Parameter("colour", "float", "New chords, from plain triads (0) to jazz chords (1)", high=1),
    Parameter("swing", "float", "1 puts every other eighth or sixteenth on the triplet", high=1),
    Parameter("octave", "int", "Higher or lower than usual, in octaves", low=-3, high=3),
)
_FILL_CONTROLS = (
    DENSITY,
    Parameter("role", "choice", "The part to write on an empty track", choices=("melody", "bass", "chords", "drums")),
    ENDING,
    PARTS,
    PROMPT,
    *_BAND,
)


@dataclass(frozen=True)
class Operation:
    name: str
    help: str
    function: str  # "module:name" under motifbridge_models; named, so that reading the table imports no model
    clip: Literal["needed", "optional", "context"]  # "context": part 0 is not read
    own: tuple[Parameter, ...] = ()
    uses: tuple[Parameter, ...] = _WRITING  # of the common ones; a take names any other that was given in `ignored`
    whole_band: bool = False  # every part is read alike, and none is chosen

    @property
    def reads_first_part(self) -> bool:
        return self.clip != "context" and not self.whole_band

    @property
    def takes_bare_prompt(self) -> bool:
        """Whether words may stand where the clip would."""
        return self.clip != "needed" and any(parameter.name == PROMPT.name for parameter in self.own)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.own, *COMMON)

    @property
    def unused(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in COMMON if parameter not in (*DESCRIBING, *self.uses))


# Live's device saves an operation by its place here, so new ones go last.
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
            "Write the parts that words name, or a melody",
            "operations.compose:compose",
            "context",
            (
                Parameter(
                    "prompt",
                    "text",
                    "English or Chinese: a mood, parts, a genre, a key, meter, length, tempo or range",
                    high=10_000,
                ),
                replace(BARS, help="The length of the result in bars; by default the prompt's, or 8", default=None),
                replace(ADD, help=f"{ADD.help}; by default the prompt's, or a melody"),
                *_BAND,
                INSTRUMENT,
                DENSITY,
            ),
            uses=(*_WRITING, STYLE),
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
            "analyze",
            "Show a clip's key, chords, roles, feel, phrases and motifs",
            "operations.analyze:analyze",
            "needed",
            uses=(KEY,),
        ),
        Operation(
            "arrange",
            "Add chords, bass, drums or a line to whatever is there",
            "operations.arrange:arrange",
            "optional",
            (
                replace(ADD, help=f"{ADD.help}; by default whichever of the last three are missing"),
                replace(BARS, help="The bars to write; by default the clip's, or 8", default=None, low=1, high=256),
                PROMPT,
                *_BAND,
                INSTRUMENT,
                DENSITY,
                ENDING,
            ),
            uses=(*_WRITING, STYLE),
            whole_band=True,
        ),
        Operation(
            "song",
            "Grow a loop or a hook into sections",
            "operations.song:song",
            "needed",
            (
                Parameter("form", "text", 'The sections and their bars: "intro 4, verse 8, chorus 8"', high=1000),
                PROMPT,
                *_BAND,
                INSTRUMENT,
            ),
            uses=(*_WRITING, STYLE),
            whole_band=True,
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
    )
}

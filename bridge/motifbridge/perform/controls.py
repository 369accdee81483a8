"""The table of control messages. Like the operations table, it feeds the dispatch, the templates and the docs."""

from dataclasses import dataclass, replace

from .. import limits
from ..operations import (
    DRUMS,
    GAP,
    HIGH,
    KEY,
    LENGTH,
    LOW,
    MAX_TAKES,
    METER,
    PARTS,
    ROLES,
    SEED,
    STYLE,
    TEMPERATURE,
    TEMPO,
    TYPE,
)
from ..parameters import Parameter

CAPTURE = Parameter(
    "capture", "int", "Use the last bars played into `in`, at most this many, as the clip", low=1, high=64
)
REQUEST = Parameter("request", "text", "The id of an earlier request", high=limits.ID_CHARACTERS)
_TAKE = Parameter("take", "int", "Which of its takes", 1, low=1, high=MAX_TAKES)
_SLOT = Parameter(
    "slot", "int", "Slots play side by side; a launch swaps what its slot plays", 1, low=1, high=limits.SLOTS
)
_QUANTIZE = Parameter(
    "quantize",
    "choice",
    "Wait for the next bar or beat; `bar` under a transport",
    choices=("none", "beat", "bar"),
)
_ROUTE = (
    Parameter("channel", "int", "The MIDI channel; 1, or 10 for drums", low=1, high=16),
    Parameter("port", "choice", "The MIDI port; a second voice takes the other", "out", choices=("out", "out2")),
)
_STEERING = (
    replace(GAP, help="The bars to rewrite; by default the second half"),
    replace(TYPE, help="Vary the whole motif in this way, instead of rewriting bars", default=None),
    Parameter("every", "int", "Passes between changes (1)", low=1, high=64),
    Parameter("drift", "float", "How far it may go, from not at all to freely (0.5)", high=1),
    Parameter("hold", "flag", "Keep playing the present version"),
)
_CLEARABLE = (
    replace(GAP, help='The bars to rewrite; "auto" goes back to the second half'),
    replace(
        _STEERING[1], help="Vary the whole motif in this way; `off` goes back to bars", choices=(*TYPE.choices, "off")
    ),
)
_MOVED = Parameter("selection", "text", "For a loop that came with `tracks`: the selection, as its `gap`", high=60)
_EDITS = Parameter(
    "edits",
    "choice",
    "Answer with edits: to the `tracks` that the loop came with, or to empty ones",
    choices=("sent", "new"),
)
_RULES = (KEY, LOW, HIGH, SEED, TEMPERATURE, STYLE)
_BEATS = 10**6


@dataclass(frozen=True)
class Control:
    name: str
    help: str
    parameters: tuple[Parameter, ...] = ()


CONTROLS = {
    control.name: control
    for control in (
        Control("status", "Version, device and ports, once the models are warm"),
        Control("describe", "Every operation and parameter, for a client that builds its own controls"),
        Control("cancel", "Cancel a request, which then ends in `/error cancelled`", (REQUEST,)),
        Control(
            "transport",
            "The DAW's position; send it about ten times a second",
            (
                Parameter("playing", "flag", "Whether the DAW is rolling"),
                TEMPO,
                Parameter("beat", "float", "The song position in quarter notes", low=-_BEATS, high=_BEATS),
                replace(METER, help='The present time signature: "6/8"'),
                Parameter(
                    "bar_start",
                    "float",
                    "The present bar's start, after meter changes",
                    low=-_BEATS,
                    high=_BEATS,
                ),
            ),
        ),
        Control(
            "play",
            "Sound a take from its `start`; at once if no transport is running",
            (
                REQUEST,
                _TAKE,
                replace(TEMPO, help="Without a transport; by default the request's"),
                Parameter("loop", "flag", "Repeat until stopped", False),
                _QUANTIZE,
                Parameter("context", "flag", "The whole clip, with the take in place", False),
                _SLOT,
                *_ROUTE,
            ),
        ),
        Control(
            "stop",
            "Stop playing",
            (
                replace(_SLOT, help="Only this slot", default=None),
                replace(_QUANTIZE, help="Wait for the next bar or beat"),
            ),
        ),
        Control("panic", "Stop everything, and send all-notes-off on every channel"),
        Control(
            "evolve",
            "Loop a clip and keep rewriting it. The clip comes as /notes, by `capture`, or as an earlier take",
            (
                *_STEERING,
                REQUEST,
                _TAKE,
                CAPTURE,
                _SLOT,
                _QUANTIZE,
                *_ROUTE,
                LENGTH,
                METER,
                TEMPO,
                DRUMS,
                PARTS,
                ROLES,
                *_RULES,
            ),
        ),
        Control("steer", "Change how a slot evolves, from its next pass", (_SLOT, *_CLEARABLE, *_STEERING[2:], _MOVED)),
        Control("original", "Go back to the original at the next pass", (_SLOT,)),
        Control(
            "keep",
            "Answer with what the slot plays or last played; of an evolving loop, the whole clip",
            (_SLOT, _EDITS),
        ),
        Control(
            "respond",
            "Call and response",
            (
                Parameter("on", "flag", "Switch it on or off", True),
                Parameter("bars", "int", "The longest call; a rest ends one sooner", 2, low=1, high=16),
                replace(_SLOT, default=2),
                *_ROUTE,
                *_RULES,
            ),
        ),
        Control(
            "settings",
            "Change settings until the server ends",
            (
                Parameter(
                    "latency",
                    "float",
                    "Milliseconds by which notes go out ahead of the DAW",
                    low=-500,
                    high=500,
                ),
                Parameter(
                    "song_position",
                    "choice",
                    "What the DAW's song position counts",
                    choices=("sixteenths", "clocks"),
                ),
            ),
        ),
    )
}

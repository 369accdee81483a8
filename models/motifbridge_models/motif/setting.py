"""From a request's key, range, meter and harmony to the ground that a melody is written on."""

from collections.abc import Sequence

import numpy as np

from ..music.chord import ChordSpan
from ..music.clip import Clip
from ..music.errors import MotifbridgeError
from ..music.grid import STEP, STEPS, bar_steps
from ..music.key import MODES, Key
from ..music.meter import QUARTER, Meter
from ..music.note import Note
from . import harmony
from .score import Ground
from .subject import Register
from .tokens import CELL, place_in_bar


def strong_beats(meter: Meter, first_bar: int, bars: int) -> list[int]:
    """In ticks from `first_bar`: each downbeat, and the middle of a bar of four or more even beats."""
    ticks = []
    for bar in range(first_bar, first_bar + bars):
        start, signature = meter.start(bar) - meter.start(first_bar), meter.signature(bar)
        halves = signature.ticks // signature.pulse % 2 == 0 and signature.beats >= 4
        ticks += [start, start + signature.ticks // 2][: 1 + halves]
    return ticks


def heard_key(notes: Sequence[Note], clip: Clip, chords: Sequence[ChordSpan]) -> Key | None:
    """Of the notes, the context parts and the chords together; a progression's first chord has the last word."""
    spelt = [
        Note(48 + tone, span.start, QUARTER)
        for span in (*chords[:1], *chords)
        for tone in (span.chord.root, *span.chord.pitch_classes)
    ]
    evidence = [*spelt, *notes, *(note for part in clip.parts[1:] for note in part)]
    if not evidence:
        return None
    key = Key.detect(evidence)
    return key.relative if chords and chords[0].chord.root == key.relative.tonic else key


def ground_for(
    clip: Clip,
    first_bar: int,
    bars: int,
    chords: Sequence[ChordSpan],
    key: Key,
    scale: frozenset[int],
    register: Register,
    key_is_rule: bool,
    onsets: np.ndarray,
) -> Ground:
    """`onsets` are the motif's, whose grid the free notes keep to."""
    clip.meter.check_length(first_bar, bars)
    meter, start = clip.meter, clip.meter.start(first_bar)
    bar_lines = bar_steps(meter.from_bar(first_bar), bars)
    cells = int(bar_lines[-1]) // CELL + 1
    if chords:
        tones = harmony.from_chords([ChordSpan(s.start - start, s.end - start, s.chord) for s in chords], cells)
    else:
        tones = harmony.from_notes([n._replace(start=n.start - start) for part in clip.parts[1:] for n in part], cells)
    # Named chords may add their tones to a given key; a context part's may not.
    compass = register.mask(scale if key_is_rule and not chords else frozenset(range(12)))
    if not register.mask(scale).any():
        raise MotifbridgeError(f"low and high leave no note of {key}")

    steps = np.arange(bar_lines[-1])
    place, used = place_in_bar(steps, bar_lines)[:, 0], place_in_bar(onsets, bar_lines)[:, 0]
    triplets, straight = (used % 3 != 0).any(), (used % 8 != 0).any()
    on_grid = (place % 8 == 0) & triplets | (place % 6 == 0) & (straight or not triplets)
    tonic = MODES[key.mode][0]
    return Ground(
        bar_lines,
        np.array(strong_beats(meter, first_bar, bars)) // STEP,
        steps[on_grid & (steps < bar_lines[-1] - STEPS // 4)],
        np.roll(tones, register.shift, axis=1),
        register.mask(scale),
        compass,
        tonic,
        minor=(tonic + 3) % 12 in MODES[key.mode][1],
    )

"""What is asked of a melody, and the chord chart that follows from it."""

from dataclasses import dataclass

import numpy as np

from ..music.chord import ChordSpan
from ..music.encoded import ONSET
from ..music.errors import MotifbridgeError
from ..music.grid import STEP, bar_steps
from ..music.key import Key
from ..music.meter import Meter
from ..music.progression import Progression
from ..music.take import Ask
from .chord_chart import ChordChart
from .chord_tones import friction_by_cell, tones_by_cell
from .register import Register
from .tokens import CELL, SIXTEENTH, THIRTY_SECOND, TRIPLET, place_in_bar


def strong_beats(meter: Meter, first_bar: int, bars: int) -> list[int]:
    """In ticks from `first_bar`: each downbeat, and the middle of a bar of four or more even beats."""
    ticks = []
    for bar in range(first_bar, first_bar + bars):
        start, signature = meter.start(bar) - meter.start(first_bar), meter.signature(bar)
        halves = signature.ticks // signature.pulse % 2 == 0 and signature.beats >= 4
        ticks += [start, start + signature.ticks // 2][: 1 + halves]
    return ticks


@dataclass(frozen=True)
class MelodyRequest:
    ask: Ask  # its key, if it has one, binds every note
    key: Key  # the one asked for, or else the one heard
    chords: Progression
    bars: int

    def chart(
        self, meter: Meter, first_bar: int, register: Register, motif: np.ndarray, own: frozenset[int]
    ) -> ChordChart:
        """Free notes keep to the grid of `motif`. Unless a key was asked for, they may use its `own` pitch classes."""
        meter.check_length(first_bar, self.bars)
        key, start = self.key, meter.start(first_bar)
        scale = register.mask(key.pitch_classes if self.ask.key else key.pitch_classes | own)
        if not scale.any():
            raise MotifbridgeError(f"low and high leave no note of {key}")
        bar_lines = bar_steps(meter.from_bar(first_bar), self.bars)
        cells = int(bar_lines[-1]) // CELL + 1
        chords = [ChordSpan(span.start - start, span.end - start, span.chord) for span in self.chords]

        steps = np.arange(bar_lines[-1])
        place, used = place_in_bar(steps, bar_lines)[:, 0], place_in_bar(motif[:, ONSET], bar_lines)[:, 0]
        triplets, straight = (used % THIRTY_SECOND != 0).any(), (used % TRIPLET != 0).any()
        on_grid = (place % TRIPLET == 0) & triplets | (place % SIXTEENTH == 0) & (straight or not triplets)
        return ChordChart(
            bar_lines,
            np.array(strong_beats(meter, first_bar, self.bars)) // STEP,
            steps[on_grid & (steps < bar_lines[-1] - SIXTEENTH)],
            np.roll(tones_by_cell(chords, cells), register.shift, axis=1),
            np.roll(friction_by_cell(chords, cells, key.pitch_classes), register.shift, axis=1),
            scale,
            scale if self.ask.key else register.mask(frozenset(range(12))),
            (key.tonic + register.shift) % 12,
            key.is_minor,
        )

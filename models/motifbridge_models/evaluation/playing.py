"""Plain judges of which part some notes are, and how they are played. They follow the musical definitions."""

from collections.abc import Callable, Sequence

import numpy as np

from ..music.grid import note_array
from ..music.kit import HATS, KICKS, SNARES, TOMS
from ..music.meter import EARLY, QUARTER, Meter
from ..music.note import Note
from ..music.track import Role

_CYMBALS = (*HATS, 54, 69, 70, 82)  # with the tambourine and the shakers, which keep time too
_MOST = 0.7  # of the bars: a way of playing leaves room for a fill or a turn
_GHOST = 0.7  # of a drum's loudest strokes


class Heard:
    """One part in a steady meter, as arrays."""

    def __init__(self, notes: Sequence[Note], meter: Meter) -> None:
        self.pitch, self.start, self.duration, self.velocity = note_array(notes).T
        signature = meter.signature(1)
        self.beats = signature.ticks // signature.pulse
        self.bar = (self.start + EARLY) // signature.ticks
        self.bars = np.unique(self.bar)
        self.beat = (self.start - self.bar * signature.ticks) / signature.pulse  # from 0
        self.length = self.duration / signature.pulse
        self.is_onset = np.diff(self.start, prepend=-(QUARTER**2)) >= EARLY // 2  # the first note of a chord or strum

    def strikes(self, which: np.ndarray, beat: float) -> np.ndarray:
        """[bars]: whether one of those notes falls on that beat, counted from 0."""
        return np.isin(self.bars, self.bar[which & (np.abs(self.beat - beat) < 0.125)])

    def accents(self, drums: Sequence[int]) -> np.ndarray:
        """[notes]: strokes on those drums that are not ghost notes."""
        which = np.isin(self.pitch, drums)
        return which & (self.velocity >= _GHOST * np.percentile(self.velocity[which], 90)) if which.any() else which

    def per_bar(self, which: np.ndarray) -> np.ndarray:
        return np.bincount(np.searchsorted(self.bars, self.bar[which]), minlength=len(self.bars))

    @property
    def thickness(self) -> float:
        """How many notes sound together, on average, while any does."""
        reach = np.maximum.accumulate(self.start + self.duration)
        return self.duration.sum() / (reach[-1] - self.start[0] - np.maximum(self.start[1:] - reach[:-1], 0).sum())

    @property
    def steps(self) -> np.ndarray:
        """Semitones from each onset to the next."""
        return np.abs(np.diff(self.pitch[self.is_onset]))


def part_of(notes: Sequence[Note], meter: Meter) -> Role | None:
    """Drums, bass, chords or melody, from the notes alone."""
    if not notes:
        return None
    heard = Heard(notes, meter)
    if _is_kit(heard):
        return "drums"
    if heard.thickness < 1.5 and np.median(heard.pitch) < 50:
        return "bass"
    return "chords" if heard.thickness >= 1.5 or _arpeggio(heard) or _ostinato(heard) else "melody"


def plays(way: str, notes: Sequence[Note], meter: Meter) -> bool:
    return bool(notes) and bool(JUDGES[way](Heard(notes, meter)))


def _is_kit(heard: Heard) -> bool:
    """Two of the kit's voices return bar after bar, whatever the harmony, in strokes that are short or together."""
    voices = (KICKS, SNARES, _CYMBALS, TOMS)
    kick, snare, cymbal, tom = (np.mean(heard.per_bar(np.isin(heard.pitch, drums)) > 0) >= _MOST for drums in voices)
    in_kit = np.isin(heard.pitch, np.concatenate(voices)).mean() >= 0.4
    short, together = np.median(heard.length) <= 0.15, heard.is_onset.mean() < 0.9
    has_core = int(kick) + int(snare) + int(cymbal) >= 2
    return bool((has_core and (short or (together and in_kit))) or (kick and (short and (tom or together))))


def _four_on_the_floor(heard: Heard) -> bool:
    kicks = np.isin(heard.pitch, KICKS)
    on_all = np.all([heard.strikes(kicks, beat) for beat in range(heard.beats)], axis=0)
    return bool(np.mean(on_all & (heard.per_bar(kicks) <= heard.beats + 2)) >= _MOST)


def _snare_on(heard: Heard, beats: Sequence[int]) -> bool:
    """And on none of the other beats."""
    snares = heard.accents(SNARES)
    right = [heard.strikes(snares, beat) == (beat in beats) for beat in range(heard.beats)]
    return bool(np.mean(np.all(right, axis=0)) >= _MOST)


def _walking(heard: Heard) -> bool:
    """A note on every beat and few between, nearly always on another pitch, with steps among the leaps."""
    on_all = np.all([heard.strikes(heard.is_onset, beat) for beat in range(heard.beats)], axis=0)
    even = np.mean(on_all & (heard.per_bar(heard.is_onset) <= heard.beats + 2)) >= _MOST
    return bool(even and np.mean(heard.steps > 0) >= 0.7 and np.mean((heard.steps > 0) & (heard.steps <= 4)) >= 0.35)


def _off_beats(heard: Heard) -> bool:
    """Most strokes fall on the "and", straight or swung, and few on the beat. On a kit, the cymbals' accents do."""
    place = (heard.beat[heard.accents(_CYMBALS) if _is_kit(heard) else heard.is_onset] + 0.125) % 1 - 0.125
    return bool(len(place) and np.mean(np.abs(place - 0.55) < 0.15) >= 0.6 and np.mean(place < 0.125) <= 0.2)


def _arpeggio(heard: Heard) -> bool:
    """Notes struck singly, at least six to four beats, that mostly leap."""
    flowing = np.median(heard.per_bar(heard.is_onset)) >= 1.5 * heard.beats
    return bool(flowing and heard.is_onset.mean() >= 0.7 and np.mean(heard.steps >= 3) >= 0.6)


def _ostinato(heard: Heard) -> bool:
    """A running figure of few pitches, in the rhythm of one or two bars before."""
    rhythms = [tuple(np.round(12 * heard.beat[heard.is_onset & (heard.bar == bar)])) for bar in heard.bars]
    same = [rhythm in rhythms[max(place - 2, 0) : place] for place, rhythm in enumerate(rhythms)][2:]
    few = np.median([len(set(heard.pitch[heard.bar == bar] % 12)) for bar in heard.bars]) <= 5
    running = np.median(heard.per_bar(heard.is_onset)) >= heard.beats
    return bool(same and np.mean(same) >= _MOST and few and running)


def _pad(heard: Heard) -> bool:
    """Chords that are held for half a bar or more."""
    held = heard.length[heard.length >= 0.45 * heard.beats].sum() / heard.length.sum()
    return bool(heard.thickness >= 2.3 and held >= 0.8)


JUDGES: dict[str, Callable[[Heard], bool]] = {
    "four on the floor": _four_on_the_floor,
    "backbeat": lambda heard: _snare_on(heard, (1, 3)),
    "half time": lambda heard: _snare_on(heard, (2,)),
    "walking": _walking,
    "off-beats": _off_beats,
    "arpeggio": _arpeggio,
    "ostinato": _ostinato,
    "pad": _pad,
}

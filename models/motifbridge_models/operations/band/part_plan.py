"""Decides how a part is to be played in each take: its way of playing, the notes open to it, and what it hears."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from ...decoding.takes import FIRST_DEPARTING_SEED
from ...inpaint.chord_rules import ChordRules
from ...inpaint.company import ROLE
from ...inpaint.constraints import Constraints, Controls
from ...inpaint.context import Context
from ...inpaint.features import CLOSES_SECTION, FILL, OPENS_SECTION
from ...inpaint.gap import Gap
from ...inpaint.kept_notes import KeptNotes
from ...inpaint.marks import ChordSource, Marks
from ...inpaint.repertoire import Occasion, draw_way
from ...inpaint.ways_of_playing import Way, class_of, way_of
from ...inpaint.writing import PartRequest
from ...music.clip import Clip
from ...music.encoded import ONSET, PITCH, PITCHES, between, encode, merge
from ...music.errors import MotifbridgeError
from ...music.feel import Feel
from ...music.grid import STEP, STEPS, bar_steps
from ...music.key import Key
from ...music.line import is_monophonic
from ...music.note import Note, in_order, pitch_name
from ...music.progression import Progression
from ...music.take import Ask, octaves_towards
from ...music.track import ROLES, Role
from .direction import Direction
from .drums import kit_for

_ROLE_RANGES = {"melody": (55, 86), "counter": (53, 88), "bass": (28, 55), "chords": (41, 84)}  # for a new part
_REGISTER_MARGIN = 5  # semitones by which a part that is rewritten whole may pass its own range
_BELOW_A_TUNE = ("chords", "counter")
_UNDER_THE_TUNE, _LOWEST_CHORDS = 7, 56  # for the middle of such a part, when it is new
_LOWEST_CEILING = 69  # for its top
OPENING_BARS = 2  # that a starter figure plays before the model takes it up
_PHRASE = 8  # bars
_LONGEST_LOOP = 16  # bars that the model can hear as an earlier pass
_OTHER_DENSITIES = (None, 0.7, None, 1.35)
_FIGURE_FOCUS = 0.65  # a share of the temperature, so that a figure that was asked for is held
_MOSTLY = 0.7
_WAY_STREAM = 2**21  # apart from the streams of the stretches
# What a manner of playing asks of a Way.
_MANNERS: dict[str, dict[str, float]] = {
    "syncopated": {"off_beat": 0.7},
    "straight": {"off_beat": 0.1, "off_eighth": 0.0},
    "staccato": {"legato": 0.35, "length": 4},
    "legato": {"legato": 1.0},
    "sustained": {"legato": 1.0, "length": 48, "onsets": 0.5},
}


@dataclass(frozen=True)
class Hearing:
    """What one take of a part is written against."""

    others: np.ndarray  # from `band_notes`
    chords: Progression
    source: ChordSource


@dataclass(frozen=True)
class PartPlan:
    """Part 0 of `clip`. Takes whose part has the same notes have the same one."""

    clip: Clip
    gap: Gap
    ask: Ask
    direction: Direction
    controls: Controls
    key: Key
    opened: bool = False  # by a starter figure, which is all that the part has
    repertoire: np.ndarray | None = None
    solo: bool = True  # no other part is written in this request

    @property
    def role(self) -> Role:
        return self.clip.roles[0]

    @cached_property
    def outside(self) -> list[Note]:
        return self.gap.split(self.clip.notes)[0]

    @cached_property
    def replaced(self) -> list[Note]:
        return self.gap.split(self.clip.notes)[1]

    @cached_property
    def inside(self) -> KeptNotes:
        keep = self.controls.keep
        inside = KeptNotes.of(self.clip, self.gap, self.controls.lock, wanted=bool(keep) or self.controls.amount < 1)
        if keep and not inside.notes:
            raise MotifbridgeError(f"keep is {keep}, but bars {self.gap} hold no notes to keep")
        return inside

    @cached_property
    def known(self) -> Sequence[Note]:
        """What tells how the part plays: the notes that stay, or if it is rewritten whole, those that it had."""
        return (in_order([*self.outside, *self.inside.notes]) if self.inside.notes else self.outside) or self.replaced

    @property
    def is_new(self) -> bool:
        return self.opened or not self.known

    @property
    def _is_rewritten_whole(self) -> bool:
        return bool(self.replaced and not self.outside and not self.inside.notes)

    @cached_property
    def _range(self) -> list[int]:
        """The pitches that `low` and `high`, the role or the kit leave."""
        ask, shift = replace(self.ask, key=None), 12 * self.direction.octave
        if self.role == "drums":
            kit = kit_for(self.known, self.direction.fill or self.opened)
            return [pitch for pitch in ask.allowed() if pitch in kit]
        if self._is_rewritten_whole:
            pitches = [note.pitch + shift for note in self.replaced]
            return ask.allowed(min(pitches) - _REGISTER_MARGIN, max(pitches) + _REGISTER_MARGIN)
        if self.is_new:
            return ask.allowed(*(limit + shift for limit in _ROLE_RANGES[self.role]))
        if self.role == "bass":  # below its own notes and a bass guitar's, the instrument may have none
            return ask.allowed(min(_ROLE_RANGES["bass"][0], *(note.pitch for note in self.known)) + min(shift, 0))
        return ask.allowed()

    @cached_property
    def pitches(self) -> list[int]:
        key = None if self.role == "drums" else self.ask.key
        if not (pitches := [pitch for pitch in self._range if not key or pitch % 12 in key.pitch_classes]):
            what = "drum of this clip" if self.role == "drums" else f"note of {key}" if key else "note"
            raise MotifbridgeError(f"low and high leave no {what}")
        if self.controls.keep == "pitches" and (stray := {note.pitch for note in self.inside.notes} - set(pitches)):
            raise MotifbridgeError(f"keep is pitches, but {pitch_name(min(stray))} is outside the key or range given")
        return pitches

    @cached_property
    def _lift(self) -> np.ndarray:
        """The model hears the part moved by whole octaves, towards a register that was asked for."""
        if self.role == "drums" or self.inside.notes or self.is_new:
            return np.zeros(3, np.int64)
        asked = 12 * self.direction.octave
        return np.array([0, asked + octaves_towards(median(n.pitch for n in self.known) + asked, self.pitches), 0])

    @cached_property
    def _was(self) -> np.ndarray:
        return encode(self.replaced, self.clip.meter) + self._lift

    @cached_property
    def _as_earlier_pass(self) -> bool:
        """A loop that is made busier or sparser is heard once as it was, so that what comes out is still that loop."""
        is_loop = self.clip.bars <= _LONGEST_LOOP and len(self.clip.meter.signatures) == 1
        is_edit = self.controls.density or any(self.direction.ways.values())
        return bool(self._is_rewritten_whole and is_loop and is_edit and self.direction.colour is None)

    @cached_property
    def _shown(self) -> np.ndarray:
        if self._as_earlier_pass:
            return self._was - [self.clip.meter.start(self.clip.bars + 1) // STEP, 0, 0]
        return encode(self.gap.without_pushes(self.outside), self.clip.meter) + self._lift

    @cached_property
    def monophonic(self) -> bool:
        if self.role == "drums" or self.gap.held_through(self.outside):
            return False
        return self.role != "chords" if self.is_new else is_monophonic(self.known)

    @cached_property
    def feel(self) -> Feel:
        return Feel(self.known, self.clip.meter, self.role == "drums")

    def request(self, hearing: Hearing, seed: int) -> PartRequest:
        clip, direction = self.clip, self.direction
        marks = Marks(self.role, clip.tempo, genre=direction.genre and direction.genre.learned)
        others, chords = hearing.others, hearing.chords
        if self._as_earlier_pass:
            length = clip.meter.start(clip.bars + 1)
            others = np.concatenate([between(others, 0, length // STEP) - [length // STEP, 0, 0, 0], others])
            chords = (*(s._replace(start=s.start - length, end=s.end - length) for s in chords), *chords)
        elif self._is_rewritten_whole and self.controls.density:
            marks = replace(marks, notes_per_beat=len(self._was) * STEPS / np.ptp(self._gap_lines))
        way = self._way(marks, others, seed)
        around = Context(clip, self.gap, self.outside, self._shown, others, chords, self._cues(seed))
        pitches, rules = self._under_the_tune(self.pitches, others), None
        is_given = hearing.source == "given" and self.role != "drums" and (direction.binds or self.is_new)
        # Under chords that are only heard, a new bass would now and then hold one note through them all.
        if is_given or (chords and self.role == "bass" and self.is_new):
            is_block = self.role == "chords" and (self.is_new or self._is_block_chords)
            in_range = self._under_the_tune(self._range, others) if direction.binds else pitches
            rules = ChordRules(self.role, self.key, is_block or self.role == "bass", np.isin(range(PITCHES), in_range))
        # Where takes would be twins, some go by another density. A new part has its own way in each, and needs none.
        controls, is_set = self.controls, self.opened or not self.is_new
        if is_set and seed >= FIRST_DEPARTING_SEED and not (controls.density or controls.swell):
            rng = np.random.default_rng([seed, _WAY_STREAM, ROLES.index(self.role)])
            controls = replace(controls, density=_OTHER_DENSITIES[rng.integers(len(_OTHER_DENSITIES))])
        constraints = Constraints(
            self.role, controls, around, self.inside, self.key, pitches, self.monophonic, way, rules
        )
        marks, focus = replace(marks, way=way, chord_source=hearing.source), _FIGURE_FOCUS if self.opened else 1
        return PartRequest(constraints, marks, bool(self.ask.key), is_set and self.solo, focus)

    def _under_the_tune(self, pitches: list[int], others: np.ndarray) -> list[int]:
        """New chords and counter-lines keep below the top of the tune, if that leaves them room."""
        tune = _tune(others)
        if (
            not self.is_new
            or self.opened
            or self.role not in _BELOW_A_TUNE
            or not len(tune)
            or self.direction.octave > 0
        ):
            return pitches
        ceiling = max(np.percentile(tune, 75), _LOWEST_CEILING)
        under = [pitch for pitch in pitches if pitch <= ceiling]
        return under if len(under) > len(pitches) / 3 else pitches

    def differs_by(self, seed: int) -> bool:
        """Whether that take has a PartRequest of its own, even where it hears what the others do."""
        return self.is_new or seed >= FIRST_DEPARTING_SEED

    @property
    def _is_block_chords(self) -> bool:
        """Unlike a piano part, which has a tune on top and passing notes."""
        sizes = np.unique(encode(self.known, self.clip.meter)[:, ONSET], return_counts=True)[1]
        return bool(np.mean(sizes > 2) > _MOSTLY)

    @cached_property
    def _gap_lines(self) -> np.ndarray:
        runs = self.gap.runs
        return bar_steps(self.clip.meter, runs[-1].stop - runs[0].start, runs[0].start)

    def _way_of(self, notes: np.ndarray) -> Way:
        """As the model hears them, on the white keys."""
        first, last = (self.clip.meter.bar_at(int(step) * STEP) for step in notes[[0, -1], ONSET])
        drums = self.role == "drums"
        heard = notes + np.array([0, 0 if drums else self.key.to_white_keys, 0])
        return way_of(heard, bar_steps(self.clip.meter, last + 1 - first, first), drums)

    def _way(self, marks: Marks, others: np.ndarray, seed: int) -> Way:
        direction, rng = self.direction, np.random.default_rng([seed, _WAY_STREAM, ROLES.index(self.role)])
        asked = Way().having(instrument=None if self.role == "drums" else self.clip.tracks[0].instrument)
        for name in direction.ways.get(self.role, ()):
            asked = asked.having(**_MANNERS.get(name, {}))
        if self.opened or (self._is_rewritten_whole and not self._as_earlier_pass):
            way = self._way_of(self._shown if self.opened else self._was)._replace(steadiness=0, rests=1)
            if self.controls.density and not self.opened:
                way = way._replace(onsets=0, length=0, off_beat=0, off_eighth=0, kicks=0, snares=0, hats=0)
            if (direction.colour or 0) >= 0.5 and way.value("thickness") > 2:
                way = way._replace(thickness=max(way.thickness, class_of("thickness", 4)))
            return Way(*(ours or theirs for ours, theirs in zip(asked, way, strict=True)))
        if not self.is_new or self.repertoire is None:
            return asked
        band = merge([between(others, self._gap_lines[0], self._gap_lines[-1])[:, :3]])
        company = way_of(band, self._gap_lines, drums=True) if len(band) else Way()
        way = draw_way(self.repertoire, Occasion.of(marks, company), asked, direction.energy, rng)
        if self.controls.density:
            way = way._replace(onsets=0, length=0, kicks=0, snares=0, hats=0)
        return self._in_register(way, others) if way.register else way

    def _in_register(self, way: Way, others: np.ndarray) -> Way:
        """Within the range, and for chords and counter-lines, under the tune."""
        middle = way.value("register") - self.key.to_white_keys
        if self.role in _BELOW_A_TUNE and len(tune := _tune(others)):
            middle = min(middle, max(float(np.median(tune)) - _UNDER_THE_TUNE, _LOWEST_CHORDS))
        low, high = np.percentile(self.pitches, (15, 85))
        return way.having(register=np.clip(middle + 12 * self.direction.octave, low, high) + self.key.to_white_keys)

    def phrase_ends(self, seed: int) -> list[int]:
        """The bars in which drums that go on for long play a fill unasked: every eighth, and in some takes the last."""
        run, controls = self.gap.runs[-1] if self.gap.runs else range(0), self.controls
        is_free = not (self.inside.notes or self.clip.sections or controls.swell or self._as_earlier_pass)
        if self.role != "drums" or not is_free or len(run) + OPENING_BARS * self.opened < _PHRASE:
            return []
        return [bar for bar in run if bar % _PHRASE == 0 and (bar < run[-1] or seed % 2)]

    def _cues(self, seed: int) -> dict[int, int]:
        cues: dict[int, int] = {}
        meter, last = self.clip.meter, self.gap.runs[-1][-1]
        for section in self.clip.sections:
            bar = meter.bar_at(section.start)
            cues |= {bar: cues.get(bar, 0) | OPENS_SECTION, bar - 1: cues.get(bar - 1, 0) | CLOSES_SECTION}
        for end in self.phrase_ends(seed):
            cues |= {end: FILL | CLOSES_SECTION, end + 1: OPENS_SECTION}
        if self.controls.swell:
            cues |= {last: CLOSES_SECTION, last + 1: OPENS_SECTION}
        # Of takes that must differ from a steady beat, some do so by a fill.
        varies = seed >= FIRST_DEPARTING_SEED and seed % 2 and self.solo and len(self.gap.runs[-1]) < _PHRASE
        if self.role == "drums" and (self.direction.fill or varies):
            cues[last] = cues.get(last, 0) | FILL
        return cues


def _tune(others: np.ndarray) -> np.ndarray:
    return others[others[:, ROLE] == ROLES.index("melody"), PITCH]

"""A part's kit, and its fills."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...figures.choice import fills_for
from ...figures.realise import landing, realise_fill
from ...music.clip import Clip
from ...music.feel import without_clashes
from ...music.kit import CRASH, HAT, KICK, PERCUSSION, PIECE_OF_PITCH, SNARE, TOM
from ...music.meter import EARLY, QUARTER, Meter
from ...music.note import Note, in_order

_GENERAL_MIDI = range(35, 83)
_WHOLE_KIT = {36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 53, 54, 56, 57, 59, 62, 63, 64, 69, 70}
_USUAL_PAD = {35: 36, 52: 49, 55: 49, 57: 49, 60: 62, 61: 63, 82: 70}  # for drums that few kits have
_PHRASE_BARS = 4
_FOR_FILLS = {38, 41, 43, 45, 47, 48, 49, 50}
_ENERGY_STEPS = (0, 0.25, -0.2)  # so that takes have more fills to choose from
_GHOST = 0.7  # of the velocity
_FILL_HITS = 3  # of snare and toms, in the second half of the bar


def is_general_midi(notes: Sequence[Note]) -> bool:
    """A kick, and a snare or hats, where General MIDI has them, and nothing outside its range."""
    pitches = {note.pitch for note in notes}
    pieces = set(PIECE_OF_PITCH[list(pitches)].tolist())
    return all(pitch in _GENERAL_MIDI for pitch in pitches) and KICK in pieces and bool(pieces & {SNARE, HAT})


def kit_for(notes: Sequence[Note], fill: bool) -> set[int]:
    """A part keeps to its own drums, since another pad may hold any sound or none."""
    own = {note.pitch for note in notes}
    return own | _FOR_FILLS if fill and is_general_midi(notes) else own or set(_GENERAL_MIDI)


def tidied(beat: Sequence[Note], meter: Meter, allowed: Sequence[int], has_percussion: bool) -> list[Note]:
    """A beat from nothing, on the pads that most kits have, and with crashes only where a phrase opens.

    This comes after the writing. A drum that is barred during it is not left out: the next one up is struck instead.
    """

    def stays(note: Note) -> bool:
        piece, bar = PIECE_OF_PITCH[note.pitch], meter.bar_at(note.start + EARLY)
        if piece == CRASH:
            return bar % _PHRASE_BARS == 1 and note.start - meter.start(bar) <= EARLY
        return note.pitch in _WHOLE_KIT and (has_percussion or piece != PERCUSSION)

    usual = {rare: pitch for rare, pitch in _USUAL_PAD.items() if pitch in allowed}
    notes = {note[:2]: note for note in (n._replace(pitch=usual.get(n.pitch, n.pitch)) for n in beat)}
    return list(filter(stays, notes.values())) or list(beat)


def on_own_kit(figure: Sequence[Note], beat: Sequence[Note], meter: Meter) -> tuple[Note, ...]:
    """A starter figure, which is General MIDI, on the drums that `beat` plays for the same pieces."""
    if beat and not is_general_midi(beat):
        pads = _pieces_by_place(beat, meter)
        moved = [note._replace(pitch=pads[piece]) for note in figure if (piece := PIECE_OF_PITCH[note.pitch]) in pads]
    else:  # which kick and which snare is the producer's choice; the other drums are part of the figure
        by_use = [pitch for pitch, _ in Counter(note.pitch for note in beat).most_common()]
        own = {piece: pitch for pitch in reversed(by_use) if (piece := PIECE_OF_PITCH[pitch]) in (KICK, SNARE)}
        moved = [
            n if n.pitch in by_use else n._replace(pitch=own.get(PIECE_OF_PITCH[n.pitch], n.pitch)) for n in figure
        ]
    return in_order({note[:2]: note for note in moved}.values())


def _pieces_by_place(beat: Sequence[Note], meter: Meter) -> dict[int, int]:
    """In a kit that is not General MIDI: the busiest pad is the hats, and the one that most opens the bar the kick."""
    counts = Counter(note.pitch for note in beat)
    opens = Counter(n.pitch for n in beat if n.start - meter.start(meter.bar_at(n.start + EARLY)) <= EARLY)
    pads = [pitch for pitch, _ in counts.most_common(3)]
    hat = pads.pop(0) if len(pads) > 2 else None
    kick, snare = (choose(pads, key=lambda pad: (opens[pad], -pad)) for choose in (max, min))
    return {KICK: kick, SNARE: snare} | ({} if hat is None else {HAT: hat})


def with_fill(
    notes: Sequence[Note], clip: Clip, bar: int, allowed: Sequence[int], energy: float, seed: int, build: bool = False
) -> tuple[Note, ...]:
    """The model's own fill in that bar if it has snare and toms, and otherwise a written one, on the drums allowed."""
    start, end = clip.meter.start(bar), clip.meter.start(bar + 1)
    pieces = PIECE_OF_PITCH[[note.pitch for note in notes if (start + end) / 2 - EARLY <= note.start < end - EARLY]]
    snares, toms = np.count_nonzero(pieces == SNARE), np.count_nonzero(pieces == TOM)
    if snares and toms > 1 and snares + toms > _FILL_HITS and not build:
        return tuple(notes)
    places = np.array([note.start for note in notes]) % QUARTER
    triplets = bool(len(notes) and np.mean(np.abs(places - 2 * QUARTER // 3) < 30) > 0.1)
    fills = fills_for(
        energy + _ENERGY_STEPS[seed // 4 % len(_ENERGY_STEPS)], clip.meter.signature(bar), triplets, build
    )
    opening, written = realise_fill(fills[seed % len(fills)], clip.meter, bar)
    kept = [note for note in notes if not opening - EARLY // 2 <= note.start < end - EARLY]
    return in_order([*kept, *without_clashes(_on_kit(written, notes, allowed), kept, monophonic=False)])


def with_busier_hats(notes: Sequence[Note]) -> tuple[Note, ...]:
    """A soft stroke between every two hats that are an eighth or a beat apart: how a drummer lifts a steady beat."""
    hats = [note for note in notes if PIECE_OF_PITCH[note.pitch] == HAT] if notes and is_general_midi(notes) else []
    usual = Counter(note.pitch for note in hats).most_common(1)
    between = [
        Note(usual[0][0], (first.start + second.start) // 2, EARLY, round(first.velocity * _GHOST) or 1)
        for first, second in pairwise(hats)
        if any(abs(second.start - first.start - apart) < EARLY // 2 for apart in (QUARTER // 2, QUARTER))
    ]
    return in_order([*notes, *without_clashes(between, notes, monophonic=False)])


def with_crash(notes: Sequence[Note], tick: int, allowed: Sequence[int]) -> tuple[Note, ...]:
    """With a crash at that tick, unless one is there or the kit has none."""
    near = [note for note in notes if abs(note.start - tick) <= EARLY]
    crashes = [pitch for pitch in sorted(allowed, key=lambda pitch: pitch != 49) if PIECE_OF_PITCH[pitch] == CRASH]
    if not crashes or not is_general_midi(notes) or any(note.pitch in crashes for note in near):
        return tuple(notes)
    crash = landing(tick)[-1]._replace(pitch=crashes[0])
    return in_order([*notes, *without_clashes([crash], notes, monophonic=False)])


def _on_kit(fill: Sequence[Note], beat: Sequence[Note], allowed: Sequence[int]) -> list[Note]:
    """A drum that is not allowed becomes the beat's snare; or in a kit that is not General MIDI, a rarer drum."""
    counts, is_standard = Counter(note.pitch for note in beat if note.pitch in allowed), is_general_midi(beat)
    by_use = [pitch for pitch, _ in counts.most_common()] or list(allowed)
    snares = [pitch for pitch in by_use if PIECE_OF_PITCH[pitch] == SNARE and is_standard]
    stand_ins = snares[:1] or by_use[1:] or by_use
    missing = list(dict.fromkeys(note.pitch for note in fill if not is_standard or note.pitch not in allowed))
    moved = {pitch: stand_ins[-1 - place % len(stand_ins)] for place, pitch in enumerate(missing)}
    notes = (note._replace(pitch=moved.get(note.pitch, note.pitch)) for note in fill)
    return list({note[:2]: note for note in notes}.values())

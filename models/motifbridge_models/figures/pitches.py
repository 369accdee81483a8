"""What the signs of a bass or chords figure mean over one chord."""

from collections.abc import Collection, Sequence

from ..music.chord import Chord
from .voicing import Voicing

# Semitones above the root that a degree may be, in order of preference.
_DEGREES = {"2": (2, 1), "3": (4, 3, 5, 2), "4": (5, 6), "5": (7, 6, 8), "6": (9, 8), "7": (10, 9, 11)}
_BASS_REACH = 7  # how far a chord's bass note may lie from the middle of the bass's register
_LOWEST_BASS = 28  # a bass guitar's E string
_LEFT_HAND = 40  # the lowest note that a chords part adds under its chord


def bass_notes(chords: Sequence[Chord], centre: int) -> list[int]:
    """Each chord's bass note, near the one before. A note that returns is in the same octave."""
    placed: dict[int, int] = {}
    last = centre
    for chord in chords:
        options = [p for p in range(centre - _BASS_REACH, centre + _BASS_REACH + 1) if p % 12 == chord.bass]
        last = placed.setdefault(chord.bass, min((abs(p - last) + abs(p - centre) / 2, p) for p in options)[1])
    return [placed[chord.bass] for chord in chords]


def bass_pitch(sign: str, chord: Chord, bass: int, scale: Collection[int]) -> int:
    if sign in "Rr":
        return bass
    if sign in "Oo":
        return bass + 12
    tone = _degree("5" if sign == "v" else sign, chord, scale)
    above = bass + ((tone if tone != chord.bass else chord.root) - bass) % 12
    return above - 12 if sign == "v" and above - 12 >= _LOWEST_BASS else above


def approach(target: int, before: int, tones: Collection[int]) -> int:
    """A step from `target`, on the side that the line comes from, and not the note just played."""
    side = 1 if before > target or target - 2 < _LOWEST_BASS else -1
    steps = (target + step for step in (side, 2 * side, -side, -2 * side, 7))
    return next((pitch for pitch in steps if pitch % 12 in tones and pitch != before), target)


def chord_pitches(sign: str, chord: Chord, voicing: Voicing, voices: int, high: int) -> Voicing:
    """In the order in which they are struck. `voices` is the highest single voice that the figure plays."""
    if not voicing:
        return ()

    def below(tone: int) -> int:
        pitch = voicing[0] - 3 - (voicing[0] - 3 - tone) % 12
        return pitch if pitch >= min(_LEFT_HAND, voicing[0] - 9) else pitch + 12

    if sign.isdigit():
        ladder = _ladder(chord, voicing, voices, high)
        return (ladder[min(int(sign), len(ladder)) - 1],)
    root, fifth = below(chord.root), _degree("5", chord, ())
    pitches = {
        "C": voicing,
        "W": (below(chord.bass), *voicing, *_ladder(chord, voicing, len(voicing) + 1, high)[-1:]),
        "D": (below(chord.bass), *voicing),
        "U": voicing[:-4:-1],
        "P": (root, root + (fifth - root) % 12, root + 12),
        "B": (below(chord.bass),),
        "F": (below(fifth),),
    }[sign.upper()]
    return tuple(dict.fromkeys(pitches))


def _degree(sign: str, chord: Chord, scale: Collection[int]) -> int:
    """The chord's own tone if it has one, else the scale's, else the fifth."""
    tones = [(chord.root + step) % 12 for step in _DEGREES[sign]]
    known = [tone for source in (chord.pitch_classes, scale) for tone in tones if tone in source]
    return known[0] if known else chord.root if sign == "5" else _degree("5", chord, scale)


def _ladder(chord: Chord, voicing: Voicing, voices: int, high: int) -> Voicing:
    """The voicing, carried on through the chord's tones: upwards while there is room, and then downwards."""
    above = [pitch for pitch in range(voicing[-1] + 2, high + 1) if pitch % 12 in chord.pitch_classes]
    ladder = [*voicing, *above][: max(voices, len(voicing))]
    under = [pitch for pitch in range(voicing[0] - 2, voicing[0] - 13, -1) if pitch % 12 in chord.pitch_classes]
    return (*under[: max(voices - len(ladder), 0)][::-1], *ladder)

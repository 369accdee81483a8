"""Scales, as semitones above a tonic. Every scale that Live and REAPER offer has its name here."""

import re

MAJOR = (0, 2, 4, 5, 7, 9, 11)
MINOR = (0, 2, 3, 5, 7, 8, 10)
PENTATONIC = (0, 2, 4, 7, 9)

# Where two share their intervals, the first is the name that a DAW's scale is given.
SCALES: dict[str, tuple[int, ...]] = {
    "major": MAJOR,
    "minor": MINOR,
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "locrian": (0, 1, 3, 5, 6, 8, 10),
    "harmonic minor": (0, 2, 3, 5, 7, 8, 11),
    "melodic minor": (0, 2, 3, 5, 7, 9, 11),
    "major pentatonic": PENTATONIC,
    "minor pentatonic": (0, 3, 5, 7, 10),
    "blues": (0, 3, 5, 6, 7, 10),
    "gong": PENTATONIC,
    "shang": (0, 2, 5, 7, 10),
    "jue": (0, 3, 5, 8, 10),
    "zhi": (0, 2, 5, 7, 9),
    "yu": (0, 3, 5, 7, 10),
    "major blues": (0, 2, 3, 4, 7, 9),
    "harmonic major": (0, 2, 4, 5, 7, 8, 11),
    "dorian #4": (0, 2, 3, 6, 7, 9, 10),
    "phrygian dominant": (0, 1, 4, 5, 7, 8, 10),
    "lydian augmented": (0, 2, 4, 6, 8, 9, 11),
    "lydian dominant": (0, 2, 4, 6, 7, 9, 10),
    "super locrian": (0, 1, 3, 4, 6, 8, 10),
    "whole tone": (0, 2, 4, 6, 8, 10),
    "half-whole diminished": (0, 1, 3, 4, 6, 7, 9, 10),
    "whole-half diminished": (0, 2, 3, 5, 6, 8, 9, 11),
    "8-tone spanish": (0, 1, 3, 4, 5, 6, 8, 10),
    "bhairav": (0, 1, 4, 5, 7, 8, 11),
    "hungarian minor": (0, 2, 3, 6, 7, 8, 11),
    "hirajoshi": (0, 2, 3, 7, 8),
    "in-sen": (0, 1, 5, 7, 10),
    "iwato": (0, 1, 5, 6, 10),
    "kumoi": (0, 2, 3, 7, 9),
    "pelog": (0, 1, 3, 4, 7, 8),
    "pelog selisir": (0, 1, 3, 7, 8),
    "pelog tembung": (0, 1, 5, 7, 8),
    "messiaen 3": (0, 2, 3, 4, 6, 7, 8, 10, 11),
    "messiaen 4": (0, 1, 2, 5, 6, 7, 8, 11),
    "messiaen 5": (0, 1, 5, 6, 7, 11),
    "messiaen 6": (0, 2, 4, 5, 6, 8, 10, 11),
    "messiaen 7": (0, 1, 2, 3, 5, 6, 7, 8, 9, 11),
    "chromatic": tuple(range(12)),
}
_OTHER_NAMES = {
    "major": ("", "maj", "ionian"),
    "minor": ("m", "mi", "min", "aeolian", "natural minor"),
    "harmonic minor": ("minor harmonic", "harm minor", "harm min"),
    "melodic minor": ("minor melodic", "jazz minor", "mel minor", "mel min"),
    "major pentatonic": ("pentatonic", "pentatonic major", "maj pentatonic", "major pent", "maj pent"),
    "minor pentatonic": ("pentatonic minor", "m pentatonic", "min pentatonic", "minor pent", "min pent"),
    "blues": ("minor blues", "blues minor", "m blues"),
    "dorian #4": ("dorian sharp 4", "ukrainian dorian"),
    "phrygian dominant": ("phrygian major", "hijaz", "freygish"),
    "super locrian": ("altered",),
    "whole tone": ("messiaen 1",),
    "half-whole diminished": ("half-whole", "half-whole dim", "messiaen 2"),
    "whole-half diminished": ("whole-half", "whole-half dim", "diminished"),
    "8-tone spanish": ("spanish",),
    "bhairav": ("double harmonic", "double harmonic major"),
    "hungarian minor": ("minor gypsy", "gypsy minor"),
}
_WHITE_TONICS = {"gong": 0, "major pentatonic": 0, "shang": 2, "jue": 4, "zhi": 7}  # of those that fit in several ways


def _letters(name: str) -> str:
    return re.sub(r"[ .:()-]|(?:scale|mode)$", "", name.lower().replace("♯", "#"))


_NAMES = {_letters(other): name for name in SCALES for other in (name, *_OTHER_NAMES.get(name, ()))}


def scale_named(text: str) -> str | None:
    """The plain name of a scale, however it is typed. Any other scale is named by its intervals: "0 2 3 6 7"."""
    if not re.fullmatch(r"0(?:[ ,]+(?:[1-9]|1[01]))+", text):
        return _NAMES.get(_letters(text))
    intervals = tuple(sorted(set(map(int, re.findall("[0-9]+", text)))))
    return next((name for name, known in SCALES.items() if known == intervals), " ".join(map(str, intervals)))


def intervals_of(name: str) -> tuple[int, ...]:
    return SCALES.get(name) or tuple(map(int, name.split()))


class _Modes(dict[str, tuple[int, tuple[int, ...]]]):
    def __missing__(self, name: str) -> tuple[int, tuple[int, ...]]:
        return _on_white_keys(name)


def _on_white_keys(name: str) -> tuple[int, tuple[int, ...]]:
    """From A or C, as its third suggests, unless another white key leaves fewer of its notes on black ones."""
    intervals = intervals_of(name)

    def black_keys(tonic: int) -> float:
        # The raised sixth and seventh of A minor are at home in the models' music.
        at_home = 8 in (notes := {(tonic + step) % 12 for step in intervals}) and tonic in (9, 4) and 7 in intervals
        return len(notes - {*MAJOR} - ({6, 8} if at_home else set())) + at_home / 2

    usual = 9 if 3 in intervals and 4 not in intervals else 0
    tonic = _WHITE_TONICS.get(name, min((usual, 9, 0, 2, 7, 4, 5, 11), key=black_keys))
    return tonic, tuple(sorted((tonic + step) % 12 for step in intervals))


# A scale's tonic and its notes, both when it is played as nearly as can be on the white keys, where the models work.
MODES = _Modes({name: _on_white_keys(name) for name in SCALES})

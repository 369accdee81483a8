"""The tones on which a phrase may close."""

from collections.abc import Set


def closing_tones(tonic: int, triad: Set[int], chord: Set[int]) -> list[Set[int]]:
    """Pitch classes, from the best ending to the least: the tonic, a tone of its triad, any tone of the last chord.

    Where there is a `chord`, only its tones count, so a choice may be empty.
    """
    return [chord & {tonic}, chord & triad, chord] if chord else [{tonic}, triad]

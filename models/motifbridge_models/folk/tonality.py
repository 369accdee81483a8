"""Settles a song's mode and final from what was asked and from its opening notes."""

from collections.abc import Sequence

from ..music.errors import MotifbridgeError, quoted
from ..music.key import Key
from ..music.note import Note
from .coding import gong_of, mode_ending_on

_USUAL_FIRST = ("zhi", "gong", "yu", "shang", "jue")
_PENTATONIC_SHARE = 0.9


def folk_key(notes: Sequence[Note], mode: str | None, tonic: str | None, key: Key | None) -> Key:
    """`mode` and `tonic` win; what they leave open follows `key`, and then the notes."""
    named = _tonic(tonic) if tonic else None
    if mode and named:
        return Key(named.tonic, mode, named.spelt)
    gong = gong_of(notes) if notes else 0
    candidates = [
        Key(final, name, named.spelt if named else "")
        for name in ([mode] if mode else _USUAL_FIRST)
        for final in ([named.tonic] if named else range(12))
    ]

    def suitability(candidate: Key) -> tuple[int, ...]:
        scale = candidate.pitch_classes
        return (
            len(scale & key.pitch_classes) if key else 0,
            bool(key) and candidate.tonic == (key and key.tonic),
            sum(note.pitch % 12 in scale for note in notes),
            bool(key) and candidate.mode == (key and {"major": "gong", "minor": "yu"}.get(key.mode, key.mode)),
            not named and -candidate.to_white_keys % 12 == gong,
            bool(notes) and candidate.mode == mode_ending_on(notes[-1].pitch + candidate.to_white_keys) != "jue",
        )

    return max(candidates, key=suitability)


def tune_key(notes: Sequence[Note], mode: str | None, tonic: str | None, key: Key | None) -> Key | None:
    """For a finished tune. None if it is not pentatonic, and nothing names a key."""
    if key and not (mode or tonic):
        return key
    folk = folk_key(notes, mode, tonic, key)
    fits = sum(note.pitch % 12 in folk.pitch_classes for note in notes) >= _PENTATONIC_SHARE * len(notes)
    return folk if fits or mode or tonic else None


def _tonic(text: str) -> Key:
    try:
        key = Key.parse(f"{text.rstrip('0123456789')} gong")
    except MotifbridgeError:
        raise MotifbridgeError(f'tonic is {quoted(text)}; use a note name, such as "D" or "Bb"') from None
    return key

"""How a tone sits on a chord."""

from .chord import Chord

# A rub may pass, lightly and briefly; a displaced tone is a wrong note.
FREE, RUBS, DISPLACED = range(3)


def friction(tone: int, chord: Chord, key: frozenset[int]) -> int:
    """Over E7 in A minor, G sharp displaces G, and A rubs. Over C major, F rubs, and B is free."""
    tones, above_root = chord.pitch_classes, (tone - chord.root) % 12
    under, over = (tone - 1) % 12, (tone + 1) % 12
    if tone in tones or not tones & {under, over}:
        return FREE
    # The other third, fifth or seventh than the chord's own.
    if (above_root == 3 and over in tones) or (above_root in (4, 7, 11) and under in tones):
        return DISPLACED
    # A chord tone from outside the key has taken the place of its neighbour there: B flat of B, or F sharp of F.
    if {under, over} & (tones - key) and above_root in (1, 6, 8, 10) and len(key) >= 7:
        return DISPLACED
    return RUBS if under in tones or over not in key or tone not in key else FREE

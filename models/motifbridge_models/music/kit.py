"""The General MIDI drum kit, by what each drum does in a beat."""

import numpy as np

KICK, SNARE, HAT, TOM, CRASH, PERCUSSION = range(6)
KIT_PIECES = 6

_PITCHES = {
    KICK: (35, 36),
    SNARE: (37, 38, 39, 40),  # the side stick and the clap stand in for it
    HAT: (42, 44, 46, 51, 53, 59),  # so does the ride for these
    TOM: (41, 43, 45, 47, 48, 50),
    CRASH: (49, 52, 55, 57),
}
PIECE_OF_PITCH = np.array([next((p for p, known in _PITCHES.items() if n in known), PERCUSSION) for n in range(128)])

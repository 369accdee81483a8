"""The General MIDI drum kit, by what each drum does in a beat."""

import numpy as np

KICK, SNARE, HAT, TOM, CRASH, PERCUSSION = range(6)
KIT_PIECES = 6

KICKS = (35, 36)
SNARES = (37, 38, 39, 40)  # the side stick and the clap stand in for it
HATS = (42, 44, 46, 51, 53, 59)  # so does the ride for these
TOMS = (41, 43, 45, 47, 48, 50)
CRASHES = (49, 52, 55, 57)

_PITCHES = {KICK: KICKS, SNARE: SNARES, HAT: HATS, TOM: TOMS, CRASH: CRASHES}
PIECE_OF_PITCH = np.array([next((p for p, known in _PITCHES.items() if n in known), PERCUSSION) for n in range(128)])

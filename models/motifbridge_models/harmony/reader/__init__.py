"""The small network that names the chords in notes. It runs in numpy."""

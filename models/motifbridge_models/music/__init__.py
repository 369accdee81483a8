"""Musical values and MIDI files. Nothing here imports torch."""

"""Training of the chord reader and the chord writer."""

"""Starter figures: a bar or two of drums, bass or chords in a genre and a way of playing. Written, not learned."""

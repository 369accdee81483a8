"""Harmony: reads the chords that parts play, and writes chords where there are none."""
